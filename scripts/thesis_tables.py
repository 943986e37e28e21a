"""Tables 15 to 18 of Kittask (2021), measured on our data and set beside her figures."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import typer

from spacy_metaphor.cli.pairs import PIPELINE
from spacy_metaphor.evaluation.pair_scores import (
    COLUMNS,
    Scores,
    all_metaphor,
    markdown_table,
    measure_pairs,
)
from spacy_metaphor.methods import method_class
from spacy_metaphor.pairs.finding import Pair
from spacy_metaphor.pairs.method import DEFAULT
from spacy_metaphor.storage.files import refuse_to_overwrite, written_whole
from spacy_metaphor.storage.model_folder import ModelFolder
from spacy_metaphor.storage.spreadsheets import read_table
from spacy_metaphor.training.datasets.labelled_pairs import read_labelled_pairs

_TITLES = {
    "15": "The thesis's best visual recipes",
    "16": "WordNet best fit",
    "17": "Visual fusion with BERT",
    "18": "Visual fusion with skip-gram",
}
_HERS = {"precision": "Thesis P", "recall": "Thesis R", "f1": "Thesis F1"}


def print_thesis_tables(
    model: Path = typer.Argument(help="A model folder of the WordNet and visual methods."),
    pipeline: str = PIPELINE,
    test: Path = typer.Option(..., help="Balanced phrases."),
    most: int = typer.Option(500, min=2, help="How many of them to take. The thesis has 500."),
    figures: Path = typer.Option(Path("assets/thesis/tables.tsv"), help="The thesis's figures."),
    output: Path | None = typer.Option(None, help="Also write the tables to this Markdown file."),
) -> None:
    """Print the thesis's tables 15 to 18 from our data, beside its figures."""
    if output is not None:
        refuse_to_overwrite([test, figures], output)
    pairs, labels = read_labelled_pairs(test, pipeline, most)
    text = thesis_tables(ModelFolder.from_disk(model), pairs, labels, figures)
    print(text)
    if output is not None:
        with written_whole(output) as draft:
            draft.write_text(text, encoding="utf-8")


def thesis_tables(
    folder: ModelFolder, pairs: Sequence[Pair], labels: Sequence[bool], figures: Path
) -> str:
    lang = folder.meta["lang"]
    measured: dict[tuple[str, str], Scores] = {}
    in_use: list[object] = []  # Keeps the encoder loaded from one BERT variant to the next.

    def ours(method: str, variant: str) -> Scores:
        if (method, variant) not in measured:
            scorer = method_class(method)(folder, lang=lang, variant=variant)
            if "bert" in variant:
                in_use[:] = [scorer]
            measured[method, variant] = measure_pairs(scorer.score_pairs(pairs), labels)
        return measured[method, variant]

    tables: dict[str, dict[str, Scores]] = defaultdict(dict)
    for row in read_table(figures, ["table", "method", "variant"]):
        rows, method, variant = (
            tables[row.cells["table"]],
            row.cells["method"],
            row.cells["variant"],
        )
        rows.setdefault("All metaphor", all_metaphor(labels))
        rows.setdefault(f"`{DEFAULT}`", ours(method, DEFAULT))
        hers = {
            _HERS[key]: float(cell) for key in _HERS if (cell := row.cells.get(f"{lang}_{key}"))
        }
        rows[f"`{variant}`"] = ours(method, variant) | hers
    columns = COLUMNS | {name: name for name in _HERS.values()}
    return "\n".join(
        f"### Table {number}. {_TITLES[number]} ({lang}, {len(pairs):,} pairs)\n\n"
        + markdown_table(rows, columns)
        for number, rows in tables.items()
    )
