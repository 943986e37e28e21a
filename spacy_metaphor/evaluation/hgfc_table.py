"""Table 14 of Kittask (2021), with our figures beside hers."""

from collections.abc import Sequence

import numpy as np

from ..pairs.finding import Pair
from ..pairs.method import PairMethod
from .pair_scores import Scores, measure_pairs

COLUMNS = {
    "recall": "R",
    "precision": "P",
    "f1": "F1",
    "all_metaphor_f1": "All-metaphor F1",
    "coverage": "Coverage",
    "even_precision": "P, evened",
    "even_f1": "F1, evened",
    "auc": "AUC",
}
LEGEND = (
    "Each variant is scored on the pairs whose noun and verb it knows, and coverage is their share "
    "of the set.\nThey need not be balanced, so 'evened' weights their metaphorical and literal "
    "pairs equally; all-metaphor F1 is then 0.667."
)
# Recall, precision and F1, on her own sets.
_THESIS = {
    "en": {"jensen-shannon": (0.764, 0.672, 0.715), "bert": (0.710, 0.608, 0.655)},
    "et": {"jensen-shannon": (0.624, 0.544, 0.581), "bert": (0.596, 0.532, 0.562)},
}


def table_14(
    methods: Sequence[PairMethod], pairs: Sequence[Pair], is_metaphor: Sequence[bool]
) -> dict[str, Scores]:
    rows: dict[str, Scores] = {}
    for method in methods:
        rows[method.variant] = on_known_pairs(method.score_pairs(pairs), np.array(is_metaphor))
        if published := _THESIS.get(method.lang, {}).get(method.variant):
            rows[f"{method.variant}, in the thesis"] = dict(zip(COLUMNS, published, strict=False))
    return rows


def on_known_pairs(scores: np.ndarray, is_metaphor: np.ndarray) -> Scores:
    is_known = ~np.isnan(scores)
    coverage: Scores = {"coverage": float(is_known.mean()), "pairs": int(is_known.sum())}
    scores, is_metaphor = scores[is_known], is_metaphor[is_known]
    if is_metaphor.all() or not is_metaphor.any():
        return coverage
    hits, false_alarms = (float((scores[own] >= 0.5).mean()) for own in (is_metaphor, ~is_metaphor))
    evened = {
        "even_precision": hits / (hits + false_alarms or 1),
        "even_f1": 2 * hits / (1 + hits + false_alarms),
    }
    return measure_pairs(scores, is_metaphor.tolist()) | coverage | evened
