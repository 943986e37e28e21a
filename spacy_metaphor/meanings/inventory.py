"""The source and target domains, and their families: one set of names for every language."""

import csv
from pathlib import Path

with (Path(__file__).parent / "domains.tsv").open(encoding="utf-8", newline="") as _file:
    _ROWS = list(csv.DictReader(_file, delimiter="\t"))

# By role, "source" or "target", then by domain. A name can have both roles, in unlike families.
FAMILIES = {
    role: {row["domain"]: row["family"] for row in _ROWS if row["role"] == role}
    for role in ("source", "target")
}
SOURCES, TARGETS = (tuple(domains) for domains in FAMILIES.values())


def family_of(role: str, domain: str | None) -> str | None:
    """A domain that is not listed, such as a user's own, is a family by itself."""
    return None if domain is None else FAMILIES[role].get(domain, domain)
