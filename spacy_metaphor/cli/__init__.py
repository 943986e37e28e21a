"""The `spacy-metaphor` command: thin wrappers over the rest of the package."""

import sys

import typer

from ..errors import MetaphorError
from . import (
    annotate,
    bilstm,
    data,
    distil,
    evaluate,
    explain_model,
    export,
    hgfc,
    hosts,
    mappings,
    pair_model,
    pairs,
    parse,
    pictures,
    report,
    results,
    review,
)

_PROJECT_STEPS = "Steps of the spaCy project"

app = typer.Typer(
    name="spacy-metaphor",
    help="Find metaphors in text, and train and evaluate the models that do.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(annotate.annotate)
app.command()(report.report)
app.add_typer(review.app, name="review")
app.command()(evaluate.evaluate)
app.command()(export.export)
app.command()(parse.parse)
app.command()(mappings.mappings)
app.add_typer(hgfc.app, name="hgfc")
app.command()(pairs.calibrate)
app.command()(pairs.evaluate_pairs)
app.command()(pictures.pictures)
app.command(rich_help_panel=_PROJECT_STEPS)(pictures.picture_sets)
for step in (
    data.convert,
    hosts.convert_host,
    distil.sample_text,
    distil.label,
    distil.shrink,
    pairs.pair_set,
    results.results,
):
    app.command(rich_help_panel=_PROJECT_STEPS)(step)
app.add_typer(pair_model.app, name="pair-model", rich_help_panel=_PROJECT_STEPS)
app.add_typer(explain_model.app, name="explain-model", rich_help_panel=_PROJECT_STEPS)
app.add_typer(bilstm.app, name="bilstm", rich_help_panel=_PROJECT_STEPS)


def main() -> None:
    try:
        app(prog_name="spacy-metaphor")
    except (MetaphorError, ModuleNotFoundError, OSError) as error:
        sys.exit(f"Error: {error}")
