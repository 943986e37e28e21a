"""Noticing text that is plainly in another language, by its alphabet and its commonest words."""

import re
import runpy
from collections import Counter
from functools import cache
from pathlib import Path

import spacy

from ...languages import LANGUAGES, profile

_NAMES = {
    **{lang: language.name for lang, language in LANGUAGES.items()},
    "cs": "Czech",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "it": "Italian",
    "lt": "Lithuanian",
    "lv": "Latvian",
    "nl": "Dutch",
    "pt": "Portuguese",
    "sv": "Swedish",
}
_WORD = re.compile(r"[^\W\d_]+")
_LAST_LATIN_LETTER = "\u024f"
_SAMPLE_CHARACTERS = 600
_SAMPLES = 3
_FEWEST_LETTERS = 20
# Another language's common words must be this many kinds, this share of the text,
# and this many times as frequent as those of the stated language.
_FEWEST_KINDS = 4
_LEAST_SHARE = 0.12
_LEAST_RATIO = 4


def other_language(text: str, lang: str) -> str | None:
    """What the text seems to be instead of `lang`, or None unless that is plain."""
    if lang not in _NAMES:
        return None
    # From several places, since a foreign motto or licence may stand at either end.
    step = max(len(text) // _SAMPLES + 1, _SAMPLE_CHARACTERS)
    sample = "".join(text[at : at + _SAMPLE_CHARACTERS] for at in range(0, len(text), step))
    words = Counter(_WORD.findall(sample))
    own = _typical_words(words, lang)
    if _count(words, own) > words.total() / 3:
        return None
    letters = "".join(words.elements())
    if len(letters) >= _FEWEST_LETTERS and sorted(letters)[len(letters) // 5] > _LAST_LATIN_LETTER:
        return "in another alphabet"
    found = {code: _typical_words(words, code) for code in _NAMES}
    rival = max(found, key=lambda code: _count(words, found[code]))
    theirs = found[rival] - own
    least = max(_LEAST_SHARE * words.total(), _LEAST_RATIO * _count(words, own - found[rival]))
    is_plain = len(theirs) >= _FEWEST_KINDS and _count(words, theirs) >= least
    return _NAMES[rival] if is_plain else None


def _typical_words(words: Counter[str], lang: str) -> set[str]:
    common = _common_words(lang)
    typical = {word for word in words if word.lower() in common}
    if letters := set(profile(lang).telltale_letters):
        # In lower case only, since names keep their spelling abroad.
        typical.update(word for word in words if word.islower() and not letters.isdisjoint(word))
    return typical


def _count(words: Counter[str], kinds: set[str]) -> int:
    return sum(words[kind] for kind in kinds)


@cache
def _common_words(lang: str) -> frozenset[str]:
    # Importing a language's package would build its tokenizer rules, which takes up to a second.
    module = runpy.run_path(str(Path(spacy.__file__).parent / "lang" / lang / "stop_words.py"))
    listed = [*module["STOP_WORDS"], *profile(lang).more_common_words.split()]
    # Single letters are initials and list marks in any language.
    return frozenset(word for word in listed if len(word) > 1)
