"""Tables as Markdown."""

from collections.abc import Iterable, Sequence


def markdown_rows(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)
