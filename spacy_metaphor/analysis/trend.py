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
        self.overall = self._series(WHOLE_CORPUS, self._tally, selection.documents)

    def by_group(self, groups: Groups, most: int | None = None) -> Iterator[Series]:
        """With `most`, only of the groups that have the most metaphors."""
        codes = np.argsort(-groups.sum(self._tally.metaphors), kind="stable")[:most]
        for code in np.sort(codes):
            if ((groups.codes == code) & (self.periods.groups.codes >= 0)).any():
                yield self._series(groups.names[code], self._tally, groups.codes == code)

    def source_families(self) -> np.ndarray:
        """By their numbers, the commonest first."""
        uses = np.bincount(self._selection.study.lines.family["source"][self._selection.rows])
        codes = np.argsort(-uses, kind="stable")
        return codes[(codes > 0) & (uses[codes] > 0)]

    def by_source(self, most: int | None = None) -> Iterator[Series]:
        study = self._selection.study
        for code in self.source_families()[:most]:
            tally = Tally.of(self._selection, source_family=code)
            explained = study.index.documents.has_domains
            if (explained & (self.periods.groups.codes >= 0)).any():
                yield self._series(study.lines.domain_names.spelled[code], tally, explained)

    def notices(self) -> Iterator[str]:
        if undated := int((self._selection.documents & (self.periods.groups.codes < 0)).sum()):
            example = f", such as {self._timeline.unread[0]!r}" if self._timeline.unread else ""
            yield (
                f"Documents whose {self.column} is empty or cannot be read{example}: {undated:,}. "
                "They are left out of the trend."
            )

    def _series(self, name: str, tally: Tally, documents: np.ndarray) -> Series:
        periods = self.periods.groups.among(documents)
        inside = periods.codes >= 0
        test = trend_test(
            *(c[inside] for c in (self.periods.times, tally.metaphors, tally.occasions))
        )
        change = test and round(100 * expm1(min(test[0], 20)), 2)
        p_value = test and float(f"{test[1]:.3g}")
        return Series(name, rates(tally, periods, borrow=True), change, p_value)  # type: ignore[arg-type]
