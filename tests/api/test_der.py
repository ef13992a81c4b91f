import math

import pytest
from transcripts import figures, row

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
