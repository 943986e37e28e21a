"""The thesis's recipes (after Shutova et al. 2016): a cosine, over text, pictures or both."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..embeddings.contextual import ContextualEncoder
from ..embeddings.static import WordVectors, phrase_key
from ..embeddings.table import cosines, unit
from ..pairs.context import sentence_around
from ..pairs.finding import Pair
from .links import Pictures


class Vectors(NamedTuple):
    """A row for each pair, which is all zeros where the vector is missing."""

    word: np.ndarray
    noun: np.ndarray
    phrase: np.ndarray


COSINES: dict[str, Callable[[Vectors], np.ndarray]] = {
    "wordcos": lambda v: cosines(v.noun, v.word),
    "phrascos1": lambda v: cosines(v.phrase - v.noun, v.word),
    "phrascos2": lambda v: cosines(v.phrase - v.word, v.noun),
    "phrascos3": lambda v: cosines(v.phrase, v.noun + v.word),
}


def cosine(name: str, vectors: Vectors) -> np.ndarray:
    needed = vectors[:2] if name == "wordcos" else vectors
    is_whole = np.all([rows.any(axis=1) for rows in needed], axis=0)
    return np.where(is_whole, COSINES[name](vectors), np.nan)


def fused_cosine(name: str, fusion: str, text: Vectors, pictures: Vectors) -> np.ndarray:
    """By middle or late fusion. A pair that lacks a picture is judged by text alone."""
    by_text, by_pictures = cosine(name, text), cosine(name, pictures)
    if fusion == "late":
        fused = (by_text + by_pictures) / 2
    else:
        joined = (np.hstack([unit(a), unit(b)]) for a, b in zip(text, pictures, strict=True))
        fused = cosine(name, Vectors(*joined))
    return np.where(np.isnan(by_text + by_pictures), by_text, fused)


def static_vectors(vectors: WordVectors, pairs: Sequence[Pair]) -> Vectors:
    return Vectors(
        vectors.inputs.padded[vectors.rows(pair.word for pair in pairs)],
        vectors.inputs.padded[vectors.rows(pair.noun for pair in pairs)],
        vectors.phrases.get(phrase_key(pair.word, pair.noun) for pair in pairs),
    )


def contextual_vectors(encoder: ContextualEncoder, pairs: Sequence[Pair]) -> Vectors:
    """The words as they stand in their sentence, and [CLS] of the two words alone."""
    located = [sentence_around(pair) for pair in pairs]
    wanted: dict[tuple[str, ...], list[int]] = {}
    for place, (words, _, _) in enumerate(located):
        wanted.setdefault(tuple(words), []).append(place)
    phrases = encoder.encode_phrases(
        [[words[at] for at in sorted(places)] for words, *places in located]
    )
    vectors = Vectors(np.empty_like(phrases), np.empty_like(phrases), phrases)
    for encoded, places in zip(encoder.encode(list(wanted)), wanted.values(), strict=True):
        for place in places:
            vectors.word[place], vectors.noun[place] = encoded.words[list(located[place][1:])]
    return vectors


def picture_vectors(pictures: Pictures, pairs: Sequence[Pair]) -> Vectors:
    words, _, nouns, _ = pictures.links(pairs)
    table = pictures.table.padded
    return Vectors(table[words], table[nouns], table[pictures.phrase_rows(words, nouns)])
