"""A lexicon as tab-separated tables in a model folder, which a linguist may edit."""

import csv
import io
import math
from collections.abc import Container, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..errors import MetaphorError, refuse_newer_format
from ..pairs.finding import plain_lemma
from ..storage.grids import MissingColumnError, column_name, split_rows
from ..storage.model_folder import ModelFolder
from .lexicon import Lexicon, Mapping, Noun, Source, Verb

FORMAT_VERSION = 1
FORMAT_KEY = "lexicon_format"
COLUMNS = {
    "sources": ("source", "nouns"),
    "vocabulary": ("source", "verb", "weight"),
    "nouns": ("cluster", "noun", "abstractness"),
    "verbs": ("verb", "bias", "literal_with"),
    "mappings": ("source", "target", "strength", "verbs"),
    "examples": ("source", "target", "before", "verb", "after"),
}
_LARGEST_NUMBER = 100


class Example(NamedTuple):
    """A sentence of the corpus, cut at its verb."""

    source: str
    target: str
    before: str
    verb: str
    after: str


def domain_name(text: str) -> str:
    return plain_lemma(text).upper()


def split_list(text: str) -> tuple[str, ...]:
    """Lemmas between commas or semicolons, each once."""
    return tuple(dict.fromkeys(filter(None, map(plain_lemma, text.replace(";", ",").split(",")))))


def file_name(variant: str, table: str) -> str:
    return f"{variant}-{table}.tsv"


def write_lexicon(lexicon: Lexicon, variant: str = "default") -> dict[str, bytes]:
    """The contents of its files, by name. It has no examples yet."""
    sources, nouns = lexicon.sources.items(), lexicon.nouns.items()
    tables: dict[str, Iterable[Sequence[object]]] = {
        "sources": ((name, source.nouns) for name, source in sources),
        "vocabulary": ((name, *verb) for name, source in sources for verb in source.verbs.items()),
        "nouns": ((noun.cluster, lemma, noun.abstractness) for lemma, noun in nouns),
        "verbs": ((lemma, *verb) for lemma, verb in lexicon.verbs.items()),
        "mappings": lexicon.mappings,
        "examples": [],
    }
    return {file_name(variant, table): _written(table, rows) for table, rows in tables.items()}


def write_examples(examples: Iterable[Example], variant: str = "default") -> dict[str, bytes]:
    return {file_name(variant, "examples"): _written("examples", examples)}


