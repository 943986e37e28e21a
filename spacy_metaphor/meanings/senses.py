"""What the labels say of each lemma: its sources, and the paraphrases that it may take."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..text.lemmas import lemma_of

SENSES_FILE = "senses.npz"
NONE = -1
_ARRAYS = ("lemmas", "lengths", "sources", "wordings", "weights", "paraphrases", "vectors")


class Uses(NamedTuple):
    """Parallel arrays: a source's number, a paraphrase's number, and how much attests the pair."""

    sources: np.ndarray
    wordings: np.ndarray
    weights: np.ndarray


class Senses:
    def __init__(
        self,
        lemmas: Mapping[str, int],
        uses: Uses,
        paraphrases: Sequence[str],
        vectors: np.ndarray,
    ) -> None:
        """`lemmas` gives the number of uses of each, under its `entry`, in the order of `uses`."""
        self._lengths = lemmas
        self._starts = dict(zip(lemmas, np.cumsum([0, *lemmas.values()]).tolist(), strict=False))
        self._uses = uses
        self.paraphrases = paraphrases
        self.vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def of(self, word: str, lang: str) -> Uses:
        """Under its lemma, and as it is spelled: "crushing" has senses that "crush" lacks."""
        names = {entry(lang, word), entry(lang, lemma_of(word, lang))} & self._starts.keys()
        rows = [
            row
            for name in sorted(names)
            for row in range(self._starts[name], self._starts[name] + self._lengths[name])
        ]
        return Uses(*(column[rows] for column in self._uses))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {paraphrase: number for number, paraphrase in enumerate(self.paraphrases)}

    def to_bytes(self) -> bytes:
        # Six bits are enough, and pack smaller.
        levels = np.rint(self.vectors / np.abs(self.vectors).max(axis=1, keepdims=True) * 31)
        arrays = (
            from_strings(list(self._lengths)),
            np.array(list(self._lengths.values()), dtype=np.int32),
            *self._uses,
            from_strings(self.paraphrases),
            levels.astype(np.int8),
        )
        return pack_arrays(dict(zip(_ARRAYS, arrays, strict=True)))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        lemmas, lengths, *uses, paraphrases, vectors = unpack_arrays(data, _ARRAYS, SENSES_FILE)
        counted = dict(zip(to_strings(lemmas), lengths.tolist(), strict=True))
        return cls(counted, Uses(*uses), to_strings(paraphrases), vectors.astype(np.float32))


def entry(lang: str, lemma: str) -> str:
    return f"{lang} {lemma.lower()}"
