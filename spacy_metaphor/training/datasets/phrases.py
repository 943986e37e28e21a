"""Files of labelled phrases: seed sets, and the two evaluation formats of Kittask (2021)."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import MetaphorError
from ...pairs.finding import ADJECTIVE, OBJECT, RELATIONS
from ...storage.decoding import file_type, open_decoded
from ...storage.files import written_whole
from ...storage.grids import MissingColumnError
from ...storage.spreadsheets import read_table

MOST_PHRASES = 100_000
_LABELS = {
    **dict.fromkeys(["m", "met", "metaphor", "metaphoric", "metaphorical", "1"], True),
    **dict.fromkeys(["l", "lit", "literal", "0"], False),
}
_LAYOUT = (
    "Give each row a phrase and M or L, such as 'pour coffee,L', under an optional header that "
    "names the columns phrase, label and, if you have them, sentence and lemmas."
)


class Phrase(NamedTuple):
    place: str  # For messages.
    text: str
    is_metaphor: bool
    lemmas: str = ""  # The noun first, as in the thesis's files.
    sentence: str = ""
    relation: str | None = None  # If given, `text` has the verb or adjective first.


def read_phrases(path: Path, lang: str) -> list[Phrase]:
    phrases = []
    for place, cells in _rows(path, lang):
        phrases.append(_phrase(place, {name: " ".join(cells[name].split()) for name in cells}))
        if len(phrases) > MOST_PHRASES:
            raise MetaphorError(f"{path} has more than {MOST_PHRASES:,} phrases. Divide it.")
    if not phrases:
        raise MetaphorError(f"{path} has no phrases. {_LAYOUT}")
    return phrases


def write_phrases(phrases: Iterable[Phrase], path: Path) -> None:
    columns = ("text", "lemmas", "relation", "sentence")
    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["label", "phrase", *columns[1:]])
        for phrase in phrases:
            writer.writerow(
                ["LM"[phrase.is_metaphor], *(getattr(phrase, name) for name in columns)]
            )


def _rows(path: Path, lang: str) -> Iterator[tuple[str, dict[str, str]]]:
    try:
        for row in read_table(path, ["label"], lang=lang):
            yield row.place, row.cells
    except MissingColumnError:
        if file_type(path) == ".xlsx":
            raise
        with open_decoded(path, lang, None) as file:
            for number, line in enumerate(file, 1):
                if line.strip(" \t\n,;"):
                    yield f"{path}, line {number}", _unnamed_cells(line)


def _unnamed_cells(line: str) -> dict[str, str]:
    """The label's place tells the layouts apart."""
    for delimiter in "\t;,":
        try:
            cells = next(csv.reader([line], delimiter=delimiter, strict=True))
        except csv.Error:  # The thesis's files leave a sentence's own quotation marks as they are.
            cells = line.split(delimiter)
        cells = [cell for cell in map(str.strip, cells) if cell]
        for columns in (
            ("phrase", "label"),
            ("phrase", "label", "sentence"),
            ("phrase", "sentence", "label"),
            ("phrase", "lemmas", "label", "sentence"),  # The thesis's English file.
            ("phrase", "lemmas", "sentence", "label"),  # Its Estonian one.
        ):
            named = dict(zip(columns, cells, strict=False))
            if len(cells) == len(columns) and named["label"].lower() in _LABELS:
                return named
    return {"phrase": line, "label": ""}


def _phrase(place: str, cells: dict[str, str]) -> Phrase:
    label = cells["label"].lower()
    if label not in _LABELS:
        found = f"the label is {cells['label']!r}" if label else "there is no label"
        raise MetaphorError(f"{place}: {found}. {_LAYOUT}")
    text, relation = cells.get("phrase", ""), cells.get("relation", "").lower() or None
    for column, usual_relation in (("verb", OBJECT), (ADJECTIVE, ADJECTIVE)):
        if not text and cells.get(column) and cells.get("noun"):
            text, relation = f"{cells[column]} {cells['noun']}", relation or usual_relation
    if " " not in text:
        raise MetaphorError(f"{place}: {text!r} is not a phrase of two words or more. {_LAYOUT}")
    if relation not in (None, *RELATIONS):
        raise MetaphorError(f"{place}: {relation!r} is not one of {', '.join(RELATIONS)}.")
    lemmas, sentence = cells.get("lemmas", ""), cells.get("sentence", "")
    return Phrase(place, text, _LABELS[label], lemmas, sentence, relation)
