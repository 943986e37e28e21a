"""English."""

from collections.abc import Iterator
from typing import ClassVar

from spacy.tokens import Token

from .english_forms import all_lemmas, inflected, readings
from .profile import Profile

_PLAIN_TAGS = frozenset({"VB", "NN", "JJ", "RB"})
_PENN_CLASSES = {"VB": "VERB", "NN": "NOUN", "JJ": "ADJ", "RB": "ADV"}

# Past tenses that are also nouns or adjectives, but seldom figurative as those.
_MOSTLY_VERBS = frozenset({"rose", "left", "won", "broke", "spoke", "stole", "felt"})
_PREPOSITIONS = frozenset({"of", "in", "on", "for", "to", "with", "from", "at"})


class English(Profile):
    name = "English"
    models: ClassVar[dict[str, str]] = {
        "transformer": "en",
        "wordnet": "pairs_en",
        "visual": "pairs_en",
        "hgfc": "hgfc_en",
    }
    default_parser = "en_core_web_sm"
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
        found = readings(verb)
        noun = readings(noun).get("NOUN", noun)
        can_be_verb = "VERB" in found and (found["VERB"] == verb or verb[-3:] != "ing")
        if relation is None:
            relation = "object" if particle or (can_be_verb and "ADJ" not in found) else "adjective"
        if relation != "adjective":
            return f"{found.get('VERB', verb)} {particle}".strip(), noun, relation
        # To a parser, and so to the models, "burning" in "burning desire" is a verb.
        if "ADJ" not in found and found.get("VERB", word) != word:
            return found["VERB"], noun, "subject" if word.endswith("ing") else "object"
        return found.get("ADJ", word), noun, relation

    def check_lemma(self, guess: str, word: str, word_class: str | None) -> str:
        # simplemma has some old spellings, such as "growe", and cannot use the word's class.
        found = all_lemmas(word)
        own = found.get(word_class or ("VERB" if word in _MOSTLY_VERBS else ""))
        lemmas = own or [lemma for kind in found.values() for lemma in kind]
        if not lemmas or guess in lemmas:
            return guess
        return readings(word).get("VERB", lemmas[0]) if own is None else lemmas[0]

    def put_in_form(self, wording: str, word: str, lemma: str, word_class: str) -> str | None:
        tag = _tag_of(word, word_class)
        words = wording.split()
        # The head of "large number of" or "lack of money" stands before the preposition.
        inner = (at - 1 for at, part in enumerate(words) if at and part in _PREPOSITIONS)
        head = 0 if tag.startswith("VB") else next(inner, -1)
        lemmas = readings(words[head])
        own = lemmas.get(_PENN_CLASSES[tag[:2]])
        describes = tag in ("VBG", "VBN") or word_class == "ADJ"
        if (
            word_class == "ADJ"
            and "ADJ" not in lemmas
            and readings(words[0]).get("VERB") == words[0]
        ):
            # To a tagger, "soaring" in "soaring prices" may be either.
            tag, head = _tag_of(word, "PARTICIPLE"), 0
            if not word.endswith(("ing", "ed", "en")):
                return None
        elif lemmas and own != words[head]:
            return wording if own or (describes and ("ADJ" in lemmas or "VERB" in lemmas)) else None
        form = words[head] if tag in _PLAIN_TAGS else inflected(words[head], tag)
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
        form = inflected(words[head], tag)
        if form is None:
            return None
        words[head] = form
        return " ".join(words)


def _tag_of(word: str, word_class: str) -> str:
    """The Penn tag of a word whose class is known."""
    is_verb = word_class in ("VERB", "PARTICIPLE")
    is_plain = readings(word).get("VERB" if is_verb else word_class, word) == word
    if is_verb:
        if word.endswith("ing") and (not is_plain or not readings(word)):
            return "VBG"
        if word_class == "PARTICIPLE":
            return "VBN"
        # "fell" and "found" are verbs of their own too, but seldom.
        others = set(all_lemmas(word).get("VERB", ())) - {word}
        if word != "lay" and any(inflected(other, "VBD") == word for other in others):
            return "VBD"
        if is_plain and (readings(word) or not word.endswith("ed")):
            return "VB"
        return "VBZ" if word.endswith("s") else "VBD"
    if word_class == "NOUN":
        return "NN" if is_plain else "NNS"
    if word_class == "ADJ" and not is_plain:
        return "JJS" if word.endswith("st") else "JJR"
    return "JJ" if word_class == "ADJ" else "RB"
