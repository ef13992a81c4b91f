import math
import random

import pytest
from transcripts import evaluate, figures, row

import whosaid

REFERENCE = [("A", 0, 6), ("B", 5, 10), ("A", 12, 13)]
HYPOTHESIS = [(1, 0.5, 7), (2, 7, 9), (2, 9.5, 14)]


@pytest.mark.parametrize(
    "options", [{}, {"der_collar": 0.25, "skip_overlap": True}, {"max_gap": 1}]
)
def test_turns_score_as_segments_do(options):
    rows = ([row(who, "", *times) for who, *times in side] for side in (REFERENCE, HYPOTHESIS))
    found = figures(*rows, metrics="der", **options)
    score = whosaid.der(REFERENCE, HYPOTHESIS, normalizer="none", **options)
    assert (score.rate, score.missed, score.signature) == (
        found["der"],
        found["der_missed"],
        found["signature"],
    )


def test_an_empty_side_is_all_missed_or_has_no_rate():
    assert whosaid.der(REFERENCE, []).rate == 1
    assert whosaid.der([], HYPOTHESIS).rate is None


@pytest.mark.parametrize("turns", [[("A", 0, math.nan)], [("A", 0)], "turns.rttm"])
def test_bad_turns_name_their_side(turns):
    with pytest.raises(whosaid.WhosaidError, match="hypothesis"):
        whosaid.der(REFERENCE, turns)


def test_an_end_before_its_start_is_repaired_as_in_a_file():
    with pytest.warns(UserWarning, match="hypothesis: segment 1 ends before it starts"):
        assert whosaid.der([("A", 1, 2)], [(1, 2, 1)]).rate == 0


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(40))
def test_unsorted_reversed_and_tied_turns_score_as_segments_do(seed):
    rng = random.Random(seed)
    sides = [
        [(rng.choice(labels), rng.randrange(6), rng.randrange(6)) for _ in range(5)]
        for labels in (["A", "B", "C"], [1, "1", 2, 3])
    ]
    if seed % 2:
        sides = [[(str(who), *sorted(times)) for who, *times in side] for side in sides]
    rows = ([row(who, "", *times) for who, *times in side] for side in sides)
    results, score = evaluate(*rows, metrics="der"), whosaid.der(*sides)
    assert score.errors == results.rows("corpora")[0]["der_errors"]
    mapped = {r["ref_speaker"]: r["hyp_speaker"] for r in results.rows("speakers")}
    mapped.pop(None, None)
    assert {who: label and str(label) for who, label in score.mapping.items()} == mapped
