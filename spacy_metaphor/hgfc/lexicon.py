"""A lexicon of conceptual metaphors, and how it judges a verb with a noun."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..languages import profile
from ..pairs.finding import INDIRECT, OBJECT, SUBJECT

# These are part of what a stored lexicon means: changing them takes a new format version.
# In each relation: what any noun adds to the measure, and what a wholly abstract one adds besides.
NOUN_WEIGHTS = {OBJECT: (0.0, 2.0), SUBJECT: (0.8, 1.2), INDIRECT: (-0.7, 1.3)}
LITERAL_PENALTY = 0.8


class Noun(NamedTuple):
    cluster: str  # Its target domain, named in upper case after the most central noun.
    abstractness: float = 0.0  # From 0 to 1.


class Verb(NamedTuple):
    bias: float = 0.0  # How readily it is used of what it does not literally fit.
    literal_with: tuple[str, ...] = ()  # Clusters.


class Source(NamedTuple):
    nouns: tuple[str, ...]  # Those that define the domain.
    verbs: dict[str, float]  # How characteristic each is, from 0 to 1, the highest first.


class Mapping(NamedTuple):
    """TARGET IS SOURCE, and the verbs that say so, the most salient first."""

    source: str
    target: str
    strength: float
    verbs: tuple[str, ...]


class Judgement(NamedTuple):
    measure: float
    source: str
    target: str


@dataclass(frozen=True)
class Lexicon:
    """Domains are named in upper case, and words are lemmas as `pairs.plain_lemma` gives them."""

    lang: str
    sources: dict[str, Source]
    nouns: dict[str, Noun]
    mappings: list[Mapping]
    verbs: dict[str, Verb] = field(default_factory=dict)

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        """Each cluster's nouns, the most central first. Not every cluster is in a mapping."""
        members = defaultdict(list)
        for lemma, noun in self.nouns.items():
            members[noun.cluster].append(lemma)
        return dict(members)

    @cached_property
    def verb_sources(self) -> dict[str, dict[str, float]]:
        """Every verb that the lexicon knows, with its weight in each of its sources."""
        weights: dict[str, dict[str, float]] = defaultdict(dict)
        for mapping in self.mappings:
            for verb in mapping.verbs:
                weights[verb][mapping.source] = 0.0
        for name, source in self.sources.items():
            for verb, weight in source.verbs.items():
                weights[verb][name] = weight
        return dict(weights)

    def mappings_of(self, source: str) -> list[Mapping]:
        """The strongest first."""
        own = (mapping for mapping in self.mappings if mapping.source == source)
        return sorted(own, key=lambda mapping: -mapping.strength)

    def find_verb(self, lemma: str) -> str | None:
        """The entry that stands for a verb, such as "burn" for "burn down"."""
        return self._find(lemma, self.verb_sources)

    def find_noun(self, lemma: str) -> str | None:
        """The entry that stands for a noun, such as a compound's last part."""
        return self._find(lemma, self.nouns)

    def judge(self, verb: str, noun: str, relation: str) -> Judgement | None:
        """The higher the measure, the likelier a metaphor. None if either word is unknown."""
        known_verb = self.find_verb(verb) if relation in NOUN_WEIGHTS else None
        known_noun = known_verb and self.find_noun(noun)
        if not known_verb or not known_noun:
            return None
        target, abstractness = self.nouns[known_noun]
        bias, literal_with = self.verbs.get(known_verb, _PLAIN_VERB)
        usual, if_abstract = NOUN_WEIGHTS[relation]
        measure = bias + usual + if_abstract * abstractness
        if target in literal_with:
            measure -= LITERAL_PENALTY
        if mapping := self._listed.get((known_verb, target)):
            return Judgement(measure + mapping.strength, mapping.source, target)
        weights = self.verb_sources[known_verb]
        return Judgement(measure, max(weights, key=weights.__getitem__), target)

    def _find(self, lemma: str, entries: Container[str]) -> str | None:
        if lemma in entries:
            return lemma
        return next((word for word in profile(self.lang).stand_ins(lemma) if word in entries), None)

    @cached_property
    def _listed(self) -> dict[tuple[str, str], Mapping]:
        """Where mappings share a verb and a target, the one that moves the measure most."""
        by_size = sorted(self.mappings, key=lambda mapping: abs(mapping.strength))
        return {(verb, mapping.target): mapping for mapping in by_size for verb in mapping.verbs}


_PLAIN_VERB = Verb()
