"""What people's labels say of each word: how it is used, and what they put in its place."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder

USAGE_FILE = "usage.npz"
_ARRAYS = ("entries", "uses", "replaced", "substitutes", "times")


class Uses(NamedTuple):
    all: float = 0
    metaphorical: float = 0
    scored: float = 0
    novelty_sum: float = 0
    asked: float = 0  # How often people were asked for a substitute.
    given: float = 0  # How often they gave this word as one.

    @property
    def metaphor_share(self) -> float:
        return (self.metaphorical + 0.3) / (self.all + 2)


UNSEEN = Uses()


@dataclass
class Usage:
    """Keyed by `words.entry`. It is empty in a language that people have not labelled."""

    uses: dict[str, Uses] = field(default_factory=dict)
    substitutes: dict[str, Counter[str]] = field(default_factory=dict)

    def of(self, entry: str) -> Uses:
        return self.uses.get(entry, UNSEEN)

    def to_bytes(self) -> bytes:
        entries = sorted(self.uses)
        links = sorted(
            (entry, *given) for entry, own in self.substitutes.items() for given in own.items()
        )
        arrays = (
            from_strings(entries),
            np.array([self.uses[entry] for entry in entries], dtype=np.float32),
            from_strings([link[0] for link in links]),
            from_strings([link[1] for link in links]),
            np.array([link[2] for link in links], dtype=np.int32),
        )
        return pack_arrays(dict(zip(_ARRAYS, arrays, strict=True)))

    @classmethod
    def from_folder(cls, folder: ModelFolder) -> Self:
        if USAGE_FILE not in folder.files:
            return cls()
        entries, uses, replaced, lemmas, times = unpack_arrays(
            folder.files[USAGE_FILE], _ARRAYS, USAGE_FILE
        )
        substitutes: dict[str, Counter[str]] = defaultdict(Counter)
        links = zip(to_strings(replaced), to_strings(lemmas), times.tolist(), strict=True)
        for entry, lemma, count in links:
            substitutes[entry][lemma] = count
        by_entry = dict(zip(to_strings(entries), map(Uses._make, uses.tolist()), strict=True))
        return cls(by_entry, dict(substitutes))
