"""The layer that reads a word's meaning from the encoder, and the layout of what it gives."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from ..errors import MetaphorError
from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from .inventory import SOURCES, TARGETS

HEADS_FILE = "heads.npz"
# English spells most past participles as it does the past tense, and a paraphrase may not.
WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "PARTICIPLE")
PARAPHRASE_WIDTH = 128
# Turns the likeness of a word's vector to each paraphrase's into logits.
PARAPHRASE_SHARPNESS = 20.0

_SIZES = (len(SOURCES), len(TARGETS), len(WORD_CLASSES), 1, 1, PARAPHRASE_WIDTH)
WIDTH = sum(_SIZES)
# Logits, but for the last, which is a vector. Vividness is learned from our labels, and freshness
# from the novelty that people rated in VUA.
SOURCE, TARGET, WORD_CLASS, VIVIDNESS, FRESHNESS, PARAPHRASE = (
    slice(*bounds) for bounds in pairwise([0, *accumulate(_SIZES)])
)
CHOICES = (SOURCE, TARGET, WORD_CLASS)
GRADES = (VIVIDNESS, FRESHNESS)

_NAMES = [*SOURCES, *TARGETS, *WORD_CLASSES]
_ARRAYS = ("weights", "bias", "names")


@dataclass(frozen=True)
class Heads:
    """From `Windows.in_context` to a row of `WIDTH` values."""

    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        # A product for each word, since one for many rounds differently in different company.
        return (features[:, None, :] @ self.weights)[:, 0] + self.bias

    def to_bytes(self) -> bytes:
        arrays = (self.weights.astype(np.float16), self.bias, from_strings(_NAMES))
        return pack_arrays(dict(zip(_ARRAYS, arrays, strict=True)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        weights, bias, names = unpack_arrays(data, _ARRAYS, HEADS_FILE)
        if to_strings(names) != _NAMES:
            raise MetaphorError(f"{HEADS_FILE} has other domains. Upgrade spacy-metaphor.")
        return cls(weights.astype(np.float32), bias.astype(np.float32))


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
