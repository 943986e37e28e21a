"""Verb-noun and adjective-noun pairs, from a parse with spaCy's English labels or UD's."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, POS, SENT_START
from spacy.symbols import ADJ, DET, NOUN, PRON, PROPN, VERB
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import HOW_TO_GET_A_PARSER, MetaphorError
from ..languages import profile
from ..text.words import has_letter

RELATIONS = SUBJECT, OBJECT, INDIRECT, ADJECTIVE = "subject", "object", "indirect", "adjective"

# What a dependency label does here. A subtype that is not listed does as its main type.
_ROLES = {
    "nsubj": SUBJECT, "obl:agent": "agent",
    "dobj": OBJECT, "obj": OBJECT, "nsubjpass": "passive", "nsubj:pass": "passive",
    "iobj": INDIRECT, "dative": INDIRECT, "obl": INDIRECT, "prep": INDIRECT, "pobj": "pobj",
    "obl:tmod": None, "obl:npmod": None, "obl:unmarked": None, "agent": "agent",
    "prt": "particle", "compound:prt": "particle", "conj": "conj",
    "relcl": "relative", "acl:relcl": "relative", "acl": "modifier", "amod": "modifier",
    "xcomp": "controlled", "advcl": "adverbial", "acomp": "predicative",
}  # fmt: skip
_NOMINALS = frozenset({NOUN, PROPN, PRON})
# Keeps a list of a thousand verbs and a thousand nouns from making a million pairs.
_MOST_CONJUNCTS = 8
_LONGEST_LEMMA = 100
# UD Estonian marks the seams of compounds and derivations: "hinna_tõus", "kiire=lt".
_UNWRITTEN = str.maketrans("", "", "_=+\u00ad\u200b\u200c\u200d\ufeff")

Arguments = list[tuple[int, str]]


class Pair(NamedTuple):
    """`word` is the lemma of a verb, with its particle, or of an adjective."""

    word: str
    noun: str
    relation: str
    noun_pos: int  # spaCy's NOUN, PROPN or PRON.
    parse: "Parse"
    word_index: int
    noun_index: int

    @property
    def doc(self) -> Doc:
        return self.parse.doc

    @property
    def is_verb_noun(self) -> bool:
        """Whether it is of the thesis's kind: a verb with a common noun."""
        return self.noun_pos == NOUN and self.relation != ADJECTIVE


@lru_cache(maxsize=100_000)
def plain_lemma(lemma: str) -> str:
    """A lemma as the tables list it."""
    visible = lemma[:_LONGEST_LEMMA].translate(_UNWRITTEN)
    return " ".join(unicodedata.normalize("NFC", visible).lower().split())


def bare_pair(vocab: Vocab, word: str, noun: str, relation: str | None = None) -> Pair:
    """A pair with no sentence around it."""
    if relation not in (None, *RELATIONS):
        raise MetaphorError(
            f"There is no relation {relation!r}. Use one of {', '.join(RELATIONS)}."
        )
    texts = [plain_lemma(word), plain_lemma(noun)]
    if not all(texts):
        raise MetaphorError(f"The pair {(word, noun)!r} has an empty word.")
    language = profile(vocab.lang or "xx")
    *lemmas, relation = language.read_phrase(texts[0], texts[1], relation)
    tags = ["ADJ" if relation == ADJECTIVE else "VERB", "NOUN"]
    noun_first = relation == SUBJECT or (relation != ADJECTIVE and language.ends_in_verb(texts[0]))
    step = -1 if noun_first else 1
    word_index, noun_index = (1, 0) if noun_first else (0, 1)
    doc = Doc(
        vocab,
        texts[::step],
        lemmas=lemmas[::step],
        pos=tags[::step],
        heads=[word_index] * 2,
        deps=["ROOT", "dep"][::step],
    )
    parse = Parse(doc, language.lang)
    return Pair(lemmas[0], lemmas[1], relation, NOUN, parse, word_index, noun_index)


def find_pairs(doc: Doc, lang: str | None = None) -> list[Pair]:
    """In the order of their verbs and adjectives. Give `lang` if the doc's vocabulary has none."""
    return Parse(doc, lang or doc.lang_).pairs()


