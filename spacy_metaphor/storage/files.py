"""Opening text files, and writing files so that a killed run leaves none half-written."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from ..errors import MetaphorError

OPENERS: dict[str, Any] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
UNPACKING_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error, lzma.LZMAError)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 text, compressed or not."""
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError as error:
        raise MetaphorError(f"{path} is not whole UTF-8 text. Save it again as UTF-8.") from error
    except UNPACKING_ERRORS as error:
        raise MetaphorError(f"{path} is not whole ({error}). Copy or pack it again.") from error
    except RecursionError as error:
        raise MetaphorError(f"{path} is nested too deeply to be read.") from error


def find_files(paths: Iterable[Path], pattern: str) -> list[Path]:
    """The files named, and those in the folders named that match the pattern."""
    files = []
    for path in paths:
        if not path.exists():
            raise MetaphorError(f"There is no file or folder {path}.")
        found = sorted(path.rglob(pattern)) if path.is_dir() else [path]
        if not found:
            raise MetaphorError(f"The folder {path} holds no {pattern} files.")
        files += found
    return files


def refuse_to_overwrite(inputs: Iterable[Path], output: Path) -> None:
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise MetaphorError(
            f"{output} is one of the inputs, and would be overwritten. "
            "Give the output another name, outside the input folders."
        )


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the real one's place once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
