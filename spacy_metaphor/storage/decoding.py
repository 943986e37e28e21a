"""Opening users' text files, compressed or not, in the encodings that their programs save."""

import io
import lzma
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from math import inf
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ..errors import MetaphorError
from ..languages import profile
from .files import OPENERS

STANDARD_INPUT = Path("-")
_SAMPLE_BYTES = 1 << 18


def file_type(path: Path) -> str:
    """The extension that tells the format: `.csv` for `a.CSV.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in OPENERS else name.suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, a compressed file or a pipe so that it can be read twice."""
    try:
        with ExitStack() as stack:
            opener = OPENERS.get(path.suffix.lower(), open)
            is_stdin = path == STANDARD_INPUT
            file = sys.stdin.buffer if is_stdin else stack.enter_context(opener(path, "rb"))
            if is_stdin or not file.seekable():
                pipe, file = file, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise MetaphorError(f"{path} cannot be read ({error}).") from error


@contextmanager
def open_decoded(path: Path, lang: str, encoding: str | None) -> Iterator[IO[str]]:
    """Open text with its line ends turned into line feeds and no byte-order mark."""
    with open_bytes(path) as file:
        encoding = encoding or _find_encoding(_sample(file), lang)
        file.seek(0)
        try:
            text = io.TextIOWrapper(file, encoding)
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
        except UnicodeError as error:
            raise MetaphorError(
                f"{path} is not {encoding} text throughout. Name its encoding with --encoding, "
                "or save it as UTF-8."
            ) from error


def _find_encoding(sample: bytes, lang: str) -> str:
    from charset_normalizer import from_bytes

    likeliest_first = ["utf_16", "utf_8", profile(lang).code_page]
    matches = from_bytes(sample, cp_isolation=likeliest_first, threshold=inf)
    # The library's own ranking takes some short UTF-8 texts for the code page.
    return min((match.encoding for match in matches), key=likeliest_first.index, default="utf_8")


def _sample(file: IO[bytes]) -> bytes:
    """The first stretch that is more than ASCII, ending between characters."""
    while block := file.read(_SAMPLE_BYTES):
        if not block.isascii():
            # In UTF-8 and UTF-16 alike, two ASCII bytes start a new character.
            pairs = iter(lambda: file.read(2), b"")
            rest: Iterator[bytes] = takewhile(lambda pair: not pair.isascii(), pairs)
            return block + b"".join(rest)
    return b""
