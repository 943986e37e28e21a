"""What WordNet says of a pair, for the default to weigh."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from spacy.symbols import NOUN

from ..embeddings.static import WordVectors
from ..pairs.evidence import Evidence, TextEvidence
from ..pairs.finding import Pair
from ..pairs.wordnet_table import NOUN as NOUN_CLASS
from ..pairs.wordnet_table import Wordnet, word_class
from .best_fit import StaticBestFit

_KINDS = 40
_NOUNS_FOR_KINDS = 3_000
_SENSES = 8
_CACHED_WORDS = 20_000


def common_kinds(wordnet: Wordnet, vectors: WordVectors) -> list[int]:
    """The synsets that most common nouns fall under, such as artifact, person and feeling."""
    nouns = [key for key in vectors.inputs.keys if wordnet.has(key, NOUN_CLASS)][:_NOUNS_FOR_KINDS]
    above = [wordnet.ancestors(wordnet.senses(noun, NOUN_CLASS)[0]) for noun in nouns]
    counts = np.bincount([synset for synsets in above for synset in synsets], minlength=_KINDS)
    return np.argsort(-counts, kind="stable")[:_KINDS].tolist()


class WordnetEvidence:
    def __init__(self, wordnet: Wordnet, vectors: WordVectors, kinds: Sequence[int]) -> None:
        self._wordnet = wordnet
        self._vectors = vectors
        self._kinds = {synset: column for column, synset in enumerate(kinds)}
        self._text = TextEvidence(vectors)
        self._best_fit = StaticBestFit(wordnet, vectors, use_outputs=True)
        self._noun = lru_cache(maxsize=_CACHED_WORDS)(self._describe_noun)
        self._word = lru_cache(maxsize=_CACHED_WORDS)(self._describe_word)

    def __call__(self, pairs: Sequence[Pair]) -> Evidence:
        evidence, nouns, sentences = self._text(pairs)
        fits = [self._best_fit.fit(pairs, context) for context in (sentences, nouns)]
        glosses, words = zip(
            *(self._word(pair.word, word_class(pair)) for pair in pairs), strict=True
        )
        likeness = np.einsum("psw,pw->ps", np.array(glosses), nouns)
        return evidence | {
            "best-fit": np.column_stack(
                [column for fit in fits for column in (fit.distance, fit.gain, np.log1p(fit.sense))]
            ),
            "wordnet": np.column_stack(
                [
                    # A name or pronoun is not the noun that is spelled like it.
                    np.array(
                        [self._noun(pair.noun if pair.noun_pos == NOUN else "") for pair in pairs]
                    ),
                    np.array(words),
                    likeness[:, 0],
                    likeness[:, 1:].max(axis=1),
                ]
            ),
        }

    def _describe_noun(self, noun: str) -> np.ndarray:
        """Whether it is listed, whether its first sense is physical, and its senses' kinds."""
        row = np.zeros(3 + len(self._kinds), dtype=np.float32)
        senses = self._wordnet.senses(noun, NOUN_CLASS)[:3]
        weights = 0.5 ** np.arange(len(senses))
        for rank, (synset, weight) in enumerate(zip(senses, weights / weights.sum(), strict=True)):
            above = self._wordnet.ancestors(synset)
            if rank == 0:
                row[:2] = 1, self._wordnet.is_physical(above)
            row[2] += weight * self._wordnet.is_physical(above)
            row[[3 + self._kinds[kind] for kind in above & self._kinds.keys()]] += weight
        return row

    def _describe_word(self, word: str, word_class: str) -> tuple[np.ndarray, np.ndarray]:
        """Each sense's gloss as a vector; the number of senses, and how physical the first is."""
        senses = self._wordnet.senses(word, word_class)
        glosses = [self._wordnet.gloss(synset) for synset in senses[:_SENSES]]
        glosses += [[]] * (_SENSES - len(glosses))
        physical = [row[1] for row in map(self._noun, glosses[0]) if row[0]]
        facts = [np.log1p(len(senses)), sum(physical) / (len(physical) + 1)]
        return self._text.directions(self._vectors.means(glosses)), np.array(facts)
