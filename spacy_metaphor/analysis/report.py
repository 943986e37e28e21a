"""A corpus's results, counted by group."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..corpus.records import Record, detail_names, read_records
from ..corpus.writers.concordance import concordance_header, concordance_rows
from ..errors import MetaphorError, needs_extra
from ..storage.grids import column_name
from ..storage.spreadsheets import Cell, write_table
from . import counts, explanations
from .counts import NO_VALUE, Common, CountedDocument, Distinctive, Rate
from .explanations import Fresh, Mapped
from .settings import check_same_setting, describe_setting

TABLE_NAMES = ("rates", "commonest", "distinctive", "concordance", "domains", "freshest")
_WHOLE_CORPUS = "All"
_DOC_ID = "doc_id"

Table = tuple[Sequence[str], Iterable[Sequence[Cell]]]


@dataclass
class Report:
    by: list[str]
    seed: int
    settings: list[str]
    uses_lemmas: bool
    total: Rate
    rates: list[Rate]
    commonest: list[Common]
    distinctive: list[Distinctive]
    # None where the results have no domains, or no novelty.
    domains: list[Mapped] | None
    freshest: list[Fresh] | None
    details: list[str]
    # The domains that the counts are narrowed to, under "source" and "target".
    chosen_domains: dict[str, list[str]]
    # Parallel lists. The records are kept for the concordance, without their judged words.
    records: list[Record]
    documents: list[CountedDocument]

    def describe_selection(self) -> str:
        """Which metaphors are counted, as in "source WAR and target ECONOMY". Empty for all."""
        conditions = [f"{side} {' or '.join(names)}" for side, names in self.chosen_domains.items()]
        limits = {record["model"].get("min_novelty") for record in self.records}
        if len(limits) > 1:
            conditions.append("enough novelty, in the documents that were filtered")
        elif (limit := limits.pop()) is not None:
            conditions.append(f"a novelty of {limit:g} or more")
        return " and ".join(conditions)

    def _tables(self) -> dict[str, Table]:
        columns = _meta_columns(self.records), self.details
        lines = (row for record in self.records for row in concordance_rows(record, *columns))
        tables = [
            (Rate._fields, self.rates),
            (Common._fields, self.commonest),
            (Distinctive._fields, self.distinctive),
            (concordance_header(*columns), lines),
            (Mapped._fields, self.domains),
            (Fresh._fields, self.freshest),
        ]
        named: Iterable[tuple[str, Any]] = zip(TABLE_NAMES, tables, strict=True)
        return {name: (header, rows) for name, (header, rows) in named if rows is not None}

    def write_tables(self, folder: str | Path) -> None:
        """Write each table as a CSV file."""
        tables = self._tables()
        for name, (header, rows) in tables.items():
            write_table(Path(folder) / f"{name}.csv", header, rows)
        # An earlier report's table would pass for one of this report's.
        for name, header in (("domains", Mapped._fields), ("freshest", Fresh._fields)):
            if name not in tables and _has_header(path := Path(folder) / f"{name}.csv", header):
                path.unlink()

    def data_frames(self) -> dict[str, Any]:
        """Each table as a pandas data frame."""
        with needs_extra("tables"):
            from pandas import DataFrame

        return {
            name: DataFrame(list(rows), columns=header)
            for name, (header, rows) in self._tables().items()
        }


def make_report(
    *paths: str | Path,
    by: str | Sequence[str] = (),
    seed: int = 0,
    mixed: bool = False,
    source: str | Sequence[str] = (),
    target: str | Sequence[str] = (),
) -> Report:
    """Count the `.jsonl` results of `annotate`, grouped by one or more of their columns.

    Results from different languages, models, thresholds or novelty filters are refused unless
    `mixed` is set. With `source` or `target`, only the metaphors of those domains count.
    """
    records, judged = _read(paths, mixed)
    chosen_domains = explanations.keep_domains(records, _as_list(source), _as_list(target))
    details = detail_names(record["model"] for record in records)
    by = _check_columns(_as_list(by), records)
    # Lemmas from only some of the documents would split one word's count in two.
    uses_lemmas = all(found["lemma"] for record in records for found in record["metaphors"])
    documents = [
        CountedDocument(_group(record, by), record["words"], count, _metaphors(record, uses_lemmas))
        for record, count in zip(records, judged, strict=True)
    ]
    groups: dict[str, list[CountedDocument]] = defaultdict(list)
    for document in documents:
        groups[document.group].append(document)
    return Report(
        by=by,
        seed=seed,
        settings=sorted(set(map(describe_setting, records))),
        uses_lemmas=uses_lemmas,
        total=counts.group_rate(_WHOLE_CORPUS, documents, seed),
        rates=[counts.group_rate(group, groups[group], seed) for group in sorted(groups)],
        commonest=counts.commonest(documents),
        distinctive=counts.distinctive(groups),
        domains=explanations.mappings(records, documents) if "source" in details else None,
        freshest=explanations.freshest(records, documents) if "novelty" in details else None,
        details=details,
        chosen_domains=chosen_domains,
        records=records,
        documents=documents,
    )


def _as_list(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _has_header(path: Path, header: Sequence[str]) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline().strip() == ",".join(header)


def _read(paths: Sequence[str | Path], mixed: bool) -> tuple[list[Record], list[int]]:
    """The records that have words, and how many of those were judged."""
    records: dict[tuple[str, str, str], Record] = {}
    judged = []
    for record in read_records(map(Path, paths)):
        if not record["words"]:
            continue
        if not mixed:
            first = next(iter(records.values()), record)
            check_same_setting(first, record, "Report them apart, or allow it with --mixed.")
        identity = record["doc_id"], record["text"], describe_setting(record)
        if records.setdefault(identity, record) is not record:
            raise MetaphorError(
                f"The document {record['doc_id']} is there twice, and would be counted twice. "
                "Give each result once."
            )
        judged.append(len(record["judged"]))
        record["judged"] = []
        record.pop("filtered_out", None)
    if not records:
        raise MetaphorError(f"There are no words to count in {', '.join(map(str, paths))}.")
    return list(records.values()), judged


def _meta_columns(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(column for record in records for column in record["meta"]))


def _check_columns(by: Sequence[str], records: Sequence[Record]) -> list[str]:
    columns = {column_name(column): column for column in [*_meta_columns(records), _DOC_ID]}
    for name in by:
        if column_name(name) not in columns:
            raise MetaphorError(
                f"There is no column {name!r} to group by. The results have: "
                f"{', '.join(columns.values())}."
            )
    return [columns[column_name(name)] for name in by]


def _group(record: Record, by: Sequence[str]) -> str:
    values = record["meta"] | {_DOC_ID: record["doc_id"]}
    names = [" ".join(values.get(column, "").split()) or NO_VALUE for column in by]
    return unicodedata.normalize("NFC", " / ".join(names)) or _WHOLE_CORPUS


def _metaphors(record: Record, uses_lemmas: bool) -> list[str]:
    return [
        unicodedata.normalize("NFC", (uses_lemmas and found["lemma"]) or found["word"]).lower()
        for found in record["metaphors"]
    ]
