"""Selectional preferences: spectral noun classes, and Resnik's association of verbs with them."""

import warnings

import numpy as np
from scipy import sparse
from scipy.special import rel_entr
from sklearn.cluster import spectral_clustering

# 200 classes for the thesis's 2,000 nouns.
_NOUNS_IN_A_CLASS = 10
_PREFERRED_CLASSES = 5


def noun_classes(graph: np.ndarray, seed: int) -> np.ndarray:
    """Each noun's class, numbered from 0."""
    with warnings.catch_warnings():
        # Nouns cut off from the rest simply make a class of their own.
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        return spectral_clustering(
            sparse.csr_array(graph),
            n_clusters=max(2, len(graph) // _NOUNS_IN_A_CLASS),
            assign_labels="cluster_qr",
            random_state=seed,
        )


def selectional_association(pairs: sparse.csr_array, classes: np.ndarray) -> np.ndarray:
    """Equations 11 and 12, as classes by verbs, from counts of nouns by verbs."""
    by_class = (np.arange(classes.max() + 1)[:, None] == classes) @ pairs
    prior = by_class.sum(axis=1, keepdims=True) / by_class.sum()
    terms = rel_entr(by_class / np.maximum(by_class.sum(axis=0), 1), prior)
    return terms / np.maximum(terms.sum(axis=0), 1e-12)


def preferred_classes(association: np.ndarray) -> np.ndarray:
    """Classes by verbs: whether the class is among the five that the verb fits best."""
    ranks = np.argsort(np.argsort(-association, axis=0, kind="stable"), axis=0)
    return (ranks < _PREFERRED_CLASSES) & (association > 0)
