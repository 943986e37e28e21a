"""From `Words` to padded batches of sentences, each batch of bounded size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import torch
from spacy.attrs import ORTH
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import get_torch_default_device, to_numpy
from torch import Tensor

from ..text.sentences import find_sentences
from ..text.words import Words

# Code points are folded into this many rows, so that no alphabet has to be stored.
CHARACTER_ROWS = 1024
STEM_ROWS = 2**15
_STEM_LENGTHS = (4, 5, 7)
LONGEST_SENTENCE = 128
_SENTENCES_PER_BATCH = 32
# A longer word is spelt by its two ends.
_LONGEST_SPELLING = 16


@dataclass
class Sentences:
    """Each distinct word is spelt and looked up once; `words` points into those tables."""

    characters: Tensor
    character_mask: Tensor
    vectors: Tensor
    stems: Tensor
    words: Tensor
    mask: Tensor
    # For each True of the mask, the word's row in the tagger's logits and targets.
    rows: np.ndarray


def sentence_rows(batch: Sequence[Words]) -> list[range]:
    """The rows of each sentence. One that is too long is cut into even parts."""
    sentences, offset = [], 0
    for words in batch:
        for start, end in find_sentences(words):
            parts = -((start - end) // LONGEST_SENTENCE)
            bounds = (offset + start + (end - start) * part // parts for part in range(parts + 1))
            sentences += [range(*pair) for pair in pairwise(bounds)]
        offset += len(words)
    return sentences


def make_inputs(batch: Sequence[Words], sentences: Sequence[range]) -> Iterator[Sentences]:
    texts = [text for words in batch for text in words.texts]
    for group in minibatch(sorted(sentences, key=len), _SENTENCES_PER_BATCH):
        distinct: dict[str, int] = {}
        numbers = [
            [distinct.setdefault(texts[row], len(distinct)) for row in rows] for rows in group
        ]
        vectors = look_up_vectors(batch[0].doc.vocab, list(distinct))
        yield Sentences(
            *_padded([_spell(text) for text in distinct]),
            as_tensor(vectors),
            as_tensor(np.array([_stems(text) for text in distinct])),
            *_padded(numbers),
            rows=np.fromiter(chain.from_iterable(group), dtype=int),
        )


def look_up_vectors(vocab: Vocab, texts: Sequence[str]) -> np.ndarray:
    """Each word's vector, else that of its lower case, else zeros."""
    found = np.zeros((len(texts), vocab.vectors_length), dtype=np.float32)
    if vocab.vectors.size:
        forms = [text if vocab.has_vector(text) else text.lower() for text in texts]
        keys = Doc(vocab, words=forms).to_array(getattr(vocab.vectors, "attr", ORTH)).tolist()
        # `get_batch` would give an unknown word the table's last row.
        known = [index for index, key in enumerate(keys) if key in vocab.vectors]
        if known:
            found[known] = to_numpy(vocab.vectors.get_batch([keys[index] for index in known]))
    return found


def as_tensor(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array).to(get_torch_default_device())


def _stems(text: str) -> list[int]:
    """Rows for the word's first letters, which its inflected forms share."""
    return [hash_string(text.lower()[:length]) % STEM_ROWS for length in _STEM_LENGTHS]


def _spell(text: str) -> list[int]:
    if len(text) > _LONGEST_SPELLING:
        text = text[: _LONGEST_SPELLING // 2] + text[-_LONGEST_SPELLING // 2 :]
    return [ord(character) % CHARACTER_ROWS for character in text]


def _padded(sequences: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    lengths = np.array([len(sequence) for sequence in sequences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    values = np.zeros(mask.shape, dtype=np.int64)
    values[mask] = list(chain.from_iterable(sequences))
    return as_tensor(values), as_tensor(mask)
