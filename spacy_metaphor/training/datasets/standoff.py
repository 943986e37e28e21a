"""The project's Estonian and Polish labels, joined to the texts that they stand off from."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import conllu
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...corpus.readers.treebanks import conllu_to_doc
from ...errors import MetaphorError
from ...gold.doc_files import gold_doc
from ...gold.labels import CONTENT_TAGS
from ...storage.files import open_text
from ...storage.spreadsheets import read_table

Row = dict[str, str]
_ESTONIAN_GENRES = {"aja_": "news", "ilu_": "fiction", "tea_": "academic"}


def read_label_rows(paths: Iterable[Path]) -> dict[str, list[Row]]:
    """The rows of label files, by the treebank or text that they point into."""
    by_source = defaultdict(list)
    for path in paths:
        for row in read_table(path, ["split"]):
            cells = {column: cell.strip() for column, cell in row.cells.items()}
            by_source[cells.get("treebank") or cells["source"]].append(cells)
    return by_source


def join_labels(rows: list[Row], source: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """Each labelled sentence or line of `source`, with its split."""
    is_treebank = "treebank" in rows[0]
    waiting = {row["sent_id" if is_treebank else "line_sha1"]: row for row in rows}
    if is_treebank:
        for sentence in read_treebank(source):
            if row := waiting.pop(sentence.metadata["sent_id"], None):
                marked = _numbers(row["metaphorical_word_ids"])
                doc = _treebank_doc(nlp.vocab, sentence, marked)
                doc.user_data["genre"] = _genre(row["treebank"], row["sent_id"])
                yield row["split"], doc
    else:
        with open_text(source) as file:
            for line in map(str.strip, file):
                if row := waiting.pop(hashlib.sha1(line.encode()).hexdigest()[:16], None):
                    marked = _numbers(row["metaphorical_word_starts"])
                    yield row["split"], _line_doc(nlp.make_doc(line), marked)
    if waiting:
        raise MetaphorError(
            f"{source} lacks {len(waiting)} of its labelled sentences, such as "
            f"{next(iter(waiting))}. Use the version that `spacy project assets` fetches."
        )


def read_treebank(path: Path) -> Iterator[conllu.TokenList]:
    # Splitting these two fields would be most of the work.
    raw = dict.fromkeys(("feats", "deps"), lambda line, column: line[column])
    with open_text(path) as file:
        yield from conllu.parse_incr(file, field_parsers=raw)


def _genre(treebank: str, sent_id: str) -> str:
    """Estonian sentences carry their genre in their ids. Polish ones show only their treebank."""
    return (
        _ESTONIAN_GENRES.get(sent_id[:4], "")
        if treebank.startswith("et")
        else treebank[3:6].upper()
    )


def _numbers(cell: str) -> set[int]:
    return {int(number) for number in cell.split(",") if number}


def _treebank_doc(vocab: Vocab, sentence: conllu.TokenList, marked: set[int]) -> Doc:
    """Words are as people write them: `chciałbym` is one, labelled and tagged as its main part."""
    parts = conllu_to_doc([sentence], vocab)
    forms, spaces, mains = [], [], []
    covered = 0
    for token in sentence:
        first, kind, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", 0)
        if kind == "-" and first > covered:
            covered = max(first, last)
            own = parts[first - 1 : covered]
            forms.append(token["form"])
            spaces.append(bool(own[-1].whitespace_))
            mains.append(next((part for part in own if part.pos_ in CONTENT_TAGS), own[0]))
    doc = gold_doc(
        vocab,
        forms,
        [main.i + 1 in marked if main.pos_ in CONTENT_TAGS else None for main in mains],
        spaces=spaces,
        tags=[main.pos_ for main in mains],
    )
    for doc_token, main in zip(doc, mains, strict=True):
        doc_token.morph = main.morph
    return doc


def _line_doc(doc: Doc, starts: set[int]) -> Doc:
    """Raw text has no tags, so every word that is not marked counts as literal."""
    return gold_doc(
        doc.vocab,
        [token.text for token in doc],
        [not starts.isdisjoint(range(token.idx, token.idx + len(token))) for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
    )
