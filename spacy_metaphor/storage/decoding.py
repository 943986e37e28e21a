"""Opening users' text files, compressed or not, in the encodings that their programs save."""

import codecs
import io
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from ..errors import MetaphorError
from ..languages import profile
from .files import OPENERS, UNPACKING_ERRORS

Notify = Callable[[str], None]

STANDARD_INPUT = Path("-")
LONGEST_LINE = 50_000_000
_BLOCK_BYTES = 1 << 16
_WIDE_ENCODINGS = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What else is met with where Windows uses each code page.
_OTHER_ENCODINGS = {
    "cp1250": ("iso-8859-2",),
    "cp1252": ("iso-8859-15", "mac-roman"),
    "cp1257": ("iso-8859-13", "iso-8859-15", "cp1252"),
}
_LEAST_CONFIDENCE = 0.03
# In a code page, far fewer than one letter in this many happens to form a UTF-8 character.
_LETTERS_PER_CHANCE = 5


class _Fault(NamedTuple):
    line: int
    offset: int


def ignore(message: object) -> None:
    """A callback for those who do not want to be told."""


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
    except (OSError, *UNPACKING_ERRORS) as error:
        raise MetaphorError(f"{path} cannot be read ({error}).") from error


@contextmanager
def open_decoded(
    path: Path, lang: str, encoding: str | None, notify: Notify = ignore
) -> Iterator[IO[str]]:
    """Open text with its line ends turned into line feeds and no byte-order mark."""
    with open_bytes(path) as file:
        if fault := _find_fault(file, encoding or "utf-8"):
            guess = None if encoding else _guess_encoding(file, fault, lang)
            if guess is None or _find_fault(file, guess):
                raise MetaphorError(
                    f"{path}, line {fault.line}: this is not {encoding or 'UTF-8'} text. If the "
                    "line is damaged, mend it. Otherwise name the file's encoding with --encoding."
                )
            encoding = guess
            notify(f"{path} is not UTF-8, and was read as {guess}. If wrong, give --encoding.")
        file.seek(0)
        text = io.TextIOWrapper(file, encoding or "utf-8")
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text


def read_lines(file: IO[str], path: Path) -> Iterator[str]:
    """A file's lines, so that one without line ends cannot fill the memory."""
    while line := file.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise MetaphorError(
                f"{path} has a line of over {LONGEST_LINE:,} characters. Divide it."
            )
        yield line


def _find_fault(file: IO[bytes], encoding: str) -> _Fault | None:
    """Where the file first fails to be text in this encoding."""
    file.seek(0)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), True)
    line = 1
    try:
        while block := file.read(_BLOCK_BYTES):
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        before = io.StringIO(error.object[: error.start].decode(encoding, "ignore"), None).read()
        return _Fault(line + before.count("\n"), file.tell() - len(error.object) + error.start)
    except UnicodeError:  # UTF-16 without its mark.
        return _Fault(line, 0)
    return None


def _guess_encoding(file: IO[bytes], fault: _Fault, lang: str) -> str | None:
    """What chardet makes of the bytes round the fault, or None if that is doubtful."""
    import chardet

    file.seek(max(fault.offset // _BLOCK_BYTES - 1, 0) * _BLOCK_BYTES)
    data = file.read(3 * _BLOCK_BYTES)
    code_page = profile(lang).code_page
    narrow = [code_page, *_OTHER_ENCODINGS.get(code_page, ())]
    found = chardet.detect(
        data, include_encodings=[*_WIDE_ENCODINGS, *narrow], no_match_encoding=None
    )
    encoding = found["encoding"]
    if encoding is None or encoding.lower().startswith("utf"):
        return encoding
    # Mac Roman differs from the others in every letter, but is too rare to cast doubt on them.
    rivals = {*narrow} - {"mac-roman"} | {encoding}
    is_open = len({data.decode(rival, "replace") for rival in rivals}) > 1
    if _is_partly_utf_8(file) or (is_open and found["confidence"] < _LEAST_CONFIDENCE):
        return None
    return encoding


def _is_partly_utf_8(file: IO[bytes]) -> bool:
    """chardet takes damaged UTF-8 for a code page, and in English it is even confident."""
    file.seek(0)
    good = bad = 0
    while block := file.read(_BLOCK_BYTES):
        text = block.decode("utf-8", "replace")
        bad += text.count("\ufffd")
        good += len(text) - len(text.encode("ascii", "ignore")) - text.count("\ufffd")
    return good * _LETTERS_PER_CHANCE > bad
