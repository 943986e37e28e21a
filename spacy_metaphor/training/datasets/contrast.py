"""The project's contrast pairs: one word, metaphorical in one sentence and literal in another."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...attributes import SCORE, write_values
from ...errors import MetaphorError
from ...gold.labels import CONTENT_TAGS
from ...storage.spreadsheets import read_table

_COLUMNS = ("word", "pos", "kind", "metaphorical", "literal")
_MARKED = re.compile(r"([^][]*)\[([^][]+)\]([^][]*)")


def read_contrast_pairs(path: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """Each sentence, labelled on its marked word alone, with its split."""
    for row in read_table(path, _COLUMNS, lang=nlp.lang or "en"):
        cells = {column: row.cells[column].strip() for column in _COLUMNS}
        for column, label in (("metaphorical", 1.0), ("literal", 0.0)):
            match = _MARKED.fullmatch(cells[column])
            if not match or cells["pos"].upper() not in CONTENT_TAGS:
                raise MetaphorError(
                    f"{row.place}: {column!r} needs a sentence with one word in [brackets], "
                    f"and 'pos' one of {', '.join(CONTENT_TAGS)}."
                )
            doc = nlp.make_doc("".join(match.groups()))
            word = next(token for token in doc if token.idx + len(token) > len(match[1]))
            word.pos_ = cells["pos"].upper()
            write_values(doc, SCORE, {word.i: label})
            doc.user_data["genre"] = cells["kind"].lower()
            yield _split(cells["word"]), doc


def _split(lemma: str) -> str:
    """By word, so that no dev or test word is taught."""
    tenth = int(hashlib.sha1(lemma.lower().encode()).hexdigest(), 16) % 10
    return {0: "test", 1: "dev"}.get(tenth, "train")
