"""The part of the counts that a lexicon is learned from."""

import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ..errors import MetaphorError
from ..languages import profile
from ..pairs.finding import ADJECTIVE, INDIRECT, OBJECT, SUBJECT
from .counts import PRONOUN, Counts

VERB_RELATIONS = SUBJECT, OBJECT, INDIRECT
FEWEST_NOUNS = 50
FEWEST_PAIRS = 8
MOST_NOUNS = 8_000
_MOST_WORDS = 3_500
# Of an average verb's share of pronouns.
_PRONOUN_SHARE = 0.12


@dataclass(frozen=True)
class Usage:
    """Nouns by verbs for each relation, and nouns by adjectives. The commonest words come first."""

    lang: str
    nouns: list[str]
    verbs: list[str]
    by_relation: dict[str, sparse.csr_array]
    adjectives: sparse.csr_array

    @classmethod
    def of(cls, counts: Counts, wanted: Container[str] = (), most_nouns: int = MOST_NOUNS) -> Self:
        """The `wanted` nouns take the places of the rarest others."""
        auxiliaries = profile(counts.lang).auxiliaries
        pairs = counts.of(*VERB_RELATIONS)
        is_full = [word not in auxiliaries and _is_word(word) for word in counts.words]
        verbs = _commonest(pairs.sum(axis=0) * is_full * _is_verb(counts, pairs), _MOST_WORDS)
        is_word = np.array([_is_word(noun) for noun in counts.nouns], dtype=bool)
        ranked = _commonest(pairs[:, verbs].sum(axis=1) * is_word, len(is_word))
        is_wanted = np.array([counts.nouns[noun] in wanted for noun in ranked], dtype=bool)
        nouns = ranked[np.sort(np.argsort(~is_wanted, kind="stable")[:most_nouns])]
        if len(nouns) < FEWEST_NOUNS:
            raise MetaphorError(
                f"The corpus is too small: its {counts.tokens:,} tokens have {len(nouns)} nouns "
                f"that stand with a verb {FEWEST_PAIRS} times or more, and HGFC needs "
                f"{FEWEST_NOUNS}. Add text; good mappings take several million words."
            )
        adjectives = counts.of(ADJECTIVE)[nouns].astype(np.float64)
        return cls(
            counts.lang,
            [counts.nouns[noun] for noun in nouns],
            [counts.words[verb] for verb in verbs],
            {name: counts.of(name)[nouns][:, verbs].astype(np.float64) for name in VERB_RELATIONS},
            adjectives[:, _commonest(adjectives.sum(axis=0), _MOST_WORDS)],
        )

    @cached_property
    def pairs(self) -> sparse.csr_array:
        """Nouns by verbs, in any relation."""
        first, *others = self.by_relation.values()
        return sum(others, first)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {noun: row for row, noun in enumerate(self.nouns)}

    def rows(self, nouns: tuple[str, ...]) -> list[int]:
        """Of those nouns that the corpus has."""
        return [self._rows[noun] for noun in nouns if noun in self._rows]


def positive_pmi(table: sparse.csr_array) -> sparse.csr_array:
    """Columns' totals are smoothed, or the rarest would have the highest values."""
    cells = table.tocoo()
    columns = table.sum(axis=0) ** 0.75
    expected = table.sum(axis=1)[cells.row] * columns[cells.col] / columns.sum()
    values = np.log(cells.data / expected).clip(0)
    return sparse.csr_array((values, (cells.row, cells.col)), shape=table.shape)


def highest(values: np.ndarray, most: int, above: float = 0.0) -> np.ndarray:
    """The places of the highest values, in order."""
    order = np.argsort(-values, kind="stable")[:most]
    return order[values[order] > above]


def _commonest(frequencies: np.ndarray, most: int) -> np.ndarray:
    return highest(frequencies, most, above=FEWEST_PAIRS - 1)


def _is_verb(counts: Counts, pairs: sparse.csr_array) -> np.ndarray:
    """A tagger takes "turreted" for a verb too, but no pronoun is ever its subject or object."""
    is_pronoun = np.array([noun == PRONOUN for noun in counts.nouns], dtype=np.int64)
    with_pronouns, in_all = is_pronoun @ pairs, pairs.sum(axis=0)
    is_verb = with_pronouns >= _PRONOUN_SHARE * in_all * with_pronouns.sum() / max(in_all.sum(), 1)
    # Where a verb's lemma has an ending of its own, one without it is a lemmatizer's slip.
    has_ending = np.array(list(map(profile(counts.lang).ends_in_verb, counts.words)), dtype=bool)
    return is_verb & has_ending if has_ending.any() else is_verb


def _is_word(lemma: str) -> bool:
    """Digits and signs are a parser's noise, and the tables use some signs themselves."""
    letters = lemma.replace("-", "").replace(" ", "")
    is_clean = all(unicodedata.category(letter)[0] in "LM" for letter in letters)
    return is_clean and lemma[:1].isalpha() and lemma == lemma.lower()
