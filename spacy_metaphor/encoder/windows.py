"""The one window function, for training and for running: a sentence of word pieces a window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from ..errors import MetaphorError
from ..text.words import Words, find_sentences

WINDOW_PIECES = 128
_WORD_PIECES = 24
_CACHED_WORDS = 50_000


@dataclass
class Windows:
    """The windows of a batch, end to end, each between its opening and closing piece."""

    ids: np.ndarray
    # 1 for the pieces of a capitalised word, where the tokenizer itself loses case.
    capitals: np.ndarray
    lengths: np.ndarray
    in_word: np.ndarray
    word_lengths: np.ndarray

    def pool(self, piece_rows: np.ndarray) -> np.ndarray:
        """The mean over each word's pieces."""
        starts = np.cumsum(self.word_lengths) - self.word_lengths
        return np.add.reduceat(piece_rows[self.in_word], starts) / self.word_lengths[:, None]

    def unpool(self, word_gradients: np.ndarray) -> np.ndarray:
        """The gradient of `pool`."""
        gradients = np.zeros((len(self.ids), word_gradients.shape[1]), dtype=np.float32)
        shares = word_gradients / self.word_lengths[:, None]
        gradients[self.in_word] = np.repeat(shares, self.word_lengths, axis=0)
        return gradients


class WindowMaker:
    """Cuts each word into pieces on its own, so that its neighbours and spacing change nothing."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        self.brackets = self._tokenizer.encode("").ids
        if len(self.brackets) != 2:
            raise MetaphorError(
                "The encoder's tokenizer must put one special piece on each side of a text. "
                "Use an encoder of the BERT or RoBERTa family."
            )
        self._bare_word_start = self._tokenizer.token_to_id("▁")
        self.pieces = lru_cache(maxsize=_CACHED_WORDS)(self._pieces)
        self._loses_case = self._pieces("The") == self._pieces("the")

    def _pieces(self, word: str) -> list[int]:
        # Byte-level encoders mark the start of a word by its space.
        ids = self._tokenizer.encode(" " + word, add_special_tokens=False).ids
        if ids[:1] == [self._bare_word_start] and not word[0].isalnum():
            ids = ids[1:]
        return ids[:_WORD_PIECES] or self.brackets[1:]

    def __call__(self, batch: Sequence[Words]) -> Windows:
        return self.from_sentences(
            [words.texts[start:end] for words in batch for start, end in find_sentences(words)]
        )

    def from_sentences(self, sentences: Sequence[Sequence[str]]) -> Windows:
        pieces: list[list[int]] = []
        lengths: list[int] = []
        for sentence in sentences:
            own = list(map(self.pieces, sentence))
            lengths.extend(size + 2 for size in _cut_evenly(list(map(len, own))))
            pieces += own
        ends = np.cumsum(lengths, dtype=np.int64)
        starts = ends - lengths
        in_word = np.ones(sum(lengths), dtype=bool)
        in_word[starts] = in_word[ends - 1] = False
        ids = np.empty(len(in_word), dtype=np.int64)
        ids[starts], ids[ends - 1] = self.brackets
        ids[in_word] = list(chain.from_iterable(pieces))
        word_lengths = np.array(list(map(len, pieces)))
        capitals = np.zeros_like(ids)
        if self._loses_case:
            upper = [text[0].isupper() for sentence in sentences for text in sentence]
            capitals[in_word] = np.repeat(upper, word_lengths)
        return Windows(ids, capitals, np.array(lengths), in_word, word_lengths)


def _cut_evenly(word_sizes: list[int]) -> Iterator[int]:
    """The sizes of a sentence's windows. Even cuts leave no stub without context."""
    room = WINDOW_PIECES - 2
    total = sum(word_sizes)
    if total <= room:
        yield total
        return
    aim = total / -(-total // room)
    size = 0
    for word_size in word_sizes:
        if size >= aim or size + word_size > room:
            yield size
            size = 0
        size += word_size
    yield size
