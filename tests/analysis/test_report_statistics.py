import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_metaphor.analysis.counts import CountedDocument, distinctive
from spacy_metaphor.analysis.statistics import discoveries, log_likelihood, ratio_interval


@pytest.mark.parametrize("documents", [3, 6, 40])
def test_intervals_cover_the_true_rate_about_95_times_in_100(documents):
    generator = np.random.default_rng(0)
    covered = 0
    for _ in range(200):
        sizes = generator.integers(1000, 6000, documents)
        counts = generator.binomial(sizes, generator.beta(20, 180, documents))
        low, high = ratio_interval(counts, sizes, seed=0)
        covered += low <= 0.1 <= high
    assert 178 <= covered <= 198


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(9, 99)), min_size=1, max_size=12))
def test_an_interval_holds_the_rate_whatever_the_order(units):
    counts, sizes = np.array(units).T
    interval = ratio_interval(counts, sizes, seed=1)
    assert interval == ratio_interval(counts[::-1], sizes[::-1], seed=1)
    if len(units) < 3 or len(set(counts / sizes)) == 1:
        assert interval is None
    else:
        assert 0 <= interval[0] <= counts.sum() / sizes.sum() <= interval[1] <= 1


def test_log_likelihood():
    assert log_likelihood(10, 100, 0, 100) == pytest.approx(20 * np.log(2))
    assert log_likelihood(10, 100, 30, 300) == pytest.approx(0)


def test_a_result_passes_with_the_ones_ranked_after_it():
    # p = 0.032 and 0.046: the first fails its own bound of 0.025, and the second passes 0.05.
    assert discoveries([4.0, 4.6], tests=2) == [1, 0]
    assert discoveries([4.0, 4.6], tests=3) == []


def test_a_habit_is_distinctive_and_one_speech_on_one_subject_is_not():
    own = [
        CountedDocument("a", 1000, 500, ["path"] * 4 + ["war"] * 32 * (n == 0)) for n in range(8)
    ]
    others = [CountedDocument("b", 1000, 500, ["see"]) for _ in range(40)]
    rows = distinctive({"a": own, "b": others})
    assert [row.metaphor for row in rows if row.group == "a" and row.significant] == ["path"]


def test_groups_drawn_from_one_source_have_nothing_significant():
    generator = np.random.default_rng(0)
    rates = 20 / np.arange(1, 201)

    def document(group):
        uses = generator.poisson(generator.gamma(1, rates))
        return CountedDocument(
            group, 2000, 900, np.repeat(np.arange(200), uses).astype(str).tolist()
        )

    rows = distinctive({group: [document(group) for _ in range(6)] for group in "abcdefghij"})
    assert rows
    assert not any(row.significant for row in rows)
