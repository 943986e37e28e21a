"""Correcting a selection's counts for the model's errors, as a reviewed sample shows them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..index.documents import Groups
from ..index.reading import Index
from ..lines import Status
from ..rates import Estimate, Tally
from ..selection import Filters, Selection
from .findings import Findings, ReviewedSentence
from .sample import blanked

FEWEST_REVIEWED = 10


class _Words(NamedTuple):
    """Parallel columns, a row for each reviewed word."""

    start: np.ndarray
    is_metaphor: np.ndarray
    weight: np.ndarray
    sentence: np.ndarray
    document: np.ndarray

    def among(self, kept: np.ndarray) -> "_Words":
        return _Words(*(column[kept] for column in self))

    def share(self) -> tuple[float, float]:
        """The share of metaphors, and its variance over samples of sentences."""
        weights = self.weight / self.weight.sum()
        share = float(weights @ self.is_metaphor)
        deviations = np.bincount(self.sentence, weights * (self.is_metaphor - share))
        sentences = len(set(self.sentence.tolist()))
        between = (deviations**2).sum() * sentences / max(sentences - 1, 1)
        # Agresti and Coull's, so that finding no error in a few words is not taken for certainty.
        size = 1 / (weights**2).sum() + 4
        cautious = (share * (size - 4) + 2) / size
        return share, max(between, cautious * (1 - cautious) / size)


class ErrorRates:
    """Lines that were checked by hand are known. The sample speaks for the other words."""

    def __init__(self, selection: Selection, findings: Findings) -> None:
        self.findings = findings
        self._selection = selection
        index, lines = selection.study.index, selection.study.lines
        places = np.array(list(_place_words(index, findings.sentences))).reshape(-1, 4)
        start, is_metaphor, weight, sentence = places.T
        start = start.astype(np.int32)
        words = _Words(start, is_metaphor, weight, sentence.astype(int), index.documents.at(start))
        self._unchecked = selection.rows[lines.status[selection.rows] == Status.UNCHECKED]
        self.flagged = words.among(_is_in(start, lines.flags.start[self._unchecked]))
        self.unflagged = words.among(_is_in(start, selection.unflagged))
        is_filtered = any("min_novelty" in setting.model for setting in index.settings)
        self.counts_misses = len(self.unflagged.start) >= FEWEST_REVIEWED and not is_filtered

    @property
    def obstacle(self) -> str | None:
        """Why the sample cannot correct this selection, if it cannot."""
        design, reviewed = self.findings.design, len(self.flagged.start)
        if design and not Filters.of(**design.filters).includes(self._selection.filters):
            return f"it was drawn only from the metaphors {design.selection}"
        if reviewed < FEWEST_REVIEWED and (len(self._unchecked) or not self.counts_misses):
            return f"it has {reviewed} of their unchecked lines, and {FEWEST_REVIEWED} are needed"
        return None

    def _is_drawn_by(self, by: Sequence[str]) -> bool:
        return bool(by and self.findings.design and self.findings.design.by == list(by))

    def estimate(self, tally: Tally, groups: Groups, by: Sequence[str]) -> Estimate:
        """If the sample was drawn by these groups, each that has enough gets its own shares."""
        by_group = self._is_drawn_by(by)
        documents = self._selection.study.index.documents
        kinds = [(self.flagged, tally.metaphors - tally.checked)] if len(self._unchecked) else []
        if self.counts_misses:
            inside = documents.at(self._selection.unflagged)
            kinds.append((self.unflagged, np.bincount(inside, minlength=len(documents))))
        metaphors, variance = tally.checked.astype(float), np.zeros(len(groups.names))
        for words, counts in kinds:
            shares = np.tile(words.share(), (len(groups.names), 1))
            codes = groups.codes[words.document]
            for code in np.flatnonzero(np.bincount(codes) >= FEWEST_REVIEWED) if by_group else ():
                shares[code] = words.among(codes == code).share()
            metaphors += counts * shares[groups.codes, 0]
            variance += groups.sum(counts).astype(float) ** 2 * shares[:, 1]
        return Estimate(metaphors, variance)

    def describe(self, by: Sequence[str]) -> str:
        findings, design = self.findings, self.findings.design
        people = (
            "One annotator" if findings.annotators == 1 else f"{findings.annotators} annotators"
        )
        kappa = "" if findings.kappa is None else f" (Fleiss' kappa {findings.kappa:.2f})"
        frame = (
            f" from those for the metaphors {design.selection}" if design and design.filters else ""
        )
        strata = f", equally by {' and '.join(design.by)}" if design and design.by else ""
        found = [
            f"of {len(words.start):,} {kind}, {100 * words.share()[0]:.1f}% were metaphors"
            for words, kind, is_used in (
                (self.flagged, "flagged words that count here", len(self._unchecked)),
                (self.unflagged, "unflagged ones", self.counts_misses),
            )
            if is_used
        ]
        whose = (
            f"each group's own shares, where it has {FEWEST_REVIEWED} reviewed words"
            if self._is_drawn_by(by)
            else "the same shares to every group"
        )
        misses = (
            "" if self.counts_misses else " They do not add the metaphors that the model missed."
        )
        domains = (
            " Errors in domains are not measured." if self._selection.filters.needs_details else ""
        )
        return (
            f"{people}{kappa} reviewed {len(findings.sentences):,} sentences, drawn at random"
            f"{frame}{strata} (seed {findings.seed}): {'; '.join(found)}. Corrected rates apply "
            f"{whose}, and their intervals include the sample's uncertainty.{misses}{domains}"
        )


def _is_in(starts: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    return np.searchsorted(ordered, starts, "right") > np.searchsorted(ordered, starts)


def _place_words(
    index: Index, sentences: Sequence[ReviewedSentence]
) -> Iterator[tuple[int, bool, float, int]]:
    """A sentence that is no longer in its document is passed over."""
    for number, sentence in enumerate(sentences):
        for document in index.documents.find(sentence.doc_id):
            offset, start = int(index.documents.starts[document]), sentence.start
            text = index.text.slice(offset + start, offset + start + len(sentence.text))
            if blanked(text) != sentence.text:
                start = blanked(index.document_text(document)).find(sentence.text)
            if start >= 0:
                for at, label in sentence.answers:
                    yield offset + start + at, label, sentence.weight, number
                break
