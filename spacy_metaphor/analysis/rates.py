"""Rates with their intervals, for any way of dividing the documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isnan
from typing import Any, NamedTuple, Self

import numpy as np

from .index.documents import Groups
from .lines import Status
from .selection import Selection
from .statistics import count_intervals

TOPIC_COLUMNS = ("mentions", "per_100_mentions", "mentions_low", "mentions_high")
REVIEW_COLUMNS = ("corrected_per_1000_words", "corrected_low", "corrected_high")
TOPIC_REVIEW_COLUMNS = (
    "corrected_per_100_mentions",
    "corrected_mentions_low",
    "corrected_mentions_high",
)


class Rate(NamedTuple):
    group: str
    documents: int
    words: int
    judged: int
    metaphors: int
    per_1000_words: float
    low: float | None
    high: float | None
    expressions: int
    checked: int
    # With a topic.
    mentions: int | None = None
    per_100_mentions: float | None = None
    mentions_low: float | None = None
    mentions_high: float | None = None
    # With a reviewed sample.
    corrected_per_1000_words: float | None = None
    corrected_low: float | None = None
    corrected_high: float | None = None
    # With both.
    corrected_per_100_mentions: float | None = None
    corrected_mentions_low: float | None = None
    corrected_mentions_high: float | None = None


@dataclass
class Tally:
    """A count for each document."""

    words: np.ndarray
    judged: np.ndarray
    mentions: np.ndarray | None
    metaphors: np.ndarray
    expressions: np.ndarray
    checked: np.ndarray

    @classmethod
    def of(cls, selection: Selection, source_family: int | None = None) -> Self:
        documents, lines = selection.study.index.documents, selection.study.lines
        rows, heads = selection.rows, selection.heads
        if source_family is not None:
            rows, heads = (r[lines.family["source"][r] == source_family] for r in (rows, heads))
        checked = rows[lines.status[rows] != Status.UNCHECKED]
        topic = selection.topic
        return cls(
            documents.words,
            documents.judged,
            np.bincount(topic.documents, minlength=len(documents)) if topic else None,
            *(
                np.bincount(lines.document[counted], minlength=len(documents))
                for counted in (rows, heads, checked)
            ),
        )

    def take(self, documents: np.ndarray) -> Self:
        columns = {name: c[documents] for name, c in vars(self).items() if c is not None}
        return replace(self, **columns)

    @property
    def occasions(self) -> np.ndarray:
        """What groups are fairly compared by: with a topic, how often they speak of it."""
        return self.words if self.mentions is None else self.mentions


class Estimate(NamedTuple):
    """Each document's true count as a review suggests it, and by group, the review's variance."""

    metaphors: np.ndarray
    variance: np.ndarray


def per_1000(share: float) -> float:
    return round(1000 * share, 3)


def rate_digits(total: Rate) -> int:
    """How many decimals to show. One mapping's rates are far lower than those of all metaphors."""
    return 2 if 0 < total.per_1000_words < 2 else 1


def rates(
    tally: Tally, groups: Groups, estimate: Estimate | None = None, *, borrow: bool = False
) -> list[Rate]:
    """With `borrow`, a group of one or two documents gets its interval from the others' spread."""
    summed = ("words", "judged", "metaphors", "expressions", "checked")
    columns: dict[str, Any] = {name: groups.sum(getattr(tally, name)).tolist() for name in summed}
    columns |= {"group": groups.names, "documents": groups.sum(groups.codes >= 0).tolist()}

    def add(names: tuple[str, ...], sizes: np.ndarray, unit: int, known: Estimate | None) -> None:
        found = _rate_columns(tally if known is None else known, sizes, unit, groups, borrow)
        columns.update(zip(names, found, strict=True))

    add(("per_1000_words", "low", "high"), tally.words, 1000, None)
    if estimate:
        add(REVIEW_COLUMNS, tally.words, 1000, estimate)
    if tally.mentions is not None:
        columns["mentions"] = groups.sum(tally.mentions).tolist()
        add(TOPIC_COLUMNS[1:], tally.mentions, 100, None)
        if estimate:
            add(TOPIC_REVIEW_COLUMNS, tally.mentions, 100, estimate)
    absent = [None] * len(groups.names)
    return list(map(Rate._make, zip(*(columns.get(n, absent) for n in Rate._fields), strict=True)))


def _rate_columns(
    counted: Tally | Estimate, sizes: np.ndarray, unit: int, groups: Groups, borrow: bool
) -> Iterator[list[float | None]]:
    """The rates, and their intervals' lower and upper ends."""
    inside = groups.codes >= 0
    bounds = count_intervals(
        *(column[inside] for column in (counted.metaphors, sizes, groups.codes)),
        borrow=borrow,
        added_variance=counted.variance if isinstance(counted, Estimate) else 0.0,
    )
    size = groups.sum(sizes).astype(float)
    size[size == 0] = np.nan
    for counts in (groups.sum(counted.metaphors), *bounds):
        # A word is one metaphor at most, but a mention may have several.
        values = np.minimum(unit * counts / size, 1000 if unit == 1000 else np.inf).round(3)
        yield [None if isnan(value) else value for value in values.tolist()]
