"""Extending a lexicon's domains to the words that it lacks, by their likeness to its own."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..embeddings.table import unit
from ..explain.domains import ABSTRACT, NO_DOMAIN
from ..explain.network import chances
from ..explain.tables import Tables
from ..explain.words import entry
from ..hgfc.lexicon import Lexicon
from ..pairs.combiner import Combiner
from ..pairs.wordnet_table import ADJECTIVE, ADVERB, NOUN, VERB
from ..training.pair_models.combiner_network import Training
from .explain_network import fit_network

SOURCE_TRAINING = Training(hidden=24, passes=6, dropout=0.02, rate=1e-2, decay=0.1)
_WORDS_AT_ONCE = 1_000
_CLASSES = (NOUN, VERB, ADJECTIVE)
_PERSON = {"en": "person", "et": "inimene"}
_NEAREST = 3
_SENSES = 4
# Cosines: of nouns that belong together, and of an adjective and the noun that it comes from.
_LIKE_NOUN = 0.55
_LIKE_BASE = 0.45
_SHARED_LETTERS = 5


def known_entries(tables: Tables, classes: Sequence[str]) -> list[str]:
    return [
        entry(word_class, lemma)
        for lemma in tables.vectors.inputs.keys
        for word_class in classes
        if tables.wordnet.has(lemma, word_class)
    ]


class SourceEvidence:
    """How like each source's vocabulary a word is. A listed word is not compared with itself."""

    def __init__(self, tables: Tables, lexicon: Lexicon, labelled: Mapping[str, str]) -> None:
        self._tables = tables
        self._lexicon = lexicon
        defining = {
            entry(NOUN, noun): name for name, own in lexicon.sources.items() for noun in own.nouns
        }
        self.listed = defining | dict(labelled)
        self.names = sorted(set(self.listed.values()))
        self._entries = np.array(list(self.listed))
        owners = np.array(list(self.listed.values()))
        self._members = [np.flatnonzero(owners == name) for name in self.names]
        self._lemmas = np.array([key[2:] for key in self.listed])
        self._vectors, self._definitions = self._word_vectors(list(self.listed))
        profiles = self._kinds(list(self.listed))
        # A synset that all words are under, such as "entity", says nothing.
        self._rarity = np.log((len(owners) + 1) / (profiles.sum(axis=0) + 1))
        self._profiles = _unit_rows(profiles * self._rarity)
        verbs = [lexicon.sources[name].verbs if name != NO_DOMAIN else {} for name in self.names]
        self._verb_centres = unit(
            np.array(
                [
                    np.array(list(own.values())) ** 2 @ tables.directions[tables.vectors.rows(own)]
                    for own in verbs
                ]
            )
        )

    def __call__(self, entries: Sequence[str]) -> np.ndarray:
        """Entries by sources by columns."""
        vectors, definitions = self._word_vectors(entries)
        kinds = _unit_rows(self._kinds(entries) * self._rarity)
        is_other = np.array(entries)[:, None] != self._entries
        is_namesake = np.array([key[2:] for key in entries])[:, None] == self._lemmas
        groups = [vectors @ self._verb_centres.T, self._lexicon_weights(entries)]
        groups.append(self._by_source(is_namesake & is_other)[0])
        for likeness in (
            vectors @ self._vectors.T * ~is_namesake,
            definitions @ self._definitions.T,
            definitions @ self._vectors.T,
            (kinds @ self._profiles.T).toarray(),
        ):
            groups += self._by_source(likeness * is_other)
        columns = np.stack(groups, axis=2)
        traits = np.array(list(map(self._traits, entries)))[:, None].repeat(len(self.names), axis=1)
        is_none = np.broadcast_to(np.array(self.names) == NO_DOMAIN, columns.shape[:2])
        margins = columns - columns.max(axis=1, keepdims=True)
        return np.concatenate([columns, margins, traits, is_none[..., None]], 2, dtype=np.float32)

    def _by_source(self, likeness: np.ndarray) -> list[np.ndarray]:
        """To each source's nearest word, its nearest few, and all of them."""
        ordered = [np.sort(likeness[:, members], axis=1) for members in self._members]
        return [
            np.column_stack([own[:, start:].mean(axis=1) for own in ordered])
            for start in (-1, -_NEAREST, 0)
        ]

    def _lexicon_weights(self, entries: Sequence[str]) -> np.ndarray:
        verbs = self._lexicon.verb_sources
        weights = [verbs.get(key[2:], {}) if key[0] == VERB else {} for key in entries]
        return np.array([[own.get(name, 0.0) for name in self.names] for own in weights])

    def _senses(self, key: str) -> list[int]:
        return self._tables.wordnet.senses(key[2:], key[0])[:_SENSES]

    def _traits(self, key: str) -> list[float]:
        wordnet, row = self._tables.wordnet, self._tables.vectors.row(key[2:])
        return [
            key[0] == VERB,
            key[0] == NOUN,
            any(wordnet.is_physical(wordnet.ancestors(sense)) for sense in self._senses(key)[:1]),
            self._tables.log_frequencies[row],
        ]

    def _word_vectors(self, entries: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each entry's own, and its definition's, which stands in where it has none."""
        rows = self._tables.vectors.rows(key[2:] for key in entries)
        definitions = self._definition_vectors(entries)
        return np.where(rows[:, None] < 0, definitions, self._tables.directions[rows]), definitions

    def _definition_vectors(self, entries: Sequence[str]) -> np.ndarray:
        """Of the words that the wordnet defines it by; early senses and rare words count most."""
        tables, wordnet = self._tables, self._tables.wordnet
        vectors = np.zeros((len(entries), tables.directions.shape[1]), dtype=np.float32)
        for vector, key in zip(vectors, entries, strict=True):
            for rank, sense in enumerate(self._senses(key), 1):
                synsets = (sense, *wordnet.hypernyms[sense])
                words = [word for synset in synsets for word in wordnet.members(synset)]
                rows = tables.vectors.rows([key[2:], *words, *wordnet.gloss(sense)])
                weights = 1 / (1 + np.exp(tables.log_frequencies[rows]) / 300)
                vector += unit(weights @ tables.directions[rows]) / rank
        return unit(vectors)

    def _kinds(self, entries: Sequence[str]) -> sparse.csr_array:
        """Entries by the synsets that they are in or under."""
        wordnet = self._tables.wordnet
        cells = [
            (1 / rank, row, synset)
            for row, key in enumerate(entries)
            for rank, sense in enumerate(self._senses(key), 1)
            for synset in wordnet.ancestors(sense)
        ]
        weights, rows, synsets = np.array(cells).reshape(-1, 3).T
        shape = len(entries), len(wordnet.hypernyms.lengths)
        table = sparse.csr_array((weights, (rows.astype(int), synsets.astype(int))), shape=shape)
        return table.minimum(1)


def _unit_rows(table: sparse.sparray) -> sparse.csr_array:
    lengths = np.sqrt((table * table).sum(axis=1))
    return sparse.csr_array(table * (1 / np.maximum(lengths, 1e-9))[:, None])


def fit_sources(evidence: SourceEvidence, entries: Sequence[str]) -> Combiner:
    columns = evidence(entries)
    labels = np.array([evidence.listed[key] for key in entries])[:, None] == evidence.names
    return fit_network(columns.reshape(labels.size, -1), labels.ravel(), SOURCE_TRAINING)


def guess_sources(
    evidence: SourceEvidence, network: Combiner, entries: Sequence[str]
) -> dict[str, tuple[str, float]]:
    """Each entry's likeliest source, with its chance."""
    guesses = {}
    for start in range(0, len(entries), _WORDS_AT_ONCE):
        part = entries[start : start + _WORDS_AT_ONCE]
        columns = evidence(part)
        scores = chances(network, columns.reshape(-1, columns.shape[2])).reshape(len(part), -1)
        for key, own in zip(part, scores, strict=True):
            guesses[key] = evidence.names[own.argmax()], float(own.max())
    return guesses


def extend_sources(tables: Tables, evidence: SourceEvidence, least: float) -> dict[str, str]:
    network = fit_sources(evidence, list(evidence.listed))
    entries = known_entries(tables, _CLASSES) + _rare_entries(tables)
    guesses = guess_sources(evidence, network, [k for k in entries if k not in evidence.listed])
    sure = {key: name for key, (name, chance) in guesses.items() if chance >= least}
    # A guess at the word itself beats one at the word that it comes from, but not a label.
    sources = _derived(tables, sure) | sure | _derived(tables, evidence.listed) | evidence.listed
    return dict(sorted(sources.items()))


def _rare_entries(tables: Tables) -> list[str]:
    """The wordnet's words that have no vector. Fresh metaphors are often among them."""
    wordnet = tables.wordnet
    lemmas = {word for at in range(len(wordnet.hypernyms.lengths)) for word in wordnet.members(at)}
    # Rare names for people include slurs, whose source a guess should not give as ANIMAL.
    people = set(wordnet.senses(_PERSON.get(tables.language.lang, ""), NOUN)[:1])
    return [
        entry(word_class, lemma)
        for lemma in sorted(lemmas)
        if tables.vectors.row(lemma) < 0
        and all(people.isdisjoint(wordnet.ancestors(s)) for s in wordnet.senses(lemma, NOUN))
        for word_class in _CLASSES
        if wordnet.has(lemma, word_class)
    ]


def _derived(tables: Tables, sources: Mapping[str, str]) -> dict[str, str]:
    """Participles that pass for adjectives, and adverbs, have the source of their base."""
    forms = Doc(
        Vocab(),
        ["a"] * 3,
        pos=["VERB", "VERB", "ADJ"],
        tags=["VBN", "VBG", "JJ"],
        morphs=["", "", "Case=Abl"],
    )
    language = tables.language
    derived: dict[str, str] = {}
    for key, source in sources.items():
        word_class, lemma = key[0], key[2:]
        if word_class == VERB and language.lang == "en":
            derived |= {
                entry(ADJECTIVE, language.inflect(lemma, f) or lemma): source for f in forms[:2]
            }
        elif word_class == ADJECTIVE:
            # An Estonian adverb is the adjective's ablative.
            adverb = language.inflect(lemma, forms[2]) or lemma
            adverb = re.sub("y$", "i", lemma) + "ly" if language.lang == "en" else adverb
            if tables.wordnet.has(adverb, ADVERB):
                derived[entry(ADVERB, adverb)] = source
    return derived


def extend_targets(
    tables: Tables, lexicon: Lexicon, named: Mapping[str, Sequence[str]]
) -> dict[str, tuple[str, float]]:
    """A new noun joins its nearest one's domain, and "economic" that of "economy".

    `named` overrules the lexicon, whose name for a cluster may suit only part of it.
    """
    pinned = {noun: (name, 1.0) for name, own in named.items() for noun in own}
    listed = {lemma: (noun.cluster, noun.abstractness) for lemma, noun in lexicon.nouns.items()}
    listed |= pinned
    nouns = [lemma for lemma in listed if lemma in tables.vectors.inputs.index]
    known = tables.directions[tables.vectors.rows(nouns)]

    def nearest(key: str, least: float) -> list[str]:
        likeness = known @ tables.directions[tables.vectors.row(key[2:])]
        near = np.flatnonzero(likeness >= least)
        return [nouns[place] for place in near[np.argsort(-likeness[near])]]

    for key in known_entries(tables, [NOUN]):
        if key[2:] not in listed and (like := nearest(key, _LIKE_NOUN)):
            listed[key[2:]] = listed[like[0]]
    targets = {
        entry(NOUN, lemma): (name if _suits(tables, lemma, name, share) else NO_DOMAIN, share)
        for lemma, (name, share) in listed.items()
    } | {entry(NOUN, lemma): target for lemma, target in pinned.items()}
    for key in known_entries(tables, [ADJECTIVE]):
        if bases := [noun for noun in nearest(key, _LIKE_BASE) if _is_derived(key[2:], noun)]:
            targets[key] = targets[entry(NOUN, bases[0])]
    return dict(sorted(targets.items()))


def _suits(tables: Tables, noun: str, name: str, abstractness: float) -> bool:
    """Likeness is not enough for things and people: it would put "girl" under MAN."""
    wordnet, central = tables.wordnet, name.lower()
    above = {s for sense in wordnet.senses(noun, NOUN)[:_SENSES] for s in wordnet.ancestors(sense)}
    if noun == central or not above.isdisjoint(wordnet.senses(central, NOUN)[:_SENSES]):
        return True
    own, other = tables.directions[tables.vectors.rows([noun, central])]
    return abstractness >= ABSTRACT and own @ other >= _LIKE_NOUN


def _is_derived(adjective: str, noun: str) -> bool:
    stem = noun[: max(_SHARED_LETTERS, len(noun) - 2)]
    return adjective.startswith(stem) and _SHARED_LETTERS <= len(noun) <= len(adjective) + 1
