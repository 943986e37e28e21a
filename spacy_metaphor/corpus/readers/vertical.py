"""Reading vertical files, as Sketch Engine, CWB and Korp have them: a token or a tag a line."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.vocab import Vocab

from ...errors import MetaphorError
from ...storage.decoding import read_lines
from ...storage.grids import column_name
from .documents import Document, Reading, with_tokens
from .tokens import MOST_TOKENS, Word, check_heads, make_doc

_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*|[!?])(.*?)(/?)>")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+) ?= ?(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_DOCUMENTS = ("doc", "document", "text", "article", "speech", "u")
_SENTENCES = ("s", "sentence")
_PARAGRAPHS = ("p", "paragraph", "head", "seg")
_NOT_TEXT = ("note", "desc")
_DECLARED = re.compile(r"<!-- #vrt positional-attributes: (.*?) ?-->")
_FIELD_NAMES = {
    "lemma": "lemma",
    "upos": "upos",
    "xpos": "xpos",
    "pos": "xpos",
    "dephead": "head",
    "deprel": "deprel",
}
_TOP_LINES = 3_000
_LEMPOS_ENDING = re.compile(r"(?<=.)-[a-z]$")


def read_vertical(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with reading.open(path) as file:
        lines = (line.rstrip() for line in read_lines(file, path))
        top = list(islice(lines, _TOP_LINES))
        columns = _find_columns(top)
        if named := [f"{field} in column {at + 1}" for field, at in columns.items()]:
            reading.notify(f"{path} is read with its {', '.join(named)}.")
        vocab = Vocab()
        parts = _Structure(columns, top).documents(chain(top, lines))
        for number, (line, meta, sentences, are_given) in enumerate(parts, 1):
            place = f"{path}, line {line}"
            try:
                for sentence in sentences:
                    check_heads(sentence)
            except ValueError as error:
                reading.on_error(MetaphorError(f"{place}: in a sentence of this text, {error}"))
                continue
            doc_id = meta.get("id") or f"{name}:{number}"
            yield with_tokens(doc_id, place, meta, make_doc(sentences, vocab, are_given))
            if len(vocab) > MOST_TOKENS:
                vocab = Vocab()


def _find_columns(top: Sequence[str]) -> dict[str, int]:
    """Each corpus has its own order. Korp's files declare it; in others, the values show it."""
    rows = [line.split("\t") for line in top if line and not _TAG.fullmatch(line)]
    values = dict(islice(enumerate(zip(*rows, strict=False)), 1, None))
    found = {}
    if declared := next(filter(None, map(_DECLARED.match, top)), None):
        names = declared[1].split()
        found = {_FIELD_NAMES[name]: at for at, name in enumerate(names) if name in _FIELD_NAMES}
    else:
        forms = [row[0].lower() for row in rows]
        like_forms = [at for at in values if _likeness(forms, values[at], 2) > 0.5]
        if like_forms:
            # Another such column is the form again, normalised or in lower case.
            found["lemma"] = min(
                like_forms, key=lambda at: _likeness(forms, values[at], None) > 0.97
            )
        if others := [at for at in values if at not in like_forms and not values[at][0].isdigit()]:
            found["xpos"] = others[0]
    for at, column in values.items():
        if "upos" not in found and any(column) and set(column) <= UNIVERSAL_TAGS.keys():
            found = {field: other for field, other in found.items() if other != at} | {"upos": at}
    return found


def _likeness(forms: Sequence[str], column: Sequence[str], letters: int | None) -> float:
    pairs = zip(forms, column, strict=True)
    return sum(form[:letters] == value.lower()[:letters] for form, value in pairs) / len(forms)


class _Structure:
    """Follows the tags. A document has the attributes of all the documents that it lies in."""

    def __init__(self, columns: dict[str, int], top: Sequence[str]) -> None:
        self._columns = [columns.get(field) for field in Word._fields[2:]]
        lemmas = [word.lemma for line in top if "\t" in line for word in [self._word(line, False)]]
        ended = sum(bool(_LEMPOS_ENDING.search(lemma)) for lemma in lemmas)
        self._has_lempos = ended > len(lemmas) / 2
        # With no tags at all, a blank line ends a sentence.
        self._is_bare = not any(map(_TAG.fullmatch, top)) and "" in top
        self._open: dict[str, dict[str, str]] = {}
        self._sentences: list[list[Word]] = [[]]
        self._has_sentences = self._is_bare
        self._tokens = 0

    def documents(
        self, lines: Iterable[str]
    ) -> Iterator[tuple[int, dict[str, str], list[list[Word]], bool]]:
        """The first line, the metadata, the sentences, and whether the file marks those."""
        first, is_skipping = 1, False
        for number, line in enumerate(chain(lines, ["</doc>"]), 1):
            tag = _TAG.fullmatch(line) if line[:1] == "<" else None
            if line and not tag:
                if not is_skipping:
                    self._sentences[-1].append(self._word(line, self._has_lempos))
                    self._tokens += 1
                continue
            is_end, name, attributes, is_empty = tag.groups() if tag else ("", "", "", "")
            name = name.lower()
            if name == "g" and self._sentences[-1]:
                self._sentences[-1][-1] = self._sentences[-1][-1]._replace(is_spaced=False)
            elif name in _NOT_TEXT:
                is_skipping = not (is_end or is_empty)
            elif name in _DOCUMENTS + _SENTENCES + _PARAGRAPHS or (not tag and self._is_bare):
                self._has_sentences |= name in _SENTENCES
                if self._tokens >= (1 if name in _DOCUMENTS else MOST_TOKENS):
                    yield first, self._meta(), self._sentences, self._has_sentences
                    self._sentences, self._tokens = [], 0
                if not self._tokens:
                    first = number
                self._sentences.append([])
                if name in _DOCUMENTS:
                    self._open.pop(name, None)
                    if not (is_end or is_empty):
                        self._open[name] = _attributes(attributes)

    def _meta(self) -> dict[str, str]:
        return {key: value for fields in self._open.values() for key, value in fields.items()}

    def _word(self, line: str, has_lempos: bool) -> Word:
        fields = line.split("\t")
        if "&" in line:
            fields = [html.unescape(field) if ";" in field else field for field in fields]
        lemma, upos, xpos, feats, head, deprel = [
            ""
            if at is None or at >= len(fields) or fields[at] in ("_", "<unknown>")
            else fields[at]
            for at in self._columns
        ]
        lemma = _LEMPOS_ENDING.sub("", lemma) if has_lempos else lemma
        above = int(head) if head.isdecimal() and len(head) < 10 else None
        return Word(fields[0] or "_", True, lemma, upos, xpos, feats, above, deprel)


def _attributes(text: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(text)
    return {column_name(key): html.unescape("".join(values)).strip() for key, *values in found}
