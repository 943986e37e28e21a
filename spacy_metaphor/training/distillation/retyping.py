"""A labelled sentence as people might type it instead. Its labels hold for the new form too."""

import random
from collections.abc import Iterable, Iterator, Sequence

from ...attributes import NOVELTY, SCORE
from ...text.spelling import BARE_LETTERS, common_words, usual_spelling
from .sentences import Labelled, Sentence

_LINKS = {
    "en": [", and", ", and", "and", ", but", "while", ";", "as", ", so", "when", ","],
    "et": ["ja", ", ja", "ning", ", aga", ", kuid", ", kui", ";", ","],
    "pl": [", a", ", a", "i", ", i", ", ale", ", gdy", ";", ","],
}
# The share of sentences that get each change. Short ones are likeliest to be figurative throughout.
_JOIN_SHORT, _JOIN_LONG, _RUN_ON, _SHOUT, _BARE, _STRESS = 0.45, 0.06, 0.06, 0.03, 0.08, 0.06
_SHORT = 16
_SURELY_LITERAL = 0.25
_VIVID = 0.5


def is_literal_clause(sentence: Sentence) -> bool:
    scores = [token.labels[SCORE] for token in sentence if SCORE in token.labels]
    is_plain = sentence[-1].text == "." and sentence[0].text.istitle()
    return is_plain and 3 < len(scores) < _SHORT and max(scores) < _SURELY_LITERAL


def retype(
    sentences: Iterable[Sentence], literal: Sequence[Sentence], lang: str, rng: random.Random
) -> Iterator[Sentence]:
    """Some are joined to a `literal` clause, which teaches that a metaphor ends with its clause."""
    held: Sentence = []
    for sentence in sentences:
        chance = _JOIN_SHORT if len(sentence) <= _SHORT else _JOIN_LONG
        if literal and _is_figurative_clause(sentence) and rng.random() < chance:
            first, second = [sentence, rng.choice(literal)][:: rng.choice([1, 1, -1])]
            sentence = _join(first, second, rng.choice(_LINKS.get(lang, [";"])), lang)
        if rng.random() < _STRESS:
            sentence = [_stressed(token) for token in sentence]
        # The model gets what `usual_spelling` makes of these two, mistakes included.
        if rng.random() < _SHOUT:
            sentence = _respelled(sentence, [token.text.upper() for token in sentence], lang)
        if rng.random() < _BARE:
            bare = [token.text.translate(BARE_LETTERS) for token in sentence]
            sentence = _respelled(sentence, bare, lang)
        if held:
            yield held + _transcribed(sentence)
            held = []
        elif rng.random() < _RUN_ON / 2:
            held = _transcribed(sentence)
        elif rng.random() < _RUN_ON / 2:
            yield _transcribed(sentence) or sentence
        else:
            yield sentence
    if held:
        yield held


def _is_figurative_clause(sentence: Sentence) -> bool:
    return sentence[-1].text == "." and any(token.labels.get(SCORE, 0) > 0.8 for token in sentence)


def _join(first: Sentence, second: Sentence, link: str, lang: str) -> Sentence:
    middle = [Labelled(word, True, {SCORE: 0.0} if word.isalpha() else {}) for word in link.split()]
    return [
        *first[:-2],
        *(token._replace(space=link[0].isalpha()) for token in first[-2:-1]),
        *middle,
        second[0]._replace(text=_within_sentence(second[0].text, lang)),
        *second[1:],
    ]


def _within_sentence(word: str, lang: str) -> str:
    return common_words(lang).usual.get(word.lower(), word)


def _stressed(token: Labelled) -> Labelled:
    """As in "a total Train Wreck"."""
    is_vivid = token.labels.get(NOVELTY, 0) > _VIVID
    return token._replace(text=token.text.capitalize()) if is_vivid else token


def _respelled(sentence: Sentence, typed: list[str], lang: str) -> Sentence:
    texts = usual_spelling(typed, lang)
    return [token._replace(text=text) for token, text in zip(sentence, texts, strict=True)]


def _transcribed(sentence: Sentence) -> Sentence:
    """In lower case, with no punctuation."""
    return [
        token._replace(text=token.text.lower(), space=True)
        for token in sentence
        if any(map(str.isalnum, token.text))
    ]
