"""Flagged words as the explainers see them: a lemma, a word class, and what it is said of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from spacy.symbols import ADJ, ADV, AUX, NOUN, PROPN, VERB
from spacy.tokens import Doc, Token

from ..pairs import finding as pairs
from ..pairs import wordnet_table
from ..pairs.finding import Parse
from ..text.words import find_words

_CLASSES = {
    NOUN: wordnet_table.NOUN,
    PROPN: wordnet_table.NOUN,
    VERB: wordnet_table.VERB,
    AUX: wordnet_table.VERB,
    ADJ: wordnet_table.ADJECTIVE,
    ADV: wordnet_table.ADVERB,
}
_RELATION_ORDER = (pairs.OBJECT, pairs.ADJECTIVE, pairs.SUBJECT, pairs.INDIRECT)
_NOUNS = (NOUN, PROPN)
_SUBJECTS = ("nsubj", "nsubj:cop", "nsubjpass")
# Keeps a parse in which everything hangs from one word from taking quadratic time.
_MOST_CHILDREN = 12


class Word(NamedTuple):
    parse: Parse
    head: int  # The word's token, or the chief one of a hyphenated word.
    flagged: list[int]
    is_hyphenated: bool
    lemma: str
    word_class: str
    topics: list[int]  # The words that it may be said of, the likeliest first.

    @property
    def token(self) -> Token:
        return self.parse.doc[self.head]


def entry(word_class: str, lemma: str) -> str:
    """How the tables list a word."""
    return f"{word_class} {lemma}"


def class_of(parse: Parse, index: int) -> str | None:
    return _CLASSES.get(parse.pos[index])


def words_at(doc: Doc, indices: Sequence[int], lang: str) -> list[Word]:
    """The content words that hold these tokens. A doc with no parse is refused even if none do."""
    parse = Parse(doc, lang)
    if not indices:
        return []
    arguments = _arguments(parse)
    wanted, words = set(indices), []
    for start, end in find_words(doc).token_ranges():
        if wanted.isdisjoint(range(start, end)):
            continue
        index = start if end == start + 1 else doc[start:end].root.i
        if (word_class := class_of(parse, index)) and (lemma := parse.lemmas[index]):
            topics = arguments.get(index) or _other_topics(doc[index])
            outside = [topic for topic in topics if not start <= topic < end]
            flagged = [at for at in range(start, end) if at in wanted]
            words.append(Word(parse, index, flagged, end > start + 1, lemma, word_class, outside))
    return words


def _arguments(parse: Parse) -> dict[int, list[int]]:
    """Of each verb and adjective. An object, even a pronoun, shuts out the indirect ones."""
    arguments, with_object = defaultdict(list), set()
    for pair in sorted(parse.pairs(), key=lambda pair: _RELATION_ORDER.index(pair.relation)):
        if pair.relation == pairs.OBJECT:
            with_object.add(pair.word_index)
        is_aside = pair.relation == pairs.INDIRECT and pair.word_index in with_object
        if pair.noun_pos in _NOUNS and not is_aside:
            arguments[pair.word_index].append(pair.noun_index)
    return arguments


def complements(noun: Token) -> list[int]:
    """What narrows a noun down: "war on poverty", "price war", "economic war", "hindade sõda"."""
    after: list[int] = []
    before: list[int] = []
    for child in _children(noun):
        label = child.dep_.partition(":")[0]
        if label == "prep":
            after += _nouns(_children(child), ("pobj",))
        elif label == "nmod":
            after += _nouns([child], (child.dep_,))
        elif label in ("compound", "amod", "poss") and child.pos in (*_NOUNS, ADJ):
            before.insert(0, child.i)
    return after + before


def _other_topics(token: Token) -> list[int]:
    """For a word that is in no pair, in spaCy's English labels or UD's."""
    head, label = token.head, token.dep_
    if token.pos not in _NOUNS:
        return [head.i] if head.pos in _NOUNS and label in ("amod", "advmod") else []
    # "A is B": the subject hangs from the verb, or in UD from B.
    clause = head if label in ("attr", "oprd") else token
    topics = complements(token) + _nouns(_children(clause), _SUBJECTS)
    if label in ("appos", "compound") and head.pos in _NOUNS:
        topics.append(head.i)
    return topics


def _children(token: Token) -> Iterator[Token]:
    return islice(token.children, _MOST_CHILDREN)


def _nouns(tokens: Iterable[Token], labels: Sequence[str]) -> list[int]:
    return [token.i for token in tokens if token.pos in _NOUNS and token.dep_ in labels]
