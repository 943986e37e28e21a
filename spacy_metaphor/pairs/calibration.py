"""Decision points: what turns a pair method's own measure into a score whose middle is 0.5."""

from typing import NamedTuple

import numpy as np

from ..errors import MetaphorError
from ..storage.model_folder import ModelFolder

_META_KEY = "decision_points"


class DecisionPoint(NamedTuple):
    """A measure of `at` scores 0.5, and one `spread` above it 0.73."""

    at: float = 0.0
    spread: float = 1.0

    def scores(self, measures: np.ndarray) -> np.ndarray:
        scores = 0.5 + 0.5 * np.tanh((measures - self.at) / (2 * self.spread))
        # The last digits of a matrix product depend on what else is in the batch.
        return np.round(scores, 6)


def best_decision_point(measures: np.ndarray, is_metaphor: np.ndarray) -> DecisionPoint:
    """The cut with the best accuracy. Pairs that were not judged, as NaN, play no part."""
    judged = ~np.isnan(measures)
    measures, is_metaphor = measures[judged], is_metaphor[judged]
    values, places = np.unique(measures, return_inverse=True)
    if is_metaphor.all() or not is_metaphor.any() or len(values) < 2:
        raise MetaphorError(
            f"The method could judge {is_metaphor.sum()} metaphorical and {(~is_metaphor).sum()} "
            "literal seeds, and cannot tell them apart. Give about 30 of each, in common words."
        )
    # Moving the cut past a value puts its literal pairs right and its metaphors wrong.
    gains = np.cumsum(np.bincount(places, np.where(is_metaphor, -1, 1)))[:-1]
    best = np.flatnonzero(gains == gains.max())
    below = best[len(best) // 2]
    return DecisionPoint(float(values[below : below + 2].mean()), float(measures.std() / 2))


def matching_decision_point(log_odds: np.ndarray, is_metaphor: np.ndarray) -> DecisionPoint:
    """The cut that flags as many pairs as are metaphors. It is steadier than the most accurate."""
    judged = ~np.isnan(log_odds)
    if is_metaphor[judged].all() or not is_metaphor[judged].any():
        raise MetaphorError(
            "The dev phrases need both metaphorical and literal ones, in common words."
        )
    return DecisionPoint(float(np.quantile(log_odds[judged], 1 - is_metaphor[judged].mean())))


def decision_point(folder: ModelFolder, method: str, variant: str) -> DecisionPoint:
    stored = folder.meta.get(_META_KEY, {}).get(f"{method}/{variant}")
    if stored is None:
        raise MetaphorError(
            f"The model {folder.meta['name']!r} has no threshold for the {method} variant "
            f"{variant!r}. Set one from seed phrases with `spacy-metaphor calibrate`."
        )
    return DecisionPoint(**stored)


def with_decision_point(
    folder: ModelFolder, method: str, variant: str, point: DecisionPoint
) -> ModelFolder:
    points = {**folder.meta.get(_META_KEY, {}), f"{method}/{variant}": point._asdict()}
    return ModelFolder({**folder.meta, _META_KEY: points}, folder.files)


def with_encoder(folder: ModelFolder, encoder: str) -> ModelFolder:
    """Another encoder's cosines lie elsewhere, so the BERT variants lose their decision points."""
    if encoder == folder.meta.get("encoder"):
        return folder
    points = folder.meta.get(_META_KEY, {})
    kept = {name: point for name, point in points.items() if "bert" not in name}
    return ModelFolder({**folder.meta, "encoder": encoder, _META_KEY: kept}, folder.files)
