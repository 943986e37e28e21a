"""Gold data narrowed to the paper's task: adjectives and nouns are L or M, and the rest is O."""

import numpy as np
from spacy.tokens import Doc

from ..attributes import SCORE, read_values, write_values
from ..gold.labels import CONTENT_SCORE, CONTENT_TAGS, read_labels

_JUDGED_TAGS = ("ADJ", "NOUN")


def keep_adjectives_and_nouns(doc: Doc) -> Doc:
    if not doc.has_annotation("POS"):
        # Any word may be of another class, so O stays open to it whatever its label.
        content = np.nan_to_num(read_values(doc, CONTENT_SCORE), nan=0.5)
        write_values(doc, CONTENT_SCORE, dict(enumerate(content.tolist())))
        return doc
    labels = read_labels(doc)
    kept = [
        token.i for token in doc if token.pos_ in _JUDGED_TAGS and not np.isnan(labels[token.i])
    ]
    write_values(doc, SCORE, {index: float(labels[index]) for index in kept})
    for token in doc:
        # Left as a verb, the word would be an unlabelled content word, not an O.
        if token.pos_ in CONTENT_TAGS and token.pos_ not in _JUDGED_TAGS:
            token.pos_ = "X"
    return doc
