"""The domains: the source by the flagged word, and the target by the noun that it is said of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from ..languages import profile
from ..pairs.wordnet_table import ADJECTIVE, ADVERB, NOUN, VERB
from ..storage.arrays import from_strings, pack_arrays, to_strings, unpack_arrays
from ..storage.model_folder import ModelFolder
from .tables import Tables
from .words import Word, class_of, complements, entry

DOMAINS_FILE = "domains.npz"
# Listed so that a word which has no domain does not take its stand-in's.
NO_DOMAIN = "NONE"
_ARRAYS = ("words", "sources", "topics", "targets", "abstractness")
ABSTRACT = 0.5
# Uses in a million words. A commoner noun, such as "point", brings no picture to mind.
_MOST_TELLING_FREQUENCY = 200

Value = TypeVar("Value")


@dataclass
class Domains:
    """Keyed by `words.entry`."""

    lang: str
    sources: dict[str, str]
    targets: dict[str, tuple[str, float]]  # With the word's abstractness, from 0 to 1.

    def explain(self, words: Sequence[Word], tables: Tables) -> list[tuple[str | None, str | None]]:
        """The source and target of each of a doc's flagged words."""
        by_index = {word.head: word for word in words}
        found = []
        for word in words:
            source = self._source(word)
            # In "strike a chord" and "take shape", the rarer word sets the picture for both.
            noun = by_index.get(word.topics[0]) if word.topics and word.word_class != NOUN else None
            if noun and _is_more_telling(noun, word, tables):
                source = self._source(noun) or source
            targets = (name for name in self._target_names(word, source) if name != source)
            # The target of a less likely topic would more often be wrong than right.
            target = next(targets, None)
            found.append((source, None if target == NO_DOMAIN else target))
        return found

    def _source(self, word: Word) -> str | None:
        # The other word classes make up for a tagger's mistakes.
        classes = (word.word_class, VERB, ADJECTIVE, NOUN)[: 1 if word.word_class == ADVERB else 4]
        sources = (self._find(self.sources, own, word.lemma) for own in classes)
        source = next(filter(None, sources), None)
        return None if source == NO_DOMAIN else source

    def _target_names(self, word: Word, source: str | None) -> Iterator[str]:
        parse = word.parse
        narrowing = complements(word.token) if word.word_class == NOUN else []
        for topic in word.topics:
            # A person can be a shark, or cold. One who attacks is not what the metaphor is about.
            may_be_concrete = word.word_class != VERB and topic not in narrowing
            # In "fan the flames of anger", the flames are part of the picture.
            is_picture = source and self._find(self.sources, NOUN, parse.lemmas[topic]) == source
            for at in complements(parse.doc[topic]) if is_picture else [topic]:
                found = self._find(self.targets, class_of(parse, at) or "", parse.lemmas[at])
                if found and (may_be_concrete or found[1] >= ABSTRACT):
                    yield found[0]

    def _find(self, table: Mapping[str, Value], word_class: str, lemma: str) -> Value | None:
        keys = (entry(word_class, other) for other in profile(self.lang).stand_ins(lemma))
        return next((table[key] for key in keys if key in table), None)

    def to_bytes(self) -> bytes:
        names, abstractness = zip(*self.targets.values(), strict=True)
        strings = (self.sources, self.sources.values(), self.targets, names)
        arrays = [from_strings(list(column)) for column in strings]
        arrays.append(np.array(abstractness, dtype=np.float16))
        return pack_arrays(dict(zip(_ARRAYS, arrays, strict=True)))

    @classmethod
    def from_folder(cls, folder: ModelFolder) -> Self:
        data = folder.file(DOMAINS_FILE, "Fit it again with `spacy-metaphor explain-model fit`.")
        *strings, abstractness = unpack_arrays(data, _ARRAYS, DOMAINS_FILE)
        words, sources, topics, names = map(to_strings, strings)
        targets = zip(names, abstractness.tolist(), strict=True)
        return cls(
            folder.meta["lang"],
            dict(zip(words, sources, strict=True)),
            dict(zip(topics, targets, strict=True)),
        )


def _is_more_telling(noun: Word, word: Word, tables: Tables) -> bool:
    own, other = tables.log_frequencies[tables.vectors.rows([noun.lemma, word.lemma])]
    return own < min(other, np.log(_MOST_TELLING_FREQUENCY))
