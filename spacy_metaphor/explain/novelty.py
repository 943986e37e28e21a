"""The novelty: how fresh people would find the metaphor, from 0 to 1."""

from collections.abc import Sequence
from functools import lru_cache
from math import log1p

import numpy as np

from ..pairs.calibration import decision_point
from ..pairs.combiner import combiner_file
from ..pairs.method import DEFAULT
from ..pairs.wordnet_table import ADJECTIVE, NOUN, VERB
from ..storage.model_folder import ModelFolder
from .network import log_odds, read_network
from .tables import Tables
from .usage import Usage
from .words import Word, entry

NAME = "novelty"
_CACHED_WORDS = 10_000
_REACH = 10


def has_novelty(folder: ModelFolder) -> bool:
    return combiner_file(NAME) in folder.files


class NoveltyEvidence:
    """It uses no detector's score, so it serves words that were flagged by hand too."""

    def __init__(self, tables: Tables, usage: Usage) -> None:
        self._tables = tables
        self._usage = usage
        self._of_lemma = lru_cache(maxsize=_CACHED_WORDS)(self._find_of_lemma)

    def __call__(self, words: Sequence[Word], settings: np.ndarray) -> np.ndarray:
        tables = self._tables
        rows = tables.vectors.rows(word.lemma for word in words)
        return np.column_stack(
            [
                [self._of_lemma(word.lemma, word.word_class) for word in words],
                [self._of_place(word) for word in words],
                tables.log_frequencies[rows],
                tables.fits(rows, settings),
            ]
        )

    def _find_of_lemma(self, lemma: str, word_class: str) -> list[float]:
        wordnet = self._tables.wordnet
        uses = self._usage.of(entry(word_class, lemma))
        # "Take up" is as worn as "take", and the verb "lead" tells of the noun.
        kin = [self._usage.of(entry(kind, lemma.split()[0])) for kind in (NOUN, VERB, ADJECTIVE)]
        counts = wordnet.sense_uses(lemma, word_class)
        senses = wordnet.senses(lemma, word_class)
        return [
            log1p(uses.all),
            log1p(uses.metaphorical),
            uses.metaphor_share,
            uses.novelty_sum / (uses.scored + 1),
            log1p(uses.scored),
            sum(own.novelty_sum for own in kin) / (sum(own.scored for own in kin) + 1),
            log1p(len(counts)),
            log1p(sum(counts)),
            log1p(sum(counts[1:])),
            bool(senses) and wordnet.is_physical(wordnet.ancestors(senses[0])),
            log1p(len(lemma.split()[0])),
            " " in lemma,
            *(word_class == kind for kind in (NOUN, VERB, ADJECTIVE)),
        ]

    def _of_place(self, word: Word) -> list[float]:
        tables, parse = self._tables, word.parse
        context = tables.vectors.rows(filter(None, parse.context(word.head, _REACH)))
        topic = tables.vectors.row(parse.lemmas[word.topics[0]]) if word.topics else None
        return [
            tables.log_frequencies[context].mean() if len(context) else np.nan,
            len(context),
            np.nan if topic is None else tables.log_frequencies[topic],
            topic is None,
            word.is_hyphenated,
            len(word.token) - len(word.lemma.split()[0]),
        ]


class Novelty:
    def __init__(self, folder: ModelFolder, tables: Tables, usage: Usage) -> None:
        self._evidence = NoveltyEvidence(tables, usage)
        self._network = read_network(folder, NAME)
        self._scale = decision_point(folder, NAME, DEFAULT)

    def __call__(self, words: Sequence[Word], settings: np.ndarray) -> list[float]:
        measures = log_odds(self._network, self._evidence(words, settings))
        return self._scale.scores(measures).round(3).tolist()
