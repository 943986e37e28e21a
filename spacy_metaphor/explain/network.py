"""The pair methods' small network, over plain columns."""

from typing import Any

import numpy as np

from ..pairs.combiner import Combiner
from ..pairs.evidence import KNOWN, Evidence
from ..storage.model_folder import ModelFolder

GROUP = "columns"


def as_evidence(columns: Any) -> Evidence:
    return {KNOWN: np.ones((len(columns), 1), dtype=bool), GROUP: columns}


def read_network(folder: ModelFolder, name: str) -> Combiner:
    return Combiner.from_folder(folder, name, as_evidence)


def log_odds(network: Combiner, columns: Any) -> np.ndarray:
    return network.measure(columns)


def chances(network: Combiner, columns: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds(network, columns) / 2)
