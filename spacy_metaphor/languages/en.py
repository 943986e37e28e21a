"""English. LemmInflect gives the forms."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from spacy.tokens import Token

from .profile import Profile

_PLAIN_TAGS = frozenset({"VB", "NN", "JJ", "RB"})
_PENN_CLASSES = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV"}

_PREPOSITIONS = frozenset({"of", "in", "on", "for", "to", "with", "from", "at"})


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

    def put_in_form(self, wording: str, word: str, lemma: str, word_class: str) -> str | None:
        tag = _tag_of(word, word_class)
        words = wording.split()
        # The head of "large number of" or "lack of money" stands before the preposition.
        inner = (at - 1 for at, part in enumerate(words) if at and part in _PREPOSITIONS)
        head = 0 if tag.startswith("VB") else next(inner, -1)
        lemmas = _readings(words[head])
        own = lemmas.get(_PENN_CLASSES[tag[:2]])
        describes = tag in ("VBG", "VBN") or word_class == "ADJ"
        if word_class == "ADJ" and lemmas.keys() == {"VERB"} and lemmas["VERB"] == words[0]:
            # To a tagger, "soaring" in "soaring prices" may be either.
            tag, head = _tag_of(word, "PARTICIPLE"), 0
            if not word.endswith(("ing", "ed", "en")):
                return None
        elif lemmas and own != words[head]:
            return wording if own or (describes and ("ADJ" in lemmas or "VERB" in lemmas)) else None
        form = words[head] if tag in _PLAIN_TAGS else _form(words[head], tag)
        if form is None:
            return {"JJR": f"more {wording}", "JJS": f"most {wording}"}.get(tag)
        words[head] = form
        return " ".join(words)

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


def _tag_of(word: str, word_class: str) -> str:
    """The Penn tag of a word whose class is known."""
    is_verb = word_class in ("VERB", "PARTICIPLE")
    is_plain = _readings(word).get("VERB" if is_verb else word_class, word) == word
    if is_verb:
        if word.endswith("ing") and (not is_plain or not _readings(word)):
            return "VBG"
        if word_class == "PARTICIPLE":
            return "VBN"
        if is_plain and (_readings(word) or not word.endswith("ed")):
            return "VB"
        return "VBZ" if word.endswith("s") else "VBD"
    if word_class == "NOUN":
        return "NN" if is_plain else "NNS"
    if word_class == "ADJ" and not is_plain:
        return "JJS" if word.endswith("st") else "JJR"
    return "JJ" if word_class == "ADJ" else "RB"


@lru_cache(maxsize=20_000)
def _form(lemma: str, tag: str) -> str | None:
    from lemminflect import getInflection

    # Rules would give "moderner", so only verbs and nouns may go beyond the dictionary.
    forms = getInflection(lemma, tag, inflect_oov=tag[:2] in ("VB", "NN"))
    return forms[0] if forms else None
