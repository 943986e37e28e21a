"""Scoring a pair method on labelled pairs, and printing the scores as a table."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..gold.scoring import Judgements, measure
from ..storage.markdown import markdown_rows

Scores = dict[str, float | None]

COLUMNS = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "accuracy": "Accuracy",
    "auc": "AUC",
    "coverage": "Coverage",
}


def judge_pairs(scores: np.ndarray, is_metaphor: Sequence[bool]) -> Judgements:
    """A pair that was not judged, as NaN, counts as literal."""
    blank = np.full(len(scores), "")
    return Judgements(np.array(is_metaphor), scores >= 0.5, np.nan_to_num(scores), blank, blank)


def measure_pairs(scores: np.ndarray, is_metaphor: Sequence[bool]) -> Scores:
    coverage = float((~np.isnan(scores)).mean())
    return measure(judge_pairs(scores, is_metaphor)) | {"coverage": coverage}


def all_metaphor(is_metaphor: Sequence[bool]) -> Scores:
    return measure_pairs(np.ones(len(is_metaphor)), is_metaphor)


def markdown_table(
    rows: Mapping[str, Mapping[str, float | None]], columns: Mapping[str, str]
) -> str:
    lines = []
    for name, scores in rows.items():
        shares = (scores.get(key) for key in columns)
        lines.append([name, *("" if share is None else f"{share:.3f}" for share in shares)])
    return markdown_rows(["", *columns.values()], lines)
