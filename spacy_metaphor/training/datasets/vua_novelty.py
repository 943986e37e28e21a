"""VUA's sentences as written, with the novelty scores of Do Dinh et al. (2018)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ...storage.spreadsheets import read_table
from .vua import DEV_DOCUMENTS, is_annotated, marked_labels, read_rows, row_words, written_spaces

# The most that one multiword token, such as "in front of", moves the later words.
_LONGEST_SHIFT = 3


class Sentence(NamedTuple):
    """Words are known by the offset of their first character."""

    document: str
    number: str
    split: str  # "train", "dev" or "test"
    text: str
    metaphors: list[int]
    novelty: dict[int, float]  # From -1 for worn to 1 for fresh. Only content words have one.

    @property
    def name(self) -> str:
        return f"{self.document}-{self.number}"


def read_sentences(data: Path) -> list[Sentence]:
    """`data` is the folder that holds vua/ and vua-novelty/."""
    documents = defaultdict(list)
    for split, encoding in (("train", "latin-1"), ("test", "utf-8")):
        for row in read_rows(data / f"vua/vuamc_corpus_{split}.csv", encoding):
            own_split = "dev" if row["txt_id"] in DEV_DOCUMENTS else split
            documents[row["txt_id"]].append((own_split, row))
    scores = _read_scores(data / "vua-novelty/vuamc_novelty.csv")
    sentences = []
    # The scores number the documents as the XML has them, which is by name.
    for place, document in enumerate(sorted(documents)):
        for position, (split, row) in enumerate(documents[document]):
            if not is_annotated(row):
                continue
            words, marks = row_words(row), marked_labels(row)
            spaces = written_spaces(words)
            written = [word + " " * space for word, space in zip(words, spaces, strict=True)]
            starts = [0, *accumulate(map(len, written))]
            marked = [index for index, mark in enumerate(marks) if mark]
            placed = place_scores(scores.get((place, position), {}), marked)
            sentences.append(
                Sentence(
                    document,
                    row["sentence_id"],
                    split,
                    "".join(written),
                    [starts[index] for index in marked],
                    {starts[index]: score for index, score in placed.items()},
                )
            )
    return sentences


def place_scores(scores: Mapping[int, float], marked: Sequence[int]) -> dict[int, float]:
    """From the XML's token numbers to those of the marked words.

    The XML has "of course" as one token, so its numbers fall behind in the course of a sentence.
    """
    placed, shift = {}, 0
    for number, score in sorted(scores.items()):
        ahead = (index for index in marked if 0 <= index - number - shift <= _LONGEST_SHIFT)
        if (index := next(ahead, None)) is not None:
            placed[index], shift = score, index - number
    return placed


def _read_scores(path: Path) -> dict[tuple[int, int], dict[int, float]]:
    scores: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
    for row in read_table(path, ["text id", "sentence id", "token id", "score"]):
        document, sentence, token, score = row.cells.values()
        scores[int(document), int(sentence)][int(token)] = float(score)
    return scores
