"""How alike nouns are, in the thesis's two ways, and the graph that is made of it."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.special import xlogy

# Keeps the numbers that are being worked on in the processor's cache.
_CELLS_AT_ONCE = 32_000
_PHRASES_AT_ONCE = 2_000


def jensen_shannon(counts: sparse.csr_array) -> np.ndarray:
    """The divergence, in nats, between the distributions of every two rows. None may be empty.

    It is ln 2 less a sum over the columns that both rows have, so each pair of rows costs only
    as much as the sparser one has cells.
    """
    order = np.argsort(np.diff(counts.indptr), kind="stable")
    shares = sparse.csr_array(counts[order], dtype=np.float64)
    shares.eliminate_zeros()
    shares.data /= np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
    by_column = shares.T.toarray(order="C")
    size = len(order)
    mixed = np.zeros((size, size))
    for row in range(size):
        cells = slice(*shares.indptr[row : row + 2])
        columns, own = shares.indices[cells], shares.data[cells, None]
        step = max(1, _CELLS_AT_ONCE // (size - row))
        for start in range(0, len(columns), step):
            sums = by_column[columns[start : start + step], row:]
            sums += own[start : start + step]
            mixed[row, row:] += np.einsum("ij,ij->j", sums, np.log(sums))
    # For row i and column j: the sum of q ln q over j's shares q, in the columns that i has.
    apart = shares.sign() @ xlogy(by_column, by_column)
    upper = np.triu(np.log(2) - (mixed - apart - apart.diagonal()[:, None]) / 2, 1).clip(0)
    back = np.argsort(order)
    return (upper + upper.T)[np.ix_(back, back)]


def matrix_norm_similarity(phrases: np.ndarray) -> np.ndarray:
    """Equation 13 between every two nouns. `phrases` is nouns by phrases by width, zero-padded."""
    size, most, width = phrases.shape
    norms = np.zeros((size, size))
    for noun in range(size):
        products = (phrases[noun:].reshape(-1, width) @ phrases[noun].T).reshape(-1, most, most)
        squares = products @ products.transpose(0, 2, 1)
        norms[noun, noun:] = np.sqrt(np.linalg.eigvalsh(squares)[:, -1])
    norms += np.triu(norms, 1).T
    own = np.sqrt(norms.diagonal())
    return norms / np.outer(own, own)


def encode_nouns(
    phrases: Sequence[Sequence[Sequence[str]]],
    encode: Callable[[Sequence[Sequence[str]]], np.ndarray],
    on_progress: Callable[[int], object] = lambda nouns: None,
) -> np.ndarray:
    """The input of `matrix_norm_similarity`, from each noun's phrases."""
    most = max(map(len, phrases))
    step = max(1, _PHRASES_AT_ONCE // most)
    parts = []
    for start in range(0, len(phrases), step):
        nouns = phrases[start : start + step]
        vectors = encode([phrase for own in nouns for phrase in own])
        part = np.zeros((len(nouns), most, vectors.shape[1]), dtype=np.float32)
        part[np.arange(most) < np.array([[len(own)] for own in nouns])] = vectors
        parts.append(part)
        on_progress(len(nouns))
    return np.concatenate(parts)


def neighbour_graph(distances: np.ndarray, neighbours: int) -> np.ndarray:
    """Symmetric weights between near neighbours. Left dense, they would be nearly flat.

    Each node has a scale of its own, or the rare nouns, far from everything, would have no weight.
    """
    size = len(distances)
    others = distances + np.diag(np.full(size, np.inf))
    nearest = np.argsort(others, axis=1, kind="stable")[:, : min(neighbours, size - 1)]
    gaps = np.take_along_axis(others, nearest, axis=1)
    gaps -= gaps[:, :1]
    weights = np.exp(-gaps / np.maximum(gaps.mean(axis=1, keepdims=True), 1e-12))
    graph = np.zeros((size, size))
    np.put_along_axis(graph, nearest, weights / weights.sum(axis=1, keepdims=True), axis=1)
    return (graph + graph.T) / 2
