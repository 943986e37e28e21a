"""A quick look at a file's beginning, to offer a user the likely options. No model is loaded."""

from collections import Counter
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...errors import MetaphorError
from ...languages import LANGUAGES
from ...storage.decoding import file_type, ignore
from ...storage.grids import MissingColumnError, cell_text, column_name
from .documents import Reading
from .formats import READERS
from .inputs import find_inputs, part_sheets, unpack
from .language_check import likeliest_language
from .tables import json_objects, read_json, read_json_lines, read_rows, table_rows

_ROWS = 20
_FILES = 3
_CHARACTERS = 2_000


def list_columns(path: Path) -> list[str]:
    """A table's columns or a JSON file's fields, the likeliest to hold the text first."""
    sizes: Counter[str] = Counter()
    for lang in LANGUAGES:  # The encodings that are allowed for depend on the language.
        with suppress(MetaphorError):
            for cells in _first_rows(path, _reading(lang)):
                sizes.update({column: len(cell) for column, cell in cells.items()})
            break
    return sorted(sizes, key=lambda column: (column != "text", -sizes[column]))


def guess_language(path: Path, text_column: str = "text") -> str | None:
    """The code of a file's, folder's or archive's language, if a model ships for it."""
    with ExitStack() as stack, suppress(MetaphorError):
        texts, _ = part_sheets(unpack(find_inputs([path], ignore), _reading("en"), stack), None)
        for text in [text.path for text in texts if file_type(text.path) in READERS][:_FILES]:
            for lang in LANGUAGES:
                with suppress(MetaphorError):
                    documents = READERS[file_type(text)](text, "", _reading(lang, text_column))
                    sample = "\n".join(d.text[:_CHARACTERS] for d in islice(documents, _ROWS))
                    if (found := likeliest_language(sample)) in LANGUAGES:
                        return found
    return None


def _first_rows(path: Path, reading: Reading) -> list[dict[str, str]]:
    reader = READERS.get(file_type(path))
    if reader in (read_json, read_json_lines):
        objects = islice(json_objects(path, reading, reader is read_json_lines), _ROWS)
        return [
            {column_name(key): cell_text(v) for key, v in fields.items() if isinstance(v, str)}
            for _, fields in objects
            if isinstance(fields, dict)
        ]
    if reader is not read_rows:
        return []
    try:
        rows = list(islice(table_rows(path, [reading.text_column], reading), _ROWS))
    except MissingColumnError:
        rows = list(islice(table_rows(path, [], reading), _ROWS))
    return [row.cells for row in rows]


def _reading(lang: str, text_column: str = "text") -> Reading:
    def tokenize(text: str) -> Doc:
        return Doc(Vocab(), text.split())

    return Reading(lang, tokenize, ignore, ignore, text_column=text_column)
