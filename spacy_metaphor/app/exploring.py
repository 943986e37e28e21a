"""The routes of the page that explores a study. Its address holds the options of `report`."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Literal

import numpy as np
from flask import Blueprint, Response, redirect, request, send_file, url_for
from pydantic import BaseModel

from ..analysis import concordance
from ..analysis.index.reading import ROLES
from ..analysis.lines import Status
from ..analysis.report import Report
from ..analysis.selection import Filters, parts_of_speech
from ..analysis.study import Study
from ..analysis.topic import WINDOW
from ..analysis.view import make_view, with_groups
from ..errors import MetaphorError
from ..storage.spreadsheets import write_table
from .web import read_number, show_page, workspace

routes = Blueprint("exploring", __name__)

_MOST_GROUPS = 2000
_MOST_LINES = 5000
_LISTED_VALUES = 300
_SUGGESTED_GROUPS = range(2, 51)
_TIME_COLUMNS = ("year", "date", "aasta", "kuupäev", "rok", "data")
_SHOWN = {
    "": list(Status),
    "unchecked": [Status.UNCHECKED],
    "checked": [Status.CHECKED, Status.ADDED],
    "struck": [Status.STRUCK],
}


@routes.before_request
def _wait_for_turn() -> None:
    workspace().lock.acquire()


@routes.teardown_request
def _end_turn(error: BaseException | None) -> None:
    workspace().lock.release()


def address_filters() -> Filters:
    query = request.args
    options: dict[str, Any] = {field.name: query.getlist(field.name) for field in fields(Filters)}
    options |= {
        "window": read_number("window", int),
        "min_novelty": read_number("min_novelty", float),
    }
    text, match = query.get("search", "").strip(), query.get("match")
    options["search"] = None if match else text
    if match and text:
        options["word"] = [f"{text}*" if match == "start" else text]
    return Filters.of(**options)


def _report() -> Report:
    query = request.args
    by = tuple(filter(None, query.getlist("by")))
    return workspace().report(address_filters(), by, query.get("over", ""), query.get("step", ""))


@routes.get("/")
def page() -> Any:
    return (
        show_page("explore", window=WINDOW)
        if workspace().folder.results()
        else redirect(url_for("adding.page"))
    )


@routes.get("/start")
def suggest_view() -> Any:
    """The first view of a corpus, by the columns that look like a group and a time."""
    options: dict[str, Any] = {}
    with suppress(MetaphorError):
        study = workspace().study()
        for column in study.index.documents.columns:
            values = len(study.index.documents.values(column).names)
            if column in _TIME_COLUMNS and values > 1:
                with suppress(MetaphorError):
                    options.setdefault("over", study.timeline(column).column)
            elif values in _SUGGESTED_GROUPS and values < len(study.index.documents):
                options.setdefault("by", column)
    return redirect(url_for(".page", **options))


@routes.get("/choices")
def choices() -> Any:
    """What the filters' menus offer."""
    study = workspace().study()
    documents, table = study.index.documents, workspace().folder.domain_table
    return {
        "columns": {
            name: documents.values(name).names[:_LISTED_VALUES] for name in documents.columns
        },
        "pos": parts_of_speech(study),
        "used": {role: _sides(study, role, study.domains_in_use(role)) for role in ROLES},
        "known": {role: _sides(study, role, list(study.domains.families[role])) for role in ROLES},
        "domain_table": table and table.name,
    }


def _sides(study: Study, role: str, domains: list[str]) -> list[dict[str, str]]:
    return [
        {"domain": name, "family": study.domains.family(role, name)} for name in domains if name
    ]


@routes.get("/view")
def view() -> Any:
    return make_view(_report(), _MOST_GROUPS)


def _listed_rows(report: Report, with_struck: bool) -> np.ndarray:
    """Struck lines stay in the list on the page, so that they can be taken back."""
    shown = request.args.get("show", "")
    if shown not in _SHOWN:
        raise MetaphorError(f"There are no lines of the kind {shown!r}.")
    rows = (
        np.flatnonzero(report.selection.matches) if with_struck or shown else report.selection.rows
    )
    rows = rows[np.isin(report.study.lines.status[rows], _SHOWN[shown])]
    return concordance.sort_rows(report.study, report.groups, rows, request.args.get("order", ""))


def _count() -> int:
    return int(np.clip(read_number("count", int) or 1, 1, _MOST_LINES))


@routes.get("/lines")
def lines() -> Any:
    report, count = _report(), _count()
    rows = _listed_rows(report, with_struck=True)
    first = max(min(read_number("first", int) or 0, (len(rows) - 1) // count * count), 0)
    described = concordance.describe_lines(report.study, rows[first : first + count])
    return {"lines": with_groups(report, described), "total": len(rows), "first": first}


@routes.get("/table")
def table() -> Any:
    report = _report()
    rows = _listed_rows(report, with_struck=False)
    header, cells = concordance.table(report.study, rows[: _count()], for_editing=True)
    return {"rows": [header, *cells], "total": len(rows)}


@routes.get("/passage")
def passage() -> Any:
    document, start, end = (read_number(name, int) or 0 for name in ("document", "start", "end"))
    return concordance.passage(workspace().study(), document, start, end)


@routes.get("/lines.<any(csv, xlsx):suffix>")
def save_lines(suffix: Literal["csv", "xlsx"]) -> Response:
    report = _report()
    cells = concordance.table(report.study, _listed_rows(report, False), for_editing=True)
    return _download(f"lines.{suffix}", lambda path: write_table(path, *cells))


@routes.get("/report.html")
def save_page() -> Response:
    return _download("report.html", _report().write_page)


@routes.get("/tables.zip")
def save_tables() -> Response:
    def write(path: Path) -> None:
        _report().write_tables(folder := path.with_suffix(""))
        shutil.make_archive(str(folder), "zip", folder)

    return _download("tables.zip", write)


def _download(name: str, write: Callable[[Path], object]) -> Response:
    copy = TemporaryFile()  # noqa: SIM115 (The response closes it.)
    with workspace().folder.scratch() as scratch:
        write(scratch / name)
        with (scratch / name).open("rb") as file:
            shutil.copyfileobj(file, copy)
    copy.seek(0)
    return send_file(copy, as_attachment=True, download_name=name)


class _Edit(BaseModel):
    document: int
    start: int
    end: int
    # As the page showed it, in case the results have changed since.
    word: str
    metaphor: bool | None
    domains: dict[Literal["source", "target"], str] = {}


@routes.post("/correction")
def correct() -> Any:
    edit = _Edit.model_validate_json(request.get_data())
    workspace().correct(**edit.model_dump())
    return {}


@routes.put("/corrections/<name>")
def load_corrections(name: str) -> Any:
    return {"count": workspace().load_corrections(name, request.stream)}


@routes.put("/domains/<name>")
def load_domains(name: str) -> Any:
    workspace().load_domains(name, request.stream)
    return {}


@routes.delete("/domains")
def drop_domains() -> Any:
    workspace().drop_domains()
    return {}
