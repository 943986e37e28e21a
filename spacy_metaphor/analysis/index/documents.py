"""The documents: their names, sizes and metadata, and the groups that they fall into."""

import hashlib
import unicodedata
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...corpus.records import Record
from ...errors import MetaphorError
from ...storage.grids import column_name
from .columns import Names, rank

NO_VALUE = "(none)"
WHOLE_CORPUS = "All"
DOC_ID = "doc_id"


class Groups(NamedTuple):
    names: list[str]
    # By document, its group's place in `names`, or -1 if it is in none.
    codes: np.ndarray

    def among(self, included: np.ndarray) -> "Groups":
        """Of only these documents. A group that has none of them goes."""
        included = included & (self.codes >= 0)
        kept, places = np.unique(self.codes[included], return_inverse=True)
        codes = np.full(len(self.codes), -1)
        codes[included] = places
        return Groups([self.names[code] for code in kept], codes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """From a value for each document."""
        sums = np.bincount(self.codes + 1, values, len(self.names) + 1)[1:]
        return sums if values.dtype.kind == "f" else sums.astype(int)


def checksum(text: str) -> str:
    """Finds a document again when its id has changed."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Documents:
    """Parallel columns. Offsets count through all the texts, with one character between two."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.checksums: list[str] = []
        self._numbers = array("i")
        self._meta: dict[str, tuple[Names, array[int]]] = {}
        self._values: dict[str, Groups] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, record: Record, offset: int) -> None:
        for column in record["meta"]:
            if column not in self._meta:
                self._meta[column] = Names(), array("i", [0]) * len(self)
        for column, (values, codes) in self._meta.items():
            codes.append(values[record["meta"].get(column)])
        self.ids.append(record["doc_id"])
        self.checksums.append(checksum(record["text"]))
        place = offset, offset + len(record["text"])
        has_domains = "source" in record["model"].get("details", ())
        self._numbers.extend((*place, record["words"], len(record["judged"]), has_domains))

    def finish(self) -> None:
        columns = np.array(self._numbers).reshape(-1, 5).T.copy()
        self.starts, self.ends, self.words, self.judged, explained = columns
        self.has_domains = explained.astype(bool)

    @property
    def columns(self) -> list[str]:
        return list(self._meta)

    def at(self, offsets: np.ndarray | int) -> np.ndarray:
        return (rank(self.starts, offsets, inclusive=True) - 1).astype(np.int32)

    def meta(self, number: int) -> dict[str, str]:
        return {name: names.spelled[codes[number]] for name, (names, codes) in self._meta.items()}

    def find(self, doc_id: str, text_checksum: str | None = None) -> list[int]:
        """Those with this text if there are any, and else those with this id."""
        named = self._by_name.get(_plain_id(doc_id), [])
        named = [number for number in named if self.ids[number] == doc_id] or named
        same = [number for number in named if self.checksums[number] == text_checksum]
        return same or self._by_name.get(text_checksum or "", named)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, names in enumerate(zip(map(_plain_id, self.ids), self.checksums, strict=True)):
            for name in filter(None, names):
                numbers.setdefault(name, []).append(number)
        return numbers

    def column(self, name: str, purpose: str) -> str:
        """The column as the results spell it."""
        columns = {column_name(column): column for column in [*self._meta, DOC_ID]}
        if column_name(name) not in columns:
            raise MetaphorError(
                f"There is no column {name!r} to {purpose}. The results have: "
                f"{', '.join(columns.values())}."
            )
        return columns[column_name(name)]

    def values(self, column: str) -> Groups:
        """The documents by one column's tidied values, in order."""
        if column not in self._values:
            self._values[column] = self._group_by(column)
        return self._values[column]

    def _group_by(self, column: str) -> Groups:
        if column == DOC_ID:
            spelled, codes = self.ids, np.arange(len(self))
        else:
            spelled, codes = self._meta[column][0].spelled, np.array(self._meta[column][1])
        tidy = [unicodedata.normalize("NFC", " ".join(v.split())) or NO_VALUE for v in spelled]
        return _in_order(tidy, codes).among(np.ones(len(self), bool))

    def groups(self, by: Sequence[str]) -> Groups:
        if not by:
            return Groups([WHOLE_CORPUS], np.zeros(len(self), int))
        names, codes = self.values(by[0])
        for more in map(self.values, by[1:]):
            pairs, codes = np.unique(codes * len(more.names) + more.codes, return_inverse=True)
            parts = zip(*np.divmod(pairs, len(more.names)), strict=True)
            names, codes = _in_order([f"{names[a]} / {more.names[b]}" for a, b in parts], codes)
        return Groups(names, codes)


def _in_order(names: Sequence[str], codes: np.ndarray) -> Groups:
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return Groups(list(places), np.array([places[name] for name in names])[codes])


def _plain_id(doc_id: str) -> str:
    """What is left of an id after a spreadsheet has guarded it, or taken it for a number."""
    return doc_id.strip().lstrip("'0").removesuffix(".0") or "0"
