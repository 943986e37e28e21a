"""Cutting a long text where the model would start a new sentence anyway, so no score changes."""

import re
from collections.abc import Callable, Iterable, Iterator

from spacy.tokens import Doc

from ..text.sentences import find_sentences
from ..text.words import find_words

Tokenizer = Callable[[str], Doc]

# After a sentence's end, since double-spaced text has a blank line anywhere.
_LAST_PARAGRAPH = re.compile(r".*[.!?\"”][^\S\n]{0,3}\n[^\S\n]*\n(?=\S)", re.DOTALL)
_LAST_WORD = re.compile(r".*\s(?=\S)", re.DOTALL)
_SEARCH_CHARACTERS = 600
# A stretch's outermost words may be cut in half, and so look like something else.
_UNSURE_WORDS = 3


def cut_text(blocks: Iterable[str], size: int, tokenize: Tokenizer) -> Iterator[str]:
    """Parts of at most `size` characters that add up to the blocks. There is at least one."""
    text = ""
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > size:
            end = start + _last_boundary(text[start : start + size], tokenize)
            yield text[start:end]
            start = end
        text = text[start:]
    yield text


def _last_boundary(text: str, tokenize: Tokenizer) -> int:
    if paragraph := _LAST_PARAGRAPH.match(text, len(text) // 2):
        return paragraph.end()
    # Tokenizing only the end is quicker, and nearly always enough.
    for offset in (max(len(text) - _SEARCH_CHARACTERS, 0), 0):
        words = find_words(tokenize(text[offset:]))
        for start, _ in reversed(find_sentences(words)):
            boundary = offset + words.doc[words.first_tokens[start]].idx
            if _UNSURE_WORDS <= start < len(words) - _UNSURE_WORDS and text[boundary - 1].isspace():
                return boundary
    word = _LAST_WORD.match(text, len(text) // 2)
    return word.end() if word else len(text)
