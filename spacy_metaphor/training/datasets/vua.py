"""The VU Amsterdam Metaphor Corpus (Steen et al. 2010) and its three benchmarks."""

import ast
import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...gold.doc_files import gold_doc

# Whole documents, a tenth of the text, in the genres' proportions.
DEV_DOCUMENTS = frozenset({
    "a1h-fragment06", "a1n-fragment09", "a38-fragment01", "a7s-fragment03", "ahb-fragment51",
    "alp-fragment01", "crs-fragment01", "ccw-fragment03", "cdb-fragment04", "kbh-fragment02",
    "kbj-fragment17", "kcf-fragment14",
})  # fmt: skip
_PARTLY_ANNOTATED = "b1g-fragment02"
_ANNOTATED_PART = frozenset({*range(738, 766), 1012, 1299, 1401, *range(1485, 1585)})
# What vuamc_corpus_train.csv has in place of each character, read as Latin-1.
_GARBLED = {
    "\xe4\xf3\xd6": "‘", "\xe4\xf3\xbb": "’", "\xe4\xf3\xee": "—", "\xe4\xf3\xf1": "–",
    "\xe4\xf3_": "…", "\x8c\xa3": "£", "\x8c_": "", "\xed\xa9": "é", "\xed\xc2": "è",
    "\xed\xa2": "â", "\xed\xb1": "ñ", "\xed_": "ü", "\xed\x84": "×", "\xed\xc8": "ê",
}  # fmt: skip
_CLINGS_LEFT = re.compile(r"(?i)[.,;:!?)\]’%]+|n't|'(s|re|ll|ve|m|d)?|na|ta")
_CLINGS_RIGHT = frozenset("([‘")

Row = dict[str, str]
Labels = list[float | None]


def read_vua(folder: Path, tagger: Language) -> Iterator[tuple[str, list[Doc]]]:
    """Each set's name and sentences. `tagger` gives parts of speech where the corpus has none."""
    vua18 = {
        split: read_rows(folder / f"VUA_seq_formatted_{split}.csv", encoding)
        for split, encoding in (("train", "latin-1"), ("val", "latin-1"), ("test", "utf-8"))
    }
    genres = {row["txt_id"]: row["genre"] for rows in vua18.values() for row in rows}

    def sentences(rows: list[Row], labels: list[Labels], written: bool) -> list[Doc]:
        docs = []
        for row, row_labels, tags in zip(rows, labels, _tags(rows, tagger), strict=True):
            words = row_words(row)
            spaces = written_spaces(words) if written else None
            docs.append(gold_doc(tagger.vocab, words, row_labels, spaces=spaces, tags=tags))
            docs[-1].user_data["genre"] = genres[row["txt_id"]]
        return docs

    train = [
        row for row in read_rows(folder / "vuamc_corpus_train.csv", "latin-1") if is_annotated(row)
    ]
    for split in ("train", "dev"):
        rows = [row for row in train if (row["txt_id"] in DEV_DOCUMENTS) == (split == "dev")]
        yield f"{split}/vua", sentences(rows, list(map(marked_labels, rows)), True)

    rows = [row | {"sentence_txt": row["labeled_sentence"]} for row in vua18["test"]]
    benchmarks = {"vua-18": (rows, list(map(marked_labels, rows)))}
    test = read_rows(folder / "vuamc_corpus_test.csv", "utf-8")
    for name, file in (("vua-20", "all_pos"), ("vua-verb", "verb")):
        benchmarks[name] = _targets(test, folder / f"{file}_tokens_test_gold_labels.csv")
    for name, (rows, labels) in benchmarks.items():
        yield f"test/{name}", sentences(rows, labels, False)
        yield f"test/{name}-written", sentences(rows, labels, True)


def read_rows(path: Path, encoding: str) -> list[Row]:
    text = path.read_text(encoding)
    if encoding == "latin-1":
        for garbled, character in _GARBLED.items():
            text = text.replace(garbled, character)
    return list(csv.DictReader(io.StringIO(text)))


def is_annotated(row: Row) -> bool:
    if row["txt_id"] == _PARTLY_ANNOTATED and int(row["sentence_id"]) not in _ANNOTATED_PART:
        return False
    return bool(row["sentence_txt"].strip())


def row_words(row: Row) -> list[str]:
    return row["sentence_txt"].replace("M_", "").split()


def marked_labels(row: Row) -> Labels:
    return [word.startswith("M_") for word in row["sentence_txt"].split()]


def _targets(rows: list[Row], path: Path) -> tuple[list[Row], list[Labels]]:
    """The sentences that hold one of the shared task's targets, with only those labelled."""
    gold = {row["id"]: float(row["label"]) for row in read_rows(path, "utf-8")}
    kept, labels = [], []
    for row in rows:
        sentence = f"{row['txt_id']}_{row['sentence_id']}"
        found = [gold.get(f"{sentence}_{index + 1}") for index in range(len(row_words(row)))]
        if any(label is not None for label in found):
            kept.append(row)
            labels.append(found)
    return kept, labels


def written_spaces(words: list[str]) -> list[bool]:
    """Undo the corpus's tokenisation: `Ca n't .` was written `Can't.`"""
    spaces = []
    in_quotes = False
    for word, following in pairwise(words):
        in_quotes ^= word == '"'
        opens = word in _CLINGS_RIGHT or (word == '"' and in_quotes)
        closes = _CLINGS_LEFT.fullmatch(following) or (following == '"' and in_quotes)
        spaces.append(not opens and not closes)
    return [*spaces, False]


def _tags(rows: list[Row], tagger: Language) -> list[list[str]]:
    if "pos_seq" in rows[0]:
        return [ast.literal_eval(row["pos_seq"]) for row in rows]
    docs = tagger.pipe(Doc(tagger.vocab, words=row_words(row)) for row in rows)
    # MIPVU marks no names, so a marked "name" is a capitalised word, as in a headline.
    return [
        [
            "NOUN" if marked and token.pos_ == "PROPN" else token.pos_
            for token, marked in zip(doc, marked_labels(row), strict=True)
        ]
        for row, doc in zip(rows, docs, strict=True)
    ]
