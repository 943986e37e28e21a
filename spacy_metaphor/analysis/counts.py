"""The report's tables of counts: rates by group, and the commonest and distinctive metaphors."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .statistics import FEWEST_UNITS, discoveries, dispersion, log_likelihood, ratio_interval

NO_VALUE = "(none)"
FEWEST_USES = 3
# G² at p = 0.05 for one test. Below it a word is not worth listing.
_LOWEST_KEYNESS = 3.84


class CountedDocument(NamedTuple):
    group: str
    words: int
    judged: int
    # The lemma or form of each metaphor, in the text's order.
    metaphors: list[str]


class Rate(NamedTuple):
    group: str
    documents: int
    words: int
    judged: int
    metaphors: int
    per_1000_words: float
    low: float | None
    high: float | None


class Common(NamedTuple):
    metaphor: str
    uses: int
    documents: int
    per_1000_words: float


class Distinctive(NamedTuple):
    group: str
    metaphor: str
    uses: int
    documents: int
    per_1000_words: float
    others_per_1000_words: float
    keyness: float
    significant: bool


def per_1000(share: float) -> float:
    return round(1000 * share, 3)


def rate_digits(total: Rate) -> int:
    """How many decimals to show. One mapping's rates are far lower than those of all metaphors."""
    return 2 if 0 < total.per_1000_words < 2 else 1


def group_rate(group: str, documents: Sequence[CountedDocument], seed: int) -> Rate:
    counts = np.array([len(document.metaphors) for document in documents])
    sizes = np.array([document.words for document in documents])
    interval = ratio_interval(counts, sizes, seed)
    low, high = map(per_1000, interval) if interval else (None, None)
    metaphors, words = int(counts.sum()), int(sizes.sum())
    judged = sum(document.judged for document in documents)
    rate = per_1000(metaphors / words)
    return Rate(group, len(documents), words, judged, metaphors, rate, low, high)


@dataclass
class _Usage:
    """Sums over the documents that use one metaphor."""

    uses: int = 0
    documents: int = 0
    squares: float = 0.0  # Of uses² / words, for `dispersion`.


def _usages(documents: Sequence[CountedDocument]) -> dict[str, _Usage]:
    usages: dict[str, _Usage] = defaultdict(_Usage)
    for document in documents:
        for metaphor, uses in Counter(document.metaphors).items():
            usage = usages[metaphor]
            usage.uses += uses
            usage.documents += 1
            usage.squares += uses**2 / document.words
    return usages


def commonest(documents: Sequence[CountedDocument]) -> list[Common]:
    words = sum(document.words for document in documents)
    rows = [
        Common(metaphor, usage.uses, usage.documents, per_1000(usage.uses / words))
        for metaphor, usage in _usages(documents).items()
    ]
    return sorted(rows, key=lambda row: (-row.uses, row.metaphor))


def distinctive(groups: Mapping[str, Sequence[CountedDocument]]) -> list[Distinctive]:
    """The metaphors that each group uses more than the others do, the most telling first."""
    if len(groups) < 2:
        return []
    corpus = [document for documents in groups.values() for document in documents]
    corpus_words = sum(document.words for document in corpus)
    totals = _usages(corpus)
    rows, evidence = [], []
    for group, documents in groups.items():
        words = sum(document.words for document in documents)
        other_words, other_documents = corpus_words - words, len(corpus) - len(documents)
        for metaphor, own in _usages(documents).items():
            total = totals[metaphor]
            other_uses = total.uses - own.uses
            if own.uses < FEWEST_USES or own.uses / words <= other_uses / other_words:
                continue
            # Plain G² takes every use as independent, so one speech on one subject would fill a
            # speaker's list. Dividing by the dispersion, a quasi-Poisson test, prevents that.
            plain = log_likelihood(own.uses, words, other_uses, other_words)
            keyness = plain / max(
                dispersion(own.squares, own.uses, words, len(documents)),
                dispersion(total.squares - own.squares, other_uses, other_words, other_documents),
            )
            if keyness >= _LOWEST_KEYNESS:
                rates = per_1000(own.uses / words), per_1000(other_uses / other_words)
                usage = group, metaphor, own.uses, own.documents
                rows.append(Distinctive(*usage, *rates, round(keyness, 2), significant=False))
                # A few documents often look alike by chance. So the test, though not the
                # ranking, also allows for the dispersion there would be if groups did not matter.
                ungrouped = dispersion(total.squares, total.uses, corpus_words, len(corpus))
                is_habit = own.documents >= FEWEST_UNITS
                evidence.append(min(keyness, plain / ungrouped) if is_habit else 0.0)

    tests = len(groups) * sum(usage.uses >= FEWEST_USES for usage in totals.values())
    for index in discoveries(evidence, tests):
        rows[index] = rows[index]._replace(significant=True)
    return sorted(rows, key=lambda row: (row.group, -row.keyness, row.metaphor))
