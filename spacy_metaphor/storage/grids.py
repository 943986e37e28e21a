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
from zipfile import ZipFile

from ..errors import MetaphorError
from .archives import check_swelling
from .decoding import LONGEST_LINE, Notify, open_bytes, open_decoded, read_lines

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


class _Layout(NamedTuple):
    skipped: int  # The lines above the header.
    delimiter: str
    is_spaced: bool
    width: int
    may_be_unquoted: bool
    one_line_each: bool = False


class MissingColumnError(MetaphorError):
    """No row names all the required columns."""


def column_name(cell: str) -> str:
    return " ".join(cell.split()).lower()


def _is_header(cells: Sequence[str], required: Sequence[str]) -> bool:
    return any(cells) and set(required) <= set(map(column_name, cells))


def _no_header(source: object, required: Sequence[str], top: Iterable[str]) -> MetaphorError:
    first = next((line.strip() for line in top if line.strip()), "")
    found = f"It starts with {first[:120]!r}." if first else "It is empty."
    names = f" that names {', '.join(map(repr, required))}" if required else ""
    return MissingColumnError(f"{source} has no header row{names}. {found}")


def _likely_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Where no column's name is known: the first row that is fuller than a title."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    return next((at for at, count in enumerate(filled) if count > max(filled) / 2), None)


def _find_header(rows: Sequence[Sequence[str]], required: Sequence[str]) -> int | None:
    if not required:
        return _likely_header(rows)
    return next((at for at, cells in enumerate(rows) if _is_header(cells, required)), None)


def delimited_rows(
    path: Path, required: Sequence[str], lang: str, encoding: str | None, notify: Notify
) -> Iterator[Line]:
    with open_decoded(path, lang, encoding, notify) as file:
        start = file.tell()
        layout, lines = _find_layout(path, read_lines(file, path), required)
        if layout.width == 1:
            layout = _settle_quoting(path, lines, layout, notify)
            file.seek(start)
            lines = islice(read_lines(file, path), layout.skipped, None)
        rows = _placed(path, lines, layout)
        header = next(rows)
        yield header
        names = list(map(column_name, header.cells))
        fewest = max(map(names.index, required), default=0) + 1
        for place, cells, fault in rows:
            yield Line(place, cells, fault or _width_fault(cells, fewest, len(names)))


def split_rows(
    source: object, lines: Iterator[str], required: Sequence[str], *, one_line_each: bool = False
) -> Iterator[Line]:
    """With `one_line_each`, a quotation mark that is not closed on its line is always a fault."""
    layout, lines = _find_layout(source, lines, required)
    if one_line_each:
        layout = layout._replace(one_line_each=True, may_be_unquoted=False)
    yield from _placed(source, lines, layout)


def _find_layout(
    source: object, lines: Iterator[str], required: Sequence[str]
) -> tuple[_Layout, Iterator[str]]:
    """The delimiter is the one that shows the header. Also gives the lines from there down."""
    csv.field_size_limit(LONGEST_LINE)
    top = list(islice(lines, _HEADER_SEARCH_ROWS))
    layouts = []
    for mark in _DELIMITERS:
        rows = [next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in top]
        if (at := _find_header(rows, required)) is not None:
            width = len(rows[at])
            # Files with tabs, or with one column, often use no quoting at all.
            layout = _Layout(at, mark, f"{mark} " in top[at], width, mark in ("\t", _NO_DELIMITER))
            evenness = (width > 1) * sum(len(cells) == width for cells in rows)
            layouts.append(((-at if required else evenness, width), layout))
    if not layouts:
        raise _no_header(source, required, top)
    _, layout = max(layouts, key=lambda pair: pair[0])
    return layout, chain(top[layout.skipped :], lines)


def _settle_quoting(path: Path, lines: Iterator[str], layout: _Layout, notify: Notify) -> _Layout:
    """In one column, two lines of dialogue look like the ends of one quoted cell.

    The rest of the file tells: a program that quotes cells also doubles the marks inside them.
    """
    bare = doubled = plain = 0
    first_long = None
    for number, cells, _, raw in _split_lines(lines, layout):
        if cells and '"' in cells[0]:
            is_bare = cells[0] == raw[0].rstrip("\n")
            bare, doubled = bare + is_bare, doubled + (not is_bare)
        plain += number > 1 and bool(cells) and '"' not in raw[0]
        if len(raw) > 1 and first_long is None:
            first_long = f"{path}, line {layout.skipped + number}: a quotation runs over"
    is_unquoted = bare > doubled
    if first_long and is_unquoted:
        notify(f"{first_long} several lines. Other marks are not doubled, so each line is a row.")
    elif first_long and plain and not doubled:
        notify(
            f"{first_long} several lines, and is read as one cell. If each line is a row, "
            "save the table from a spreadsheet, or give it a second column and tabs."
        )
    return layout._replace(one_line_each=is_unquoted)


def _placed(source: object, lines: Iterator[str], layout: _Layout) -> Iterator[Line]:
    for number, cells, fault, _ in _split_lines(lines, layout):
        yield Line(f"{source}, line {layout.skipped + number}", cells, fault)


def _split_lines(
    lines: Iterator[str], layout: _Layout
) -> Iterator[tuple[int, list[str], str, list[str]]]:
    """Each row's number, cells, fault and lines.

    After a stray quote, reading goes on from the next line, so that it swallows no rows.
    """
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
            reader = csv.reader(
                islice(take(), 1 if layout.one_line_each else None),
                delimiter=layout.delimiter,
                skipinitialspace=layout.is_spaced,
                strict=True,
            )
            cells = next(reader)
            if len(taken) > 1 and _are_rows(taken, layout):
                raise csv.Error("it would take in other rows")
        except StopIteration:
            return
        except csv.Error as error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = taken[0].rstrip("\n").split(layout.delimiter)
            is_whole = len(cells) >= layout.width and not any(cells[layout.width :])
            if not (layout.may_be_unquoted and is_whole):
                fault = f"a quotation mark is not closed or not doubled ({error})."
        yield number, cells, fault, taken[:]
        number += len(taken)
        taken.clear()


def _are_rows(lines: Sequence[str], layout: _Layout) -> bool:
    """Whether lines that quotation marks join each have the tabs of a whole row."""
    if layout.delimiter != "\t":
        return False
    # A tab at the start of a line indents a paragraph, unless other tabs follow.
    is_whole = [line.count("\t") >= layout.width - 1 and "\t" in line.lstrip() for line in lines]
    return lines[0].count("\t") >= layout.width - 1 and any(is_whole[1:])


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
            check_swelling(path, [part.file_size for part in ZipFile(file).filelist])
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                lines = _sheet_lines(path, sheet)
                top = list(islice(lines, _HEADER_SEARCH_ROWS))
                at = _find_header([line.cells for line in top], required)
                if at is not None and not is_found:
                    is_found = True
                    yield from chain(top[at:], lines)
                elif at is not None and required:
                    yield top[at]._replace(fault="only one sheet is read. Save this one apart.")
        except MetaphorError:
            raise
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
