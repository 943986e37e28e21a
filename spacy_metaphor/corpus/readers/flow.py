"""Gathering running text as lxml reads HTML or XML. No tree is built, and nothing is fetched."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache, partial
from typing import IO, Any

from ...errors import MetaphorError
from .documents import LONGEST_DOCUMENT, too_long

DEEPEST_XML = 200
_BLOCK = 1 << 16
_SPACES = re.compile(r"[ \t\r\n]+")
# Stands for a line break until the file's own, which mean nothing, are gone.
_BREAK = "\u2028"

Attributes = Mapping[str, str]


class Role(Enum):
    INLINE = auto()
    BLOCK = auto()
    LINE = auto()  # A line of verse, or an empty element that ends a line.
    PREFORMATTED = auto()
    MARK = auto()  # Left out if it has no letter, as with a footnote's number.
    SKIPPED = auto()


def roles_by_name(names: Mapping[Role, str]) -> dict[str, Role]:
    return {name: role for role, listed in names.items() for name in listed.split()}


class Flow:
    """A target for lxml's parsers. A subclass says which role each element has."""

    def __init__(self, place: object) -> None:
        self.place = place
        self.names: list[str] = []  # Of the open elements, but for those inside a skipped one.
        self.pieces: list[str] = []  # Of the paragraph so far.
        self._roles: list[tuple[Role, int]] = []
        self._paragraphs: list[str] = []
        self._skipped = self._preformatted = self._characters = 0

    def role(self, name: str, attributes: Attributes) -> Role:
        raise NotImplementedError

    def closed(self, name: str) -> None:
        """Called after each element that is not skipped."""

    def start(self, tag: str, attributes: Attributes) -> None:
        name = local_name(tag)
        role = Role.SKIPPED if self._skipped else self.role(name, attributes)
        if role is Role.SKIPPED:
            self._skipped += 1
            return
        if role is Role.BLOCK or role is Role.PREFORMATTED:
            self.end_paragraph()
            self._preformatted += role is Role.PREFORMATTED
        self.names.append(name)
        self._roles.append((role, len(self.pieces)))

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
            return
        role, first_piece = self._roles.pop()
        if role is Role.BLOCK or role is Role.PREFORMATTED:
            self.end_paragraph()
            self._preformatted -= role is Role.PREFORMATTED
        elif role is Role.LINE:
            self.pieces.append(_BREAK)
        elif role is Role.MARK:
            mark = "".join(self.pieces[first_piece : first_piece + 5])
            if len(self.pieces) <= first_piece + 5 and not any(map(str.isalpha, mark)):
                del self.pieces[first_piece:]
        self.closed(self.names.pop())

    def data(self, text: str) -> None:
        if self._skipped:
            return
        self._characters += len(text.strip()) + 1
        if self._characters > 2 * LONGEST_DOCUMENT:
            raise too_long(f"A text in {self.place}")
        self.pieces.append(text.replace("\n", _BREAK) if self._preformatted else text)

    def close(self) -> None:
        """lxml requires it."""

    @property
    def depth(self) -> int:
        return len(self.names) + self._skipped

    def end_paragraph(self) -> None:
        if paragraph := self.take_pieces():
            self._paragraphs.append(paragraph)

    def take_pieces(self) -> str:
        lines = _SPACES.sub(" ", "".join(self.pieces)).split(_BREAK)
        self.pieces.clear()
        return "\n".join(map(str.strip, lines)).strip()

    def take_text(self) -> str:
        self.end_paragraph()
        text = "\n\n".join(self._paragraphs)
        self._paragraphs, self._characters = [], 0
        return text


class XmlFlow(Flow):
    def start(self, tag: str, attributes: Attributes) -> None:
        if self.depth >= DEEPEST_XML:
            raise MetaphorError(f"{self.place} nests its elements over {DEEPEST_XML} deep.")
        super().start(tag, attributes)

    def feed(self, file: IO[Any]) -> Iterator[None]:
        """Read the file, pausing after each block."""
        from lxml import etree

        parser = etree.XMLParser(
            target=self, resolve_entities="internal", load_dtd=False, no_network=True
        )
        try:
            for number, block in enumerate(iter(partial(file.read, _BLOCK), file.read(0))):
                parser.feed(block if number else block.lstrip())
                self._check_entities(parser)
                yield
            parser.close()
        except etree.XMLSyntaxError as error:
            raise MetaphorError(f"{self.place} is not well-formed XML: {error.msg}.") from error
        self._check_entities(parser)
        yield

    def _check_entities(self, parser: Any) -> None:
        """In a file that names a DTD, the parser drops an unknown entity with a mere warning."""
        for entry in parser.feed_error_log:
            if entry.type_name == "WAR_UNDECLARED_ENTITY":
                raise MetaphorError(
                    f"{self.place}, line {entry.line}: {entry.message}, and no DTD is fetched. "
                    "Write the character itself."
                )


@lru_cache(maxsize=1_000)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]
