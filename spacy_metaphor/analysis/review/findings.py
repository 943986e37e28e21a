"""What a review found, in the form that a report needs to correct its rates."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..stored import read_stored, write_stored
from .agreement import majority, summarise
from .answers import Answers
from .sample import Design, Sample

FORMAT_VERSION = 1
FILE_NAME = "reviewed.json"


@dataclass
class ReviewedSentence:
    doc_id: str
    start: int
    text: str
    weight: float
    # Where each answered word starts in the sentence, and whether it is a metaphor.
    answers: list[tuple[int, bool]]


@dataclass
class Findings:
    design: Design | None
    seed: int
    annotators: int
    # Fleiss' kappa, if there were several.
    kappa: float | None
    sentences: list[ReviewedSentence]


def gather_findings(sample: Sample, annotators: Mapping[str, Answers]) -> Findings:
    """Each word has the majority's answer."""
    answers: dict[str, list[tuple[int, bool]]] = {}
    for (name, place), label in sorted(majority(annotators.values()).items()):
        answers.setdefault(name, []).append((sample.sentences[name].words[place].start, label))
    sentences = [
        ReviewedSentence(drawn.doc_id, drawn.start, drawn.text, weight, answers[name])
        for name, weight in sample.weights(answers).items()
        for drawn in [sample.sentences[name]]
    ]
    kappa = summarise(sample, annotators)["fleiss"]["kappa"] if len(annotators) > 1 else None
    return Findings(sample.design, sample.seed, len(annotators), kappa, sentences)


def write_findings(findings: Findings, folder: Path) -> None:
    write_stored(folder / FILE_NAME, FORMAT_VERSION, vars(findings))


def read_findings(path: Path) -> Findings:
    description = "what `spacy-metaphor review import --output` writes"
    file = path / FILE_NAME if path.is_dir() else path
    return read_stored(file, FORMAT_VERSION, Findings, description)
