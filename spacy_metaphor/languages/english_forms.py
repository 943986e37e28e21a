"""LemmInflect's dictionaries, without its side effects."""

import sys
import threading
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from spacy.tokens.underscore import Underscore

_IMPORTING = threading.Lock()


@cache
def _lemminflect() -> Any:
    """Importing it claims `Token._.lemma` and `Token._.inflect`, and fails if they are taken."""
    with _IMPORTING:
        if "lemminflect" in sys.modules:
            return sys.modules["lemminflect"]
        claimed, extensions = ("lemma", "inflect"), Underscore.token_extensions
        users = {name: extensions.pop(name) for name in claimed if name in extensions}
        module = import_module("lemminflect")
        for name in claimed:
            extensions.pop(name, None)
        extensions.update(users)
        # So that a user who imports it later gets those attributes.
        del sys.modules["lemminflect"]
        return module


def all_lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech."""
    return _lemminflect().getAllLemmas(word)


@lru_cache(maxsize=20_000)
def readings(word: str) -> dict[str, str]:
    """The word's lemma in each part of speech that it can have."""
    return {
        pos: word if word in lemmas and pos != "NOUN" else lemmas[0]
        for pos, lemmas in all_lemmas(word).items()
    }


@lru_cache(maxsize=20_000)
def inflected(lemma: str, tag: str) -> str | None:
    # Rules would give "moderner", so only verbs and nouns may go beyond the dictionary.
    forms = _lemminflect().getInflection(lemma, tag, tag[:2] in ("VB", "NN"))
    return forms[0] if forms else None
