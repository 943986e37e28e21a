from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import record, write_results
from scipy.stats import t as student

from spacy_metaphor.analysis import make_report
from spacy_metaphor.analysis.statistics import (
    count_intervals,
    discoveries,
    log_likelihood,
    ratio_interval,
    student_tail,
    trend_test,
)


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


def distinctive(tmp_path, groups):
    """Each document is a list of its metaphors, among 400 words."""
    records = [
        record(" *".join(["", *words]) + " a" * (400 - len(words)), f"{name}{n}", group=name)
        for name, documents in groups.items()
        for n, words in enumerate(documents)
    ]
    return make_report(write_results(tmp_path / "a.jsonl", records), by="group").distinctive


def test_a_habit_is_distinctive_and_one_speech_on_one_subject_is_not(tmp_path):
    own = [["path"] * 4 + ["war"] * 32 * (n == 0) for n in range(8)]
    rows = distinctive(tmp_path, {"a": own, "b": [["see"]] * 40})
    assert [row.metaphor for row in rows if row.group == "a" and row.significant] == ["path"]


def test_groups_drawn_from_one_source_have_nothing_significant(tmp_path):
    generator = np.random.default_rng(0)
    words = [first + second for first in ascii_lowercase for second in "abcdefgh"]
    rates = 20 / np.arange(1, len(words) + 1)

    def document():
        return np.repeat(words, generator.poisson(generator.gamma(1, rates))).tolist()

    rows = distinctive(tmp_path, {name: [document() for _ in range(6)] for name in "abcdefghij"})
    assert rows
    assert not any(row.significant for row in rows)


@pytest.mark.parametrize("rate", [0.0003, 0.1])
@pytest.mark.parametrize(("groups", "documents"), [(1, 4), (1, 40), (8, 3), (12, 1)])
def test_intervals_of_rare_and_common_counts_cover_the_true_rate(rate, groups, documents):
    generator = np.random.default_rng(0)
    codes, covered = np.repeat(np.arange(groups), documents), []
    for _ in range(400):
        sizes = generator.integers(1000, 6000, len(codes))
        counts = generator.poisson(sizes * generator.gamma(10, rate / 10, len(codes)))
        low, high = count_intervals(counts, sizes, codes, borrow=True)
        expected = rate * np.bincount(codes, sizes)
        covered.append((low <= expected) & (expected <= high))
    assert 0.92 <= np.mean(covered) <= 0.995


def test_student_s_tail():
    for value, freedom in [(0.0, 5), (12.706, 1), (2.228, 10), (3.291, 100_000)]:
        expected = 2 * student.sf(value, freedom)
        assert student_tail(value, freedom) == pytest.approx(expected, rel=0.05)


def test_a_trend_is_seldom_found_where_years_merely_differ():
    generator = np.random.default_rng(0)
    years, sizes = np.repeat(np.arange(12), 10), np.full(120, 1000)

    def test(slope):
        rates = generator.gamma(10, 1, 12)[years] * np.exp(slope * years)
        return trend_test(years, generator.poisson(rates), sizes)

    assert 3 <= sum(test(0)[1] < 0.05 for _ in range(200)) <= 18
    slopes, p_values = zip(*(test(-0.15) for _ in range(30)), strict=True)
    assert np.mean(slopes) == pytest.approx(-0.15, abs=0.02) and np.median(p_values) < 0.01
