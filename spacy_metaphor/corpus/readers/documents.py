"""A user's document, and how files are to be read."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

from spacy.tokens import Doc

from ...errors import MetaphorError
from ...storage.decoding import Notify, ignore, open_decoded
from ...storage.spreadsheets import OnError
from ..parts import Tokenizer

LONGEST_DOCUMENT = 8_000_000


class Document(NamedTuple):
    doc_id: str
    place: str  # For messages: "speeches.csv, line 7".
    text: str
    meta: dict[str, str]
    tokens: bytes | None = None  # `doc_to_bytes`, where the input has tokens of its own.
    is_parsed: bool = False  # Whether those have all that a pair method needs.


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
    notify: Notify

    def quietly(self) -> "Reading":
        return replace(self, on_error=ignore, notify=ignore)

    def open(self, path: Path) -> AbstractContextManager[IO[str]]:
        return open_decoded(path, self.lang, self.encoding, self.notify)

    def read_whole(self, path: Path, longest: int = LONGEST_DOCUMENT) -> str:
        with self.open(path) as file:
            text = file.read(longest + 1)
        if len(text) > longest:
            raise too_long(path, longest)
        return text


# Takes a file, and its name among the inputs.
Reader = Callable[[Path, str, Reading], Iterator[Document]]


def too_long(place: object, longest: int = LONGEST_DOCUMENT) -> MetaphorError:
    return MetaphorError(f"{place} is longer than {longest:,} characters. Divide it.")


def doc_to_bytes(doc: Doc) -> bytes:
    return doc.to_bytes(exclude=["tensor"])


def with_tokens(doc_id: str, place: str, meta: dict[str, str], doc: Doc) -> Document:
    is_parsed = all(map(doc.has_annotation, ("LEMMA", "POS", "DEP")))
    return Document(doc_id, place, doc.text, meta, doc_to_bytes(doc), is_parsed)
