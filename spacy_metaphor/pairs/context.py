"""The words round a pair, as static vectors and as an encoder's input."""

from collections.abc import Sequence

import numpy as np

from ..embeddings.static import WordVectors
from .finding import Pair

_SENTENCE_REACH = 20
# Nearly every sentence lies within this many tokens of a word, and longer ones cost too much.
_ENCODER_REACH = 30


def context_means(
    vectors: WordVectors, pairs: Sequence[Pair], reach: int = _SENTENCE_REACH
) -> np.ndarray:
    return vectors.means([pair.parse.context(pair.word_index, reach) for pair in pairs])


def sentence_around(pair: Pair) -> tuple[list[str], int, int]:
    """The words near a pair, and the places of its word and its noun among them."""
    tokens = {*pair.parse.around(pair.word_index, _ENCODER_REACH), pair.noun_index}
    kept = [index for index in sorted(tokens) if not pair.doc[index].is_space]
    words = [pair.doc[index].text for index in kept]
    return words, kept.index(pair.word_index), kept.index(pair.noun_index)
