"""All the documents of a run: found, read once, checked, and kept on disk until they are needed."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import MetaphorError
from ...storage.decoding import STANDARD_INPUT, file_type
from ...storage.files import find_files
from .documents import LONGEST_DOCUMENT, Document, Reading, read_json_lines, read_rows, read_text
from .language_check import other_language
from .treebanks import read_conllu, read_doc_bin

_READERS = {
    **dict.fromkeys([".txt", ".text", ".md", ""], read_text),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], read_rows),
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    ".conllu": read_conllu,
    ".spacy": read_doc_bin,
}
_TYPES = ", ".join(filter(None, _READERS))
_SURROGATE = re.compile("[\ud800-\udfff]")
_NAMED_SKIPS = 3
_SAMPLE_CHARACTERS = 2_000


def find_inputs(paths: Sequence[Path], reading: Reading) -> list[Path]:
    """The files named, and the readable files in the folders named, each once."""
    files: list[Path] = []
    for path in paths:
        if path == STANDARD_INPUT or not path.is_dir():
            files.append(path)
            continue
        visible = [
            file
            for file in find_files([path], "*")
            # Office keeps a lock file named "~$..." beside an open one.
            if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            and not file.is_dir()
        ]
        files += [file for file in visible if file_type(file) in _READERS]
        if others := [file.name for file in visible if file_type(file) not in _READERS]:
            reading.notify(
                f"Files of other types passed over in {path}: {len(others)}, "
                f"such as {', '.join(others[:_NAMED_SKIPS])}."
            )
    return list({file.resolve(): file for file in files}.values())


class Collection:
    """Reading everything first shows bad input at once, and gives the columns and the size."""

    def __init__(self, files: Sequence[Path], reading: Reading) -> None:
        self.count = 0
        self.characters = 0
        self.meta_columns: dict[str, None] = {}
        self._reading = reading
        self._has_renamed = False
        # With no name, SQLite uses a temporary file that vanishes even if the process is killed.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE documents (doc_id TEXT UNIQUE, text, meta, tokens)")
        for path, name in zip(files, _short_names(files), strict=True):
            try:
                self._read(path, name)
            except MetaphorError as error:
                reading.on_error(error)

    def __iter__(self) -> Iterator[Document]:
        rows = self._store.execute("SELECT * FROM documents ORDER BY rowid")
        for doc_id, text, meta, tokens in rows:
            yield Document(doc_id, "", text, json.loads(meta), tokens)

    def close(self) -> None:
        self._store.close()

    def _read(self, path: Path, name: str) -> None:
        if file_type(path) not in _READERS:
            raise MetaphorError(
                f"{path} is not of a type that can be read. Unpack it, or save it as one of "
                f"{_TYPES}."
            )
        sample, kept = "", self.count
        for document in _READERS[file_type(path)](path, name, self._reading):
            if fault := _find_fault(document, self._reading):
                self._reading.on_error(MetaphorError(f"{document.place}: {fault}"))
            else:
                self._add(document)
                if len(sample) < _SAMPLE_CHARACTERS:
                    sample += document.text[:_SAMPLE_CHARACTERS] + "\n"
        if self.count == kept:
            self._reading.notify(f"{path} gave no documents.")
        # Rows that are too short to tell one by one can be plain together.
        is_checked = self._reading.check_language and self.count > kept + 1
        if is_checked and (language := other_language(sample, self._reading.lang)):
            self._reading.notify(
                f"Warning: {path} seems to be {language}, "
                f"but is scored as {self._reading.lang!r}. Check --lang."
            )

    def _add(self, document: Document) -> None:
        self.count += 1
        doc_id = document.doc_id
        while self._store.execute("SELECT 1 FROM documents WHERE doc_id = ?", [doc_id]).fetchone():
            doc_id += f"#{self.count}"
        if doc_id != document.doc_id and not self._has_renamed:
            self._has_renamed = True
            self._reading.notify(
                f"{document.place}: the id {document.doc_id!r} is taken, so this document is "
                f"{doc_id!r}. Other repeated ids are numbered likewise."
            )
        # Not srsly's MessagePack, which searches the installed packages at every call.
        row = [doc_id, document.text, json.dumps(document.meta), document.tokens]
        self._store.execute("INSERT INTO documents VALUES (?, ?, ?, ?)", row)
        self.characters += len(document.text)
        self.meta_columns |= dict.fromkeys(document.meta)


def _short_names(files: Sequence[Path]) -> Iterator[str]:
    """Each file's path from the deepest folder that holds them all."""
    folders = [os.path.normpath(file.absolute().parent) for file in files]
    top = os.path.commonpath(folders or [""])
    for file in files:
        name = "stdin" if file == STANDARD_INPUT else Path(os.path.relpath(file, top)).as_posix()
        # Old archives hold file names that are not UTF-8.
        yield _SURROGATE.sub("\ufffd", name)


def _find_fault(document: Document, reading: Reading) -> str | None:
    text = document.text
    if len(text) > LONGEST_DOCUMENT:
        return f"the text is longer than {LONGEST_DOCUMENT:,} characters. Divide it."
    if "\0" in text:
        return "this holds null characters, so it is not text, or it needs --encoding utf-16-le."
    if any(
        map(_SURROGATE.search, [text, document.doc_id, *document.meta, *document.meta.values()])
    ):
        return "this holds half a character (a lone surrogate), so it was cut or wrongly encoded."
    if reading.check_language and (language := other_language(text, reading.lang)):
        return (
            f"the text seems to be {language}, but the language given is {reading.lang!r}. "
            "Change --lang, or add --no-language-check."
        )
    return None
