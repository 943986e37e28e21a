"""The word2vec tables of a model folder."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ..languages import profile
from ..storage.model_folder import ModelFolder
from .table import VectorTable

SKIPGRAM, CBOW = "skipgram", "cbow"
PHRASES_FILE = "phrases.npz"
_CACHED_WORDS = 50_000


def vectors_file(algorithm: str, side: str) -> str:
    return f"{algorithm}-{side}.npz"


def phrase_key(word: str, noun: str) -> str:
    return f"{word}+{noun}"


class WordVectors:
    """One algorithm's input and output vectors, which list the same lemmas in the same order."""

    def __init__(self, folder: ModelFolder, algorithm: str = SKIPGRAM) -> None:
        self._folder = folder
        self._algorithm = algorithm
        self._language = profile(folder.meta["lang"])
        self.inputs = self._table(vectors_file(algorithm, "input"))
        self.row = lru_cache(maxsize=_CACHED_WORDS)(self._row)

    @cached_property
    def outputs(self) -> VectorTable:
        return self._table(vectors_file(self._algorithm, "output"))

    @cached_property
    def phrases(self) -> VectorTable:
        return self._table(PHRASES_FILE)

    def _table(self, name: str) -> VectorTable:
        data = self._folder.file(name, "Make it with `spacy-metaphor pair-model vectors`.")
        return VectorTable.from_bytes(data, name)

    def _row(self, lemma: str) -> int:
        index = self.inputs.index
        return next((index[key] for key in self._language.stand_ins(lemma) if key in index), -1)

    def rows(self, lemmas: Iterable[str]) -> np.ndarray:
        """The row of each lemma or its stand-in, or else -1."""
        return np.fromiter(map(self.row, lemmas), dtype=np.int64)

    def means(self, lists: Sequence[Sequence[str]]) -> np.ndarray:
        """The mean input vector of each list's known lemmas, or zeros."""
        # The "" that opens each list keeps it from being empty, which reduceat cannot handle.
        rows = self.rows(lemma for lemmas in lists for lemma in ("", *lemmas))
        lengths = np.array([len(lemmas) + 1 for lemmas in lists])
        starts = np.cumsum(lengths) - lengths
        known = np.add.reduceat(rows >= 0, starts, dtype=np.float32)
        return np.add.reduceat(self.inputs.padded[rows], starts) / np.maximum(known, 1)[:, None]
