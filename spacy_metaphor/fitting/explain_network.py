"""Fitting an explainer's network: the pair methods' training, with one row for each label."""

import numpy as np

from ..explain.network import GROUP, as_evidence
from ..pairs.combiner import Combiner
from ..training.pair_models.combiner_network import Rows, Training, fit_combiner


def fit_network(columns: np.ndarray, labels: np.ndarray, training: Training) -> Combiner:
    """Labels run from 0 to 1."""
    ones = np.ones(len(labels), dtype=np.int64)
    rows = Rows([GROUP], columns.astype(np.float32), ones > 0, ones, labels)
    return fit_combiner(as_evidence, rows, 0, training)
