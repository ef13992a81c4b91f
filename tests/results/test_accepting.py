"""Edits to the reference, breaks in comparability, and accepting them."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from histories import BROKEN, Nights, segments
from hypothesis import given, settings
from hypothesis import strategies as st

import whosaid
from whosaid import History, Limits

USUAL = [10] * 4


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path)


def failures(nights, limits=None, **options):
    verdict = whosaid.check(History.read(nights.url), limits or Limits(), **options)
    found = {(m.metric, m.system) for m in verdict.measures if not m.passed}
    found |= {(f.kind, f.system) for f in verdict.findings if f.severity == "failure"}
    assert verdict.passed == (not found)
    return found


def edited(sessions, *ids):
    """A reference with one more word in some sessions."""
    rows = segments(dict.fromkeys(sessions, 0))
    return [
        row | {"words": row["words"] + " more"}
        if row["session_id"] in ids and row["speaker"] == "B"
        else row
        for row in rows
    ]


FOUR = ["s0", "s1", "s2", "s3"]


def test_an_edit_hides_no_regression_that_night_or_later(nights, cli):
    nights.add({"a": USUAL, "b": USUAL})
    tonight = {"a": [30] * 4, "b": USUAL}, {"calls": edited(FOUR, "s1")}
    for _ in range(2):
        nights.add(tonight[0], references=tonight[1])
        assert failures(nights) == {("cpwer", "a"), *(("not_comparable", s) for s in "ab")}
    out = cli("check", nights.url).out
    assert "cpWER rose from 10.00% to 30.00% over 3 sessions" in out
    assert "were edited since the run n1: s1" in out

    assert cli("accept", nights.url, "b").status == 0
    assert failures(nights) == {("cpwer", "a"), ("not_comparable", "a")}
    assert "rose from 10.00% to 30.00%" in cli("accept", nights.url, "a").out
    assert failures(nights) == set()
    assert failures(nights, run="n2") == {("cpwer", "a"), *(("not_comparable", s) for s in "ab")}
    nights.add({"a": [30] * 4, "b": [12] * 4}, references=tonight[1])
    assert failures(nights) == {("cpwer", "b")}


def test_an_added_session_passes_and_is_watched_from_then_on(nights):
    nights.add({"a": USUAL}).add({"a": [*USUAL, 40]})
    assert failures(nights) == set()
    assert failures(nights.add({"a": [*USUAL, 50]})) == {("cpwer", "a")}
    assert failures(nights.add({"a": [*USUAL, 40, 0]})) == set()
    assert failures(nights.add({"a": [*[13] * 4, 40, 0, 0, 0]})) == {("cpwer", "a")}


def test_a_removed_session_fails_until_it_is_back_or_accepted(nights, cli):
    nights.add({"a": USUAL}).add({"a": USUAL[:3]}).add({"a": USUAL[:3]})
    assert failures(nights) == {("not_comparable", "a")}
    assert failures(nights, since="n2") == set()
    assert failures(nights.add({"a": USUAL})) == set()


def test_one_acceptance_covers_the_failing_corpus_alone(nights, cli):
    nights.add({"a": USUAL, ("talks", "a"): USUAL, "gone": USUAL})
    nights.add({"a": [20] * 4, ("talks", "a"): [12, 10, 10, 10]})
    assert cli("accept", nights.url, "a").status == 0
    assert failures(nights) == failures(nights, baseline="n1") == {("vanished", "gone")}
    assert cli("accept", nights.url, "--all").status == 0
    assert failures(nights) == failures(nights, baseline="n1") == set()
    nights.add({"a": [20] * 4, ("talks", "a"): [13, 10, 10, 10]})
    assert failures(nights) == {("cpwer", "a")}


@pytest.mark.parametrize(
    "arguments", [[], ["a", "--all"], ["x"], ["a", "--corpus=x"], ["a", "--run=x"], ["down"]]
)
def test_what_cannot_be_accepted_is_refused(nights, cli, arguments):
    outcome = cli("accept", nights.add({"a": USUAL, "down": BROKEN}).url, *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert not (Path(nights.url) / "accepted").exists()


def test_a_damaged_acceptance_is_named(nights, cli):
    cli("accept", nights.add({"a": USUAL}).url, "a")
    (path,) = (Path(nights.url) / "accepted").iterdir()
    path.write_text("[{")
    outcome = cli("check", nights.url)
    assert outcome.status == 1
    assert path.name in outcome.err


@pytest.mark.parametrize("label", ["A", None])
def test_losing_the_speakers_fails_although_the_headline_changes(nights, label):
    broken = [row | {"speaker": label} for row in segments([12] * 4)]
    nights.add({"a": USUAL})
    for night in ("n2", "n3"):
        nights.add({"a": broken})
        assert History.read(nights.url).stamp(night)["headline"] == "wer"
        assert failures(nights) >= {("cpwer", "a"), ("no_figure", "a")}
    assert failures(nights.add({"a": [5] * 4})) == set()
    assert failures(nights.add({"a": USUAL})) == {("cpwer", "a")}


def test_an_added_session_without_speakers_hides_no_miscount(nights):
    reference = [*segments([0] * 4), *segments({"new": 0}, labels=(None, None))]
    nights.add({"a": USUAL}, metrics="wer")
    nights.add(
        {"a": segments({**dict.fromkeys(FOUR, 5), "new": 0}, labels="ABC")},
        references={"calls": reference},
        metrics="wer",
    )
    assert History.read(nights.url).stamp("n2")["speaker_count_error"] is None
    assert failures(nights) == {("speaker_count_error", "a")}


def test_misheard_words_do_not_read_as_better_speakers(nights):
    reference = segments([0] * 4, labels="AB")

    def hypothesis(errors):
        rows = []
        for row in segments([errors] * 4):
            words = row["words"].split()
            if row["speaker"] == "A":  # The first ten words go to B.
                rows.append(row | {"speaker": "B", "words": " ".join(words[:10]), "end_time": 4})
                row = row | {"words": " ".join(words[10:]), "start_time": 4}
            rows.append(row)
        return rows

    for errors in (0, 20):
        nights.add({"a": hypothesis(errors)}, references={"calls": reference}, metrics="breakdown")
    history = History.read(nights.url)
    assert [history.stamp(id)["cp_attribution_errors"] for id in history.runs] == [80, 0]
    causes = whosaid.check(history, Limits()).measures[0].causes
    assert causes == pytest.approx({"wrong words": 0.1, "wrong speaker": 0})


def test_runs_without_digests_borrow_those_of_a_later_run(nights):
    nights.add({"a": USUAL})
    (path,) = (Path(nights.url) / "sessions").iterdir()
    pq.write_table(pq.read_table(path).drop_columns("session_digest"), path)
    saved = shutil.copytree(nights.url, nights.folder / "saved")
    assert failures(nights.add({"a": [*USUAL, 5]})) == {("not_comparable", "a")}

    shutil.rmtree(nights.url)
    shutil.copytree(saved, nights.url)
    assert failures(nights.add({"a": [20] * 4}).add({"a": [20] * 5})) == {("cpwer", "a")}
    assert failures(nights.add({"a": [*USUAL, 5]})) == set()


EDITS = st.one_of(
    st.tuples(st.sampled_from(["edit", "remove", "add"]), st.integers(0, 5)),
    st.tuples(st.just("normalizer"), st.sampled_from(["basic", "none"])),
    st.tuples(st.just("metrics"), st.sampled_from(["cpwer", "wer", "der", "wder,cpwer"])),
    st.tuples(st.just("unit"), st.sampled_from(["word", "char"])),
    st.tuples(st.just("corpus"), st.sampled_from(["calls", "talks"])),
)


@settings(max_examples=30)
@given(st.lists(st.lists(EDITS, max_size=3), min_size=1, max_size=5))
def test_no_edits_turn_a_regression_into_a_pass(tmp_path_factory, each_nights_edits):
    nights = Nights(tmp_path_factory.mktemp("edits")).add({"a": USUAL}).add({"a": USUAL})
    sessions, changed, options = set(FOUR), set(), {"corpus": "calls"}
    for edits in each_nights_edits:
        for kind, value in edits:
            if kind == "edit":
                changed ^= {f"s{value}"}
            elif kind == "add":
                sessions.add(f"s{value}")
            elif kind == "remove":
                sessions = sessions - {f"s{value}"} or sessions
            else:
                options[kind] = value
        # The system is perfect on the added sessions, which would pull a plain rate down.
        errors = {id: 14 * (id in FOUR) for id in sorted(sessions)}
        references = {options["corpus"]: edited(errors, *changed)}
        nights.add({(options["corpus"], "a"): errors}, references=references, **options)
        assert failures(nights)
    whosaid.accept(History.read(nights.url), ["a"])
    assert not failures(nights)


UNEVEN = [40, 2, 30, 4, 16, 3, 25, 6]
"""From 10 errors in each session: a rise of 5.75 points that sessions alone would call noise."""


@pytest.mark.parametrize("between", [[], [[10] * 8], [[9, *[10] * 7]]])
def test_accepting_does_not_widen_the_limit_of_a_system_that_does_not_vary(nights, between):
    for errors in (5, 5, 8, 9, 10):
        nights.add({"a": [errors] * 8})
    whosaid.accept(History.read(nights.url), ["a"])
    for errors in (*between, UNEVEN):
        nights.add({"a": errors})
    measure = whosaid.check(History.read(nights.url), Limits()).measures[0]
    assert (measure.passed, measure.limit, measure.spread) == (False, 0.005, 0)


def test_a_system_that_starts_to_vary_is_allowed_for_once_accepted_again(nights):
    nights.add({"a": [10] * 8}).add({"a": [10] * 8})
    for errors in ([14, 8, 13, 9, 12, 8, 15, 9], [9, 15, 9, 14, 10, 14, 10, 13]):
        assert failures(nights.add({"a": errors})) == {("cpwer", "a")}
        whosaid.accept(History.read(nights.url), ["a"])
    assert failures(nights.add({"a": [15, 10, 15, 10, 15, 10, 15, 10]})) == set()


def test_accept_says_which_failures_it_ends_or_that_it_ends_none(nights, cli):
    nights.add({"a": USUAL, "b": USUAL}).add({"a": [20] * 4, "b": [None, 10, 10, 10]})
    assert "No longer fails: a on calls: cpWER rose" in cli("accept", nights.url, "a").out
    assert "This ends no failure" in cli("accept", nights.url, "b").out
    assert failures(nights) == {("missing_sessions", "b")}
