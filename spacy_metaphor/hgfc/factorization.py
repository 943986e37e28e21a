"""Hierarchical graph factorization (Yu, Yu and Tresp 2005), as in Kittask (2021), section 4.1."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

MOST_ITERATIONS = 1_000
# It stops when this many steps together take less than `tolerance` of the cost off.
_PATIENCE = 10
# A weight of zero could never grow again, and weights near it are slow to multiply.
_FLOOR = 1e-14
_BOLDER = 1.25
_BOLDEST = 8.0
_SPARSE_BELOW = 0.05
# A level has at most this share of the clusters below it, so that the hierarchy ends.
SHRINKING = 0.7


class Factors(NamedTuple):
    edges: np.ndarray  # B = HΛ: nodes by clusters, summing to 1.
    costs: list[float]  # The KL divergence from W, scaled to sum to 1, at each step.


class _Graph:
    """W, and the two products that a step needs."""

    def __init__(self, weights: np.ndarray) -> None:
        cells = sparse.csr_array(weights / weights.sum())
        self._weights = cells.data
        self._places = np.flatnonzero(weights)
        self._ratios = cells.astype(np.float32)
        self._is_sparse = cells.nnz < _SPARSE_BELOW * weights.size
        self._entropy = float(self._weights @ np.log(self._weights))

    def step(self, edges: np.ndarray) -> tuple[float, np.ndarray]:
        """The cost of B, and the factor by which equations 4 and 5 together would multiply it."""
        roots = np.sqrt(edges.sum(axis=0))
        halves = edges / roots
        # NumPy computes only one triangle of a matrix times its own transpose.
        model = halves @ halves.T
        fitted = model.ravel()[self._places]
        total = edges.sum(dtype=np.float64)
        cost = self._entropy - self._weights @ np.log(fitted, dtype=np.float64) + total - 1
        if self._is_sparse:
            self._ratios.data[:] = self._weights / fitted
            return float(cost), self._ratios @ halves / roots
        model.fill(0)
        model.ravel()[self._places] = self._weights / fitted
        return float(cost), model @ halves / roots


def seeded_start(weights: np.ndarray, clusters: int, seed: int) -> np.ndarray:
    """A rough grouping by average linkage, blurred at random.

    Above the first level W is nearly diagonal, and from a start that is wholly random the updates
    join clusters that have nothing in common.
    """
    degrees = weights.sum(axis=1)
    ties = squareform(weights / np.outer(degrees, degrees), checks=False)
    groups = cut_tree(linkage(ties.max() - ties, "average"), clusters)
    blur = np.random.default_rng(seed).random((len(weights), clusters)) / clusters
    edges = ((groups == np.arange(clusters)) + blur) * degrees[:, None]
    return edges / edges.sum()


def factorize(
    weights: np.ndarray,
    clusters: int,
    *,
    seed: int = 0,
    tolerance: float = 2.5e-4,
    on_step: Callable[[], object] = lambda: None,
) -> Factors:
    """Approximate a symmetric, non-negative W by HΛHᵀ.

    The update is raised to a power that grows for as long as the cost falls (adaptive
    over-relaxation), which takes far fewer steps than the plain update. A step that would raise
    the cost is taken again plainly, and the plain update never raises it.
    """
    graph = _Graph(weights)
    edges = seeded_start(weights, clusters, seed).astype(np.float32)
    cost, factors = graph.step(edges)
    costs, power = [cost], 1.0
    for _ in range(MOST_ITERATIONS):
        trial = np.maximum(edges * np.clip(factors, 1e-3, 1e3) ** np.float32(power), _FLOOR)
        trial /= trial.sum()
        cost, trial_factors = graph.step(trial)
        on_step()
        if cost <= costs[-1]:
            edges, factors, power = trial, trial_factors, min(power * _BOLDER, _BOLDEST)
            costs.append(cost)
        elif power > 1:
            power = 1.0
        else:
            break  # Only rounding is left.
        if len(costs) > _PATIENCE and costs[-1 - _PATIENCE] - costs[-1] < tolerance * costs[-1]:
            break
    return Factors(edges.astype(np.float64), costs)


def hierarchy(
    weights: np.ndarray,
    clusters: int,
    *,
    seed: int = 0,
    on_step: Callable[[], object] = lambda: None,
) -> Iterator[np.ndarray]:
    """Equation 9 at each level, from the finest up to one cluster: p(cluster | node)."""
    memberships = None
    while True:
        edges = factorize(weights, clusters, seed=seed, on_step=on_step).edges
        upward = edges / edges.sum(axis=1, keepdims=True)
        memberships = upward if memberships is None else memberships @ upward
        # A cluster that is no node's likeliest is empty. It stays in the graph, as a link.
        filled = memberships[:, np.unique(memberships.argmax(axis=1))]
        yield filled / filled.sum(axis=1, keepdims=True)
        if filled.shape[1] == 1:
            return
        weights = edges.T @ upward  # Equation 6.
        clusters = max(1, int(filled.shape[1] * SHRINKING))
