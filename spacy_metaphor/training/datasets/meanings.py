"""What metaphors mean: the project's labelled sentences and lexicons, VUA's novelty and MUNCH."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ...attributes import NOVELTY, PARAPHRASE, SCORE, SOURCE, TARGET, write_attributes
from ...gold.labels import CONTENT_TAGS
from ...gold.meanings import FRESHNESS, PARAPHRASE_SEPARATOR
from ...storage.spreadsheets import read_table
from ...text.lemmas import lemma_of
from ...text.tokens import split_glued
from ...text.words import find_words, has_letter
from .munch import read_munch
from .vua_novelty import read_sentences

# The novelty of each grade of vividness: bleached, conventional, vivid, deliberate.
NOVELTIES = (0.02, 0.3, 0.6, 0.95)

# The attributes of some words, by the offset of a word's first character.
Labels = Mapping[int, Mapping[str, Any]]


class Sense(NamedTuple):
    lemma: str
    source: str
    paraphrases: list[str]


def labelled_doc(text: str, labels: Labels, nlp: Language, *, rest_is_literal: bool) -> Doc:
    """With the tags that `nlp` gives, if it has a tagger."""
    doc = split_glued(nlp.make_doc(text))
    words = find_words(doc)
    values: dict[str, dict[int, Any]] = {SCORE: {}}
    for word, first, last in zip(words.texts, words.first_tokens, words.last_tokens, strict=True):
        if rest_is_literal and has_letter(word):
            values[SCORE].setdefault(first, 0.0)
        for token in doc[first : last + 1]:
            for name, value in labels.get(token.idx, {}).items():
                if value is not None:
                    values.setdefault(name, {})[first] = value
    write_attributes(doc, values)
    return doc


def _tagged(docs: Iterable[Doc], nlp: Language) -> Iterator[Doc]:
    for doc in nlp.pipe(docs):
        for token in doc:
            if token._.get(SOURCE) and token.pos_ and token.pos_ not in CONTENT_TAGS:
                token.pos_ = "NOUN" if token.pos_ == "PROPN" else ""
        yield doc


def read_labelled_sentences(path: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """Each sentence of a file in `assets/meanings`, with its split."""
    rows: list[Any] = list(srsly.read_jsonl(path))
    docs = (
        labelled_doc(
            row["text"],
            {word["start"]: _attributes(word) for word in row["words"]},
            nlp,
            rest_is_literal=row.get("whole", False),
        )
        for row in rows
    )
    for row, doc in zip(rows, _tagged(docs, nlp), strict=True):
        doc.user_data["genre"] = row.get("kind", row["from"])
        yield row["split"], doc


def _attributes(word: Mapping[str, Any]) -> dict[str, Any]:
    if not word["metaphor"]:
        return {SCORE: 0.0}
    return {
        SCORE: 1.0,
        SOURCE: word["source"],
        TARGET: word["target"],
        NOVELTY: NOVELTIES[word["vividness"]],
        PARAPHRASE: word["paraphrase"],
    }


def read_lexicon(path: Path) -> list[Sense]:
    return [
        Sense(cells["lemma"], cells["source"], cells["paraphrases"].split(PARAPHRASE_SEPARATOR))
        for cells in (row.cells for row in read_table(path, ["lemma", "source", "paraphrases"]))
    ]


def read_rated_vua(data: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """VUA's train and dev sentences, with people's ratings of novelty spread from 0 to 1."""
    sentences = [sentence for sentence in read_sentences(data) if sentence.split != "test"]
    ratings = np.sort([r for s in sentences if s.split == "train" for r in s.novelty.values()])

    def labels(start: int, rating: float | None) -> tuple[int, dict[str, Any]]:
        # Most metaphors are worn, so the square leaves the scale's upper half to the few.
        rank = None if rating is None else float(np.searchsorted(ratings, rating) / len(ratings))
        return start, {SCORE: 1.0, FRESHNESS: rank and rank**2}

    docs = (
        labelled_doc(
            sentence.text.strip(),
            dict(labels(start, sentence.novelty.get(start)) for start in sentence.metaphors),
            nlp,
            rest_is_literal=True,
        )
        for sentence in sentences
    )
    return zip((sentence.split for sentence in sentences), _tagged(docs, nlp), strict=True)


def read_munch_paraphrases(data: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """MUNCH's items from VUA's training documents, with people's words in dictionary form."""
    trained = {sentence.document for sentence in read_sentences(data) if sentence.split == "train"}
    by_text: dict[str, dict[int, dict[str, Any]]] = {}
    for item in read_munch(data):
        if item.document in trained:
            lemmas = sorted({lemma_of(word, "en") for word in item.substitutes})
            labels = {SCORE: 1.0, PARAPHRASE: PARAPHRASE_SEPARATOR.join(lemmas)}
            by_text.setdefault(item.text, {})[item.start] = labels
    for text, marked in by_text.items():
        yield "train", labelled_doc(text, marked, nlp, rest_is_literal=False)
