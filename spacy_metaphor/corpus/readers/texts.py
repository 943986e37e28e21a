"""Reading plain text, and ParlaMint's text files, which have a speech a line."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from ...errors import MetaphorError
from ...storage.decoding import read_lines
from ..parts import cut_text
from .boilerplate import without_boilerplate
from .documents import LONGEST_DOCUMENT, Document, Reading
from .metadata import sheets_beside

_SECTION_CHARACTERS = 1_000_000
_TOP_CHARACTERS = 4_000
_CUE = r"(?:\d+:)?\d\d:\d\d[,.]\d+ *--> *\d"
# How other formats begin, each with its name and its extension.
_DISGUISES = (
    (r"\A(?:<\?xml[^>]*>\s*)?<(?i:!doctype html|html\b)", "HTML", ".html"),
    (r"\AWEBVTT\b", "subtitles", ".vtt"),
    (rf"\A(?:\d+\s*\n)?{_CUE}", "subtitles", ".srt"),
    (r"\A(?:#.*\n+)*1(?:-\d+)?(?:\t[^\t\n]+){9}$", "CoNLL-U", ".conllu"),
    (r"\A(?:<.*>\s*\n)+(?:[^\s<]+(?:\t.*)?\n(?:<.*>\n)*){3}", "a vertical file", ".vrt"),
    (r"\A(?:[^\s<]+(?:\t\S+){2,}\n+){5}", "a vertical file or a table", ".vrt or .tsv"),
    (r"\A<(?:\?xml|!DOCTYPE|TEI\b|teiCorpus\b)", "XML", ".xml"),
    (r'\A(?:\[\s*)?\{\s*"[^"\n]+"\s*:', "JSON", ".json"),
    (r"\A\{\\rtf", "RTF", ".docx by saving it so"),
)
_SPEECH = re.compile(r"(\S+)\t(.*)")
_NOTE = re.compile(r" ?\[\[(?:[^][]|\[[^][]*\])*+\]\]")


def whole_file(text: str, path: Path, name: str, reading: Reading) -> Document:
    return Document(name, str(path), without_boilerplate(text, path, reading.notify), {})


def read_text(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with reading.open(path) as file:
        start = file.tell()
        top = file.read(_TOP_CHARACTERS).lstrip()
        file.seek(start)
        if _SPEECH.match(top) and (top.startswith("ParlaMint-") or sheets_beside(path)):
            yield from _speeches(file, path, reading)
        else:
            _refuse_other_formats(top, path)
            yield from _sections(file, path, name, reading)


def _refuse_other_formats(top: str, path: Path) -> None:
    for pattern, kind, extension in _DISGUISES:
        if re.match(pattern, top, re.MULTILINE):
            raise MetaphorError(
                f"{path} is {kind}, not plain text. Give it as a file that ends in {extension}."
            )


def _sections(file: IO[str], path: Path, name: str, reading: Reading) -> Iterator[Document]:
    head = file.read(LONGEST_DOCUMENT + 1)
    if len(head) <= LONGEST_DOCUMENT:
        yield whole_file(head, path, name, reading)
        return
    reading.notify(
        f"{path} is longer than {LONGEST_DOCUMENT:,} characters, "
        f"so it becomes several documents: {name}:1, {name}:2 and so on."
    )
    blocks = chain([head], iter(partial(file.read, _SECTION_CHARACTERS), ""))
    for number, text in enumerate(cut_text(blocks, _SECTION_CHARACTERS, reading.tokenize), 1):
        place = f"{path}, section {number}"
        text = without_boilerplate(text, place, reading.notify)
        yield Document(f"{name}:{number}", place, text, {})


def _speeches(file: IO[str], path: Path, reading: Reading) -> Iterator[Document]:
    for number, line in enumerate(read_lines(file, path), 1):
        place = f"{path}, line {number}"
        if speech := _SPEECH.match(line):
            yield Document(speech[1], place, _NOTE.sub("", speech[2]).strip(), {})
        elif line.strip():
            reading.on_error(MetaphorError(f"{place}: this is not an id, a tab and a speech."))
