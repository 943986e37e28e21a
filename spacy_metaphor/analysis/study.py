"""A corpus's results together with all that the linguist has added to them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from .corrections.format import Correction, locate
from .domains import Domains
from .expressions import number_clusters, number_expressions
from .index.reading import ROLES, Index
from .lines import make_lines
from .periods import Timeline
from .review.findings import Findings

_NAMED = 3


class Study:
    """It does not change: a new correction makes a new study of the same index."""

    def __init__(
        self,
        index: Index,
        corrections: Iterable[Correction] = (),
        domain_table: Path | None = None,
        reviews: Sequence[Findings] = (),
        own_files: Sequence[Path] = (),
    ) -> None:
        self.index = index
        self.reviews = reviews
        # The user's files that were read, which no table may replace.
        self.own_files = own_files
        used = {role: _by_use(vars(index.flags)[role], index.domains.spelled) for role in ROLES}
        self.domains = Domains(
            {role: filter(None, names) for role, names in used.items()}, domain_table
        )
        # By where the word starts in the corpus. Of two for one word, the later holds.
        self.corrections: dict[int, Correction] = {}
        self.unplaced: list[Correction] = []
        for correction in corrections:
            if (start := locate(index, correction)) is None:
                self.unplaced.append(correction)
            else:
                self.corrections[start] = correction
        self.lines = make_lines(index, self.domains, self.corrections)
        self._timelines: dict[str, Timeline] = {}

    @cached_property
    def expressions(self) -> np.ndarray:
        return number_expressions(self.index, self.lines)

    @cached_property
    def clusters(self) -> np.ndarray:
        return number_clusters(self.lines, self.expressions)

    @property
    def all_corrections(self) -> list[Correction]:
        return [*self.unplaced, *self.corrections.values()]

    def timeline(self, column: str) -> Timeline:
        if column not in self._timelines:
            self._timelines[column] = Timeline(column, self.index.documents.values(column))
        return self._timelines[column]

    def domains_in_use(self, role: str) -> list[str]:
        """The commonest first. "" stands for the lines without one."""
        names = self.lines.domain_names.spelled
        columns = self.lines.domain[role], self.lines.uncorrected[role]
        return list(dict.fromkeys(name for column in columns for name in _by_use(column, names)))

    def notices(self) -> list[str]:
        notices = []
        if self.unplaced:
            words = ", ".join(f"{c.word!r} in {c.doc_id}" for c in self.unplaced[:_NAMED])
            notices.append(
                f"Corrections whose words are not in these texts: {len(self.unplaced):,}, such as "
                f"{words}. They are kept, and do not count."
            )
        for role in ROLES:
            typed = {c.domain(role) for c in self.corrections.values()}
            names = {self.domains.spell(role, name) for name in typed if name}
            if new := sorted(names - set(self.domains.families[role])):
                notices.append(f"The corrections add these {role} domains: {', '.join(new)}.")
        return notices


def _by_use(codes: np.ndarray, names: Sequence[str]) -> list[str]:
    uses = np.bincount(codes)
    return [names[code] for code in np.argsort(-uses, kind="stable") if uses[code]]
