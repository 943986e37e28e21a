"""`spacy-metaphor report`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from ..corpus.writers.highlighting import printable
from ..errors import MetaphorError
from ..storage.files import find_files, refuse_to_overwrite

if TYPE_CHECKING:
    from ..analysis import Report

_GROUPS_PRINTED = 20


def report(
    results: list[Path] = typer.Argument(help=".jsonl files from `annotate`, or folders of them."),
    by: list[str] = typer.Option([], help="The column to group by, or doc_id. May be repeated."),
    source: list[str] = typer.Option(
        [], metavar="DOMAIN", help="Count only this source domain, such as war. May be repeated."
    ),
    target: list[str] = typer.Option(
        [], metavar="DOMAIN", help="Count only this target domain. May be repeated."
    ),
    output: Path = typer.Option(Path("report.html"), help="The page to write."),
    tables: Path | None = typer.Option(
        None, help="The folder for the CSV tables. By default report-tables, for report.html."
    ),
    seed: int = typer.Option(0, min=0, help="Seeds the resampling."),
    mixed: bool = typer.Option(
        False, "--mixed", help="Allow results from different languages, models or settings."
    ),
) -> None:
    """Count metaphors by group, and write a page with a chart, word lists and a concordance."""
    from ..analysis.counts import rate_digits
    from ..analysis.page import write_page
    from ..analysis.report import TABLE_NAMES, make_report

    if output.suffix.lower() not in (".html", ".htm"):
        raise MetaphorError(f"The report is a web page. End the name {output} in .html.")
    tables = tables or output.with_name(f"{output.stem}-tables")
    inputs = find_files(results, "*.jsonl")
    for path in [output, *(tables / f"{name}.csv" for name in TABLE_NAMES)]:
        refuse_to_overwrite(inputs, path)
    counted = make_report(*results, by=by, seed=seed, mixed=mixed, source=source, target=target)
    counted.write_tables(tables)
    write_page(counted, output)
    total = counted.total
    if selection := counted.describe_selection():
        print(printable(f"Counting only metaphors with {selection}."))
    if counted.chosen_domains and len(counted.rates) > 1 and total.metaphors:
        print(*map(printable, _ranking(counted)), sep="\n")
    print(
        f"{total.metaphors:,} metaphors in {total.words:,} words: "
        f"{total.per_1000_words:.{rate_digits(total)}f} per 1,000. "
        f"Documents: {total.documents:,}. Groups: {len(counted.rates):,}.\n"
        f"Wrote {output}, and its tables in {tables}"
    )


def _ranking(counted: "Report") -> Iterator[str]:
    """The groups that use the chosen domains, the highest rate first."""
    using = [rate for rate in counted.rates if rate.metaphors]
    using.sort(key=lambda rate: -rate.per_1000_words)
    yield f"Per 1,000    Uses  {' / '.join(counted.by)}"
    for rate in using[:_GROUPS_PRINTED]:
        yield f"{rate.per_1000_words:9.2f} {rate.metaphors:7,}  {rate.group}"
    if others := using[_GROUPS_PRINTED:]:
        yield f"Groups with lower rates: {len(others):,}."
    if unused := len(counted.rates) - len(using):
        yield f"Groups with none: {unused:,}."
