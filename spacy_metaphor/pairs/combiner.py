"""The small network that weighs a pair's evidence for a method's default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder
from .evidence import KNOWN, Evidence
from .finding import Pair

Gather = Callable[[Sequence[Pair]], Evidence]
_ARRAYS = ("groups", "means", "deviations", "first", "first_bias", "second", "second_bias")


def combiner_file(method: str) -> str:
    return f"{method}-default.npz"


def join_groups(evidence: Evidence, groups: Sequence[str]) -> np.ndarray:
    return np.concatenate([evidence[group] for group in groups], axis=1, dtype=np.float32)


def standardize(columns: np.ndarray, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """In place. A missing value takes the mean."""
    columns -= means
    columns /= deviations
    columns[np.isnan(columns)] = 0
    return columns


@dataclass
class Combiner:
    gather: Gather
    groups: list[str]
    means: np.ndarray
    deviations: np.ndarray
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The log odds of a metaphor."""
        evidence = self.gather(pairs)
        columns = standardize(join_groups(evidence, self.groups), self.means, self.deviations)
        # In single precision, a pair's score would depend a little on the size of its batch.
        hidden = np.maximum(columns.astype(np.float64) @ self.first + self.first_bias, 0)
        return np.where(evidence[KNOWN][:, 0], hidden @ self.second + self.second_bias, np.nan)

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return pack_arrays(
            arrays | {"groups": from_strings(self.groups), "first": self.first.astype(np.float16)}
        )

    @classmethod
    def from_folder(cls, folder: ModelFolder, method: str, gather: Gather) -> Self:
        remedy = "Choose a `variant`, or fit a default with `spacy-metaphor pair-model fit`."
        data = folder.file(combiner_file(method), remedy)
        groups, means, deviations, *layers = unpack_arrays(data, _ARRAYS, combiner_file(method))
        layers = [array.astype(np.float64) for array in layers]
        return cls(gather, to_strings(groups), means, deviations, *layers)
