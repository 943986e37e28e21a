"""Rates over time, and whether they rise or fall."""

from collections.abc import Iterator
from math import expm1
from typing import NamedTuple

import numpy as np

from .index.documents import WHOLE_CORPUS, Groups
from .periods import Periods
from .rates import Rate, Tally, rates
from .selection import Selection
from .statistics import trend_test


class Series(NamedTuple):
    name: str
    # One for each period that has documents, under the period's label.
    rates: list[Rate]
    # In percent for each step. None where there is too little to test.
    change: float | None
    p_value: float | None

    def describe_test(self, step: str) -> str:
        if self.change is None or self.p_value is None:
            return "has too little data to test for a trend"
        p_value = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.2g}"
        if self.p_value >= 0.05:
            return f"shows no steady rise or fall ({p_value})"
        direction = "rises" if self.change > 0 else "falls"
        return (
            f"{direction} by {abs(self.change):,.1f}% every {step.removeprefix('1 ')} ({p_value})"
        )


class Trend:
    def __init__(self, selection: Selection, column: str, step: str | float | None) -> None:
        self.column = column
        self._selection = selection
        self._timeline = selection.study.timeline(column)
        self.periods: Periods = self._timeline.periods(step, selection.documents)
        self._tally = Tally.of(selection)
        self._dated = np.flatnonzero(self.periods.groups.codes >= 0)
        self.overall = self._series(WHOLE_CORPUS, self._tally, self._dated)

    def by_group(self, groups: Groups, most: int | None = None) -> Iterator[Series]:
        """With `most`, only of the groups that have the most metaphors."""
        codes = groups.codes[self._dated]
        in_order = self._dated[np.argsort(codes, kind="stable")]
        members = np.split(in_order, np.cumsum(np.bincount(codes, minlength=len(groups.names))))
        for code in np.sort(np.argsort(-groups.sum(self._tally.metaphors), kind="stable")[:most]):
            if len(members[code]):
                yield self._series(groups.names[code], self._tally, members[code])

    def source_families(self) -> np.ndarray:
        """By their numbers, the commonest first."""
        uses = np.bincount(self._selection.study.lines.family["source"][self._selection.rows])
        codes = np.argsort(-uses, kind="stable")
        return codes[(codes > 0) & (uses[codes] > 0)]

    def by_source(self, most: int | None = None) -> Iterator[Series]:
        study = self._selection.study
        explained = self._dated[study.index.documents.has_domains[self._dated]]
        for code in self.source_families()[:most] if len(explained) else ():
            tally = Tally.of(self._selection, source_family=code)
            yield self._series(study.lines.domain_names.spelled[code], tally, explained)

    def notices(self) -> Iterator[str]:
        if undated := int((self._selection.documents & (self.periods.groups.codes < 0)).sum()):
            example = f", such as {self._timeline.unread[0]!r}" if self._timeline.unread else ""
            yield (
                f"Documents whose {self.column} is empty or cannot be read{example}: {undated:,}. "
                "They are left out of the trend."
            )

    def _series(self, name: str, tally: Tally, documents: np.ndarray) -> Series:
        """Of the documents with these numbers."""
        tally, (labels, codes) = tally.take(documents), self.periods.groups
        periods = Groups(labels, codes[documents]).among(np.ones(len(documents), bool))
        found = rates(tally, periods, borrow=True)
        test = trend_test(self.periods.times[documents], tally.metaphors, tally.occasions)
        if test is None:
            return Series(name, found, None, None)
        slope, p_value = test
        return Series(name, found, round(100 * expm1(min(slope, 20)), 2), float(f"{p_value:.3g}"))
