"""The one window function, for training and for running: a sentence of word pieces a window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from tokenizers import Tokenizer

from ..errors import MetaphorError
from ..text.sentences import find_sentences
from ..text.spelling import usual_spelling
from ..text.words import Words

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

    def in_context(self, states: np.ndarray, words: np.ndarray) -> np.ndarray:
        """For some of the words: the mean state of its pieces, beside that of its window's."""
        if not len(words):
            return np.empty((0, 2 * states.shape[1]), dtype=np.float32)
        pieces, own, windows = self._places(words)
        sizes = self.word_lengths[words]
        means = np.add.reduceat(states[pieces], own, dtype=np.float32) / sizes[:, None]
        wanted, places = np.unique(windows, return_inverse=True)
        ends = np.cumsum(self.lengths)[wanted]
        contexts = np.array(
            [
                states[start:end].mean(axis=0, dtype=np.float32)
                for start, end in zip(ends - self.lengths[wanted], ends, strict=True)
            ]
        )
        return np.hstack([means, contexts[places]], dtype=np.float32)

    def out_of_context(self, feature_gradients: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The gradient of `in_context`."""
        pieces, _, windows = self._places(words)
        of_words, of_contexts = np.hsplit(feature_gradients, 2)
        shares = (windows == np.arange(len(self.lengths))[:, None]) / self.lengths[:, None]
        gradients = np.repeat(shares.astype(np.float32) @ of_contexts, self.lengths, axis=0)
        sizes = self.word_lengths[words]
        gradients[pieces] += np.repeat(of_words / sizes[:, None], sizes, axis=0)
        return gradients

    def _places(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """These words' pieces, where each word's begin among those, and each word's window."""
        sizes = self.word_lengths[words]
        firsts = np.flatnonzero(self.in_word)[np.cumsum(self.word_lengths)[words] - sizes]
        own = np.cumsum(sizes) - sizes
        pieces = np.repeat(firsts - own, sizes) + np.arange(sizes.sum())
        return pieces, own, np.searchsorted(np.cumsum(self.lengths), firsts, side="right")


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
        sentences = [
            usual_spelling(words.texts[start:end], words.doc.lang_)
            for words in batch
            for start, end in find_sentences(words)
        ]
        return self.from_sentences(sentences, add_stops=True)

    def from_sentences(
        self, sentences: Sequence[Sequence[str]], add_stops: bool = False
    ) -> Windows:
        """`add_stops` closes each window that ends in a word, so that a headline reads as prose."""
        pieces: list[list[int]] = []
        sizes: list[int] = []
        for sentence in sentences:
            own = list(map(self.pieces, sentence))
            sizes.extend(_cut_evenly(list(map(len, own)), WINDOW_PIECES - 2 - add_stops))
            pieces += own
        texts = list(chain.from_iterable(sentences))
        word_lengths = np.array(list(map(len, pieces)))
        last_words = np.searchsorted(np.cumsum(word_lengths), np.cumsum(sizes)).tolist()
        stopped = np.array([add_stops and texts[at][-1].isalnum() for at in last_words])
        lengths = np.array(sizes) + 2 + stopped
        ends = np.cumsum(lengths, dtype=np.int64)
        starts, stops = ends - lengths, ends[stopped] - 2
        in_word = np.ones(ends[-1], dtype=bool)
        in_word[starts] = in_word[stops] = in_word[ends - 1] = False
        ids = np.empty(len(in_word), dtype=np.int64)
        ids[starts], ids[ends - 1] = self.brackets
        ids[stops] = self.pieces(".")[-1]
        ids[in_word] = list(chain.from_iterable(pieces))
        capitals = np.zeros_like(ids)
        if self._loses_case:
            upper = [text[0].isupper() for text in texts]
            capitals[in_word] = np.repeat(upper, word_lengths)
        return Windows(ids, capitals, lengths, in_word, word_lengths)


def _cut_evenly(word_sizes: list[int], room: int) -> Iterator[int]:
    """The sizes of a sentence's windows. Even cuts leave no stub without context."""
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
