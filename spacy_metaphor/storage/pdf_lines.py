"""The lines on a PDF's pages.

A small PDF can swell to any size as it is drawn, so this file runs as a program of its own, under
a cap on memory and time. It imports nothing of the package, which keeps that quick.
"""

import json
import subprocess
import sys
from contextlib import suppress
from typing import Any, NamedTuple

MOST_PAGES = 10_000
MOST_MEMORY = 1 << 30
MOST_SECONDS = 120
_REFUSED = 3


class Line(NamedTuple):
    text: str
    level: float  # Of its foot, in points above the page's.
    height: float


def read_pages(data: bytes) -> list[list[Line]]:
    """Raises a ValueError that gives the cause."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__], input=data, capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise ValueError(f"it takes over {MOST_SECONDS} seconds") from error
    if done.returncode == _REFUSED:
        raise ValueError(done.stdout.decode().strip())
    if done.returncode:
        raise ValueError(f"it is damaged, or takes over {MOST_MEMORY >> 30} GB of memory")
    return [[Line(*line) for line in json.loads(page)] for page in done.stdout.splitlines()]


def _page_lines(page: Any) -> list[Line]:
    characters = page.get_textpage()
    lines, at = [], 0
    # PDFium joins a word that is hyphenated at a line's end, and leaves a mark for the hyphen.
    for text in characters.get_text_range().replace("\ufffe", "-\n").split("\n"):
        if text.strip():
            first = min(at + len(text) - len(text.lstrip()), characters.count_chars() - 1)
            _, foot, _, top = characters.get_charbox(first, loose=True)
            lines.append(Line(text.strip(), foot, top - foot))
        at += len(text) + (not text.endswith("-"))
    page.close()
    return lines


def _main() -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such cap.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        import pypdfium2

        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
        if len(document) > MOST_PAGES:
            raise ValueError(f"it has over {MOST_PAGES:,} pages")
        print("\n".join([json.dumps(_page_lines(page)) for page in document]))
    except (ImportError, RuntimeError, ValueError) as error:
        print(str(error).rstrip("."))
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _main()
