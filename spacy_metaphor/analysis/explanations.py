"""What a report makes of explained metaphors: their domains, and the freshest of them."""

import heapq
import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal, NamedTuple

from ..corpus.records import Metaphor, Record
from ..corpus.writers.concordance import context
from ..errors import MetaphorError
from .counts import NO_VALUE, CountedDocument, per_1000

MOST_FRESHEST = 200
_NEAR_DOMAINS = 5
_COMMON_DOMAINS = 30

Side = Literal["source", "target"]


class Mapped(NamedTuple):
    group: str
    source: str
    target: str
    uses: int
    documents: int
    per_1000_words: float


class Fresh(NamedTuple):
    group: str
    metaphor: str
    novelty: float
    left: str
    word: str
    right: str
    paraphrase: str | None
    source: str | None
    target: str | None
    argument: str | None
    score: float
    doc_id: str
    start: int
    end: int


def has_domains(record: Record) -> bool:
    return "source" in record["model"].get("details", ())


def words_with_domains(
    records: Sequence[Record], documents: Sequence[CountedDocument]
) -> Counter[str]:
    """By group. A document that was not explained would only dilute the domains' rates."""
    words: Counter[str] = Counter()
    for record, document in zip(records, documents, strict=True):
        if has_domains(record):
            words[document.group] += document.words
    return words


def mappings(records: Sequence[Record], documents: Sequence[CountedDocument]) -> list[Mapped]:
    """Each group's pairs of source and target, the commonest first. One side may be unknown."""
    uses: Counter[tuple[str, str, str]] = Counter()
    spread: Counter[tuple[str, str, str]] = Counter()
    for record, document in zip(records, documents, strict=True):
        keys = [
            (document.group, found.get("source") or NO_VALUE, found.get("target") or NO_VALUE)
            for found in record["metaphors"]
            if found.get("source") or found.get("target")
        ]
        if has_domains(record):
            uses.update(keys)
            spread.update(set(keys))
    words = words_with_domains(records, documents)
    rows = [
        Mapped(*key, count, spread[key], per_1000(count / words[key[0]]))
        for key, count in uses.items()
    ]
    return sorted(rows, key=lambda row: (row.group, -row.uses, row.source, row.target))


def freshest(records: Sequence[Record], documents: Sequence[CountedDocument]) -> list[Fresh]:
    """A group's metaphor is listed once, at its freshest, so that no word fills the list."""
    best: dict[tuple[str, str], tuple[float, Record, Metaphor]] = {}
    for record, document in zip(records, documents, strict=True):
        for found, metaphor in zip(record["metaphors"], document.metaphors, strict=True):
            key, novelty = (document.group, metaphor), found.get("novelty")
            if novelty is not None and (key not in best or novelty > best[key][0]):
                best[key] = novelty, record, found
    top = heapq.nlargest(MOST_FRESHEST, best, key=lambda key: best[key][0])
    return [_fresh_row(group, metaphor, *best[group, metaphor]) for group, metaphor in top]


def _fresh_row(group: str, metaphor: str, novelty: float, record: Record, found: Metaphor) -> Fresh:
    left, right = context(record["text"], found["start"], found["end"])
    return Fresh(
        *(group, metaphor, novelty, left, found["word"], right),
        *(found.get("paraphrase"), found.get("source"), found.get("target"), found.get("argument")),
        *(found["score"], record["doc_id"], found["start"], found["end"]),
    )


def keep_domains(
    records: Sequence[Record], sources: Sequence[str], targets: Sequence[str]
) -> dict[str, list[str]]:
    """Drop the metaphors of other domains. Gives the chosen ones as the results spell them."""
    wanted: dict[Side, Sequence[str]] = {"source": sources, "target": targets}
    chosen = {side: _find_domains(records, side, names) for side, names in wanted.items() if names}
    for side, names in chosen.items():
        for record in records:
            record["metaphors"] = [
                found for found in record["metaphors"] if found.get(side) in names
            ]
    return {str(side): names for side, names in chosen.items()}


def _find_domains(records: Sequence[Record], side: Side, names: Sequence[str]) -> list[str]:
    if unexplained := next((record for record in records if not has_domains(record)), None):
        raise MetaphorError(
            f"The result for {unexplained['doc_id']} has no domains to choose from. "
            "Run `spacy-metaphor annotate` again with --explain."
        )
    uses = Counter(found.get(side) for record in records for found in record["metaphors"])
    known = {_fold(domain): domain for domain, _ in uses.most_common() if domain}
    for name in names:
        if _fold(name) not in known:
            raise MetaphorError(
                f"No metaphor in these results has the {side} {name!r}. "
                f"{_suggest(_fold(name), known, side)}"
            )
    return list(dict.fromkeys(known[_fold(name)] for name in names))


def _suggest(name: str, known: dict[str, str], side: Side) -> str:
    if not known:
        return f"None has a {side}, so leave out --{side}."
    near = get_close_matches(name, known, _NEAR_DOMAINS)
    near += [domain for domain in known if name in domain and domain not in near]
    nearest = ", ".join(known[domain] for domain in near[:_NEAR_DOMAINS])
    common = ", ".join(list(known.values())[:_COMMON_DOMAINS])
    return f"{nearest and f'Near it: {nearest}. '}The commonest: {common}."


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
