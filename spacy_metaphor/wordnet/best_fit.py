"""Best fit (Mao et al. 2018): a metaphor is unlike the candidate that best suits its context."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..embeddings.contextual import ContextualEncoder
from ..embeddings.static import WordVectors
from ..embeddings.table import cosines, unit
from ..languages import Profile
from ..pairs.context import context_means, sentence_around
from ..pairs.finding import Pair
from ..pairs.wordnet_table import Wordnet, word_class

_CACHED_WORDS = 10_000


class Fit(NamedTuple):
    """Each has a value for each pair, which is NaN where the word has no vector or no senses."""

    distance: np.ndarray  # 1 less the cosine of the word and its best fit: the thesis's measure.
    gain: np.ndarray  # How much better than the word its best fit suits the context.
    sense: np.ndarray  # Which of the word's senses the best fit comes from.


class StaticBestFit:
    """Over lemmas, as the vectors are, so the candidates need no inflecting."""

    def __init__(self, wordnet: Wordnet, vectors: WordVectors, use_outputs: bool) -> None:
        self._wordnet = wordnet
        self._vectors = vectors
        self._fitted = unit((vectors.outputs if use_outputs else vectors.inputs).padded)
        self._candidates = lru_cache(maxsize=_CACHED_WORDS)(self._find_candidates)

    def _find_candidates(self, word: str, word_class: str) -> tuple[np.ndarray, list[int]]:
        """The rows of the word and its candidates, and the sense of each."""
        if self._vectors.row(word) < 0 or not self._wordnet.senses(word, word_class):
            return np.empty(0, dtype=np.int64), []
        senses = {self._vectors.row(word): 0}
        for candidate in self._wordnet.candidates(word, word_class):
            if (row := self._vectors.inputs.index.get(candidate.lemma)) is not None:
                senses.setdefault(row, candidate.sense)
        return np.array(list(senses)), list(senses.values())

    def fit(self, pairs: Sequence[Pair], contexts: np.ndarray) -> Fit:
        own, best = np.full((2, len(pairs)), -1)
        gain, sense = np.full((2, len(pairs)), np.nan)
        for place, (pair, context) in enumerate(zip(pairs, unit(contexts), strict=True)):
            rows, senses = self._candidates(pair.word, word_class(pair))
            if senses:
                fits = self._fitted.take(rows, axis=0) @ context
                winner = fits.argmax()
                own[place], best[place] = rows[0], rows[winner]
                gain[place], sense[place] = fits[winner] - fits[0], senses[winner]
        inputs = self._vectors.inputs.padded
        return Fit(1 - cosines(inputs[own], inputs[best]), gain, sense)

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.fit(pairs, context_means(self._vectors, pairs)).distance


class ContextualBestFit:
    """Each candidate is inflected, put in the word's place, and encoded there."""

    def __init__(self, wordnet: Wordnet, encoder: ContextualEncoder, language: Profile) -> None:
        self._wordnet = wordnet
        self._encoder = encoder
        self._language = language

    def forms(self, pair: Pair) -> list[str]:
        token = pair.doc[pair.word_index]
        lemmas = dict.fromkeys(
            c.lemma for c in self._wordnet.candidates(pair.word, word_class(pair))
        )
        forms = (self._language.inflect(lemma, token) for lemma in lemmas)
        return list(dict.fromkeys(filter(None, forms)))

    def measure(self, pairs: Sequence[Pair]) -> np.ndarray:
        # The noun plays no part, so a word's pairs share one result.
        by_word = {(id(pair.parse), pair.word_index): pair for pair in pairs}
        distances = {word: self._distance(pair) for word, pair in by_word.items()}
        return np.array([distances[id(pair.parse), pair.word_index] for pair in pairs])

    def _distance(self, pair: Pair) -> float:
        if not self._wordnet.senses(pair.word, word_class(pair)):
            return np.nan
        words, at, _ = sentence_around(pair)
        # A term of several words goes in as one, so that its pieces are pooled.
        sentences = [words, *([*words[:at], form, *words[at + 1 :]] for form in self.forms(pair))]
        encoded = list(self._encoder.encode(sentences))
        weights = encoded[0].pieces * (np.arange(len(words)) != at)
        candidates = unit(np.array([sentence.words[at] for sentence in encoded]))
        best = candidates[(candidates @ (weights @ encoded[0].words)).argmax()]
        return float(1 - best @ candidates[0])
