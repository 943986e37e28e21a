"""Intervals and tests that take documents, not words, as the independent units."""

import math
from typing import Any

import numpy as np

RESAMPLES = 2000
FEWEST_UNITS = 3
FALSE_DISCOVERY_RATE = 0.05
_NORMAL_QUANTILE = 1.959964
# Of the rate's logarithm from the first time to the last.
_STEEPEST = 20.0
# The other groups' spread counts for as much as this many documents of a group's own.
_LENT_FREEDOM = 4


def ratio_interval(counts: np.ndarray, sizes: np.ndarray, seed: int) -> tuple[float, float] | None:
    """A 95% interval for `sum(counts) / sum(sizes)`, from resampling the units they describe.

    None where the units are too few, or too alike, to show how much the ratio varies.
    """
    units = np.column_stack([counts, sizes])[sizes > 0]
    total = len(units)
    if total < FEWEST_UNITS:
        return None
    # Drawing how often each kind of unit comes up is quick for many short documents, and makes
    # the result independent of their order.
    kinds, repeats = np.unique(units, axis=0, return_counts=True)
    generator = np.random.default_rng(seed)
    sums = np.concatenate(
        [generator.multinomial(total, repeats / total, RESAMPLES // 10) @ kinds for _ in range(10)]
    )
    bounds = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    if bounds[0] == bounds[1]:
        return None
    # With few units, percentiles lie too close: they ignore that the spread is itself estimated.
    widening = _student_quantile(total - 1) / _NORMAL_QUANTILE * math.sqrt(total / (total - 1))
    ratio = units[:, 0].sum() / units[:, 1].sum()
    low, high = np.clip(ratio + (bounds - ratio) * widening, 0, 1).tolist()
    return low, high


def count_intervals(
    counts: np.ndarray,
    sizes: np.ndarray,
    groups: np.ndarray,
    *,
    borrow: bool = False,
    added_variance: Any = 0.0,
) -> tuple[np.ndarray, np.ndarray]:
    """95% intervals for the sum of each group's counts, given its documents' sizes.

    They are score intervals for a count, widened by how much the documents differ. A group with
    too few documents has NaN, unless it may `borrow` all its spread from the others.
    """
    total, size, units = (np.bincount(groups, values) for values in (counts, sizes, sizes > 0))
    own, freedom = _scatter(counts, sizes, groups)
    # A few documents show their spread poorly, so the other groups' has a say too.
    usual, usual_freedom = own @ freedom / max(freedom.sum(), 1e-9), freedom.sum() - freedom
    if freedom.sum() < _LENT_FREEDOM and len(total) > 1:
        usual, usual_freedom = _scatter(counts, sizes, np.zeros_like(groups))
    lent = np.minimum(usual_freedom, np.where(freedom > 0, _LENT_FREEDOM, np.inf))
    scatter = (own * freedom + usual * lent) / np.maximum(freedom + lent, 1e-9)
    quantile = _student_quantile(np.maximum(freedom + lent, FEWEST_UNITS - 1))
    # The square of the half width, over the count. Never less than chance alone gives.
    spread = np.maximum(quantile**2 * scatter, _NORMAL_QUANTILE**2)
    spread += _NORMAL_QUANTILE**2 * added_variance / np.maximum(total, 1)
    is_known = (units >= FEWEST_UNITS) | (borrow and units.sum() >= FEWEST_UNITS) & (size > 0)
    reach = np.where(is_known, np.sqrt(spread * total + spread**2 / 4), np.nan)
    return np.maximum(total + spread / 2 - reach, 0), total + spread / 2 + reach


def _scatter(
    counts: np.ndarray, sizes: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The variance of each group's count over that count, and its degrees of freedom."""
    total = np.bincount(groups, counts)
    shares = sizes / np.maximum(np.bincount(groups, sizes), 1)[groups]
    # A long document pulls the rate towards its own, which hides part of its deviation.
    squares = (counts - shares * total[groups]) ** 2 / np.maximum(1 - shares, 1e-9)
    effective_units = 1 / np.maximum(np.bincount(groups, shares**2), 1e-12)
    freedom = np.where((total > 0) & (np.bincount(groups, sizes) > 0), effective_units - 1, 0)
    return np.bincount(groups, squares) / np.maximum(total, 1e-9), freedom


def trend_test(
    times: np.ndarray, counts: np.ndarray, sizes: np.ndarray
) -> tuple[float, float] | None:
    """The slope of the rate's logarithm over time, and its p-value, by quasi-Poisson regression.

    Documents of the same time share their news, so together they are one observation.
    """
    moments, which = np.unique(times[sizes > 0], return_inverse=True)
    if len(moments) < FEWEST_UNITS or counts[sizes > 0].sum() < FEWEST_UNITS:
        return None
    counts, sizes = (np.bincount(which, values[sizes > 0]) for values in (counts, sizes))
    places = (moments - moments.mean()) / np.ptp(moments)
    # The best line has the counts' mean time. That mean rises with the slope, so halving finds it.
    low, high = -_STEEPEST, _STEEPEST
    for _ in range(30):
        slope = (low + high) / 2
        fitted = sizes * np.exp(slope * places)
        fitted *= counts.sum() / fitted.sum()
        low, high = (slope, high) if fitted @ places < counts @ places else (low, slope)
    gain = 2 * counts @ np.log(fitted * sizes.sum() / (sizes * counts.sum()))
    freedom = len(moments) - 2
    scatter = max(1.0, ((counts - fitted) ** 2 / fitted).sum() / freedom)
    return slope / np.ptp(moments), student_tail(math.sqrt(max(gain, 0) / scatter), freedom)


def student_tail(value: float, freedom: int) -> float:
    """The two-sided p-value of Student's t, by integrating over the angle whose tangent it is."""
    freedom = min(freedom, 1000)

    def area(start: float) -> float:
        angles = start + (np.arange(4000) + 0.5) / 4000 * (math.pi / 2 - start)
        return float((np.cos(angles) ** (freedom - 1)).mean() * (math.pi / 2 - start))

    return area(math.atan(value / math.sqrt(freedom))) / area(0)


def _student_quantile(freedom: Any) -> Any:
    """The 97.5th percentile of Student's t, by its series: within 1% from 2 degrees of freedom."""
    terms = (_NORMAL_QUANTILE, 2.3723, 2.8225, 2.5558, 1.5895)
    return sum(term / freedom**power for power, term in enumerate(terms))


def log_likelihood(count: Any, size: Any, other_count: Any, other_size: Any) -> Any:
    """Dunning's G² for the difference between two rates."""
    rate = (count + other_count) / (size + other_size)
    pairs = ((count, size), (other_count, other_size))
    return 2 * sum(seen * np.log(np.maximum(seen, 1) / (rate * words)) for seen, words in pairs)


def dispersion(squares: Any, count: Any, size: Any, documents: Any) -> Any:
    """How many times more a word's rate varies between documents than chance would make it.

    This is Pearson's χ² over its degrees of freedom, given the sum over the documents of
    count² / size. It is never under 1, which is also the answer where nothing can be known.
    """
    pearson = (squares * size / np.maximum(count, 1) - count) / np.maximum(documents - 1, 1)
    return np.where(documents > 1, np.maximum(pearson, 1), 1)


def discoveries(values: list[float], tests: int) -> list[int]:
    """The indices of the G² values that Benjamini and Hochberg's procedure accepts."""
    ranked = sorted(range(len(values)), key=values.__getitem__, reverse=True)
    passed = (
        rank
        for rank, index in enumerate(ranked, start=1)
        if math.erfc(math.sqrt(values[index] / 2)) <= FALSE_DISCOVERY_RATE * rank / tests
    )
    return ranked[: max(passed, default=0)]
