"""A lexicon's own names for its sources and clusters, in the vocabulary of `metaphor_explain`."""

from functools import cache
from pathlib import Path

from ..storage.spreadsheets import read_table

_TABLE = Path(__file__).parent / "domains" / "shared-names.tsv"


def shared_name(role: str, name: str, lang: str) -> str:
    """A source or cluster that matches none of the explainer's domains keeps its name."""
    return _shared_names().get((lang, role, name), name)


@cache
def _shared_names() -> dict[tuple[str, str, str], str]:
    return {
        (row.cells["lang"], row.cells["role"], name): row.cells["domain"]
        for row in read_table(_TABLE, ["lang", "role", "domain", "names"])
        for name in row.cells["names"].split(", ")
    }
