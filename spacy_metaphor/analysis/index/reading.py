"""Reading `annotate`'s results into columns, a record at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from math import nan
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from ...corpus.records import Record, detail_names, read_records
from ...errors import MetaphorError
from ..settings import Setting, SettingCheck
from .columns import GrowingColumn, Names, StoredText
from .documents import Documents
from .tokens import Tokens, TokenWriter

# Offsets have 32 bits. This is some 350 million words.
_MOST_CHARACTERS = 2**31 - 1000
STRINGS = ("word", "lemma", "pos", "paraphrase", "argument")
ROLES = ("source", "target")
NUMBERS = ("score", "novelty")


@dataclass
class Flags:
    """A row a flagged word, in the text's order. Strings and domains are given by number."""

    start: np.ndarray
    end: np.ndarray
    word: np.ndarray
    lemma: np.ndarray
    pos: np.ndarray
    paraphrase: np.ndarray
    argument: np.ndarray
    source: np.ndarray
    target: np.ndarray
    score: np.ndarray
    novelty: np.ndarray


@dataclass
class Index:
    paths: Sequence[Path]
    documents: Documents
    text: StoredText
    tokens: Tokens
    flags: Flags
    # Where each word starts that the model judged and did not flag.
    unflagged: np.ndarray
    strings: Names
    domains: Names
    settings: list[Setting]
    # Lemmas from only some of the documents would split one word's count in two.
    uses_lemmas: bool

    @property
    def details(self) -> list[str]:
        return detail_names(setting.model for setting in self.settings)

    @property
    def languages(self) -> list[str]:
        return sorted({setting.lang for setting in self.settings})

    def records(self) -> Iterator[Record]:
        """The documents' records, read again."""
        return _with_words(self.paths)

    def document_text(self, number: int) -> str:
        return self.text.slice(int(self.documents.starts[number]), int(self.documents.ends[number]))


def read_index(paths: Sequence[Path], mixed: bool = False) -> Index:
    """Documents without words are passed over."""
    documents, text, tokens, flags = Documents(), StoredText(), TokenWriter(), _FlagWriter()
    settings = SettingCheck(None if mixed else "Report them apart, or allow it with --mixed.")
    seen = set()
    for record in _with_words(paths):
        if text.length + len(record["text"]) > _MOST_CHARACTERS:
            raise MetaphorError(
                f"The results hold more than {_MOST_CHARACTERS:,} characters. Report them in parts."
            )
        documents.add(record, text.length)
        identity = hash((record["doc_id"], documents.checksums[-1], settings.add(record)))
        if identity in seen:
            raise MetaphorError(
                f"The document {record['doc_id']} is there twice, and would be counted twice. "
                "Give each result once."
            )
        seen.add(identity)
        flags.add(record, text.length)
        tokens.add(record["text"], text.length, record["model"].get("sentences") == "lines")
        text.append(record["text"] + "\n")
    if not documents:
        raise MetaphorError(f"There are no words to count in {', '.join(map(str, paths))}.")
    documents.finish()
    return Index(
        paths=paths,
        documents=documents,
        text=text,
        tokens=tokens.finish(),
        flags=Flags(**{name: column.finish() for name, column in flags.columns.items()}),
        unflagged=flags.unflagged.finish(),
        strings=flags.strings,
        domains=flags.domains,
        settings=settings.found,
        uses_lemmas=flags.uses_lemmas,
    )


def _with_words(paths: Sequence[Path]) -> Iterator[Record]:
    return (record for record in read_records(paths) if record["words"])


class _FlagWriter:
    def __init__(self) -> None:
        names = [column.name for column in fields(Flags)]
        self.columns = {name: GrowingColumn("f" if name in NUMBERS else "i") for name in names}
        self.unflagged = GrowingColumn()
        self.strings, self.domains = Names(), Names()
        self.uses_lemmas = True

    def add(self, record: Record, offset: int) -> None:
        found: list[Any] = sorted(record["metaphors"], key=itemgetter("start"))
        flagged = {entry["start"] for entry in found}
        flagged.update(start for start, _ in record.get("filtered_out", ()))
        self.unflagged.extend([offset + at for at, _, _ in record["judged"] if at not in flagged])
        if not found:
            return
        self.uses_lemmas &= any(entry["lemma"] for entry in found)
        for name in ("start", "end"):
            self.columns[name].extend([offset + entry[name] for entry in found])
        for columns, names in ((STRINGS, self.strings), (ROLES, self.domains)):
            for name in columns:
                self.columns[name].extend([names[entry.get(name)] for entry in found])
        for name in NUMBERS:
            values = [entry.get(name) for entry in found]
            self.columns[name].extend([nan if value is None else value for value in values])
