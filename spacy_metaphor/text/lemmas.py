"""Lemmas without a parser, from simplemma's dictionaries."""

from functools import lru_cache

from ..languages import profile


@lru_cache(maxsize=50_000)
def lemma_of(word: str, lang: str, word_class: str | None = None) -> str:
    """In lower case. A word that is not known, or is of an unknown language, is its own lemma."""
    from simplemma import lemmatize

    try:
        guess = lemmatize(word.lower(), lang, low_memory=True).lower()
    except ValueError:
        guess = word.lower()
    return profile(lang).check_lemma(guess, word.lower(), word_class)
