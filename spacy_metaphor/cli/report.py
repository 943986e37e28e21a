"""`spacy-metaphor report`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from ..corpus.writers.highlighting import printable
from .messages import tell

if TYPE_CHECKING:
    from ..analysis import Report

_GROUPS_PRINTED = 20


def _filter(default: Any, metavar: str, help: str) -> Any:
    return typer.Option(default, metavar=metavar, help=help, rich_help_panel="Which metaphors")


def _own(default: Any, metavar: str, help: str) -> Any:
    return typer.Option(default, metavar=metavar, help=help, rich_help_panel="Your own work")


# `review` takes these too.
RESULTS = typer.Argument(help=".jsonl files from `annotate`, or folders of them.")
ABOUT = _filter([], "WORD", "Said of this topic, or near it. May be repeated; * is a wildcard.")
WINDOW = _filter(None, "N", "How many words from the topic a metaphor may be. By default, 7.")
SOURCE = _filter([], "DOMAIN", "From this source family or domain, such as war. May be repeated.")
TARGET = _filter([], "DOMAIN", "With this target family or domain. May be repeated.")
MIN_NOVELTY = _filter(
    None, "N", "This fresh or more: 0.15 drops the bleached, 0.45 keeps the vivid."
)
POS = _filter([], "TAG", "Of this part of speech: noun, verb, adj or adv. May be repeated.")
IGNORE = _filter([], "WORD", "Leave out this word or phrase. May be repeated; * is a wildcard.")
WORD = _filter([], "WORD", "Only this metaphor. May be repeated; * is a wildcard.")
SEARCH = _filter(None, "TEXT", "Only the lines that hold this text.")
WHERE = _filter([], "COLUMN=VALUE", "In these documents, as in speaker=Nixon or year=1970..1979.")
DOMAINS = _own(None, "TABLE", "Your own domains and families.")
CORRECTIONS = _own([], "FILE", "A concordance that you edited, or a corrections.json.")
_REVIEW = _own([], "FOLDER", "Correct the rates by what `review import --output` wrote here.")


def report(
    results: list[Path] = RESULTS,
    by: list[str] = typer.Option([], help="The column to group by, or doc_id. May be repeated."),
    over: str | None = typer.Option(
        None, metavar="COLUMN", help="Follow the rates over this year, date or number."
    ),
    step: str | None = typer.Option(
        None, metavar="N", help="A period's length: a number, or for dates also month or week."
    ),
    about: list[str] = ABOUT,
    window: int | None = WINDOW,
    source: list[str] = SOURCE,
    target: list[str] = TARGET,
    min_novelty: float | None = MIN_NOVELTY,
    pos: list[str] = POS,
    ignore: list[str] = IGNORE,
    word: list[str] = WORD,
    search: str | None = SEARCH,
    where: list[str] = WHERE,
    domains: Path | None = DOMAINS,
    corrections: list[Path] = CORRECTIONS,
    review: list[Path] = _REVIEW,
    output: Path = typer.Option(Path("report.html"), "--output", "-o", help="The page to write."),
    tables: Path | None = typer.Option(
        None, help="The folder for the CSV tables. By default report-tables, for report.html."
    ),
    seed: int = typer.Option(0, min=0, help="Picks the lines of a page that cannot hold them all."),
    mixed: bool = typer.Option(
        False, "--mixed", help="Allow results from different languages, models or settings."
    ),
) -> None:
    """Count metaphors by topic, group and time, and write a page with figures and a concordance."""
    options = dict(locals())
    from ..analysis import make_report

    options["tables"] = tables = tables or output.with_name(f"{output.stem}-tables")
    counted = make_report(*options.pop("results"), **options)
    for notice in counted.notices:
        tell(notice)
    print(*map(printable, _summary(counted)), sep="\n")
    print(printable(f"Wrote {output}, and its tables in {tables}"))


def _summary(counted: "Report") -> Iterator[str]:
    from ..analysis import methods
    from ..analysis.rates import rate_digits

    total, filters = counted.total, counted.selection.filters
    if selection := counted.describe_selection():
        yield f"Counting only metaphors {selection}."
    if topic := methods.describe_topic(counted):
        yield topic
    if (filters.source or filters.target) and len(counted.rates) > 1 and total.metaphors:
        yield from _ranking(counted)
    mentions = ""
    if total.per_100_mentions is not None:
        mentions = f", and {total.per_100_mentions:.1f} per 100 mentions"
    yield (
        f"{total.metaphors:,} metaphors in {total.words:,} words: "
        f"{total.per_1000_words:.{rate_digits(total)}f} per 1,000{mentions}. "
        f"Documents: {total.documents:,}. Groups: {len(counted.rates):,}."
    )
    if counted.study.corrections:
        yield methods.describe_checking(counted)
    if corrected := methods.describe_corrected(counted):
        yield corrected
    if trend := counted.trend:
        yield f"The rate {trend.overall.describe_test(trend.periods.step)}."


def _ranking(counted: "Report") -> Iterator[str]:
    """The groups that use the chosen domains, the highest rate first."""
    has_topic = counted.total.mentions is not None
    using = [
        ((rate.per_100_mentions or 0) if has_topic else rate.per_1000_words, rate)
        for rate in counted.rates
        if rate.metaphors
    ]
    using.sort(key=lambda pair: -pair[0])
    heading = "Per 100 mentions" if has_topic else "Per 1,000"
    yield f"{heading}    Uses  {' / '.join(counted.by)}"
    for value, rate in using[:_GROUPS_PRINTED]:
        yield f"{value:{len(heading)}.2f} {rate.metaphors:7,}  {rate.group}"
    if others := using[_GROUPS_PRINTED:]:
        yield f"Groups with lower rates: {len(others):,}."
    if unused := len(counted.rates) - len(using):
        yield f"Groups with none: {unused:,}."
