"""The words that may stand for a flagged one, and the evidence for each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from ..embeddings.table import unit
from ..pairs.wordnet_table import ADJECTIVE, NOUN, VERB, Candidate
from .tables import Tables
from .usage import Usage
from .words import entry

_MOST_CANDIDATES = 24
_CACHED_WORDS = 5_000
# Words so alike are spellings of one word, such as "mould" and "mold".
_SAME_SPELLING = 0.85


class Shortlist(NamedTuple):
    lemmas: list[str]
    rows: np.ndarray
    columns: np.ndarray  # What holds in any sentence.


class Candidates:
    """With an empty `usage`, the evidence is only what every language has, sense counts aside."""

    def __init__(self, tables: Tables, usage: Usage) -> None:
        self._tables = tables
        self._usage = usage
        self.shortlist = lru_cache(maxsize=_CACHED_WORDS)(self._shortlist)
        self._sense_shares = lru_cache(maxsize=4 * _CACHED_WORDS)(self._find_sense_shares)

    def evidence(self, lists: Sequence[Shortlist], settings: np.ndarray) -> np.ndarray:
        """A row for each candidate of each word."""
        lengths = np.array([len(own.lemmas) for own in lists])
        owners = np.repeat(np.arange(len(lists)), lengths)
        fits = self._tables.fits(np.concatenate([own.rows for own in lists]), settings[owners])
        means = np.add.reduceat(fits, np.cumsum(lengths) - lengths) / lengths[:, None]
        return np.hstack([np.concatenate([own.columns for own in lists]), fits - means[owners]])

    def _shortlist(self, lemma: str, word_class: str) -> Shortlist | None:
        tables, index = self._tables, self._tables.vectors.inputs.index
        routes: dict[str, list[Candidate]] = defaultdict(list)
        # A stand-in's synonyms would lose the particle, or the first part of the compound.
        if tables.wordnet.has(lemma, word_class):
            for candidate in tables.wordnet.candidates(lemma, word_class):
                routes[candidate.lemma].append(candidate)
        given = self._usage.substitutes.get(entry(word_class, lemma), Counter())
        unwanted = {*lemma.split(), *tables.language.auxiliaries}
        lemmas = [
            other
            for other in {**routes, **given}
            if other in index and other.isalpha() and other not in unwanted
        ]
        own_row = tables.vectors.row(lemma)
        likeness = tables.directions[tables.vectors.rows(lemmas)] @ tables.directions[own_row]
        order = np.argsort(-likeness - [given[other] for other in lemmas], kind="stable")
        lemmas = [lemmas[at] for at in order[:_MOST_CANDIDATES]]
        lemmas = [other for other in lemmas if not _is_spelling_of(other, lemma)]
        if not lemmas:
            return None
        rows = tables.vectors.rows(lemmas)
        groups = [
            self._by_vectors(own_row, rows),
            self._by_wordnet(lemma, word_class, {other: routes[other] for other in lemmas}),
        ]
        if self._usage.uses:
            groups.append(self._by_people(lemma, word_class, lemmas, given))
        return Shortlist(lemmas, rows, np.concatenate(groups, axis=1, dtype=np.float32))

    def _by_vectors(self, own_row: int, rows: np.ndarray) -> np.ndarray:
        tables = self._tables
        directions, frequencies = tables.directions[rows], tables.log_frequencies[rows]
        likeness = directions @ tables.directions[own_row]
        return np.column_stack(
            [
                likeness,
                likeness - likeness.max(),
                tables.output_directions[rows] @ tables.output_directions[own_row],
                tables.output_directions[rows] @ tables.directions[own_row],
                directions @ unit(directions.mean(axis=0)),
                frequencies,
                frequencies - tables.log_frequencies[own_row],
            ]
        )

    def _find_sense_shares(self, lemma: str, word_class: str) -> dict[int, float]:
        """How likely each synset is to be meant: by its rank, and by its count if that is used."""
        wordnet = self._tables.wordnet
        uses = wordnet.sense_uses(lemma, word_class)
        weights = [1 / rank + count * bool(self._usage.uses) for rank, count in enumerate(uses, 1)]
        total = sum(weights)
        senses = wordnet.senses(lemma, word_class)
        return {synset: weight / total for synset, weight in zip(senses, weights, strict=True)}

    def _by_wordnet(
        self, lemma: str, word_class: str, routes: dict[str, list[Candidate]]
    ) -> np.ndarray:
        by_synset = self._sense_shares(lemma, word_class)
        own = [by_synset[synset] for synset in self._tables.wordnet.senses(lemma, word_class)]
        classes = [word_class == kind for kind in (NOUN, VERB, ADJECTIVE)]
        rows = []
        for other, ways in routes.items():
            theirs = self._sense_shares(other, word_class)
            shares = [(own[way.sense], theirs.get(way.synset, 0)) for way in ways]
            synonymous = sum(not way.is_hypernym for way in ways)
            rows.append(
                [
                    log1p(synonymous),
                    log1p(len(ways) - synonymous),
                    sum(mine for mine, _ in shares) ** 0.5,
                    max((share for _, share in shares), default=0) ** 0.5,
                    sum(mine * share for mine, share in shares) ** 0.5,
                    any(way.sense == 0 for way in ways),
                    log1p(len(theirs)),
                    log1p(len(own)),
                    *classes,
                ]
            )
        return np.array(rows)

    def _by_people(
        self, lemma: str, word_class: str, lemmas: list[str], given: Counter[str]
    ) -> np.ndarray:
        tables, asked = self._tables, self._usage.of(entry(word_class, lemma)).asked
        weights = np.array(list(given.values()), dtype=np.float32)
        centre = unit(weights @ tables.directions[tables.vectors.rows(given)])
        rows = []
        for other in lemmas:
            uses = self._usage.of(entry(word_class, other))
            back = self._usage.substitutes.get(entry(word_class, other), Counter())[lemma]
            rows.append(
                [
                    given[other] / (asked + 1),
                    log1p(given[other]),
                    log1p(asked),
                    back / (uses.asked + 1),
                    log1p(uses.given),
                    log1p(uses.all),
                    uses.metaphor_share,
                    log1p(sum(tables.wordnet.sense_uses(other, word_class))),
                ]
            )
        return np.column_stack([rows, tables.directions[tables.vectors.rows(lemmas)] @ centre])


def _is_spelling_of(other: str, lemma: str) -> bool:
    return other[:2] == lemma[:2] and SequenceMatcher(None, other, lemma).ratio() > _SAME_SPELLING
