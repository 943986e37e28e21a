"""A report as the plain data that the page's scripts draw, in a file or in the app."""

from collections.abc import Iterable
from itertools import groupby, islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from ..corpus.records import NOT_BLEACHED, VIVID
from . import explanations, methods
from .concordance import describe_lines, passage
from .expressions import CLUSTER_RULE, EXPRESSION_RULE
from .index.documents import NO_VALUE
from .index.reading import ROLES
from .rates import Rate, rate_digits
from .trend import Series

if TYPE_CHECKING:
    from .report import Report

_COMMONEST = 60
_DISTINCTIVE = 10
_LEADING_MAPPINGS = 8
_SERIES = 6
_CLUSTERS = 6
_CLUSTER_CONTEXT = 70
_CELLS_PER_GROUP = 15

Data = dict[str, Any]


def make_view(report: "Report", most_groups: int) -> Data:
    """Of more groups than `most_groups`, it has those with the most words."""
    selection, study = report.selection, report.study
    words = report.groups.sum(report.tally.words)
    shown = np.sort(np.argsort(-words, kind="stable")[:most_groups]).tolist()
    names = {report.groups.names[code] for code in shown}
    fresh = explanations.freshest_rows(selection, report.groups)
    return {
        "title": _title(report),
        "selection": report.describe_selection(),
        "lead": methods.describe_total(report),
        "corrected": methods.describe_corrected(report),
        "checking": methods.describe_checking(report),
        "topic": methods.describe_topic(report),
        "review": report.errors and report.errors.describe(report.by),
        "notices": report.notices,
        "methods": report.methods,
        "rules": {
            "interval": methods.INTERVAL_RULE,
            "trend": methods.TREND_RULE,
            "expression": EXPRESSION_RULE,
            "cluster": CLUSTER_RULE,
        },
        "levels": {"conventional": NOT_BLEACHED, "vivid": VIVID},
        "none": NO_VALUE,
        "lang": study.index.languages[0],
        "details": report.details,
        "uses_lemmas": report.uses_lemmas,
        "digits": rate_digits(report.total),
        "by": report.by,
        "total": _known(report.total),
        "group_count": len(report.rates),
        "rates": [_known(report.rates[code]) for code in shown],
        "trend": _trend(report),
        "commonest": [row._asdict() for row in report.commonest[:_COMMONEST]],
        "metaphor_count": len(report.commonest),
        "distinctive": [
            _distinctive(group, list(rows))
            for group, rows in groupby(report.distinctive, attrgetter("group"))
            if group in names
        ],
        "freshest": with_groups(report, describe_lines(study, fresh)),
        **(_domains(report, most_groups) if "source" in report.details else {}),
    }


def with_groups(report: "Report", lines: Iterable[Data]) -> list[Data]:
    names, codes = report.groups
    return [line | {"group": names[codes[line["document"]]]} for line in lines]


def _title(report: "Report") -> str:
    about = report.selection.filters.about
    parts = [
        "Metaphors",
        about and f"about {', '.join(about)}",
        report.by and f"by {' and '.join(report.by)}",
    ]
    return " ".join(str(part) for part in parts if part)


def _known(rate: Rate) -> Data:
    return {name: value for name, value in rate._asdict().items() if value is not None}


def _distinctive(group: str, rows: list[Any]) -> Data:
    words = [row._asdict() for row in islice(rows, _DISTINCTIVE)]
    return {"group": group, "words": words, "count": len(rows)}


def _trend(report: "Report") -> Data | None:
    if not (trend := report.trend):
        return None
    periods = trend.periods

    def describe(lines: Iterable[Series], count: int) -> Data:
        series = [
            {
                "name": s.name,
                "rates": list(map(_known, s.rates)),
                "test": s.describe_test(periods.step),
            }
            for s in lines
        ]
        return {"series": series, "count": count}

    groups = trend.by_group(report.groups, _SERIES) if report.by else ()
    return {
        "column": trend.column,
        "step": periods.step,
        "periods": [
            {"label": label, "place": place, "where": f"{trend.column}={first}..{last}"}
            for label, place, (first, last) in zip(
                periods.groups.names, periods.places, periods.bounds, strict=True
            )
        ],
        "all": describe([trend.overall], 1),
        "group": describe(groups, len(report.rates)),
        "source": describe(trend.by_source(_SERIES), len(trend.source_families())),
    }


def _domains(report: "Report", most_groups: int) -> Data:
    selection, study, groups = report.selection, report.study, report.groups
    mappings = explanations.Mappings(selection, groups)
    is_by_group = len(groups.names) <= most_groups
    if not is_by_group or len(mappings.uses) > _CELLS_PER_GROUP * most_groups:
        is_by_group, groups = False, study.index.documents.groups([]).among(selection.documents)
        mappings = explanations.Mappings(selection, groups)
    names = [name or NO_VALUE for name in study.lines.domain_names.spelled]
    columns = mappings.group, mappings.source, mappings.target, mappings.uses, mappings.checked
    leading, pairs = explanations.leading_mappings(selection, _LEADING_MAPPINGS)
    clusters, cluster_count = explanations.cluster_rows(selection, _CLUSTERS)
    return {
        "domains": {
            "names": names,
            "families": {role: [study.domains.family(role, n) for n in names] for role in ROLES},
            "is_by_group": is_by_group,
            "groups": groups.names,
            "words": explanations.words_with_domains(selection, groups).tolist(),
            "mentions": groups.sum(
                report.tally.occasions * study.index.documents.has_domains
            ).tolist(),
            "cells": np.column_stack(columns).tolist(),
        },
        "leading": leading,
        "mapping_count": pairs,
        "clusters": [_cluster(report, rows) for rows in clusters],
        "cluster_count": cluster_count,
    }


def _cluster(report: "Report", rows: np.ndarray) -> Data:
    study = report.study
    cluster = explanations.describe_cluster(report.selection, report.groups, rows)
    place = int(study.lines.document[rows[0]]), cluster.start, cluster.end
    text = passage(study, *place, reach=_CLUSTER_CONTEXT)
    own = [line for line in text["lines"] if line["cluster"] == study.clusters[rows[0]]]
    return cluster._asdict() | text | {"lines": own}
