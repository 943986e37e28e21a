"""The one rule that carries values between two tokenisations of a text."""

import numpy as np
from spacy.tokens import Doc

from ..errors import MetaphorError
from .words import Words


def align(values: np.ndarray, source: Doc, words: Words) -> np.ndarray:
    """Give each word the highest value among the `source` tokens that share a character with it.

    `values` has a row for each source token. NaN means no value, there and in the result.
    """
    if not len(words):
        return values[:0]
    low, high = np.array(words.first_tokens), np.array(words.last_tokens) + 1
    if not np.array_equal(source.to_array("ORTH"), words.doc.to_array("ORTH")):
        source_text, source_bounds = _without_whitespace(source)
        text, bounds = _without_whitespace(words.doc)
        if text != source_text:
            raise MetaphorError(
                f"The gold and predicted texts differ: {source.text[:60]!r} and "
                f"{words.doc.text[:60]!r}. Make both Docs from the same text."
            )
        low = np.searchsorted(source_bounds[1:], bounds[low], side="right")
        high = np.searchsorted(source_bounds[:-1], bounds[high], side="left")
    # reduceat needs every bound to be an index, and its odd results are the gaps between words.
    padded = np.concatenate([values, values[:1]])
    return np.fmax.reduceat(padded, np.column_stack([low, high]).ravel())[::2]


def _without_whitespace(doc: Doc) -> tuple[str, np.ndarray]:
    """The text less its whitespace, and the tokens' bounds in that."""
    texts = ["".join(token.text.split()) for token in doc]
    return "".join(texts), np.cumsum([0, *map(len, texts)])
