"""The record of one language. These defaults serve a language for which nothing ships."""

from collections.abc import Iterator
from typing import ClassVar

from spacy.tokens import Token


class Profile:
    name = ""
    # The folders in `models/`, by the method that they serve.
    models: ClassVar[dict[str, str]] = {}
    default_parser: str | None = None
    # What Windows programs save the language's text in.
    code_page = "cp1252"
    # Whether two words that meet at a hyphenated line end are likelier a hyphenated word.
    hyphenates = False
    has_diacritics = False
    # For the pair methods, as are the functions below.
    encoder = "google-bert/bert-base-multilingual-cased"
    auxiliaries: frozenset[str] = frozenset()

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def with_particle(self, verb: str, particle: str) -> str:
        """A particle verb as the language's dictionaries list it."""
        return f"{verb} {particle}"

    def stand_ins(self, lemma: str) -> Iterator[str]:
        """The lemma, then what may stand in for it in a table that lacks it, best first."""
        yield lemma
        if " " in lemma:
            yield lemma.split()[0]

    def ends_in_verb(self, last_word: str) -> bool:
        """Whether a bare phrase that ends so has its verb last, as "häält kuulma" has."""
        return False

    def read_phrase(self, word: str, noun: str, relation: str | None) -> tuple[str, str, str]:
        """The lemmas of a bare phrase, and its likeliest relation if none is given."""
        return word, noun, relation or "object"

    def check_lemma(self, guess: str, word: str, word_class: str | None) -> str:
        """A better lemma than the dictionary's guess, if the language has a way to tell."""
        return guess

    def put_in_form(self, wording: str, word: str, lemma: str, word_class: str) -> str | None:
        """A paraphrase in the form of a word that has no tags, or None if it cannot stand there."""
        return wording

    def inflect(self, lemma: str, like: Token) -> str | None:
        """The lemma in the form that the token has, or None if it has no such form."""
        return lemma
