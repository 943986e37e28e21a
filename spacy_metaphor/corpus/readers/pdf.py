"""Reading the running text of a PDF, without its pages' headers, footers and numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median

from ...errors import MetaphorError
from ...storage.decoding import open_bytes
from ...storage.pdf_lines import Line, read_pages
from .documents import Document, Reading
from .texts import whole_file

LARGEST_PDF = 200_000_000
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p|lk|lehekülg|strona|str|s)\W+)?(?:\d{1,4}|[ivx]{1,6})(?:\s*(?:of|z|/)\s*\d+)?\W*",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"[\d\s]+")
_MARGIN_ROWS = 2
# In heights of a line: even double-spaced text has no more from one line to the next.
_WIDEST_SPACING = 2.2
# In usual spacings: what sets a paragraph or a header apart.
_GAP = 1.3


def read_pdf(path: Path, name: str, reading: Reading) -> Iterator[Document]:
    with open_bytes(path) as file:
        data = file.read(LARGEST_PDF + 1)
    try:
        if len(data) > LARGEST_PDF:
            raise ValueError(f"it is larger than {LARGEST_PDF:,} bytes")
        pages = read_pages(data)
    except ValueError as error:
        raise MetaphorError(f"{path} cannot be read as a PDF: {error}.") from error
    if not any(pages):
        raise MetaphorError(f"{path} has no text layer. If it is a scan, run OCR on it first.")
    if empty := [number for number, page in enumerate(pages, 1) if not page]:
        reading.notify(
            f"{path}: pages with no text layer: {len(empty)} of {len(pages)}, from page {empty[0]}."
        )
    yield whole_file(_running_text(pages), path, name, reading)


def _running_text(pages: Sequence[Sequence[Line]]) -> str:
    widest = _WIDEST_SPACING * median(line.height for page in pages for line in page)
    steps = [above.level - below.level for page in pages for above, below in pairwise(page)]
    gap = _GAP * median([step for step in steps if 1 < step <= widest] or [widest])
    margins = [_margin_lines(page, gap) for page in pages]
    seen = Counter(key for lines in margins for key in set(map(_without_numbers, lines)))
    pieces = []
    for page, margin in zip(pages, margins, strict=True):
        furniture = {
            line
            for line in margin
            if _PAGE_NUMBER.fullmatch(line.text)
            # A whole sentence may recur by chance, but hardly on most pages.
            or seen[_without_numbers(line)] > max(1, line.text.endswith(".") * len(pages) / 3)
        }
        level = None
        for line in page:
            if line not in furniture:
                is_apart = level is not None and level - line.level > gap
                pieces += ["\n\n" if is_apart else "\n", line.text]
                level = line.level
    return "".join(pieces[1:])


def _margin_lines(page: Sequence[Line], gap: float) -> list[Line]:
    """The few rows at the top and at the foot that a gap parts from the rest."""
    levels = sorted({round(line.level) for line in page})
    apart: list[int] = []
    for inward in (levels, levels[::-1]):
        for rows, (outer, inner) in enumerate(pairwise(inward[: _MARGIN_ROWS + 1]), 1):
            if abs(outer - inner) > gap:
                apart += inward[:rows]
                break
    return [
        line
        for line in page
        if round(line.level) in apart
        or (round(line.level) in (levels[0], levels[-1]) and line.text.isdigit())
    ]


def _without_numbers(line: Line) -> tuple[str, int]:
    return _DIGITS.sub("", line.text), round(line.level / 10)
