from itertools import product

import numpy as np
import pytest

from whosaid.results.statistics import (
    LEVEL,
    Sample,
    against_first,
    gaps,
    holm,
    interval,
    rate,
    student,
)

SPREAD = 0.6
"""Of the log of the sessions' rates; their sizes are as uneven."""
TRUTH = 0.15 * np.exp(SPREAD**2 / 2)


def draw(rng, units, factors=(1,)):
    """Systems on the same sessions. Each has its own luck, and on average TRUTH times a factor."""
    words = rng.lognormal(8, SPREAD, units).round()
    shared = rng.lognormal(np.log(0.15), SPREAD, units)
    luck = rng.lognormal(-(0.3**2) / 2, 0.3, (len(factors), units))
    return [
        [Sample(rng.poisson(words * shared * own * factor).astype(float), words)]
        for own, factor in zip(luck, factors, strict=True)
    ]


def covered(bounds, truth):
    return np.mean([low is not None and low <= truth <= high for low, high in bounds])


@pytest.mark.parametrize("units", [4, 16, 300])
def test_intervals_cover_the_truth_in_nine_trials_of_ten(units):
    rng = np.random.default_rng(units)
    assert 0.90 <= covered([interval(draw(rng, units)[0]) for _ in range(2_000)], TRUTH) <= 0.98


@pytest.mark.parametrize(("sizes", "rates"), [(0, 1), (0.5, 1), (1, 0.8), (1, 1), (1.5, 1)])
def test_intervals_keep_their_coverage_on_16_uneven_and_skewed_sessions(sizes, rates):
    rng = np.random.default_rng(0)
    words = rng.lognormal(8, sizes, (3_000, 16)).round()
    errors = rng.poisson(words * rng.lognormal(np.log(0.15), rates, words.shape)).astype(float)
    found = [interval([Sample(*sums)]) for sums in zip(errors, words, strict=True)]
    assert 0.92 <= covered(found, 0.15 * np.exp(rates**2 / 2)) <= 0.98


def test_intervals_cover_the_mean_across_corpora():
    rng = np.random.default_rng(0)
    trials = [interval(draw(rng, 4)[0] + draw(rng, 16, [2])[0]) for _ in range(2_000)]
    assert 0.90 <= covered(trials, 1.5 * TRUTH) <= 0.98


def trials(rng, number, units, factors):
    """The gap of one pair in each of many corpora, tested as one pair alone would be."""
    pairs = [tuple(draw(rng, units, factors)) for _ in range(number)]
    return [gap for at in range(0, number, 49) for gap in gaps(pairs[at : at + 49], seed=at)]


@pytest.mark.parametrize(("units", "number"), [(8, 3_000), (16, 3_000)])
def test_equal_systems_are_called_different_in_at_most_six_percent_of_trials(units, number):
    found = trials(np.random.default_rng(units), number, units, (1, 1))
    assert 0.03 <= np.mean([gap.p <= LEVEL for gap in found]) <= 0.06


def test_no_pair_of_five_equal_systems_is_called_different_in_more_than_six_percent():
    rng, alarms = np.random.default_rng(0), []
    for seed in range(100):
        corpora = [draw(rng, 16, [1] * 5) for _ in range(4)]
        pairs = [(a, b) for own in corpora for n, a in enumerate(own) for b in own[n + 1 :]]
        p = np.reshape([gap.p for gap in gaps(pairs, seed)], (4, 10))
        alarms += [(min(raw) <= LEVEL, min(holm(raw)) <= LEVEL) for raw in p]
    uncorrected, corrected = np.mean(alarms, axis=0)
    assert corrected <= 0.06 < 0.15 < uncorrected


def test_a_real_gap_is_found_and_its_interval_covers_it():
    found = trials(np.random.default_rng(0), 980, 16, (1.5, 1))
    assert np.mean([gap.p <= LEVEL for gap in found]) > 0.7
    assert covered([(gap.low, gap.high) for gap in found], 0.5 * TRUTH) >= 0.90
    assert all((gap.p <= LEVEL) == (gap.low > 0 or gap.high < 0) for gap in found)


@pytest.mark.parametrize(("units", "tolerance"), [(1, 0), (2, 0), (9, 0), (15, 0.03)])
def test_p_is_the_share_of_swaps_that_give_as_wide_a_gap(units, tolerance):
    a, b, c = draw(np.random.default_rng(3), units, (1, 1.1, 1.2))
    signs = np.array(list(product((1, -1), repeat=units)))
    for (x, y), gap in zip([(a, b), (a, c)], gaps([(a, b), (a, c)]), strict=True):
        sums = abs(signs @ (x[0].errors - y[0].errors))
        assert gap.p == pytest.approx(np.mean(sums >= sums[0]), abs=tolerance + 1e-12)


def test_thousands_of_sessions_in_bundles_give_the_p_of_a_paired_t_test():
    from scipy.stats import ttest_rel

    pairs = [tuple(draw(np.random.default_rng(seed), 5_000, (1, 1.01))) for seed in range(10)]
    expected = [ttest_rel(a[0].errors, b[0].errors).pvalue for a, b in pairs]
    assert [gap.p for gap in gaps(pairs)] == pytest.approx(expected, abs=0.06)


def test_equal_rates_over_different_denominators_do_not_differ():
    totals = np.arange(100.0, 900, 100)
    [gap] = gaps([([Sample(totals / 10, totals)], [Sample(totals / 5, 2 * totals)])])
    assert (gap.difference, gap.p) == (0, 1)


def test_one_long_session_beside_two_scraps_has_no_interval():
    sample = Sample(np.array([100.0, 5, 5]), np.array([100_000.0, 10, 10]))
    assert interval([sample]) == (None, None)


def test_a_session_without_words_adds_its_insertions():
    sample = Sample(np.array([10.0, 12, 8, 6]), np.array([100.0, 100, 100, 0]))
    low, high = interval([sample])
    assert low < rate([sample]) == 0.12 < high


@pytest.mark.parametrize(
    ("errors", "totals"), [([1, 2], [9, 9]), ([1, 2, 3], [9, 0, 0]), ([0] * 9, [9] * 9)]
)
def test_no_interval_is_given_without_a_spread_to_measure(errors, totals):
    assert interval([Sample(np.array(errors, float), np.array(totals, float))]) == (None, None)


def test_picking_the_best_of_many_equal_systems_makes_none_of_them_worse():
    rng, alarms = np.random.default_rng(0), []
    for seed in range(300):
        systems = sorted(draw(rng, 30, [1] * 20), key=rate)
        alarms.append(min(against_first(systems, seed)) <= LEVEL)
    assert 0.01 <= np.mean(alarms) <= 0.07


def test_students_t_is_scipys():
    from scipy.special import stdtrit

    freedoms = np.geomspace(2, 1e6, 50)
    assert list(map(student, freedoms)) == pytest.approx(stdtrit(freedoms, 1 - LEVEL / 2), 1e-7)


@pytest.mark.parametrize("units", [2, 13, 14, 128])
def test_p_is_that_of_scipys_permutation_test(units):
    from scipy.stats import permutation_test

    a, b = draw(np.random.default_rng(units), units, (1, 1.05))
    expected = permutation_test(
        [a[0].errors - b[0].errors], np.sum, permutation_type="samples", n_resamples=9_999, rng=5
    )
    assert next(gaps([(a, b)], seed=5)).p == pytest.approx(expected.pvalue)
