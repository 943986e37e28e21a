"""Reading CoNLL-U and `.spacy` files, whose tokens, lemmas, tags and parse are kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...errors import MetaphorError
from ...storage.decoding import open_bytes, read_lines
from ...storage.grids import cell_text, column_name
from .documents import Document, Reading, with_tokens
from .tokens import MOST_TOKENS, Word, check_heads, make_doc

# In `Doc.user_data`: the sentences as the file had them, so that CoNLL-U output loses nothing.
SOURCE_SENTENCES = "conllu"
_FIELDS = 10
_NEW_DOCUMENT = re.compile(r"^# *newdoc\b(?: id *=(.*))?", re.MULTILINE)
_META = re.compile(r"^# *meta::([^=\n]+)=(.*)", re.MULTILINE)
_OTHER_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|\.\d+)")


class _Sentence(NamedTuple):
    line: int
    source: str
    words: list[Word]  # Empty in a block of comments.


def read_doc_bin(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_bytes(path) as file:
        data = file.read()
    try:
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            doc_id = cell_text(doc.user_data.get("doc_id")) or f"{name}:{number}"
            stored = doc.user_data.get("meta")
            fields = stored.items() if isinstance(stored, dict) else []
            meta = {column_name(str(key)): cell_text(value) for key, value in fields}
            yield with_tokens(doc_id, f"{path}, document {number}", meta, doc)
    except (ValueError, KeyError, TypeError) as error:
        raise MetaphorError(f"{path} is not a .spacy file, as DocBin writes them.") from error


def read_conllu(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    vocab = Vocab()
    doc_id, meta = "", {}
    with reading.open(path) as file:
        sentences = _sentences(read_lines(file, path), path, reading)
        for number, group in enumerate(_by_document(sentences), 1):
            first = next((at for at, sentence in enumerate(group) if sentence.words), len(group))
            top = "".join(sentence.source for sentence in group[: first + 1])
            # The later parts of a very long document keep its id and metadata.
            if (start := _NEW_DOCUMENT.search(top)) or number == 1:
                doc_id = (start[1] or "").strip() if start else ""
                meta = {column_name(k): v.strip() for k, v in _META.findall(top) if v.strip()}
            doc = make_doc([sentence.words for sentence in group], vocab)
            doc.user_data[SOURCE_SENTENCES] = [sentence.source for sentence in group]
            place = f"{path}, line {group[0].line}"
            yield with_tokens(doc_id or f"{name}:{number}", place, meta, doc)
            if len(vocab) > MOST_TOKENS:
                vocab = Vocab()


def conllu_to_doc(sentences: list[Any], vocab: Vocab) -> Doc:
    """From the `conllu` library's sentences: a token for each syntactic word."""
    return make_doc([_words(s.serialize().rstrip().split("\n")) for s in sentences], vocab)


def _sentences(lines: Iterable[str], path: Path, reading: Reading) -> Iterator[_Sentence]:
    next_number = 1
    for is_blank, group in groupby(lines, key=str.isspace):
        block = [line.rstrip("\n") for line in group]
        number, next_number = next_number, next_number + len(block)
        if is_blank:
            continue
        try:
            words = _words(block)
        except ValueError as error:
            reading.on_error(MetaphorError(f"{path}, sentence at line {number}: {error}"))
            # What follows must not fall to the document before.
            block = [line for line in block if _NEW_DOCUMENT.match(line) or _META.match(line)]
            words = []
        if block:
            yield _Sentence(number, "\n".join(block) + "\n\n", words)


def _words(lines: Sequence[str]) -> list[Word]:
    """The syntactic words: not the lines for multiword tokens and empty nodes."""
    words: list[Word] = []
    last_part, is_token_spaced = 0, True
    for line in lines:
        if line.startswith("#"):
            continue
        fields = line.strip().split("\t")
        if len(fields) != _FIELDS or not fields[1]:
            raise ValueError(f"{line.strip()[:60]!r} is not {_FIELDS} fields with tabs between.")
        lemma, upos, xpos, feats, head, deprel = ["" if f == "_" else f for f in fields[2:8]]
        is_spaced = "SpaceAfter=No" not in fields[9]
        if not fields[0].isdecimal():
            if not (other := _OTHER_ID.fullmatch(fields[0])):
                raise ValueError(f"{fields[0][:60]!r} is not a valid ID.")
            if other[2]:
                last_part, is_token_spaced = int(other[2]), is_spaced
            continue
        number = int(fields[0])
        if number != len(words) + 1:
            raise ValueError("its words are not numbered 1, 2, 3. Is a blank line missing?")
        if number <= last_part:
            # The parts of a multiword token, such as "chciał", "by" and "m", run together.
            is_spaced = number == last_part and is_token_spaced
        if head and not head.isdecimal():
            raise ValueError(f"the head {head[:60]!r} is not a valid ID.")
        above = int(head) if head else None
        words.append(Word(fields[1], is_spaced, lemma, upos, xpos, feats, above, deprel))
    check_heads(words)
    return words


def _by_document(sentences: Iterable[_Sentence]) -> Iterator[list[_Sentence]]:
    """A block of comments above the first document, such as a licence, goes with it."""
    group: list[_Sentence] = []
    tokens, has_started = 0, False
    for sentence in sentences:
        is_new = "newdoc" in sentence.source and bool(_NEW_DOCUMENT.search(sentence.source))
        if has_started and (is_new or (tokens >= MOST_TOKENS and sentence.words)):
            yield group
            group, tokens = [], 0
        group.append(sentence)
        tokens += len(sentence.words)
        has_started = has_started or is_new or tokens > 0
    if group:
        yield group
