"""The raw rows of a delimited file or a workbook, from its header down."""

import csv
import datetime
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import MetaphorError
from .decoding import open_bytes, open_decoded

_LONGEST_CELL = 50_000_000
_HEADER_SEARCH_ROWS = 50
# A lone column may hold commas or semicolons unquoted, so it is read with a mark that no text has.
_NO_DELIMITER = "\x1f"
_DELIMITERS = (_NO_DELIMITER, ",", ";", "\t", "|")
# Excel stores a carriage return as "_x000D_", and openpyxl leaves it so.
_LINE_END = re.compile("(?:\r|_x000D_)\n?")


class Line(NamedTuple):
    place: str
    cells: list[str]
    fault: str = ""


class MissingColumnError(MetaphorError):
    """No row names all the required columns."""


def column_name(cell: str) -> str:
    return " ".join(cell.split()).lower()


def _is_header(cells: Sequence[str], required: Sequence[str]) -> bool:
    return any(cells) and set(required) <= set(map(column_name, cells))


def _no_header(source: object, required: Sequence[str], top: Iterable[str]) -> MetaphorError:
    first = next((line.strip() for line in top if line.strip()), "")
    found = f"It starts with {first[:120]!r}." if first else "It is empty."
    return MissingColumnError(
        f"{source} has no header row that names {', '.join(map(repr, required))}. {found}"
    )


def delimited_rows(
    path: Path, required: Sequence[str], lang: str, encoding: str | None
) -> Iterator[Line]:
    with open_decoded(path, lang, encoding) as file:
        rows = split_rows(path, file, required)
        header = next(rows)
        yield header
        names = list(map(column_name, header.cells))
        fewest = max(map(names.index, required), default=0) + 1
        for place, cells, fault in rows:
            yield Line(place, cells, fault or _width_fault(cells, fewest, len(names)))


def split_rows(
    source: object, lines: Iterator[str], required: Sequence[str], *, one_line_each: bool = False
) -> Iterator[Line]:
    """The delimiter is the one that shows the required columns in the header.

    With `one_line_each`, a quotation mark that is not closed on its line is always a fault.
    """
    csv.field_size_limit(_LONGEST_CELL)
    top = list(islice(lines, _HEADER_SEARCH_ROWS))
    for skipped, line in enumerate(top):
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True))
            for mark in _DELIMITERS
        }
        fitting = [mark for mark, cells in splits.items() if _is_header(cells, required)]
        if fitting:
            delimiter = max(fitting, key=lambda mark: len(splits[mark]))
            dialect = {"delimiter": delimiter, "skipinitialspace": f"{delimiter} " in line}
            rest = chain(top[skipped:], lines)
            rows = _split_lines(rest, dialect, len(splits[delimiter]), one_line_each)
            for number, cells, fault in rows:
                yield Line(f"{source}, line {skipped + number}", cells, fault)
            return
    raise _no_header(source, required, top)


def _split_lines(
    lines: Iterator[str], dialect: dict[str, Any], width: int, one_line_each: bool
) -> Iterator[tuple[int, list[str], str]]:
    """After a stray quote, reading goes on from the next line, so that it swallows no rows."""
    again: deque[str] = deque()
    taken: list[str] = []

    def take() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        fault = ""
        try:
            cells = next(
                csv.reader(islice(take(), 1 if one_line_each else None), strict=True, **dialect)
            )
        except StopIteration:
            return
        except csv.Error as error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\n").split(dialect["delimiter"])
            # Files with tabs, or with one column, often use no quoting at all.
            may_be_unquoted = dialect["delimiter"] in ("\t", _NO_DELIMITER) and not one_line_each
            if not may_be_unquoted or len(cells) != width:
                fault = f"a quotation mark is not closed or not doubled ({error})."
        yield number, cells, fault
        number += len(taken)
        taken.clear()


def _width_fault(cells: Sequence[str], fewest: int, width: int) -> str:
    """Some programs drop or add empty cells at a row's end, which does no harm."""
    is_cut_short = len(cells) < fewest and any(map(str.strip, cells))
    if not is_cut_short and not any(map(str.strip, cells[width:])):
        return ""
    return (
        f"the header has {width} cells and this row {len(cells)}. "
        "A cell that holds the delimiter or a line break needs quotation marks around it."
    )


def sheet_rows(path: Path, required: Sequence[str]) -> Iterator[Line]:
    """From the first sheet that has the required columns. Any other such sheet is a fault."""
    from openpyxl import load_workbook

    is_found = False
    with open_bytes(path) as file:
        try:
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                lines = _sheet_lines(path, sheet)
                top = islice(lines, _HEADER_SEARCH_ROWS)
                header = next((line for line in top if _is_header(line.cells, required)), None)
                if header and is_found:
                    yield header._replace(fault="only one sheet is read. Save this one apart.")
                elif header:
                    is_found = True
                    yield from chain([header], lines)
        except Exception as error:  # The zip and XML parsers each raise their own.
            raise MetaphorError(f"{path} is not a whole xlsx workbook ({error}).") from error
        if not is_found:
            rows = (line.cells for sheet in sheets for line in _sheet_lines(path, sheet))
            raise _no_header(path, required, (", ".join(filter(None, cells)) for cells in rows))


def _sheet_lines(path: Path, sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs state a sheet's size wrongly.
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Line(f"{path}, sheet {sheet.title!r}, row {number}", list(map(cell_text, row)))


def cell_text(value: Any) -> str:
    """A value from a workbook or from JSON, as a CSV of the same table would hold it."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else _LINE_END.sub("\n", str(value))