class _RoleByHash(dict[int, str | None]):
    def learn(self, hashes: set[int], vocab: Vocab) -> None:
        for key in hashes - self.keys():
            label = vocab.strings[key]
            self[key] = _ROLES.get(label, _ROLES.get(label.partition(":")[0]))


_ROLE_BY_HASH = _RoleByHash()


class Parse:
    """A parse in plain lists, which are many times quicker to walk than tokens."""

    def __init__(self, doc: Doc, lang: str) -> None:
        self.doc = doc
        self._strings = doc.vocab.strings
        self._language = profile(lang)
        columns = doc.to_array([POS, DEP, LEMMA, HEAD]).T
        self.pos, labels, self._lemmas = columns[:3].tolist()
        if not (any(self.pos) and any(labels) and any(self._lemmas)):
            _refuse_unparsed(doc)
        self._steps = columns[3].view(np.int64).tolist()
        _ROLE_BY_HASH.learn(set(labels), doc.vocab)
        self._roles = list(map(_ROLE_BY_HASH.__getitem__, labels))
        self._children: dict[tuple[int, str], list[int]] = defaultdict(list)
        for index, role in enumerate(self._roles):
            if role and self._steps[index]:
                self._children[index + self._steps[index], role].append(index)

    def pairs(self) -> list[Pair]:
        pairs = []
        for index, pos in enumerate(self.pos):
            if pos in (VERB, ADJ):
                arguments = self._of_verb(index) if pos == VERB else self._of_adjective(index)
                if arguments and (word := self.lemma(index)) and has_letter(word):
                    pairs += [
                        Pair(word, self.lemma(noun), relation, self.pos[noun], self, index, noun)
                        for noun, relation in self._with_conjuncts(arguments)
                    ]
        return [pair for pair in pairs if pair.noun]

    @cached_property
    def lemmas(self) -> list[str]:
        """Each token's plain lemma, or "" if it has no letter or is a particle in its verb's."""
        lemmas = [
            lemma if lemma and has_letter(lemma) else ""
            for lemma in map(self.lemma, range(len(self.pos)))
        ]
        for (head, role), children in self._children.items():
            if role == "particle" and self.pos[head] == VERB:
                lemmas[children[0]] = ""
        return lemmas

    @cached_property
    def sentence_bounds(self) -> list[int]:
        starts = np.flatnonzero(self.doc.to_array(SENT_START)[1:] == 1) + 1
        return [0, *starts.tolist(), len(self.pos)]

    def around(self, index: int, reach: int) -> range:
        """The tokens of a token's sentence that are within `reach` of it."""
        sentence = bisect_right(self.sentence_bounds, index)
        start, end = self.sentence_bounds[sentence - 1 : sentence + 1]
        return range(max(start, index - reach), min(end, index + reach + 1))

    def context(self, index: int, reach: int) -> list[str]:
        """The lemmas of those tokens, less its own."""
        tokens = self.around(index, reach)
        return self.lemmas[tokens.start : index] + self.lemmas[index + 1 : tokens.stop]

    def _under(self, head: int, role: str) -> list[int]:
        return self._children.get((head, role), [])

    def _head(self, index: int) -> int:
        return index + self._steps[index]

    def lemma(self, index: int) -> str:
        lemma = plain_lemma(self._strings[self._lemmas[index]] or self.doc[index].text)
        if self.pos[index] == VERB and (particles := self._under(index, "particle")):
            return self._language.with_particle(lemma, plain_lemma(self.doc[particles[0]].text))
        return lemma

    def _with_conjuncts(self, arguments: Arguments) -> Iterator[tuple[int, str]]:
        seen = set()
        for first, relation in arguments:
            conjuncts = [first]
            for noun in conjuncts:
                if self.pos[noun] in _NOMINALS and noun not in seen:
                    seen.add(noun)
                    yield noun, relation
                conjuncts += self._under(noun, "conj")[: _MOST_CONJUNCTS - len(conjuncts)]

    def _of_adjective(self, index: int) -> Arguments:
        for _ in range(_MOST_CONJUNCTS):
            role, head = self._roles[index], self._head(index)
            if subjects := self._under(index, SUBJECT):
                return [(subjects[0], ADJECTIVE)]
            if role == "modifier":
                return [(head, ADJECTIVE)]
            if role == "predicative":
                return [(noun, ADJECTIVE) for noun, _ in self._subject(head)]
            if role != "conj" or self.pos[head] not in (ADJ, VERB):
                break
            index = head
        return []

    def _of_verb(self, verb: int) -> Arguments:
        objects = self._under(verb, OBJECT) or self._shared_objects(verb)
        arguments = self._subject(verb) + [(noun, OBJECT) for noun in objects]
        for role, relation in ((INDIRECT, INDIRECT), ("agent", SUBJECT)):
            for child in self._under(verb, role):
                # spaCy's English labels hang the noun from its preposition.
                arguments += [(noun, relation) for noun in self._under(child, "pobj") or [child]]
        if self._roles[verb] == "relative":
            return self._with_antecedent(verb, arguments)
        return arguments

    def _subject(self, verb: int) -> Arguments:
        """The verb's own grammatical subject, or the one that it shares with a verb above it."""
        at = verb
        for _ in range(_MOST_CONJUNCTS):
            role, head = self._roles[at], self._head(at)
            if found := self._under(at, "passive"):
                is_active = at != verb and not self._is_passive(verb)
                return [(self._resolved(found[0], at), SUBJECT if is_active else OBJECT)]
            if found := self._under(at, SUBJECT):
                noun = self._resolved(found[0], at)
                return [
                    (
                        noun,
                        OBJECT
                        if self._is_passive(verb) and self._roles[verb] == "controlled"
                        else SUBJECT,
                    )
                ]
            if role == "modifier" and self.pos[at] in (VERB, ADJ):
                if self._is_passive(verb):
                    return [(head, OBJECT)]
                return [] if "Inf" in self.doc[at].morph.get("VerbForm", []) else [(head, SUBJECT)]
            if role == "controlled" and (found := self._under(head, OBJECT)):
                return [(found[0], OBJECT if self._is_passive(verb) else SUBJECT)]
            if role not in ("conj", "controlled", "adverbial"):
                break
            at = head
        return []

    def _is_passive(self, verb: int) -> bool:
        token = self.doc[verb]
        return token.tag_ == "VBN" or "Pass" in token.morph.get("Voice", [])

    def _shared_objects(self, verb: int) -> list[int]:
        """In "bought and sold shares", either verb may hold the object of both."""
        partners = self._under(verb, "conj")[:1]
        if self._roles[verb] == "conj":
            partners = [*partners, self._head(verb)]
        for partner in partners:
            objects = self._under(partner, OBJECT)
            if abs(partner - verb) == 2 and objects and objects[0] > max(partner, verb):
                return objects
        return []

    def _resolved(self, noun: int, verb: int) -> int:
        """What a relative pronoun stands for, and any other noun itself."""
        if self._roles[verb] != "relative" or self.pos[noun] in (NOUN, PROPN):
            return noun
        token = self.doc[noun]
        is_relative = token.tag_ in ("WDT", "WP") or "Rel" in token.morph.get("PronType", [])
        return self._head(verb) if is_relative else noun

    def _with_antecedent(self, verb: int, arguments: Arguments) -> Arguments:
        antecedent = self._head(verb)
        arguments = [(self._resolved(noun, verb), relation) for noun, relation in arguments]
        # "The book he devoured" leaves its object out; "the town where he lives" has none.
        if self.doc[verb].left_edge.pos in (*_NOMINALS, DET) and all(
            noun != antecedent and relation != OBJECT for noun, relation in arguments
        ):
            arguments.append((antecedent, OBJECT))
        return arguments


def _refuse_unparsed(doc: Doc) -> None:
    if not any(token.is_alpha for token in doc):
        return
    lacks = {"DEP": "a parser", "POS": "a tagger or morphologizer", "LEMMA": "a lemmatizer"}
    missing = [pipe for name, pipe in lacks.items() if not doc.has_annotation(name)]
    raise MetaphorError(
        f"This needs a parse, parts of speech and lemmas. Add {' and '.join(missing)} before it, "
        "or start from a pipeline that has them, such as spacy.load('en_core_web_sm'). "
        f"{HOW_TO_GET_A_PARSER}"
    )
