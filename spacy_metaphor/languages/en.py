"""English. LemmInflect gives the forms."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from spacy.tokens import Token

from .profile import Profile

_PLAIN_TAGS = frozenset({"VB", "NN", "JJ", "RB"})
_PENN_CLASSES = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV"}


class English(Profile):
    name = "English"
    models: ClassVar[dict[str, str]] = {
        "transformer": "en",
        "wordnet": "pairs_en",
        "visual": "pairs_en",
        "hgfc": "hgfc_en",
        "explain": "explain_en",
    }
    default_parser = "en_core_web_sm"
    has_novelty = True
    hyphenates = True
    encoder = "google-bert/bert-base-cased"
    auxiliaries = frozenset({
        "be", "have", "do", "can", "could", "may", "might", "must", "shall", "should", "will",
        "would",
    })  # fmt: skip

    def __init__(self) -> None:
        super().__init__("en")

    def stand_ins(self, lemma: str) -> Iterator[str]:
        yield from super().stand_ins(lemma)
        # British spellings are rare in the corpus, and a tagger can take a plural for a lemma.
        yield lemma.replace("our", "or").replace("ise", "ize").replace("isation", "ization")
        yield lemma.rpartition("-")[2].removesuffix("s")

    def read_phrase(self, word: str, noun: str, relation: str | None) -> tuple[str, str, str]:
        verb, _, particle = word.partition(" ")
        readings = _readings(verb)
        noun = _readings(noun).get("NOUN", noun)
        can_be_verb = "VERB" in readings and (readings["VERB"] == verb or verb[-3:] != "ing")
        if relation is None:
            relation = (
                "object" if particle or (can_be_verb and "ADJ" not in readings) else "adjective"
            )
        if relation != "adjective":
            return f"{readings.get('VERB', verb)} {particle}".strip(), noun, relation
        # To a parser, and so to the models, "burning" in "burning desire" is a verb.
        if "ADJ" not in readings and readings.get("VERB", word) != word:
            return readings["VERB"], noun, "subject" if word.endswith("ing") else "object"
        return readings.get("ADJ", word), noun, relation

    def inflect(self, lemma: str, like: Token) -> str | None:
        tag = like.tag_
        if tag in _PLAIN_TAGS or tag[:2] not in _PENN_CLASSES:
            return lemma
        words = lemma.split()
        head = 0 if tag.startswith("VB") else -1
        form = _form(words[head], tag)
        if form is None:
            return None
        words[head] = form
        return " ".join(words)


@lru_cache(maxsize=20_000)
def _readings(word: str) -> dict[str, str]:
    """The word's lemma in each part of speech that it can have."""
    from lemminflect import getAllLemmas

    return {
        pos: word if word in lemmas and pos != "NOUN" else lemmas[0]
        for pos, lemmas in getAllLemmas(word).items()
    }


@lru_cache(maxsize=20_000)
def _form(lemma: str, tag: str) -> str | None:
    from lemminflect import getInflection

    # Rules would give "moderner", so only verbs and nouns may go beyond the dictionary.
    forms = getInflection(lemma, tag, inflect_oov=tag[:2] in ("VB", "NN"))
    return forms[0] if forms else None
