"""The stored form of corrections, and finding their words again in any model's results."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import MetaphorError
from ..index.documents import NO_VALUE
from ..index.reading import Index
from ..index.tokens import fold
from ..stored import read_stored, write_stored

FORMAT_VERSION = 1
FILE_NAME = "corrections.json"
_CONTEXT_CHARACTERS = 40
_COMPARED_LETTERS = 15


@dataclass
class Correction:
    doc_id: str
    # Of the document's text.
    checksum: str | None
    start: int | None
    left: str
    word: str
    right: str
    metaphor: bool
    # None leaves the model's domain, and NO_VALUE takes it away.
    source: str | None = None
    target: str | None = None
    # The lemma, part of speech and domains that she saw, for a model that misses the word.
    seen: dict[str, str] = field(default_factory=dict)

    def domain(self, role: str) -> str | None:
        name: str | None = getattr(self, role)
        return "" if name == NO_VALUE else name


@dataclass
class _File:
    corrections: list[Correction]


def read_file(path: Path) -> list[Correction]:
    return read_stored(path, FORMAT_VERSION, _File, "a file of corrections").corrections


def write_file(path: Path, corrections: Iterable[Correction]) -> None:
    write_stored(path, FORMAT_VERSION, {"corrections": list(corrections)})


def correction_at(index: Index, document: int, start: int, end: int, metaphor: bool) -> Correction:
    """Of the word at these offsets in the document."""
    documents = index.documents
    first, last = int(documents.starts[document]), int(documents.ends[document])
    if not 0 <= start < end <= last - first:
        raise MetaphorError(f"{documents.ids[document]} has no word at {start}-{end}.")
    left = index.text.slice(first + max(start - _CONTEXT_CHARACTERS, 0), first + start)
    word = index.text.slice(first + start, first + end)
    right = index.text.slice(first + end, min(first + end + _CONTEXT_CHARACTERS, last))
    place = documents.ids[document], documents.checksums[document], start
    return Correction(*place, left, word, right, metaphor)


def locate(index: Index, correction: Correction) -> int | None:
    """Where the word starts in the corpus. If its text was edited, the words round it tell."""
    candidates = index.documents.find(correction.doc_id, correction.checksum)
    for document in candidates if correction.start is not None else ():
        start = int(index.documents.starts[document]) + (correction.start or 0)
        end = start + len(correction.word)
        is_inside = index.documents.starts[document] <= start and (
            end <= index.documents.ends[document]
        )
        is_same_text = correction.checksum in (None, index.documents.checksums[document])
        if is_inside and is_same_text and _is_same(index.text.slice(start, end), correction.word):
            return start
    found = [
        int(index.documents.starts[document]) + start
        for document in candidates
        for start in occurrences(index.document_text(document), correction)
    ]
    return found[0] if len(found) == 1 else None


def occurrences(text: str, correction: Correction) -> list[int]:
    """Where the word stands between the correction's left and right."""
    left = _letters(correction.left)[-_COMPARED_LETTERS:]
    right = _letters(correction.right)[:_COMPARED_LETTERS]
    reach = 10 * _COMPARED_LETTERS
    return [
        match.start()
        for match in re.finditer(rf"(?<!\w){re.escape(correction.word)}(?!\w)", text, re.I)
        if _letters(text[max(match.start() - reach, 0) : match.start()]).endswith(left)
        and _letters(text[match.end() : match.end() + reach]).startswith(right)
    ]


def _is_same(word: str, written: str) -> bool:
    """A spreadsheet writes "true" in capitals, and "?" for a letter that its code page lacks."""
    pairs = zip(word.lower(), written.lower(), strict=False)
    return all(copy in (letter, "?") for letter, copy in pairs)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
