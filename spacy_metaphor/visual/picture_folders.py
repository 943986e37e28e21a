"""Finding pictures and their labels: by subfolder, by file name, or in a table."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import MetaphorError
from ..storage.archives import visible_entries
from ..storage.spreadsheets import OnError, raise_error, read_table

# A phone's .heic cannot be decoded, but its owner should hear so.
_PICTURE = re.compile(r"\.(png|jpe?g|jfif|webp|gif|bmp|tiff?|avif|svg|hei[cf])", re.IGNORECASE)
_TABLES = ("labels.tsv", "labels.csv", "labels.xlsx")
_LABEL_COLUMNS = ("label", "en", "word", "phrase")

_CAMERA_NAME = re.compile(r"(img|image|dsc[nf]?|pxl|screenshot)[\W_]*\d", re.IGNORECASE)
_VERB_MARK = re.compile(r"^to (?=\w)|, ?to\b(?=[\W\d]*$)|[(\[] ?(to|v\.?|verb) ?[)\]]")
_BRACKETS = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_QUALIFIER = re.compile(r"(,| [-–—] ).*")
_LEADING_NUMBER = re.compile(r"^(\W|\d+\b)+")
_VARIANT = re.compile(r"(\b(v?\d+[a-z]?|\d+x\d+)|(?<=[^\W\d]{3})\d+|(?<=\w) copy|\W)$")
_WORD = re.compile(r"\w+(?:['-]\w+)*")
_ARTICLES = ("a", "an", "the")


class Picture(NamedTuple):
    path: Path
    key: str
    cells: Mapping[str, str] = {}  # The rest of its row, if it came from a table.


def label_key(label: str, is_verb: bool = False) -> str:
    """`Kick_the_ball_2_,_to` is filed under `to kick ball`. A label with no word gives ""."""
    text = unicodedata.normalize("NFKC", label).lower().replace("_", " ").replace("’", "'")
    text = _LEADING_NUMBER.sub("", " ".join(text.split()))
    text, marks = _VERB_MARK.subn("", text)
    text = _QUALIFIER.sub("", _BRACKETS.sub(" ", text))
    while (shorter := _VARIANT.sub("", text)) != text:
        text = shorter
    words = _WORD.findall(text)
    # Phrases are looked up by their lemmas alone. A last "a" is a letter, as in "vitamin a".
    words = [word for word in words[:-1] if word not in _ARTICLES] + words[-1:]
    return " ".join(["to", *words] if words and (is_verb or marks) else words)


def find_pictures(folder: Path, on_error: OnError = raise_error) -> list[Picture]:
    """`on_error` is told of each picture that has no label, and of each bad row."""
    errors: list[MetaphorError] = []
    pictures = list(_walk(folder, (), errors.append))
    for error in errors:
        on_error(error)
    if not pictures and not errors:
        raise MetaphorError(f"{folder} holds no pictures, such as .png or .jpg files.")
    return pictures


def _walk(folder: Path, above: tuple[Path, ...], on_error: OnError) -> Iterator[Picture]:
    if folder.resolve() in above:  # A link that leads in a circle.
        return
    entries = visible_entries(folder)
    tables = [path for path in entries if path.name.lower() in _TABLES]
    if len(tables) > 1:
        raise MetaphorError(f"{tables[0]} and {tables[1]} both label one folder. Remove one.")
    if tables:
        yield from _listed(tables[0], on_error)
        return
    for path in entries:
        if path.is_dir():
            yield from _walk(path, (*above, folder.resolve()), on_error)
        elif _PICTURE.fullmatch(path.suffix):
            own_name = "" if _CAMERA_NAME.match(path.stem) else path.stem
            if key := label_key(folder.name if above else own_name):
                yield Picture(path, key)
            else:
                fix = "Put it in a subfolder that is named for its word, or list it in labels.csv."
                on_error(MetaphorError(f"{path} has no label. {fix}"))


def _listed(table: Path, on_error: OnError) -> Iterator[Picture]:
    for row in read_table(table, ["file"], on_error=on_error):
        column = next((name for name in _LABEL_COLUMNS if name in row.cells), None)
        if column is None:
            raise MetaphorError(f"{table} has no column of labels. Name that column 'label'.")
        name = row.cells["file"].strip().replace("\\", "/")
        is_verb = re.fullmatch(r"v|verb.*", row.cells.get("pos", "").strip().lower())
        key = label_key(row.cells[column], bool(is_verb))
        # macOS may store a name's accents apart from their letters.
        paths = (table.parent / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
        path = next(filter(Path.is_file, paths), None)
        if path is None:
            fix = "Give its path from the table's folder, with its extension."
            on_error(MetaphorError(f"{row.place}: there is no file {name!r}. {fix}"))
        elif not key:
            on_error(MetaphorError(f"{row.place}: {name!r} has no word in the column {column!r}."))
        else:
            yield Picture(path, key, row.cells)
