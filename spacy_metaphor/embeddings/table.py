"""A table of vectors by word or phrase, stored in three or four bits a value."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays

# Rounding steps, as shares of a row's typical value. It keeps a cosine of 0.996 or 0.98 to itself.
FINE, COARSE = 0.3, 0.7


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1. A row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, 1e-12)


def cosines(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Row by row. NaN where either is all zeros, which stands for a missing vector."""
    values = np.einsum("ij,ij->i", unit(first), unit(second))
    return np.where(first.any(axis=1) & second.any(axis=1), values, np.nan)


class VectorTable:
    """`counts` says how often each key was seen, or how many pictures it has."""

    def __init__(self, keys: Sequence[str], vectors: np.ndarray, counts: np.ndarray) -> None:
        self.keys = list(keys)
        self.counts = np.asarray(counts, dtype=np.int64)
        self.index = {key: row for row, key in enumerate(self.keys)}
        # So that row -1, which a missing key gets, is all zeros.
        self.padded = np.zeros((len(self.keys) + 1, vectors.shape[1]), dtype=np.float32)
        self.padded[:-1] = vectors

    @property
    def vectors(self) -> np.ndarray:
        return self.padded[:-1]

    def rows(self, keys: Iterable[str]) -> np.ndarray:
        return np.array([self.index.get(key, -1) for key in keys], dtype=np.int64)

    def get(self, keys: Iterable[str]) -> np.ndarray:
        return self.padded[self.rows(keys)]

    def to_bytes(self, step: float = FINE) -> bytes:
        vectors = self.vectors
        steps = np.maximum(step * np.sqrt((vectors**2).mean(axis=1)), 1e-12)
        steps = np.maximum(steps, np.abs(vectors).max(axis=1) / 127).astype(np.float32)
        levels = np.rint(vectors / steps[:, None]).astype(np.int8)
        keys = from_strings(self.keys)
        return pack_arrays({"keys": keys, "levels": levels, "steps": steps, "counts": self.counts})

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "The table of vectors") -> Self:
        names = ("keys", "levels", "steps", "counts")
        keys, levels, steps, counts = unpack_arrays(data, names, source)
        return cls(to_strings(keys), levels * steps[:, None], counts)
