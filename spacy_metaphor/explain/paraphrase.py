"""The paraphrase: the best candidate that can take the word's form and place."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..languages import Profile
from ..pairs.combiner import Combiner
from ..storage.model_folder import ModelFolder
from .candidates import Candidates
from .network import chances, read_network
from .tables import Tables
from .usage import Usage
from .words import Word

NAME = "paraphrase"
CONFIDENCE_KEY = "least_confidence"
_TAKES_AN = re.compile(r"(?!uni(?![mnd])|u[bcrst][aeiou]|eu|on[c]?e)[aeiou]|hour|hono|hones|heir")


class Choice(NamedTuple):
    form: str
    confidence: float  # The chance that people would give it too.


class Paraphraser:
    def __init__(self, tables: Tables, usage: Usage, network: Combiner, least: float) -> None:
        self._language = tables.language
        self._candidates = Candidates(tables, usage)
        self._network = network
        self._least = least

    @classmethod
    def from_folder(cls, folder: ModelFolder, tables: Tables, usage: Usage) -> Self:
        _check_inflection(tables.language)
        return cls(tables, usage, read_network(folder, NAME), folder.meta[CONFIDENCE_KEY])

    def __call__(self, words: Sequence[Word], settings: np.ndarray) -> list[str | None]:
        return [choice.form if choice else None for choice in self.choose(words, settings)]

    def choose(self, words: Sequence[Word], settings: np.ndarray) -> list[Choice | None]:
        choices: list[Choice | None] = [None] * len(words)
        lists = {
            place: own
            for place, word in enumerate(words)
            if not word.is_hyphenated
            and (own := self._candidates.shortlist(word.lemma, word.word_class))
        }
        if not lists:
            return choices
        columns = self._candidates.evidence(list(lists.values()), settings[list(lists)])
        scores = iter(chances(self._network, columns).tolist())
        for place, own in lists.items():
            scored = {lemma: next(scores) for lemma in own.lemmas}
            sure = [lemma for lemma in own.lemmas if scored[lemma] >= self._least]
            sure.sort(key=scored.__getitem__, reverse=True)
            if found := first_to_fit(sure, words[place].token, self._language):
                choices[place] = Choice(found[1], scored[found[0]])
        return choices


def first_to_fit(lemmas: Iterable[str], token: Token, language: Profile) -> tuple[str, str] | None:
    """The first lemma that can stand in the token's place, and its form there."""
    article = token.nbor(-1).lower_ if token.i and language.lang == "en" else ""
    for lemma in lemmas:
        form = language.inflect(lemma, token)
        if not form or form == token.lower_:
            continue
        if article in ("a", "an") and (article == "an") != bool(_TAKES_AN.match(form)):
            continue
        if token.is_upper and len(token) > 1:
            return lemma, form.upper()
        return lemma, form.capitalize() if token.text[0].isupper() else form
    return None


def _check_inflection(language: Profile) -> None:
    """So that a missing extra shows at `add_pipe`, and not at the first flagged word."""
    language.inflect("a", Doc(Vocab(), ["a"], pos=["NOUN"])[0])
