"""What the pair methods need to know of a language. These defaults suit any UD parse."""

from collections.abc import Iterator

from spacy.tokens import Token


class Profile:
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

    def inflect(self, lemma: str, like: Token) -> str | None:
        """The lemma in the form that the token has, or None if it has no such form."""
        return lemma
