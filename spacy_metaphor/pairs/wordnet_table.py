"""What the methods use of a wordnet, in one form for every language and without its library."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..languages import profile
from ..storage.arrays import Ragged, from_strings, pack_arrays, to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder
from . import finding as pairs

WORDNET_FILE = "wordnet.npz"
NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"
_LISTS = ("senses", "sense_uses", "members", "hypernyms", "glosses")


class Member(NamedTuple):
    lemma: str
    rank: int  # Of this sense among the lemma's; the commonest or most basic is lowest.
    uses: int = 0  # In a sense-tagged corpus.


class Synset(NamedTuple):
    word_class: str
    members: list[Member]
    hypernyms: list[int]  # Places in the list of synsets. For adjectives, similar synsets.
    gloss: list[str]  # The definition's lemmas, without its examples.
    is_physical: bool  # Whether it is a root of physical things.


class Candidate(NamedTuple):
    lemma: str
    sense: int  # Which of the word's senses it comes from, counted from 0.
    is_hypernym: bool
    synset: int


def word_class(pair: pairs.Pair) -> str:
    return ADJECTIVE if pair.relation == pairs.ADJECTIVE else VERB


def pack_wordnet(synsets: Sequence[Synset], vocabulary: Container[str]) -> bytes:
    """Terms of several words are kept only if the vocabulary has them, as it has particle verbs."""
    senses = defaultdict(list)
    members = []
    for number, synset in enumerate(synsets):
        kept = [m for m in synset.members if m.lemma.isalpha() or m.lemma in vocabulary]
        members.append(list(dict.fromkeys(f"{synset.word_class} {m.lemma}" for m in kept)))
        for member in kept:
            senses[f"{synset.word_class} {member.lemma}"].append((member.rank, number, member.uses))
    entries = {entry: row for row, entry in enumerate(sorted(senses))}
    glosses = [[word for word in synset.gloss if word in vocabulary] for synset in synsets]
    words = {word: row for row, word in enumerate(sorted({w for gloss in glosses for w in gloss}))}
    lists = {
        "senses": [[number for _, number, _ in sorted(senses[entry])] for entry in entries],
        "sense_uses": [[uses for *_, uses in sorted(senses[entry])] for entry in entries],
        "members": [[entries[entry] for entry in own] for own in members],
        "hypernyms": [synset.hypernyms for synset in synsets],
        "glosses": [[words[word] for word in gloss] for gloss in glosses],
    }
    arrays = {
        "entries": from_strings(list(entries)),
        "gloss_words": from_strings(list(words)),
        "physical_roots": np.flatnonzero([synset.is_physical for synset in synsets]),
    }
    for name, ragged in ((name, Ragged.from_lists(lists[name])) for name in _LISTS):
        arrays |= {name: ragged.values, f"{name}_lengths": ragged.lengths}
    return pack_arrays(arrays)


class Wordnet:
    """Synsets are known by their numbers."""

    def __init__(self, data: bytes, lang: str) -> None:
        names = [name + end for name in _LISTS for end in ("", "_lengths")]
        entries, words, roots, *lists = unpack_arrays(
            data, ["entries", "gloss_words", "physical_roots", *names], WORDNET_FILE
        )
        self._language = profile(lang)
        self._entries = to_strings(entries)
        self._entry_rows = dict(zip(self._entries, range(len(self._entries)), strict=True))
        self._gloss_words = to_strings(words)
        self._physical_roots = frozenset(roots.tolist())
        self._senses, self._sense_uses, self._members, self.hypernyms, self._glosses = map(
            Ragged, lists[::2], lists[1::2]
        )

    @classmethod
    def from_folder(cls, folder: ModelFolder) -> Self:
        remedy = "Add it with `spacy-metaphor pair-model build`."
        return cls(folder.file(WORDNET_FILE, remedy), folder.meta["lang"])

    def _entry(self, lemma: str, word_class: str) -> int | None:
        rows = (
            self._entry_rows.get(f"{word_class} {key}") for key in self._language.stand_ins(lemma)
        )
        return next((row for row in rows if row is not None), None)

    def has(self, lemma: str, word_class: str) -> bool:
        """Whether the lemma itself is listed, and not only a stand-in."""
        return f"{word_class} {lemma}" in self._entry_rows

    def senses(self, lemma: str, word_class: str) -> list[int]:
        """The synsets of a lemma or its stand-in, the first sense first."""
        entry = self._entry(lemma, word_class)
        return [] if entry is None else self._senses[entry]

    def sense_uses(self, lemma: str, word_class: str) -> list[int]:
        """How often each of `senses` occurs in a sense-tagged corpus, if the wordnet has one."""
        entry = self._entry(lemma, word_class)
        return [] if entry is None else self._sense_uses[entry]

    def members(self, synset: int) -> list[str]:
        return [self._entries[entry][2:] for entry in self._members[synset]]

    def gloss(self, synset: int) -> list[str]:
        """Only verbs and adjectives have one here."""
        return [self._gloss_words[word] for word in self._glosses[synset]]

    def ancestors(self, synset: int) -> set[int]:
        """The synset and all above it."""
        found, waiting = {synset}, [synset]
        while waiting:
            above = set(self.hypernyms[waiting.pop()]) - found
            found |= above
            waiting += above
        return found

    def is_physical(self, ancestors: set[int]) -> bool:
        return not self._physical_roots.isdisjoint(ancestors)

    def candidates(self, lemma: str, word_class: str) -> list[Candidate]:
        """Synonyms and direct hypernyms, sense by sense, without auxiliaries or the word itself."""
        unwanted = {lemma, *self._language.auxiliaries} if word_class == VERB else {lemma}
        return [
            Candidate(member, sense, synset != own, synset)
            for sense, own in enumerate(self.senses(lemma, word_class))
            for synset in (own, *self.hypernyms[own])
            for member in self.members(synset)
            if member not in unwanted
        ]
