"""What a detector's pass leaves for `metaphor_explain`, so that the encoder runs once.

It is kept beside the `Doc`, not in it: nothing of it is saved, and it goes when the `Doc` does.
"""

from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..text.words import Words


class Encoded(NamedTuple):
    words: Words
    # Each word's two logits.
    logits: np.ndarray
    # Some of the words, in order, and what `Windows.in_context` gives for each.
    places: np.ndarray
    features: np.ndarray


_left: WeakKeyDictionary[Doc, tuple[str, bytes, Encoded]] = WeakKeyDictionary()
_NO_DOC: Any = None


def leave(encoded: Encoded, encoder: str) -> None:
    doc = encoded.words.doc
    # A value that held its key would keep it alive.
    _left[doc] = encoder, _tokens(doc), encoded._replace(words=replace(encoded.words, doc=_NO_DOC))


def take(doc: Doc, encoder: str) -> Encoded | None:
    """What this encoder left, unless the tokens have been merged or split since."""
    left = _left.pop(doc, None)
    if left is None or left[:2] != (encoder, _tokens(doc)):
        return None
    return left[2]._replace(words=replace(left[2].words, doc=doc))


def _tokens(doc: Doc) -> bytes:
    return doc.to_array("ORTH").tobytes()
