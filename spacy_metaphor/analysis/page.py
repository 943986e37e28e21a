"""The report as one HTML page that needs no other file and no network."""

import random
from itertools import groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

from .. import __version__
from ..corpus.writers.concordance import context, detail_cells
from ..storage.files import written_whole
from .counts import NO_VALUE, rate_digits
from .explanations import has_domains, words_with_domains
from .report import Report
from .statistics import FEWEST_UNITS, RESAMPLES

_COMMONEST_SHOWN = 60
_DISTINCTIVE_SHOWN = 10
# About a million words' worth. Many more would make the page slow to open.
MOST_LINES = 150_000
_CONTEXT_CHARACTERS = 60


def write_page(report: Report, path: Path) -> None:
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader("spacy_metaphor.analysis"), autoescape=True)
    templates.filters["number"] = "{:,}".format
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = templates.get_template("report.html").render(
        title=f"Metaphors by {' and '.join(report.by)}" if report.by else "Metaphors",
        report=report,
        total=report.total,
        grouped=len(report.rates) > 1,
        selection=report.describe_selection(),
        unexplained=sum(not has_domains(record) for record in report.records),
        data=_page_data(report),
        resamples=RESAMPLES,
        fewest_documents=FEWEST_UNITS,
        version=__version__,
    )
    with written_whole(path) as draft:
        draft.write_text(page, "utf-8")


def _page_data(report: Report) -> dict[str, Any]:
    return {
        "overall": report.total.per_1000_words,
        "rates": [rate._asdict() for rate in report.rates],
        "commonest": [row._asdict() for row in report.commonest[:_COMMONEST_SHOWN]],
        "distinctive": [
            row._asdict()
            for _, rows in groupby(report.distinctive, attrgetter("group"))
            for row in islice(rows, _DISTINCTIVE_SHOWN)
        ],
        "documents": [
            [record["doc_id"], document.group]
            for record, document in zip(report.records, report.documents, strict=True)
        ],
        "digits": rate_digits(report.total),
        "details": report.details,
        "lines": _lines(report),
        "none": NO_VALUE,
        "domains": report.domains,
        "domain_words": list(words_with_domains(report.records, report.documents).items()),
        "freshest": [row._asdict() for row in report.freshest or ()],
    }


def _lines(report: Report) -> list[list[Any]]:
    places = [
        (source, index)
        for source, document in enumerate(report.documents)
        for index in range(len(document.metaphors))
    ]
    if len(places) > MOST_LINES:
        places = sorted(random.Random(report.seed).sample(places, MOST_LINES))
    lines = []
    for source, index in places:
        record, metaphor = report.records[source], report.documents[source].metaphors[index]
        found = record["metaphors"][index]
        left, right = context(record["text"], found["start"], found["end"], _CONTEXT_CHARACTERS)
        line = [source, left, found["word"], right, round(found["score"], 2), metaphor]
        lines.append([*line, *detail_cells(found, report.details)])
    return lines
