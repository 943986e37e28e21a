"""The tokens, sentences and parse of an annotated TEI text."""

from functools import lru_cache
from sys import intern

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..parts import Tokenizer
from .flow import Attributes
from .tei_header import XML_ID
from .tokens import Word, check_heads


class Tokens:
    """Follows a `Flow`, whose pieces of text so far in the paragraph each method is given."""

    def __init__(self) -> None:
        self.has_sentences = False
        self.faults: list[str] = []
        # A string is text that is outside any token.
        self._sentences: list[list[Word | str]] = []
        self._items: list[Word | str] = []
        self._taken = self._characters = self._depth = 0
        self._attributes: list[Attributes] = []
        self._numbers: dict[str, int] = {}
        self._links: list[tuple[str, str, str]] = []

    def start_word(self, pieces: list[str], name: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._depth == 1:
            between = self._take(pieces)
            if between.strip():
                self._items.append(between)
            elif attributes.get("join") in ("left", "both") or (name == "pc" and not between):
                self._unspace()
            self._attributes = []
        self._attributes.append(attributes)

    def end_word(self, pieces: list[str]) -> None:
        self._depth -= 1
        if self._depth:
            return
        text = self._take(pieces).strip()
        self._characters += len(text)
        whole, *parts = self._attributes
        # The parts of a multiword token, such as "chciał", "by" and "m", run together.
        if parts and all(part.get("norm") for part in parts):
            for part in parts:
                self._add(part["norm"], part, is_spaced=False)
        elif text:
            self._add(text, whole, is_spaced=False)
        if self._items and isinstance(last := self._items[-1], Word):
            self._items[-1] = Word(last[0], whole.get("join") not in ("right", "both"), *last[2:])

    def link(self, attributes: Attributes) -> None:
        kind, _, relation = attributes.get("ana", "").partition(":")
        ends = attributes.get("target", "").replace("#", "").split()
        if kind == "ud-syn" and len(ends) == 2:
            self._links.append((ends[0], ends[1], intern(relation.replace("_", ":"))))

    def start_sentence(self, pieces: list[str]) -> None:
        self.has_sentences = True
        self.end_sentence(pieces)

    def end_sentence(self, pieces: list[str]) -> None:
        if (rest := self._take(pieces)).strip():
            self._items.append(rest)
        if self._items:
            self._sentences.append(self._parsed() if self._links else self._items)
        self._items, self._numbers, self._links = [], {}, []

    def end_paragraph(self, pieces: list[str]) -> None:
        self.end_sentence(pieces)
        self._taken = 0

    def sentences(self, text: str, tokenize: Tokenizer) -> list[list[Word]]:
        """None, for a text that has no sentences and only the odd token."""
        if not self.has_sentences and self._characters <= len(text) / 3:
            return []
        sentences = []
        for items in self._sentences:
            words: list[Word] = []
            for item in items:
                if isinstance(item, Word):
                    words.append(item)
                else:
                    doc = tokenize(" ".join(item.split()) + " ")
                    words += [Word(token.text, bool(token.whitespace_)) for token in doc]
            sentences.append(words)
        return sentences

    def _take(self, pieces: list[str]) -> str:
        text, self._taken = "".join(pieces[self._taken :]), len(pieces)
        return text

    def _unspace(self) -> None:
        if self._items and isinstance(last := self._items[-1], Word):
            self._items[-1] = last._replace(is_spaced=False)

    def _add(self, form: str, attributes: Attributes, is_spaced: bool) -> None:
        tags = _tags(attributes.get("pos", ""), attributes.get("msd", ""))
        lemma = attributes.get("lemma") or ("" if any(map(str.isalpha, form)) else form)
        self._items.append(Word(intern(form), is_spaced, intern(lemma), *tags))
        self._numbers[attributes.get(XML_ID, "")] = len(self._items)

    def _parsed(self) -> list[Word | str]:
        words = [item for item in self._items if isinstance(item, Word)]
        try:
            if len(words) < len(self._items):
                raise ValueError("a sentence has text outside its tokens.")
            for head, dependent, relation in self._links:
                if at := self._numbers.get(dependent):
                    words[at - 1] = Word(*words[at - 1][:-2], self._numbers.get(head, 0), relation)
            check_heads(words)
        except ValueError as error:
            self.faults.append(str(error))
            return self._items
        return [*words]


@lru_cache(maxsize=10_000)
def _tags(pos: str, msd: str) -> tuple[str, str, str]:
    """The universal tag, the corpus's own, and the features. ParlaMint has all three in `msd`."""
    features = dict(feature.partition("=")[::2] for feature in msd.split("|") if "=" in feature)
    is_universal = pos in UNIVERSAL_TAGS
    upos = features.pop("UPosTag", pos if is_universal else "")
    xpos = features.pop("XPosTag", "" if is_universal else pos)
    return upos, xpos, "|".join(map("=".join, features.items()))
