"""A study's review samples, each a folder as `review export` writes it, with its answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..analysis.review.answers import ANSWER, Answers
from ..analysis.review.findings import Findings, gather_findings
from ..analysis.review.folder import SAMPLE_FILE, read_annotators, read_sample, write_folder
from ..analysis.review.sample import Sample
from ..analysis.review.spreadsheet import read_sheet, write_sheet
from .folder import StudyFolder

_OWN_SHEET = "app.csv"


class Samples:
    def __init__(self, folder: StudyFolder) -> None:
        self._folder = folder

    def numbers(self) -> list[int]:
        numbers = self._folder.numbers("samples")
        return [n for n in numbers if self._folder.path("samples", n, SAMPLE_FILE).exists()]

    def next_number(self) -> int:
        return max(self._folder.numbers("samples"), default=0) + 1

    def add(self, sample: Sample) -> None:
        write_folder(sample, self._folder.path("samples", self.next_number()), blind=True)

    def findings(self) -> list[Findings]:
        """From the answers given here, and any other annotator's sheets beside them."""
        found = []
        for number in self.numbers():
            sample, sheets = self._sample(number), self._folder.files("samples", number, "answers")
            everyone = read_annotators(sample, sheets)
            if annotators := {name: given for name, given in everyone.items() if given.labels}:
                found.append(gather_findings(sample, annotators))
        return found

    def describe(self, number: int) -> dict[str, Any]:
        """Without the model's answers, which would sway the reader."""
        sample = self._sample(number)
        labels = self._answers(number, sample).labels
        sentences = [
            {
                "id": name,
                "doc_id": sentence.doc_id,
                "text": sentence.text,
                "words": [
                    (word.start, word.end, labels.get((name, place)))
                    for place, word in enumerate(sentence.words)
                ],
            }
            for name, sentence in sample.sentences.items()
        ]
        return {
            "number": number,
            "lang": sample.lang,
            "design": sample.design,
            "sentences": sentences,
        }

    def answer(self, number: int, sentence_id: str, metaphors: Sequence[int]) -> None:
        """The sentence's other words are not metaphors."""
        sample = self._sample(number)
        labels = self._answers(number, sample).labels
        for place in range(len(sample.find(sentence_id).words)):
            labels[sentence_id, place] = place in metaphors
        write_sheet(sample, self._own_sheet(number), {ANSWER: labels}, blind=True)

    def _sample(self, number: int) -> Sample:
        return read_sample(self._folder.path("samples", number, SAMPLE_FILE))

    def _own_sheet(self, number: int) -> Path:
        return self._folder.path("samples", number, "answers", _OWN_SHEET)

    def _answers(self, number: int, sample: Sample) -> Answers:
        sheet = self._own_sheet(number)
        return read_sheet(sample, sheet) if sheet.exists() else Answers()
