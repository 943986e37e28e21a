"""`spacy-metaphor calibrate`, `evaluate-pairs` and `pair-set`"""

from pathlib import Path

import numpy as np
import srsly
import typer

from ..evaluation.pair_scores import COLUMNS, all_metaphor, markdown_table, measure_pairs
from ..methods import load_pair_method
from ..pairs.calibration import best_decision_point, with_decision_point
from ..storage.files import refuse_to_overwrite, written_whole
from ..storage.model_folder import ModelFolder, refuse_other_files
from ..training.datasets.labelled_pairs import (
    read_labelled_pairs,
    write_pair_set,
)

PIPELINE = typer.Option(..., help="A spaCy pipeline that gives lemmas and a parse.")
_METHOD = typer.Option("wordnet", help="wordnet, visual or hgfc.")
_VARIANT = typer.Option(None, help="One of the thesis's recipes. By default, the method's best.")
_MODEL = typer.Option(None, help="A model folder. By default, the shipped one.")


def calibrate(
    seeds: Path = typer.Argument(help="A table of phrases labelled M or L, about 30 of each."),
    pipeline: str = PIPELINE,
    output: Path = typer.Option(..., "--output", "-o", help="The folder for the `model` option."),
    method: str = _METHOD,
    variant: str | None = _VARIANT,
    model: Path | None = _MODEL,
    encoder: str | None = typer.Option(None, help="Another encoder for a BERT variant."),
) -> None:
    """Set a pair method's threshold to the most accurate on your own seed phrases."""
    refuse_other_files(output)
    pairs, labels = read_labelled_pairs(seeds, pipeline)
    scorer = load_pair_method(pairs[0].doc.lang_, method, variant, model, encoder)
    measures = scorer.measure_all(pairs)
    point = best_decision_point(measures, np.array(labels))
    folder = with_decision_point(scorer.folder, method, scorer.variant, point)
    name = f"{folder.meta['name'].removesuffix('-calibrated')}-calibrated"
    ModelFolder({**folder.meta, "name": name}, folder.files).to_disk(output)
    print(markdown_table({"Seeds": measure_pairs(point.scores(measures), labels)}, COLUMNS))
    config = {"method": method, "variant": variant, "model": str(output)}
    print(f"Use it with config={ {key: config[key] for key in config if config[key]} }.")


def evaluate_pairs(
    phrases: Path = typer.Argument(help="Labelled phrases, such as the thesis's evaluation files."),
    pipeline: str = PIPELINE,
    method: str = _METHOD,
    variant: str | None = _VARIANT,
    model: Path | None = _MODEL,
    output: Path | None = typer.Option(None, help="Also write the scores to this JSON file."),
) -> None:
    """Score a pair method on labelled phrases. A pair that it cannot judge counts as literal."""
    if output is not None:
        refuse_to_overwrite([phrases], output)
    pairs, labels = read_labelled_pairs(phrases, pipeline)
    scorer = load_pair_method(pairs[0].doc.lang_, method, variant, model)
    scores = measure_pairs(scorer.score_pairs(pairs), labels)
    print(f"{phrases}: {len(labels):,} pairs, {sum(labels):,} of them metaphorical\n")
    print(markdown_table({method: scores, "All metaphor": all_metaphor(labels)}, COLUMNS))
    if output is not None:
        with written_whole(output) as draft:
            srsly.write_json(draft, scores)


def pair_set(
    gold: list[Path] = typer.Argument(help="Gold .spacy files, or folders of them."),
    pipeline: str = PIPELINE,
    output: Path = typer.Option(..., "--output", "-o", help="The .tsv file to write."),
    most: int | None = typer.Option(None, min=2, help="How many pairs to keep. By default, all."),
) -> None:
    """Draw a balanced set of verb-noun pairs, with their sentences, from gold data."""
    refuse_to_overwrite(gold, output)
    print(f"{output}: {write_pair_set(gold, pipeline, output, most):,} pairs")
