"""The one gold format: `Doc`s whose `metaphoricity` is 1, 0, a soft score, or None."""

from collections.abc import Iterable, Sequence

import numpy as np
from spacy.symbols import ADJ, ADV, NOUN, VERB
from spacy.tokens import Doc

from ..attributes import SCORE, read_values
from ..errors import MetaphorError
from ..text.alignment import align
from ..text.words import Words

CONTENT_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
# Where a teacher, which gives no tags, stores how likely a word is to be a content word.
CONTENT_SCORE = "metaphor_content_word"
NO_LABELS = (
    "The gold data has no metaphor labels. Set token._.metaphoricity to 1.0 or 0.0, save with "
    "DocBin(store_user_data=True), and read it with the spacy_metaphor.Corpus.v1 reader: "
    "spaCy's max_length, gold_preproc and augmenters drop the labels."
)


def read_labels(doc: Doc) -> np.ndarray:
    """Each token's gold metaphoricity, NaN where it is unlabelled."""
    labels = read_values(doc, SCORE)
    outside = np.flatnonzero((labels < 0) | (labels > 1))
    if len(outside):
        token = doc[int(outside[0])]
        raise MetaphorError(
            f"{token.text!r} in {doc.text[:60]!r} has the label {labels[token.i]}. "
            "Use a metaphoricity from 0 to 1, or None for an unlabelled word."
        )
    return labels


def has_labels(docs: Iterable[Doc]) -> bool:
    return any(not np.isnan(read_labels(doc)).all() for doc in docs)


def _read_content(doc: Doc) -> np.ndarray:
    """Whether each token is a content word: by a teacher, else by its tag, else NaN."""
    tags, taught = doc.to_array("POS"), read_values(doc, CONTENT_SCORE)
    return np.where(np.isnan(taught) & (tags != 0), np.isin(tags, (NOUN, VERB, ADJ, ADV)), taught)


def word_targets(docs: Sequence[Doc], batch: Sequence[Words]) -> np.ndarray:
    """For each word of the batch, what its gold `Doc` says: metaphorical? content word?"""
    return np.concatenate(
        [
            align(np.column_stack([read_labels(doc), _read_content(doc)]), doc, words)
            for doc, words in zip(docs, batch, strict=True)
        ]
    )
