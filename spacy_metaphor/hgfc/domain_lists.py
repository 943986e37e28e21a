"""Lists of source domains for HGFC: the shipped ones, and a user's own."""

from pathlib import Path

from ..errors import MetaphorError
from ..storage.spreadsheets import read_table
from .tables import domain_name, split_list

_SHIPPED = Path(__file__).parent / "domains"


def shipped_list(name: str, lang: str) -> Path | None:
    """`name` is "sources", "thesis" or "kinds"."""
    path = _SHIPPED / f"{name}-{lang}.tsv"
    return path if path.is_file() else None


def read_domains(path: Path, lang: str) -> dict[str, tuple[str, ...]]:
    """A table with the columns domain and nouns. With no nouns, a domain's name is its noun."""
    domains: dict[str, tuple[str, ...]] = {}
    for row in read_table(path, ["domain"], lang=lang):
        name, listed = domain_name(row.cells["domain"]), row.cells.get("nouns", "")
        if not name[:1].isalpha() or len(split_list(name)) > 1:
            raise MetaphorError(
                f"{row.place}: {row.cells['domain']!r} is not a domain's name. Give one word or "
                "phrase, such as FIRE, and its nouns in a column named nouns."
            )
        if len(row.cells) > 1 and "nouns" not in row.cells:
            raise MetaphorError(
                f"{path} has the columns {', '.join(row.cells)}. Name the one that lists each "
                "domain's nouns 'nouns', or keep only 'domain'."
            )
        # A domain may take a row for each of its nouns.
        nouns = split_list(listed.replace("\n", ",")) or split_list(name)
        domains[name] = tuple(dict.fromkeys(domains.get(name, ()) + nouns))
    if not domains:
        raise MetaphorError(f"{path} lists no domain. Add rows such as 'FIRE' and 'fire, flame'.")
    return domains
