"""A lexicon's mappings as one HTML page that needs no other file and no network."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..hgfc.lexicon import Lexicon
from ..hgfc.tables import Example
from .page import write_template


def write_page(
    lexicon: Lexicon, examples: Iterable[Example], name: str, first_source: str | None, path: Path
) -> None:
    by_mapping = defaultdict(list)
    for example in examples:
        by_mapping[example.source, example.target].append(example)
    write_template(
        "mappings.html",
        path,
        name=name,
        lexicon=lexicon,
        targets=sorted({mapping.target for mapping in lexicon.mappings}),
        examples=by_mapping,
        first_source=first_source,
    )
