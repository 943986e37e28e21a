"""A quick look at a file's beginning, to offer a user the likely options. No model is loaded."""

from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from ...errors import MetaphorError
from ...languages import LANGUAGES
from ...storage.spreadsheets import read_table
from ..loading import blank_pipeline
from .collection import _READERS, file_type
from .documents import Reading, read_rows
from .language_check import other_language


def list_columns(path: Path) -> list[str]:
    """A table's columns, the likeliest to hold the text first. Other files have none."""
    if _READERS.get(file_type(path)) is not read_rows:
        return []
    rows = [row.cells for row in islice(read_table(path, [], on_error=lambda error: None), 20)]
    return sorted(rows[0] if rows else [], key=lambda c: -sum(len(r.get(c, "")) for r in rows))


def guess_language(path: Path, text_column: str = "text") -> str | None:
    """The code of the file's language, if it seems to be one that a model ships for."""
    reading = Reading(
        "en", lambda text: blank_pipeline("xx")(text), id, id, text_column=text_column
    )
    with suppress(MetaphorError, KeyError):
        with closing(_READERS[file_type(path)](path, path.name, reading)) as documents:
            sample = "\n".join(document.text[:2000] for document in islice(documents, 20))
        fitting = [lang for lang in LANGUAGES if not other_language(sample, lang)]
        return fitting[0] if len(fitting) == 1 else None
    return None
