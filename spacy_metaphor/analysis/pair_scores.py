"""Scoring a pair method on labelled pairs, and printing the scores as a table."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..scoring import Judgements, measure

Scores = dict[str, float | None]

COLUMNS = {
    "precision": "P",
    "recall": "R",
    "f1": "F1",
    "accuracy": "Accuracy",
    "auc": "AUC",
    "coverage": "Coverage",
}


def measure_pairs(scores: np.ndarray, is_metaphor: Sequence[bool]) -> Scores:
    """A pair that was not judged, as NaN, counts as literal."""
    blank = np.full(len(scores), "")
    judged = Judgements(np.array(is_metaphor), scores >= 0.5, np.nan_to_num(scores), blank, blank)
    return measure(judged) | {"coverage": float((~np.isnan(scores)).mean())}


def all_metaphor(is_metaphor: Sequence[bool]) -> Scores:
    return measure_pairs(np.ones(len(is_metaphor)), is_metaphor)


def markdown_table(
    rows: Mapping[str, Mapping[str, float | None]], columns: Mapping[str, str]
) -> str:
    lines = [["", *columns.values()], ["---"] * (len(columns) + 1)]
    for name, scores in rows.items():
        shares = (scores.get(key) for key in columns)
        lines.append([name, *("" if share is None else f"{share:.3f}" for share in shares)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
