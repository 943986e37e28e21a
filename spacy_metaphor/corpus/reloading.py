"""Keeping one pipeline loaded in a process, in bounded memory."""

import gc
from collections.abc import Callable
from typing import Generic, TypeVar

from spacy.language import Language

# A spaCy vocabulary never forgets a word. A memory zone would, but turns off the tokenizer's cache.
_MOST_NEW_STRINGS = 100_000

Choice = TypeVar("Choice")
Loaded = TypeVar("Loaded")


class Reloader(Generic[Choice, Loaded]):
    """Gives what `load` last gave, unless the choice has changed or the vocabulary has swollen."""

    def __init__(
        self, load: Callable[[Choice], Loaded], nlp_of: Callable[[Loaded], Language]
    ) -> None:
        self._load = load
        self._nlp_of = nlp_of
        self._held: tuple[Choice, Loaded, int] | None = None

    def __call__(self, choice: Choice) -> Loaded:
        if self._held is not None and (
            self._held[0] != choice
            or self._count_strings(self._held[1]) > self._held[2] + _MOST_NEW_STRINGS
        ):
            self.forget()
        if self._held is None:
            loaded = self._load(choice)
            self._held = choice, loaded, self._count_strings(loaded)
        return self._held[1]

    def forget(self) -> None:
        self._held = None
        gc.collect()

    def _count_strings(self, loaded: Loaded) -> int:
        return len(self._nlp_of(loaded).vocab.strings)
