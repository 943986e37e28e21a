"""The concordance: one row a metaphor, with the text on each side of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...storage.spreadsheets import Cell, unique_name
from ..records import Record

COLUMNS = ("doc_id", "start", "end", "left", "word", "right", "score", "lemma", "pos")
CONTEXT_CHARACTERS = 80


def concordance_header(meta_columns: Sequence[str], details: Sequence[str] = ()) -> list[str]:
    """A metadata column that shares a name with one of ours is numbered: `score_2`."""
    header = [*COLUMNS, *details]
    for column in meta_columns:
        header.append(unique_name(column, header))
    return header


def concordance_rows(
    record: Record, meta_columns: Sequence[str], details: Sequence[str] = ()
) -> Iterator[list[Cell]]:
    meta = [record["meta"].get(column, "") for column in meta_columns]
    for metaphor in record["metaphors"]:
        start, end = metaphor["start"], metaphor["end"]
        left, right = context(record["text"], start, end)
        yield [
            *(record["doc_id"], start, end, left, metaphor["word"], right),
            *(metaphor["score"], metaphor["lemma"], metaphor["pos"]),
            *detail_cells(metaphor, details),
            *meta,
        ]


def detail_cells(metaphor: Mapping[str, Any], details: Sequence[str]) -> Iterator[Cell]:
    return map(metaphor.get, details)


def context(text: str, start: int, end: int, width: int = CONTEXT_CHARACTERS) -> tuple[str, str]:
    """The whole words within `width` characters to the left and to the right, each on one line."""
    left = text[max(start - width, 0) : start].split()
    right = text[end : end + width].split()
    if len(left) > 1 and _is_inside_word(text, start - width):
        del left[0]
    if len(right) > 1 and _is_inside_word(text, end + width):
        del right[-1]
    return " ".join(left), " ".join(right)


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and not (text[offset - 1].isspace() or text[offset].isspace())
