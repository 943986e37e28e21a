"""A user's document, and the readers for text files, tables and JSON Lines."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from spacy.tokens import Doc

from ...errors import MetaphorError
from ...storage.decoding import open_decoded
from ...storage.grids import MissingColumnError, cell_text, column_name
from ...storage.spreadsheets import OnError, read_table
from ..parts import Tokenizer, cut_text
from ..records import Record

LONGEST_DOCUMENT = 8_000_000
_SECTION_CHARACTERS = 1_000_000
_USUAL_ID_COLUMNS = ("doc_id", "id")


class Document(NamedTuple):
    doc_id: str
    place: str  # For messages: "speeches.csv, line 7".
    text: str
    meta: dict[str, str]
    tokens: bytes | None = None  # `doc_to_bytes`, where the input has tokens of its own.


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """What a user may say about the files."""

    text_column: str = "text"
    id_column: str | None = None
    encoding: str | None = None
    check_language: bool = True
    metadata: Path | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise MetaphorError(
                f"There is no encoding {self.encoding!r}. "
                "Use a name such as utf-8, cp1257 or iso-8859-2."
            ) from error


@dataclass(frozen=True)
class Reading(ReadingOptions):
    """How to read, and whom to tell of what is left out or worth knowing."""

    lang: str
    tokenize: Tokenizer
    on_error: OnError
    notify: Callable[[str], None]


def doc_to_bytes(doc: Doc) -> bytes:
    return doc.to_bytes(exclude=["tensor"])


def file_meta(name: str) -> dict[str, str]:
    """A file that is a document has no columns, but can be grouped by its name and folder."""
    folder = str(PurePosixPath(name).parent)
    return {"file": name} if folder == "." else {"file": name, "folder": folder}


def read_text(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_decoded(path, reading.lang, reading.encoding) as file:
        head = file.read(LONGEST_DOCUMENT + 1)
        if len(head) <= LONGEST_DOCUMENT:
            yield Document(name, str(path), head, file_meta(name))
            return
        reading.notify(
            f"{path} is longer than {LONGEST_DOCUMENT:,} characters, "
            f"so it becomes several documents: {name}:1, {name}:2 and so on."
        )
        blocks = chain([head], iter(partial(file.read, _SECTION_CHARACTERS), ""))
        for number, text in enumerate(cut_text(blocks, _SECTION_CHARACTERS, reading.tokenize), 1):
            yield Document(f"{name}:{number}", f"{path}, section {number}", text, file_meta(name))


def read_rows(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    rows = read_table(
        path,
        _required_columns(reading),
        lang=reading.lang,
        encoding=reading.encoding,
        on_error=reading.on_error,
    )
    try:
        for row in rows:
            yield _from_cells(row.cells, f"{name}:{row.number}", row.place, reading)
    except MissingColumnError as error:
        raise MetaphorError(f"{error} Name the text's column with --text-column.") from error


def read_json_lines(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_decoded(path, reading.lang, reading.encoding) as file:
        filled = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        for count, (number, line) in enumerate(filled, 1):
            place = f"{path}, line {number}"
            try:
                cells = _json_cells(line, reading)
            except (ValueError, RecursionError) as error:
                reading.on_error(MetaphorError(f"{place}: {error}"))
            else:
                yield _from_cells(cells, f"{name}:{count}", place, reading)


def _json_cells(line: str, reading: Reading) -> dict[str, str]:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg}, at character {error.pos + 1}).") from error
    if not isinstance(fields, dict):
        raise ValueError('not a JSON object such as {"text": "..."}.')
    if fields.keys() >= Record.__required_keys__:
        # One of our own results, to be annotated afresh.
        fields = {key: fields[key] for key in ("doc_id", "text", "meta")}
    if isinstance(fields.get("meta"), dict):
        fields = fields.pop("meta") | fields
    fields = {column_name(key): value for key, value in fields.items()}
    for column in _required_columns(reading):
        if column not in fields:
            raise ValueError(
                f"no field {column!r}, only {list(fields)}. Name the text's with --text-column."
            )
    if isinstance(fields[column_name(reading.text_column)], list | dict):
        raise ValueError(f"{reading.text_column!r} is not a string.")
    return {key: cell_text(value) for key, value in fields.items()}


def _required_columns(reading: Reading) -> list[str]:
    return [column_name(name) for name in (reading.text_column, reading.id_column) if name]


def _from_cells(cells: dict[str, str], default_id: str, place: str, reading: Reading) -> Document:
    text = cells.pop(column_name(reading.text_column))
    # So that one speaker's name, typed in two ways, makes one group.
    meta = {column: normalize("NFC", value).strip() for column, value in cells.items()}
    id_columns = [column_name(reading.id_column)] if reading.id_column else _USUAL_ID_COLUMNS
    doc_id = next((meta[column] for column in id_columns if meta.get(column)), default_id)
    if "doc_id" in id_columns:
        meta.pop("doc_id", None)  # Every output has a column of that name already.
    return Document(doc_id, place, text, meta)
