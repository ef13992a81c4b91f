"""Seeded simulations of a provider that gets 15% of 3,000 words wrong, by chance each night."""

import numpy as np
import pytest
from histories import Nights
from simulated import failed

RATE, WORDS = 0.15, 3_000
DEVIATION = (RATE * (1 - RATE) / WORDS) ** 0.5


def trials(shifts, sessions=10, number=100):
    """Whether each night of each trial failed. `shifts` are in standard deviations."""
    words, rates = [WORDS // sessions] * sessions, RATE + DEVIATION * np.array(shifts)[:, None]
    draws = (np.random.default_rng([seed, sessions]) for seed in range(number))
    return np.array([failed(rng.binomial(words, rates), words) for rng in draws])


@pytest.mark.parametrize("sessions", [1, 3, 10, 30])
def test_a_steady_system_fails_at_most_one_night_in_twenty(sessions):
    assert trials([0] * 30, sessions)[:, 1:].mean() <= 0.05


def test_that_holds_on_the_second_night_and_after_a_year():
    assert trials([0] * 2, number=1_000)[:, 1].mean() <= 0.05
    assert trials([0] * 365, number=12)[:, 200:].mean() <= 0.05


def test_a_step_of_five_deviations_fails_at_once_and_from_then_on():
    assert trials([0] * 14 + [5] * 14)[:, 14:].all(axis=1).mean() >= 0.97


@pytest.mark.parametrize(("steady", "pace"), [(0, 0.5), (0, 0.1), (10, 0.25)])
def test_drift_fails_once_it_reaches_five_deviations(steady, pace):
    shifts = np.r_[np.zeros(steady), np.arange(0, 6.01, pace)]
    assert trials(shifts, number=60)[:, shifts >= 5].all(axis=1).mean() >= 0.95


def test_a_gain_is_held():
    found = trials([10] * 10 + [0] * 10 + [5] * 5)
    assert found[:, 1:20].mean() <= 0.05
    assert found[:, 20:].all(axis=1).mean() >= 0.95


def test_sessions_added_every_night_raise_no_alarm():
    words, found = [300] * 25, []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        rates = rng.uniform(0.05, 0.3, 25)
        found += [*failed([rng.binomial(300, rates[:n]) for n in range(10, 26)], words)[1:]]
    assert np.mean(found) <= 0.05


@pytest.mark.parametrize("before", [[[100] * 4] * 3, [[300, 250, 400, 200], *[[100] * 4] * 2]])
def test_a_system_that_does_not_vary_keeps_the_plain_limit(before):
    assert not failed([*before, [130, 90, 110, 90]], [1_000] * 4).any()
    assert failed([*before, [131, 90, 110, 90]], [1_000] * 4)[-1]


@pytest.mark.parametrize("after", [[50], [90, 10], [90, 90, 10, 10], [20, 60, 70]])
def test_few_sessions_are_no_excuse_for_a_large_rise(after):
    assert failed([[10] * len(after), after], [100] * len(after))[1]


def test_a_limit_that_is_given_is_not_widened(tmp_path, cli):
    url = Nights(tmp_path).add({"a": [15] * 6}).add({"a": [21, 10, 19, 12, 18, 16]}).url
    [measure, _] = cli("check", url, "--json").json["measures"]
    assert measure["passed"]
    assert measure["limit"] > measure["spread"] > 0.005
    assert cli("check", url, "--max-increase=0.005").status == 1
