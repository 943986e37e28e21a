"""The words of a `Doc` as the models see them, whatever the host's tokenizer and typography."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from spacy.tokens import Doc

# What stands before a word.
NO_GAP, SPACE, PARAGRAPH = range(3)

_HYPHENS = frozenset("-\u2010\u2011")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ´`", "'") | dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‐‑‒–—―−", "-")
)
# Controls, zero-width characters, soft hyphens, emoji and their modifiers say nothing to a model.
_IGNORED_CATEGORIES = frozenset({"Cc", "Cf", "Co", "Cs", "Me", "Sk", "So"})
_VARIATION_SELECTORS = "\ufe0e\ufe0f"
_SENTENCE_MARKS = frozenset(".!?")
_PLAIN_PUNCTUATION = frozenset(".,:;!?()")
_LINE_BREAK = re.compile(r"\r\n|[\n\r]")
# Unicode normalisation is quadratic in a run of combining marks.
_LONGEST_WORD = 100


@dataclass
class Words:
    """Parallel lists, one entry a word or punctuation mark.

    A hyphenated word covers several tokens; a merged token holds several words.
    """

    doc: Doc
    texts: list[str] = field(default_factory=list)
    first_tokens: list[int] = field(default_factory=list)
    last_tokens: list[int] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.texts)

    def token_ranges(self) -> Iterator[tuple[int, int]]:
        """The tokens of each word, start and end, with a merged token given once."""
        covered = -1
        for first, last in zip(self.first_tokens, self.last_tokens, strict=True):
            if first > covered:
                yield first, last + 1
                covered = last

    def _add(self, text: str, token: int, gap: int) -> None:
        if gap == NO_GAP and self._ends_in_hyphenated_stem() and text[0].isalnum():
            for column in (self.texts, self.first_tokens, self.last_tokens, self.gaps):
                column.pop()
            self.texts[-1] = f"{self.texts[-1]}-{text}"[:_LONGEST_WORD]
            self.last_tokens[-1] = token
        else:
            self.texts.append(text)
            self.first_tokens.append(token)
            self.last_tokens.append(token)
            self.gaps.append(gap)

    def _ends_in_hyphenated_stem(self) -> bool:
        return (
            len(self.texts) > 1
            and self.texts[-1] == "-"
            and self.gaps[-1] == NO_GAP
            and self.texts[-2][-1].isalnum()
            and self.doc[self.first_tokens[-1]].text in _HYPHENS
        )


def find_words(doc: Doc) -> Words:
    """Join hyphenated words, normalise typography, and drop whitespace and emoji."""
    words = Words(doc)
    strings = doc.vocab.strings
    gap = PARAGRAPH
    for index, (orth, space_follows) in enumerate(doc.to_array(["ORTH", "SPACY"]).tolist()):
        raw = strings[orth]
        if raw in _PLAIN_PUNCTUATION or (raw.isalpha() and _is_plain(raw)):
            words._add(raw, index, gap)
            gap = NO_GAP
        elif raw.isspace():
            is_paragraph = "\u2029" in raw or len(_LINE_BREAK.findall(raw)) > 1
            gap = max(gap, PARAGRAPH if is_paragraph else SPACE)
        else:
            for position, text in enumerate(_plain_words(raw)):
                words._add(text, index, SPACE if position else gap)
                gap = NO_GAP
        if space_follows and gap == NO_GAP:
            gap = SPACE
    return words


def has_letter(text: str) -> bool:
    return text[0].isalpha() or any(map(str.isalpha, text))


def find_sentences(words: Words) -> list[tuple[int, int]]:
    """Word ranges that end at sentence marks and blank lines. The host's parse plays no part."""
    starts = []
    mark = None  # The sentence mark that the words since then have only closed quotes around.
    for index, (text, gap) in enumerate(zip(words.texts, words.gaps, strict=True)):
        if gap == PARAGRAPH:
            starts.append(index)
            mark = None
        if text[0] in _SENTENCE_MARKS and _SENTENCE_MARKS.issuperset(text):
            mark = index
        elif mark is not None and not _is_closer(words, index):
            if _starts_sentence(words, index, mark):
                starts.append(index)
            mark = None
    return list(pairwise([*starts, len(words)]))


def _is_closer(words: Words, index: int) -> bool:
    if words.texts[index] != '"':
        return words.texts[index] in (")", "]")
    clings_to_next = index + 1 < len(words) and words.gaps[index + 1] == NO_GAP
    return words.gaps[index] == NO_GAP or not clings_to_next


def _starts_sentence(words: Words, index: int, mark: int) -> bool:
    first = words.texts[index][0]
    if first in ",;:":
        return False
    if not first.islower():
        return True
    # Before lower case, only a bare full stop counts, and not that of an ordinal or abbreviation.
    before = words.texts[mark - 1]
    return words.texts[index - 1] == "." and before.isalpha() and len(before) > 3


def _is_plain(text: str) -> bool:
    return len(text) <= _LONGEST_WORD and unicodedata.is_normalized("NFKC", text)


def _plain_words(token_text: str) -> Iterator[str]:
    for raw in token_text.split():
        typed = raw[:_LONGEST_WORD].translate(_TYPOGRAPHY)
        visible = "".join(
            char
            for char in typed
            if unicodedata.category(char) not in _IGNORED_CATEGORIES
            and char not in _VARIATION_SELECTORS
        )
        text = unicodedata.normalize("NFKC", visible)
        if not text:
            continue
        if not text.strip("'\""):
            yield '"'
        elif not text.strip("-"):
            yield "-"
        elif text != typed and text[-1] == "." and text[:-1].isalpha():
            # An invisible or combining character kept the tokenizer from cutting off the stop.
            yield from (text[:-1], ".")
        else:
            yield text
