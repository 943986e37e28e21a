"""A report's tables, and the folder that they are written to."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..storage.files import written_whole
from ..storage.spreadsheets import Cell, write_table
from . import concordance
from .corrections import format as corrections
from .counts import Common, Distinctive
from .explanations import Cluster, Fresh, Mapped, cluster_rows, describe_cluster
from .methods import CITATION
from .rates import REVIEW_COLUMNS, TOPIC_COLUMNS, TOPIC_REVIEW_COLUMNS, Rate
from .trend import Series

if TYPE_CHECKING:
    from .report import Report

Table = tuple[Sequence[str], Iterable[Sequence[Cell]]]

_TEST_COLUMNS = ("by", "name", "metaphors", "step", "change_percent", "p_value")
# Those that only some reports have, with how their headers start.
_OPTIONAL = {
    "domains": Mapped._fields[:6],
    "freshest": Fresh._fields,
    "clusters": Cluster._fields,
    "trend": ("period", *Rate._fields[:8]),
    "trend_sources": ("period", "source", *Rate._fields[1:8]),
    "trend_tests": _TEST_COLUMNS,
}
TABLE_NAMES = ("rates", "commonest", "distinctive", "concordance", *_OPTIONAL)


def make_tables(report: "Report") -> dict[str, Table]:
    selection = report.selection
    rate_columns = _rate_columns(report, is_corrected=bool(report.errors))
    tables: dict[str, Table] = {
        "rates": (rate_columns, (_cells(rate, rate_columns) for rate in report.rates)),
        "commonest": (Common._fields, report.commonest),
        "distinctive": (Distinctive._fields, report.distinctive),
        "concordance": concordance.table(report.study, selection.rows),
    }
    if report.domains is not None:
        tables["domains"] = Mapped._fields, report.domains
        clusters = (
            describe_cluster(selection, report.groups, r) for r in cluster_rows(selection)[0]
        )
        tables["clusters"] = Cluster._fields, clusters
    if report.freshest is not None:
        tables["freshest"] = Fresh._fields, report.freshest
    return tables | _trend_tables(report)


def _trend_tables(report: "Report") -> dict[str, Table]:
    if not (trend := report.trend):
        return {}
    columns = _rate_columns(report, is_corrected=False)[1:]
    groups = list(trend.by_group(report.groups)) if report.by else []
    sources = list(trend.by_source())

    def rows(lines: Sequence[Series]) -> Iterator[list[Cell]]:
        for series in lines:
            yield from ([rate.group, series.name, *_cells(rate, columns)] for rate in series.rates)

    kinds = {"all": [trend.overall], "group": groups, "source": sources}
    tests: list[list[Cell]] = [
        [kind, name, sum(rate.metaphors for rate in rates), trend.periods.step, change, p_value]
        for kind, lines in kinds.items()
        for name, rates, change, p_value in lines
    ]
    tables: dict[str, Table] = {
        "trend": (["period", "group", *columns], rows(groups or [trend.overall])),
        "trend_tests": (_TEST_COLUMNS, tests),
    }
    if "source" in report.details:
        tables["trend_sources"] = ["period", "source", *columns], rows(sources)
    return tables


def _rate_columns(report: "Report", is_corrected: bool) -> list[str]:
    absent = [] if is_corrected else [*REVIEW_COLUMNS, *TOPIC_REVIEW_COLUMNS]
    absent += [] if report.selection.topic else [*TOPIC_COLUMNS, *TOPIC_REVIEW_COLUMNS]
    return [name for name in Rate._fields if name not in absent]


def _cells(rate: Rate, columns: Sequence[str]) -> list[Any]:
    return [getattr(rate, name) for name in columns]


def write_tables(report: "Report", folder: Path) -> list[str]:
    """Gives notices of what was left as it is."""
    tables = make_tables(report)
    notices = _write_concordance(folder, tables.pop("concordance"), report.study.own_files)
    for name, (header, rows) in tables.items():
        write_table(folder / f"{name}.csv", header, rows)
    # An earlier report's table would pass for one of this report's.
    for name, start in _OPTIONAL.items():
        if name not in tables and _starts_with(path := folder / f"{name}.csv", start):
            path.unlink()
    with written_whole(folder / "methods.txt") as draft:
        draft.write_text(f"{report.methods}\n\nTo cite the software: {CITATION}\n", "utf-8")
    if made := report.study.all_corrections:
        _keep_corrections(folder / corrections.FILE_NAME, made)
    return notices


def _keep_corrections(path: Path, made: Sequence[corrections.Correction]) -> None:
    """Adds to those that are there, whose sheet may be gone."""
    earlier = corrections.read_file(path) if path.exists() else []
    by_word = {(c.doc_id, c.checksum, c.start): c for c in [*earlier, *made]}
    corrections.write_file(path, by_word.values())


def _write_concordance(folder: Path, table: Table, inputs: Sequence[Path]) -> list[str]:
    """One that has been saved again since it was written may hold corrections, and so stays."""
    path, notices = folder / "concordance.csv", []
    while path.exists() and (_is_edited(path) or any(map(path.samefile, inputs))):
        kept, path = path, path.with_stem(f"{path.stem}-new")
        notices = [f"{kept} was edited, so it stays as it is. The new lines are in {path.name}."]
    write_table(path, *table)
    _receipt(path).write_text(_checksum(path))
    return notices


def _receipt(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _is_edited(path: Path) -> bool:
    return _receipt(path).exists() and _receipt(path).read_text() != _checksum(path)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _starts_with(path: Path, header: Sequence[str]) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline().startswith(",".join(header))
