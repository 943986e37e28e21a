"""Source and target domains by family, with the changes that a user's own table makes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from ..errors import MetaphorError
from ..meanings.inventory import FAMILIES
from ..storage.spreadsheets import read_table
from .index.documents import NO_VALUE
from .index.reading import ROLES
from .index.tokens import fold
from .stored import placed

_NEAR_DOMAINS = 5
_COMMON_DOMAINS = 30


def split_list(text: str) -> list[str]:
    return [name for part in re.split("[,;\n]", text) if (name := " ".join(part.split()))]


class Domains:
    """Everything is kept by role, "source" or "target"."""

    def __init__(self, used: Mapping[str, Iterable[str]], table: Path | None = None) -> None:
        """`used` has the domains in the results, which may be outside the inventory."""
        self.families = {
            role: {domain: domain for domain in used[role]} | FAMILIES[role] for role in ROLES
        }
        # The table's rows in words.
        self.changes: list[str] = []
        # The domain that another is merged into, and the domain that a word is given.
        self.merged: dict[str, dict[str, str]] = {role: {} for role in ROLES}
        self.words: dict[str, dict[str, str]] = {role: {} for role in ROLES}
        if table is not None:
            self._read(table)

    def family(self, role: str, domain: str) -> str:
        return self.families[role].get(domain, domain)

    def spell(self, role: str, name: str) -> str:
        """A typed name as it is known, or else in capitals."""
        known = (domain for domain in self.families[role] if fold(domain) == fold(name))
        return next(known, " ".join(name.split()).upper())

    def members(self, role: str, name: str, among: Sequence[str]) -> tuple[str, list[str]]:
        """The name as it is known, and its domains. `among` has the commonest first.

        A family's name takes all its domains. FAMILY/DOMAIN takes one that has its family's name.
        """
        choices: dict[str, list[str]] = {}
        for domain in among:
            choices.setdefault(self.family(role, domain) or NO_VALUE, []).append(domain)
        is_family = set(self.families[role].values())
        for domain in filter(None, among):
            if domain not in is_family:
                choices.setdefault(domain, [domain])
        known = {fold(choice): choice for choice in choices if choice != NO_VALUE}
        choices |= {f"{self.family(role, domain)}/{domain}": [domain] for domain in among}
        for choice, domains in choices.items():
            if fold(choice) == fold(name):
                return choice, domains
        raise MetaphorError(
            f"No metaphor in these results has the {role} {name!r}. "
            f"{_suggest(fold(name), known, role)}"
        )

    def _read(self, table: Path) -> None:
        rows = list(read_table(table, ["domain"]))
        if not any(
            row.cells.get(column) for row in rows for column in ("family", "includes", "words")
        ):
            raise MetaphorError(
                f"{table} changes no domain. Beside 'domain', fill in a column 'family', "
                "'includes' or 'words'."
            )
        # Every row speaks of the model's domains, whatever the rows above it have changed.
        model = Domains(self.families)
        for row in rows:
            with placed(row.place):
                self._add(model, {name: cell.strip() for name, cell in row.cells.items()})

    def _add(self, model: "Domains", cells: Mapping[str, str]) -> None:
        if not cells["domain"]:
            raise MetaphorError("The cell under 'domain' is empty. Name the domain.")
        included = split_list(cells.get("includes", ""))
        role = fold(cells.get("role", "")) or model._likeliest_role(included or [cells["domain"]])
        if role not in ROLES:
            raise MetaphorError(f"The role is {cells['role']!r}. Write source or target.")
        domain = self.spell(role, cells["domain"])
        family = cells.get("family") and self.spell(role, cells["family"])
        self.families[role][domain] = family or self.family(role, domain)
        for name in included:
            for member in model.members(role, name, list(model.families[role]))[1]:
                _assign(self.merged[role], member, domain)
        for word in (words := split_list(cells.get("words", ""))):
            _assign(self.words[role], fold(word), domain)
        facts = [
            family and f"in the family {family}",
            included and f"including {', '.join(included).upper()}",
            words and f"for the words {', '.join(words)}",
        ]
        self.changes.append(", ".join(str(fact) for fact in [f"{role} {domain}", *facts] if fact))

    def _likeliest_role(self, names: Sequence[str]) -> str:
        sources, targets = ({*map(fold, [*f, *f.values()])} for f in self.families.values())
        wanted = {fold(name).rpartition("/")[2] for name in names}
        return "target" if wanted <= targets and not wanted <= sources else "source"


def _assign(assigned: dict[str, str], name: str, domain: str) -> None:
    if assigned.setdefault(name, domain) != domain:
        raise MetaphorError(f"{name} is in both {assigned[name]} and {domain}. Remove one.")


def _suggest(name: str, known: dict[str, str], role: str) -> str:
    if not known:
        return f"None has a {role}, so leave out --{role}."
    near = get_close_matches(name, known, _NEAR_DOMAINS)
    near += [domain for domain in known if name in domain and domain not in near]
    nearest = ", ".join(known[domain] for domain in near[:_NEAR_DOMAINS])
    common = ", ".join(list(known.values())[:_COMMON_DOMAINS])
    return f"{nearest and f'Near it: {nearest}. '}The commonest: {common}."
