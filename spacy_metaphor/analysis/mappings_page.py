"""A lexicon's mappings as one HTML page that needs no other file and no network."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .. import __version__
from ..hgfc.lexicon import Lexicon
from ..hgfc.tables import Example
from ..storage.files import written_whole


def write_page(
    lexicon: Lexicon, examples: Iterable[Example], name: str, first_source: str | None, path: Path
) -> None:
    from jinja2 import Environment, PackageLoader

    by_mapping = defaultdict(list)
    for example in examples:
        by_mapping[example.source, example.target].append(example)
    templates = Environment(loader=PackageLoader("spacy_metaphor.analysis"), autoescape=True)
    page = templates.get_template("mappings.html").render(
        name=name,
        lexicon=lexicon,
        targets=sorted({mapping.target for mapping in lexicon.mappings}),
        examples=by_mapping,
        first_source=first_source,
        version=__version__,
    )
    with written_whole(path) as draft:
        draft.write_text(page, "utf-8")
