"""A training logger that keeps each epoch's dev scores beside the trained pipelines.

spaCy's own `output_file` is not written if it exists, so a second run would plot the first.
"""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import srsly
from spacy.language import Language
from spacy.training.loggers import console_logger_v3

from ..errors import MetaphorError
from ..storage.files import written_whole

FORMAT_VERSION = 1
_FILE_NAME = "history.json"


def log_history(nlp: Language, *streams: IO) -> tuple[Callable, Callable]:
    print_step, finish = console_logger_v3()(nlp, *streams)
    epochs: dict[int, dict[str, float]] = {}

    def log_step(info: dict[str, Any] | None) -> None:
        print_step(info)
        if info is not None and "output_path" in info:
            # spaCy counts from 0, so an epoch's first scores are those after so many whole epochs.
            epochs.setdefault(info["epoch"], info["other_scores"])
            with written_whole(Path(info["output_path"]).with_name(_FILE_NAME)) as draft:
                srsly.write_json(draft, {"format": FORMAT_VERSION, "epochs": epochs})

    return log_step, finish


def read_history(run: Path, score: str) -> dict[int, float]:
    """One dev score, by the number of whole epochs trained."""
    path = run / _FILE_NAME
    stored = srsly.read_json(path) if path.is_file() else {}
    if stored.get("format") != FORMAT_VERSION:
        raise MetaphorError(
            f"{run} has no {_FILE_NAME} of format {FORMAT_VERSION}. "
            "Give the --output folder of `spacy train configs/bilstm_crf.cfg`."
        )
    return {int(epoch): scores[score] for epoch, scores in stored["epochs"].items()}
