"""Joining a sheet about the texts to the documents, by id or file name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ...errors import MetaphorError
from ...storage.decoding import file_type
from ...storage.files import OPENERS
from ...storage.grids import MissingColumnError
from ...storage.spreadsheets import Row
from .documents import Reading
from .tables import table_rows, tidy_cells

SHEET_TYPES = (".csv", ".tsv", ".xlsx")
_USUAL_KEYS = ("file", "filename", "file name", "file_name", "path", "doc_id", "id")
_NAMED = 20

Key = tuple[str, ...]


class Name(NamedTuple):
    """What a document can be known by."""

    doc_id: str
    file: str


def is_folder_sheet(path: Path) -> bool:
    return path.name.lower().startswith("metadata.") and file_type(path) in SHEET_TYPES


def sheets_beside(path: Path) -> list[Path]:
    """ParlaMint's, for one sitting: that in the corpus's language, then that in English."""
    stem = (path.with_suffix("") if path.suffix.lower() in OPENERS else path).stem
    stems = dict.fromkeys([stem, stem.removesuffix(".ana"), f"{stem}.ana"])
    names = (f"{stem}-{end}.tsv" for end in ("meta", "meta-en") for stem in stems)
    return [sheet for name in names if (sheet := path.parent / name).is_file()]


class Sheet:
    def __init__(self, path: Path, reading: Reading, extensions: Sequence[str]) -> None:
        """`extensions` are those that a file's name may be given without."""
        if file_type(path) not in SHEET_TYPES:
            raise MetaphorError(f"{path} is not a sheet. Give one of {', '.join(SHEET_TYPES)}.")
        self.path, self._reading, self._extensions = path, reading, extensions
        self._rows = self._read_rows()

    def join(self, names: Callable[[], Iterable[Name]]) -> Iterator[dict[str, str]]:
        """The columns for each document in turn. At the end, says what found no partner."""
        index = self._best_index(names)
        used: dict[int, str] = {}
        lonely, unclear, shared = _Listed(), _Listed(), _Listed()
        for name in names():
            rows, partner = index.find(name)
            is_unclear = any(row.cells != rows[0].cells for row in rows[1:])
            if is_unclear:
                unclear.add(name.doc_id)
            elif not rows:
                lonely.add(name.doc_id)
            elif used.setdefault(rows[0].number, partner) != partner:
                shared.add(name.doc_id)
            used |= {row.number: partner for row in rows if row.number not in used}
            yield rows[0].cells if rows and not is_unclear else {}
        unused = _Listed()
        for row in self._rows:
            if row.number not in used:
                place = row.place.removeprefix(f"{self.path}, ")
                unused.add(f"{row.cells.get(index.column, '')!r} ({place})")
        for what, listed in (
            ("documents with no row", lonely),
            ("documents that several different rows fit, so that they get none", unclear),
            ("documents that share a row with another file of the same name", shared),
            (f"rows whose {index.column!r} names no document", unused),
        ):
            if listed.count:
                self._reading.notify(f"{self.path}: {what}: {listed}.")

    def _read_rows(self) -> list[Row]:
        """A known column shows the header for certain, whatever title stands above it."""
        quiet = self._reading.quietly()
        required: list[str] = []
        for key in _USUAL_KEYS:
            with suppress(MissingColumnError):
                next(table_rows(self.path, [key], quiet), None)
                required = [key]
                break
        rows = table_rows(self.path, required, self._reading)
        return [Row(row.place, row.number, tidy_cells(row.cells)) for row in rows]

    def _best_index(self, names: Callable[[], Iterable[Name]]) -> "_Index":
        """By the column that fits most documents, and among the usual ones if any of them fits."""
        columns = dict.fromkeys(column for row in self._rows for column in row.cells)
        usual = [column for column in _USUAL_KEYS if column in columns]
        best, most = None, 0
        for group in (usual, [column for column in columns if column not in usual]):
            for column in group:
                index = _Index(self._rows, column, self._extensions)
                fitting = sum(bool(index.find(name)[0]) for name in names())
                if fitting > most:
                    best, most = index, fitting
            if best:
                return best
        example = next(iter(names())).doc_id
        raise MetaphorError(
            f"{self.path} has no column that holds the documents' ids or file names, "
            f"such as {example!r}. Add one."
        )


class _Index:
    """A column's values, whatever their letter case, extension and kind of slash."""

    def __init__(self, rows: Sequence[Row], column: str, extensions: Sequence[str]) -> None:
        self.column, self._extensions = column, extensions
        self._whole: dict[Key, list[Row]] = defaultdict(list)
        self._endings: dict[Key, list[Row]] = defaultdict(list)
        for row in rows:
            key = self._key(row.cells.get(column, ""))
            self._whole[key].append(row)
            for start in range(len(key)):
                self._endings[key[start:]].append(row)

    def find(self, name: Name) -> tuple[list[Row], str]:
        """The rows that fit best, and the id or file name that they fit."""
        if name.doc_id != name.file and (rows := self._whole.get(self._key(name.doc_id))):
            return self._closest(rows, name.doc_id), name.doc_id
        # The sheet may give more of a file's path than its name here has, or less.
        key = self._key(name.file)
        shorter = (self._whole.get(key[start:]) for start in range(1, len(key)))
        rows = self._whole.get(key) or self._endings.get(key) or next(filter(None, shorter), [])
        return self._closest(rows, name.file), name.file

    def _closest(self, rows: list[Row], name: str) -> list[Row]:
        last = name.rpartition("/")[2]
        same = [r for r in rows if r.cells[self.column].replace("\\", "/").split("/")[-1] == last]
        return same or rows

    def _key(self, name: str) -> Key:
        name = normalize("NFC", name).casefold().replace("\\", "/").strip('" ')
        for extensions in (OPENERS, self._extensions):
            stem, dot, extension = name.rpartition(".")
            name = stem if dot + extension in extensions else name
        # A spreadsheet turns 007 into 7, and pandas into 7.0.
        name = name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name
        parts = (part for part in name.split("/") if part not in ("", "."))
        return tuple(part.lstrip("0") if part.isdigit() else part for part in parts)


class _Listed:
    def __init__(self) -> None:
        self.count = 0
        self._first: list[str] = []

    def add(self, name: str) -> None:
        self.count += 1
        if self.count <= _NAMED:
            self._first.append(name)

    def __str__(self) -> str:
        more = f" and {self.count - _NAMED:,} more" if self.count > _NAMED else ""
        return ", ".join(self._first) + more
