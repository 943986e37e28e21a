"""A user's own word lists, which overrule the model's domains."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ..errors import MetaphorError, refuse_newer_format
from ..storage.spreadsheets import read_table
from ..text.lemmas import lemma_of
from ..text.words import Words

OVERRIDES_FILE = "overrides.json"
FORMAT_VERSION = 1
NO_DOMAIN = "NONE"
# How many words away a topic may stand from the metaphor that is said of it.
_REACH = 4
_SENTENCE_ENDS = frozenset(".!?;")


@dataclass(frozen=True)
class Overrides:
    """Keys are lemmas. A source may be for one word class only, as in "VERB plant"."""

    sources: dict[str, str] = field(default_factory=dict)
    targets: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_table(cls, path: Path, lang: str) -> Self:
        lists = cls()
        for row in read_table(path, ["word"], lang=lang):
            word = row.cells["word"].strip().lower()
            names = [
                " ".join(row.cells.get(role, "").upper().split()) for role in ("source", "target")
            ]
            if len(word.split()) != 1 or not any(names):
                raise MetaphorError(f"{row.place}: give one word, and its source or its target.")
            for listed, name in zip((lists.sources, lists.targets), names, strict=True):
                if name and listed.setdefault(word, name) != name:
                    raise MetaphorError(
                        f"{row.place}: {word!r} is already under {listed[word]}. Keep one of them."
                    )
        return lists

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = json.loads(data)
        refuse_newer_format(OVERRIDES_FILE, stored["format"], FORMAT_VERSION)
        return cls(stored["sources"], stored["targets"])

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT_VERSION, **vars(self)}, ensure_ascii=False).encode()

    def source(self, word: str, word_class: str, lang: str, found: str) -> str | None:
        if self.sources:
            keys = (
                f"{kind}{form}" for form in _forms(word, lang) for kind in (f"{word_class} ", "")
            )
            found = next((self.sources[key] for key in keys if key in self.sources), found)
        return None if found == NO_DOMAIN else found

    def target(self, words: Words, place: int, found: str) -> str | None:
        """That of the nearest listed word in the clause."""
        nearest = _REACH + 1
        for step in (1, -1) if self.targets else ():
            for distance in range(1, nearest):
                other = place + step * distance
                if not 0 <= other < len(words) or words.texts[other] in _SENTENCE_ENDS:
                    break
                forms = _forms(words.texts[other], words.doc.lang_)
                if listed := [self.targets[form] for form in forms if form in self.targets]:
                    found, nearest = listed[0], distance
                    break
        return None if found == NO_DOMAIN else found


def _forms(word: str, lang: str) -> tuple[str, str]:
    return word.lower(), lemma_of(word, lang)