def _written(table: str, rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(COLUMNS[table])
    for row in rows:
        writer.writerow(", ".join(cell) if isinstance(cell, tuple) else cell for cell in row)
    return text.getvalue().encode()


def read_lexicon(folder: ModelFolder, variant: str = "default") -> Lexicon:
    sources: dict[str, Source] = {}
    for row in _rows(folder, variant, "sources"):
        name = row.new(row.name("source"), sources)
        sources[name] = Source(split_list(row.cells["nouns"]), {})
    for row in _rows(folder, variant, "vocabulary"):
        weights = sources[row.listed(row.name("source"), sources, "sources")].verbs
        weights[row.new(row.lemma("verb"), weights)] = row.number("weight", 0, 1)
    nouns: dict[str, Noun] = {}
    for row in _rows(folder, variant, "nouns"):
        noun = Noun(row.name("cluster"), row.number("abstractness", 0, 1))
        nouns[row.new(row.lemma("noun"), nouns)] = noun
    clusters = {noun.cluster for noun in nouns.values()}
    mappings: dict[str, Mapping] = {}
    for row in _rows(folder, variant, "mappings"):
        source = row.listed(row.name("source"), sources, "sources")
        target = row.listed(row.name("target"), clusters, "nouns")
        mapping = Mapping(source, target, row.number("strength"), split_list(row.cells["verbs"]))
        if not mapping.verbs:
            raise MetaphorError(f"{row.place}: there are no verbs. Add some, or delete the line.")
        mappings[row.new(f"{target} IS {source}", mappings)] = mapping
    known = Lexicon(folder.meta["lang"], sources, nouns, list(mappings.values())).verb_sources
    verbs: dict[str, Verb] = {}
    for row in _rows(folder, variant, "verbs"):
        names = split_list(row.cells["literal_with"])
        literal_with = tuple(row.listed(name.upper(), clusters, "nouns") for name in names)
        lemma = row.listed(row.lemma("verb"), known, "vocabulary")
        verbs[row.new(lemma, verbs)] = Verb(row.number("bias"), literal_with)
    for name, (defining, weights) in sources.items():
        sources[name] = Source(defining, dict(sorted(weights.items(), key=lambda verb: -verb[1])))
    return Lexicon(folder.meta["lang"], sources, nouns, list(mappings.values()), verbs)


def read_examples(folder: ModelFolder, variant: str = "default") -> list[Example]:
    rows = _rows(folder, variant, "examples")
    parts = itemgetter("before", "verb", "after")
    return [Example(row.name("source"), row.name("target"), *parts(row.cells)) for row in rows]


class _Row(NamedTuple):
    place: str
    variant: str
    cells: dict[str, str]

    def lemma(self, column: str) -> str:
        if lemma := plain_lemma(self.cells[column]):
            return lemma
        raise MetaphorError(f"{self.place}: the {column} is empty. Fill it in, or delete the line.")

    def name(self, column: str) -> str:
        return self.lemma(column).upper()

    def number(
        self, column: str, low: int = -_LARGEST_NUMBER, high: int = _LARGEST_NUMBER
    ) -> float:
        try:
            # No number here has thousands, so a comma is a spreadsheet's decimal mark.
            value = float(self.cells[column].replace(",", ".").replace("\u2212", "-"))
        except ValueError:
            value = math.nan
        if low <= value <= high:
            return value
        raise MetaphorError(
            f"{self.place}: the {column} is {self.cells[column]!r}. "
            f"Give a number from {low} to {high}."
        )

    def new(self, key: str, taken: Container[str]) -> str:
        if key in taken:
            raise MetaphorError(f"{self.place}: {key} has a line above too. Delete one of them.")
        return key

    def listed(self, name: str, names: Container[str], table: str) -> str:
        if name not in names:
            raise MetaphorError(
                f"{self.place}: {name} is not in {file_name(self.variant, table)}. "
                "Correct the name, or add it there."
            )
        return name


def _rows(folder: ModelFolder, variant: str, table: str) -> Iterator[_Row]:
    """Columns may come in any order, among others and under a title."""
    model, name = f"The model {folder.meta['name']!r}", file_name(variant, table)
    refuse_newer_format(model, folder.meta.get(FORMAT_KEY, FORMAT_VERSION), FORMAT_VERSION)
    data = folder.file(name, f"Make one with `spacy-metaphor hgfc build --variant {variant}`.")
    source = f"{model}, {name}"
    # A name with an underscore may be typed with a space.
    one_word = [column for column in COLUMNS[table] if "_" not in column]
    lines = split_rows(source, _decoded(data, source), one_word, one_line_each=True)
    try:
        header = [column_name(cell).replace(" ", "_") for cell in next(lines).cells]
    except MissingColumnError:
        header = []
    if not set(COLUMNS[table]) <= set(header):
        raise MetaphorError(
            f"{source}, line 1: there is no header that names "
            f"{', '.join(COLUMNS[table])}. Put it back, and save with tabs between the cells."
        )
    for place, cells, fault in lines:
        if fault:
            raise MetaphorError(f"{place} cannot be read: {fault}")
        if any(map(str.strip, cells[len(header) :])):
            raise MetaphorError(f"{place} has more cells than the header. Delete the stray tab.")
        if any(map(str.strip, cells)):
            yield _Row(place, variant, dict(zip(header, cells + [""] * len(header), strict=False)))


def _decoded(data: bytes, source: str) -> Iterator[str]:
    for number, line in enumerate(data.splitlines(), 1):
        try:
            yield line.decode("utf-8-sig") + "\n"
        except UnicodeDecodeError as error:
            raise MetaphorError(
                f"{source}, line {number} is not UTF-8. Save the table again as UTF-8."
            ) from error
