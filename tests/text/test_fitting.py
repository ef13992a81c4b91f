"""What only both sides together can settle: spacing, digits, and repeats across cuts."""

from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import whosaid
from whosaid import text
from whosaid.text.sessions import Rules, Side


def errors(said, written, **options):
    return whosaid.cpwer({"A": said}, {"x": written}, **options).errors


def segments(*said, pause=2.0):
    """Rows from "speaker: words"."""
    return [
        {"speaker": one[0], "text": one[3:], "start": at * (1 + pause), "end": at * (1 + pause) + 1}
        for at, one in enumerate(said)
    ]


@pytest.mark.parametrize(
    "ways",
    """nighttime | night time | night-time
    heartburn | heart burn
    chargeback | charge back
    CapEx | cap ex
    nonlinear | non-linear | non linear
    e-mail | email | e mail | E-Mail
    Wi-Fi | wifi | wi fi
    healthcare | health care | health-care
    checkups | check ups
    anymore | any more
    offline | off line
    nonetheless | none the less
    the AC | the A C
    125 | one twenty five | a hundred and twenty five
    one 25 mg | 1 25 mg | one twenty five milligrams
    $1 billion 295 million | $1.295 billion | $1,295,000,000
    2 million | 2,000,000
    3 1/2 | 3.5
    (415) 555-0134 | 415-555-0134 | 4155550134
    10:00 | 10 o'clock""".splitlines(),
    ids=str.strip,
)
def test_the_same_speech_costs_nothing_whichever_is_the_reference(ways):
    ways = [f"well {way} then" for way in ways.strip().split(" | ")]
    assert {errors(said, written) for said in ways for written in ways} == {0}


@pytest.mark.parametrize(
    "pair",
    """a symptomatic | asymptomatic
    no table | notable
    not able | notable
    now here | nowhere
    the rapist | therapist
    in tolerant | intolerant
    a TV | ATV
    a T Rex | at Rex
    to get her | together
    four teen | fourteen
    one 25 mg | 125 mg
    in 2020, 5 | in 2025
    20, 1 | 21
    2:30 | 230
    one $25 | $125
    125 then one 25 | one 25 then 125""".splitlines(),
    ids=str.strip,
)
def test_another_meaning_costs(pair):
    one, other = pair.strip().split(" | ")
    assert errors(one, other) > 0 < errors(other, one)


def test_a_reference_with_both_spellings_is_matched_in_each_place():
    said = "the check up was late so a checkup is due"
    assert errors(said, "the checkup was late so a check up is due") == 0


def test_every_system_is_scored_on_the_same_reference_words():
    systems = {"a": {"1": "heart burn at nighttime"}, "b": {"1": "heartburn at night time"}}
    rows = whosaid.evaluate({"A": "heart burn at nighttime"}, systems).rows("corpora")
    assert [(row["ref_words"], row["cp_errors"]) for row in rows] == [(4, 0), (4, 0)]


def test_words_at_one_place_are_not_held_to_the_digits_at_another():
    said = "take one 25 mg pill and pay one twenty five today"
    assert errors(said, "take one 25 mg pill and pay 125 today") == 0


AMOUNTS = st.integers(0, 3000) | st.integers(0, 10**18) | st.decimals(0, 10**4, places=2)


@settings(max_examples=500, deadline=None)
@given(
    AMOUNTS,
    AMOUNTS,
    st.sampled_from(["{}", "{:,}", "${}", "{}%", "{} million", "-{} mg", "有{}个"]),
)
def test_two_different_numbers_in_digits_never_score_0(one, other, template):
    assume(Decimal(one) != Decimal(other))
    assert errors(template.format(one), template.format(other)) > 0


@settings(max_examples=500, deadline=None)
@given(st.integers(1, 2100), st.integers(1, 99), st.sampled_from([" ", ", ", ". ", ":", "-"]))
def test_two_numbers_in_a_row_never_equal_one_that_sounds_like_them(first, second, gap):
    apart = f"in {first}{gap}{second} cases"
    for number in (f"{first}{second}", first + second, first * 100 + second):
        assert errors(apart, f"in {number} cases") > 0 < errors(f"in {number} cases", apart)


def test_a_reaction_in_two_turns_is_two_words_however_a_system_cuts_them():
    reference = segments("A: yeah", "B: we ship today", "A: yeah yeah", "A: good")
    whole = whosaid.cpwer(reference, {"x": "yeah yeah good", "y": "we ship today"})
    assert (whole.errors, whole.ref_words) == (0, 6)
    assert whosaid.cpwer(reference, {"x": "yeah good", "y": "we ship today"}).errors == 1


@pytest.mark.filterwarnings("ignore:.*times as")
def test_a_stammer_that_a_system_cuts_in_two_is_free():
    assert whosaid.cpwer(segments("A: so I I think"), segments("x: so I", "x: I think")).errors == 0


@pytest.mark.filterwarnings("ignore:.*times as")
def test_two_people_who_say_the_same_are_no_stammer():
    reference = segments("A: Hello?", "B: Hello.", "A: come in")
    (row,) = whosaid.evaluate(reference, {"x": segments("x: hello hello come in")}).rows("corpora")
    assert (row["ref_words"], row["wer"]) == (4, 0)


def test_verbatim_counts_what_english_drops_and_still_forgives_written_form():
    said, options = "Erm, I I sh- shipped 2 at night time", {"normalizer": "english-verbatim"}
    assert errors(said, "I shipped two at nighttime", **options) == 3
    assert errors(said, "um I, I sh shipped two at nighttime", **options) == 0


@pytest.mark.parametrize(("normalizer", "expected"), [("auto", 0), ("english", 0), ("whisper", 2)])
def test_a_longer_segment_changes_the_rules_only_under_a_challenges_normalizer(
    normalizer, expected
):
    written = segments("x: twenty", "x: five", pause=0)
    last = [{"speaker": "x", "text": "that was all that we had to say", "start": 9, "end": 10}]
    said = [written[0] | {"text": "25th"}]
    written[1]["text"] = "fifth"
    assert whosaid.cpwer(said, written, normalizer).errors == 0
    if normalizer != "whisper":
        said[0]["text"], written = "$5", segments("x: $", "x: 5", pause=0)
    assert whosaid.cpwer(said + last, written + last, normalizer).errors == expected


SAID = st.lists(
    st.sampled_from(
        ["I", "it's", "yeah", "night", "time", "nighttime", "20", "5", "25", "um", "我们"]
    ),
    max_size=12,
).map(" ".join)
SESSION = st.dictionaries(st.sampled_from("ABC"), SAID.map("so {}".format), min_size=1)


@given(st.lists(SAID, max_size=5))
def test_a_reference_is_what_each_of_its_segments_is_alone(said):
    side = Side(["A"] * len(said), said, [(0, len(said))])
    assert Rules("english", ()).reference(side) == list(map(text.load("english"), said))


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(SESSION, SESSION), min_size=1, max_size=3))
def test_the_shortcut_for_dicts_the_stages_and_each_session_alone_agree(sessions):
    said, written = ({f"s{at}": one[side] for at, one in enumerate(sessions)} for side in (0, 1))
    quick = whosaid.cpwer(said, written)
    (row,) = whosaid.evaluate(said, {"x": written}, metrics="cpwer").rows("corpora")
    assert (quick.errors, quick.signature) == (row["cp_errors"], row["signature"])
    assert quick.errors == sum(whosaid.cpwer(*one).errors for one in sessions)
