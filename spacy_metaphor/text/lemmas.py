"""Lemmas without a parser, from simplemma's dictionaries."""

from functools import lru_cache


@lru_cache(maxsize=50_000)
def lemma_of(word: str, lang: str) -> str:
    """In lower case. A word that is not known, or is of an unknown language, is its own lemma."""
    from simplemma import lemmatize

    try:
        return lemmatize(word.lower(), lang, low_memory=True).lower()
    except ValueError:
        return word.lower()
