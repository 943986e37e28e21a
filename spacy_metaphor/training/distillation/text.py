"""Sampling raw text into shuffled passages, with dev and test sentences kept out."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc

from ...storage.files import open_text
from ...text.sentences import find_sentences
from ...text.words import find_words

_SENTENCE_GAP = re.compile(r"(?<=\w\w\w[.!?])\s+(?=\W?[^\W\da-z])")
_LETTERS = re.compile(r"[^\W\d_]+")
_PASSAGE_WORDS = 50
# Shorter sentences, such as "Thank you.", belong to no one corpus.
_SHORTEST_HELD_OUT = 4


class HeldOut:
    """Recognises sentences inside any text, whatever their case, spacing and punctuation."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._by_opening: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for doc in docs:
            words = find_words(doc)
            for start, end in find_sentences(words):
                text = doc[words.first_tokens[start] : words.last_tokens[end - 1] + 1].text
                letters = _letters(text)
                if len(letters) >= _SHORTEST_HELD_OUT:
                    self._by_opening[letters[:_SHORTEST_HELD_OUT]].add(letters)

    def occurs_in(self, text: str) -> bool:
        letters = _letters(text)
        openings = zip(*(letters[skip:] for skip in range(_SHORTEST_HELD_OUT)), strict=False)
        return any(
            letters[start : start + len(sentence)] == sentence
            for start, opening in enumerate(openings)
            if opening in self._by_opening
            for sentence in self._by_opening[opening]
        )


def _letters(text: str) -> tuple[str, ...]:
    return tuple(_LETTERS.findall(text.lower()))


def sample_passages(path: Path, words: int, rng: random.Random) -> list[str]:
    """About `words` words of a file that has a paragraph a line."""
    with open_text(path) as file:
        passages = list(join_sentences(_sentences(file)))
    rng.shuffle(passages)
    for count, passage in enumerate(passages):
        if words <= 0:
            return passages[:count]
        words -= passage.count(" ") + 1
    return passages


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    """Each with the gap that follows it."""
    for line in filter(None, map(str.strip, lines)):
        *leading, last = _SENTENCE_GAP.split(line)
        yield from (sentence + " " for sentence in leading)
        yield last + "\n\n"


def join_sentences(sentences: Iterable[str]) -> Iterator[str]:
    """Passages of a few sentences: short enough to mix well."""
    passage = ""
    for sentence in sentences:
        passage += sentence
        if passage.count(" ") >= _PASSAGE_WORDS:
            yield passage.strip()
            passage = ""
    if passage:
        yield passage.strip()
