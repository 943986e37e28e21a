"""How often each noun stands with each verb and adjective, counted in bounded memory."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from spacy.symbols import NOUN, PRON
from spacy.tokens import Doc

from ..pairs.finding import RELATIONS, find_pairs
from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..text.words import has_letter

# Rows that are no common noun. Lemmas are in lower case, so none can be mistaken for these.
PRONOUN, NAME = "PRONOUN", "NAME"
_MOST_CELLS = 12_000_000
_MOST_LEMMAS = 400_000
_CELLS_BETWEEN_MERGES = 1_000_000


@dataclass(frozen=True)
class Counts:
    """`table` has a row for each noun, and for each word a column in each of the relations."""

    lang: str
    tokens: int
    nouns: list[str]
    words: list[str]
    table: sparse.csr_array

    def of(self, *relations: str) -> sparse.csr_array:
        """Nouns by words, summed over the relations."""
        parts = [self.table[:, RELATIONS.index(name) :: len(RELATIONS)] for name in relations]
        return sum(parts[1:], parts[0])

    def commonest(self, nouns: int, words: int) -> "Counts":
        """The most frequent rows and words, in order of frequency and then of the alphabet."""
        by_word = self.table.sum(axis=0).reshape(-1, len(RELATIONS)).sum(axis=1)
        rows = _ranked(self.nouns, self.table.sum(axis=1))[:nouns]
        kept = _ranked(self.words, by_word)[:words]
        return Counts(
            self.lang,
            self.tokens,
            [self.nouns[row] for row in rows],
            [self.words[word] for word in kept],
            self.table[rows][:, _columns(kept)].sorted_indices(),
        )

    def to_bytes(self) -> bytes:
        cells = self.table.tocoo()
        return pack_arrays(
            {
                "lang": from_strings([self.lang]),
                "tokens": np.array(self.tokens),
                "nouns": from_strings(self.nouns),
                "words": from_strings(self.words),
                "cells": np.array([cells.row, cells.col], dtype=np.int32),
                "counts": cells.data,
            }
        )

    @classmethod
    def from_bytes(cls, data: bytes, source: str) -> Self:
        names = ("lang", "nouns", "words", "tokens", "cells", "counts")
        *texts, tokens, cells, counts = unpack_arrays(data, names, source)
        (lang,), nouns, words = map(to_strings, texts)
        return cls(
            lang, int(tokens), nouns, words, _table(counts, cells[0], cells[1], nouns, words)
        )


def count_pairs(docs: Iterable[Doc], lang: str) -> Counts:
    """The counts of as many docs as fit in memory. `add_up` joins such parts."""
    found: Counter[tuple[str, str, str]] = Counter()
    tokens = 0
    for doc in docs:
        tokens += len(doc)
        for pair in find_pairs(doc, lang):
            if pair.noun_pos != NOUN:
                found[PRONOUN if pair.noun_pos == PRON else NAME, pair.word, pair.relation] += 1
            elif has_letter(pair.noun):
                found[pair.noun, pair.word, pair.relation] += 1
    nouns: dict[str, int] = {}
    words: dict[str, int] = {}
    rows = _numbers([noun for noun, _, _ in found], nouns)
    columns = _numbers([word for _, word, _ in found], words) * len(RELATIONS)
    columns += np.array([RELATIONS.index(relation) for _, _, relation in found], dtype=np.int32)
    table = _table(np.array(list(found.values()), dtype=np.int64), rows, columns, nouns, words)
    return Counts(lang, tokens, list(nouns), list(words), table)


def add_up(parts: Iterable[Counts], lang: str) -> Counts:
    """When the sum outgrows its room the rarest lemmas are forgotten, so common ones stay exact."""
    total = count_pairs([], lang)
    waiting: list[Counts] = []
    for part in parts:
        waiting.append(part)
        if sum(counts.table.nnz for counts in waiting) >= _CELLS_BETWEEN_MERGES:
            total, waiting = _within_bounds(_merged([total, *waiting])), []
    total = _within_bounds(_merged([total, *waiting]))
    return total.commonest(len(total.nouns), len(total.words))


def _merged(parts: Sequence[Counts]) -> Counts:
    nouns: dict[str, int] = {}
    words: dict[str, int] = {}
    cells = []
    for part in parts:
        own = part.table.tocoo()
        rows, columns = _numbers(part.nouns, nouns), _columns(_numbers(part.words, words))
        cells.append((own.data, rows[own.row], columns[own.col]))
    counts, rows, columns = map(np.concatenate, zip(*cells, strict=True))
    tokens = sum(part.tokens for part in parts)
    table = _table(counts, rows, columns, nouns, words)
    return Counts(parts[0].lang, tokens, list(nouns), list(words), table)


def _within_bounds(counts: Counts) -> Counts:
    while counts.table.nnz > _MOST_CELLS or len(counts.nouns) + len(counts.words) > _MOST_LEMMAS:
        most = max(len(counts.nouns), len(counts.words)) * 2 // 3
        counts = counts.commonest(most, most)
    return counts


def _numbers(lemmas: Sequence[str], numbered: dict[str, int]) -> np.ndarray:
    return np.array([numbered.setdefault(lemma, len(numbered)) for lemma in lemmas], dtype=np.int32)


def _columns(words: np.ndarray) -> np.ndarray:
    return (words[:, None] * len(RELATIONS) + np.arange(len(RELATIONS), dtype=np.int32)).ravel()


def _ranked(lemmas: list[str], frequencies: np.ndarray) -> np.ndarray:
    keys = list(zip((-frequencies).tolist(), lemmas, strict=True))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int32)


def _table(
    counts: np.ndarray, rows: np.ndarray, columns: np.ndarray, nouns: Sized, words: Sized
) -> sparse.csr_array:
    shape = len(nouns), len(words) * len(RELATIONS)
    return sparse.csr_array((counts, (rows, columns)), shape=shape)
