import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from scipy.special import kl_div
from sklearn.metrics import adjusted_rand_score

from spacy_metaphor.hgfc import preferences, similarity
from spacy_metaphor.hgfc.factorization import factorize, hierarchy, seeded_start

SEEDS = st.integers(0, 2**16)


def random_graph(seed, nodes, density):
    chance = np.random.default_rng(seed)
    weights = chance.random((nodes, nodes)) * (chance.random((nodes, nodes)) < density)
    weights[np.arange(nodes), np.arange(nodes) - 1] += 0.1
    return weights + weights.T


def divergence(weights, edges):
    return kl_div(weights / weights.sum(), edges / edges.sum(axis=0) @ edges.T).sum()


@given(SEEDS, st.integers(2, 30), st.integers(1, 40), st.floats(0.02, 1))
def test_jensen_shannon_equals_scipys(seed, nouns, verbs, density):
    chance = np.random.default_rng(seed)
    counts = chance.integers(1, 999, (nouns, verbs)) * (chance.random((nouns, verbs)) < density)
    counts[np.arange(nouns), chance.integers(verbs, size=nouns)] += 1
    expected = squareform(np.nan_to_num(pdist(counts.astype(float), "jensenshannon"))) ** 2
    assert similarity.jensen_shannon(sparse.csr_array(counts)) == pytest.approx(expected, abs=1e-12)


def test_matrix_norm_similarity_is_equation_13_whatever_the_padding(monkeypatch):
    monkeypatch.setattr(similarity, "_PHRASES_AT_ONCE", 8)
    vectors = np.random.default_rng(0).normal(size=(10, 6))
    phrases = [[0, 1, 2, 3], [4], [5, 6], [7, 8, 9]]
    found = similarity.matrix_norm_similarity(similarity.encode_nouns(phrases, vectors.__getitem__))

    def norm(first, second):
        return np.linalg.norm(vectors[first] @ vectors[second].T, 2)

    expected = [[norm(a, b) / np.sqrt(norm(a, a) * norm(b, b)) for a in phrases] for b in phrases]
    assert found == pytest.approx(np.array(expected), abs=1e-5)


def test_the_graph_joins_near_neighbours_both_ways():
    points = np.array([[0.0], [1], [2], [50], [51], [53]])
    graph = similarity.neighbour_graph(squareform(pdist(points)), 2)
    assert np.array_equal(graph, graph.T)
    assert np.array_equal(graph > 0, np.kron(np.eye(2), 1 - np.eye(3)))
    assert graph[3, 4] > graph[3, 5]


@given(SEEDS, st.integers(3, 60), st.integers(1, 12), st.sampled_from([0.0, 0.3, 1.0]))
def test_the_cost_never_rises_and_is_the_true_divergence(seed, nodes, clusters, density):
    weights = random_graph(seed, nodes, density)
    edges, costs = factorize(weights, clusters, seed=seed)
    assert (np.diff(costs) <= 0).all()
    assert costs[-1] < costs[0]
    assert costs[-1] == pytest.approx(divergence(weights, edges), abs=1e-5)


@pytest.mark.parametrize("density", [0.01, 1.0])
def test_the_cost_is_that_of_the_thesiss_thousand_iterations(density):
    weights = random_graph(0, 150, density)
    weights /= weights.sum()
    edges = seeded_start(weights, 20, seed=0)
    for _ in range(1_000):
        shares = edges / edges.sum(axis=0)
        edges = edges * (weights / (edges @ shares.T + 1e-300) @ shares)
    assert factorize(weights, 20).costs[-1] < 1.01 * divergence(weights, edges)


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_hierarchy_is_recovered(seed):
    nodes = np.random.default_rng(seed).permutation(72)
    fine, coarse = nodes // 12, nodes // 36
    weights = 0.002 + 0.05 * (coarse[:, None] == coarse) + (fine[:, None] == fine)
    weights *= 1 + random_graph(seed, 72, 1.0) / 10
    levels = list(hierarchy(weights, 20, seed=seed))
    sizes = [level.shape[1] for level in levels]
    assert sizes == sorted(set(sizes), reverse=True) and sizes[-1] == 1
    for level in levels:
        assert level.sum(axis=1) == pytest.approx(1)
    for planted in (fine, coarse):
        assert max(adjusted_rand_score(planted, level.argmax(axis=1)) for level in levels) == 1


def test_a_node_between_two_groups_belongs_to_both():
    weights = np.kron(np.eye(2), np.ones((6, 6)))
    weights[0] = weights[:, 0] = 0.5
    assert next(hierarchy(weights, 2))[0] == pytest.approx([0.5, 0.5], abs=0.1)


def test_the_seed_decides_the_result():
    weights = random_graph(0, 30, 0.3)
    first, again, other = (factorize(weights, 5, seed=seed).edges for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


def test_resniks_association_on_a_worked_example():
    # Two nouns of class 0 and one of class 1, with a choosy verb and one that is less so.
    pairs = sparse.csr_array(np.array([[3.0, 1], [3, 1], [0, 8]]))
    association = preferences.selectional_association(pairs, np.array([0, 0, 1]))
    terms = np.array([0.2 * np.log(0.2 / 0.5), 0.8 * np.log(0.8 / 0.5)])
    assert association == pytest.approx(np.array([[1, 0], terms / terms.sum()]).T)
    assert preferences.preferred_classes(association).tolist() == [[True, False], [False, True]]


def test_spectral_classes_find_planted_groups():
    groups = np.arange(40) % 4
    graph = 0.01 + (groups[:, None] == groups)
    assert adjusted_rand_score(groups, preferences.noun_classes(graph, seed=0)) == 1
