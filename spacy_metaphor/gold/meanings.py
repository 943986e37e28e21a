"""What gold `Doc`s say of meanings, as targets for the explanation heads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from .. import attributes
from ..errors import MetaphorError
from ..meanings import heads
from ..meanings.inventory import SOURCES, TARGETS
from ..meanings.senses import Senses
from ..text.alignment import align
from ..text.words import Words

# People's rating of a metaphor's novelty, from 0 to 1.
FRESHNESS = "metaphor_freshness"
# A teacher's targets for a word: a whole row, as the bytes of 16-bit floats.
TAUGHT = "metaphor_taught"
# Stands between the paraphrases of a word that has several.
PARAPHRASE_SEPARATOR = ";"


def meaning_targets(docs: Sequence[Doc], batch: Sequence[Words], senses: Senses) -> np.ndarray:
    """A row for each word, laid out as `heads` is: chances and a vector, or NaN for no label."""
    return np.concatenate(
        [
            align(_token_rows(doc, senses), doc, words)
            for doc, words in zip(docs, batch, strict=True)
        ]
    )


def _token_rows(doc: Doc, senses: Senses) -> np.ndarray:
    rows = np.full((len(doc), heads.WIDTH), np.nan, dtype=np.float32)

    def labelled(name: str) -> Any:
        return attributes.read_stored(doc, name).items()

    def choose(index: int, columns: slice, names: Sequence[str], name: str) -> None:
        if name not in names:
            raise MetaphorError(
                f"{doc[index].text!r} in {doc.text[:60]!r} has the domain {name!r}. "
                f"Use one of {', '.join(names)}."
            )
        rows[index, columns] = 0
        rows[index, columns.start + names.index(name)] = 1

    for index, taught in labelled(TAUGHT):
        rows[index] = np.frombuffer(taught, dtype=np.float16)
    for index, source in labelled(attributes.SOURCE):
        choose(index, heads.SOURCE, SOURCES, source)
    for index, target in labelled(attributes.TARGET):
        choose(index, heads.TARGET, TARGETS, target)
    for name, column in ((attributes.NOVELTY, heads.VIVIDNESS), (FRESHNESS, heads.FRESHNESS)):
        for index, grade in labelled(name):
            rows[index, column] = grade
    for index, wordings in labelled(attributes.PARAPHRASE):
        numbers = map(senses.numbers.get, wordings.split(PARAPHRASE_SEPARATOR))
        if known := [number for number in numbers if number is not None]:
            total = senses.vectors[known].sum(axis=0)
            rows[index, heads.PARAPHRASE] = total / np.linalg.norm(total)
    for token in doc if doc.has_annotation("POS") else ():
        if token.pos_ in heads.WORD_CLASSES:
            is_past_participle = {"Tense=Past", "VerbForm=Part"} <= set(token.morph)
            name = "PARTICIPLE" if is_past_participle and token.pos_ == "VERB" else token.pos_
            choose(token.i, heads.WORD_CLASS, heads.WORD_CLASSES, name)
    return rows
