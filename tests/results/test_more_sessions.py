"""The advised number of sessions finds a gap of the size that was seen about four times in five."""

import numpy as np
import pytest

from whosaid.report.comparison import more_sessions
from whosaid.results.comparison import compare_entries
from whosaid.results.entries import Entry
from whosaid.results.statistics import units_needed

NOISE = 0.03
"""How far a system's rate on a session, or on a group, strays by luck."""


def ranking_of(errors, words, per_group=1):
    ids = [f"s{n:07}" for n in range(len(words))]
    groups = [f"g{n // per_group}" if per_group > 1 else None for n in range(len(words))]
    shared = {"session": ids, "group": groups, "missing": [False] * len(ids), "ref_words": words}
    score = {"corpus": "c", "run_id": "r", "status": "ok", "headline": "wer", "wer": 0}
    score |= {"signature": "rules:1", "reference_digest": "d", "missing_sessions": 0}
    entries = [
        Entry(str(n), score | {"system": str(n)}, shared | {"wer_errors": own})
        for n, own in enumerate(errors)
    ]
    return compare_entries({"c": entries}, ["r"], None, None, False, False, 0).rankings[0]


def corpus(rng, sessions, levels, uneven, per_group):
    words = rng.lognormal(7, uneven, sessions).round() + 1
    hardness = rng.lognormal(np.log(0.1), 0.5, sessions)
    luck = rng.normal(0, NOISE, (len(levels), sessions // per_group)).repeat(per_group, axis=1)
    errors = rng.poisson(words * abs(hardness + luck + np.array(levels)[:, None]))
    return ranking_of(errors, words, per_group)


def found(sessions, gap, uneven=0.0, per_group=1, systems=2, trials=120):
    """How often an unclear gap is found in a new corpus of the advised size, if it is real."""
    rng, outcomes = np.random.default_rng(0), []
    while len(outcomes) < trials:
        first = corpus(rng, sessions, 0.1 + gap * np.arange(systems), uneven, per_group)
        pair = first.pairs[0]
        if pair.verdict != "unclear" or not 0 < (pair.more_sessions or 0) <= 30 * sessions:
            continue
        levels = [one.rate for one in sorted(first.systems, key=lambda one: int(one.name))]
        levels = np.array(levels) - min(levels) + 0.1
        second = corpus(rng, sessions + pair.more_sessions, levels, uneven, per_group)
        verdicts = {(one.a, one.b): one.verdict for one in second.pairs}
        outcomes.append(verdicts.get((pair.a, pair.b)) == "better")
    return np.mean(outcomes)


@pytest.mark.parametrize(
    "design",
    [
        {"sessions": 8, "gap": 0.02},
        {"sessions": 30, "gap": 0.015, "uneven": 0.8},
        {"sessions": 40, "gap": 0.02, "per_group": 4},
        {"sessions": 16, "gap": 0.02, "systems": 4},
    ],
    ids=str,
)
def test_the_advised_sessions_find_the_gap_about_four_times_in_five(design):
    assert 0.7 <= found(**design) <= 0.9


def test_a_gap_of_nothing_gets_no_number_and_one_near_it_only_a_bound():
    errors = np.array([10, 30, 20, 40, 15, 35, 25, 45])
    tied = ranking_of([errors, errors[::-1]], [100] * 8)
    assert (tied.pairs[0].verdict, tied.pairs[0].more_sessions) == ("unclear", None)
    close = ranking_of([errors, errors[::-1] + np.eye(8)[0]], [100] * 8)
    assert more_sessions(close, close.pairs[0]) == "over 800"


def test_sessions_on_which_two_systems_tie_do_not_count_towards_the_fewest():
    ranking = ranking_of([[0] * 8, [1] * 5 + [0] * 3], [100] * 8)
    sessions = 8 + ranking.pairs[0].more_sessions
    differing = np.random.default_rng(0).binomial(sessions, 5 / 8, 1_000)
    assert 0.75 <= np.mean(differing >= units_needed(1)) <= 0.92


def test_the_advice_for_groups_asks_for_new_groups():
    ranking = corpus(np.random.default_rng(1), 32, [0.1, 0.11], 0, per_group=4)
    [pair] = ranking.pairs
    assert pair.more_sessions == 4 * pair.more_units
    assert more_sessions(ranking, pair).endswith("new groups")
