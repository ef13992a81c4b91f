"""Alternatives, optional words and ignored time in a reference."""

import random
from itertools import product

import pytest
from transcripts import evaluate, figures, row, write

import whosaid


@pytest.fixture
def stm(tmp_path):
    return lambda *lines: write(tmp_path / "ref.stm", "".join(f"m1 {line}\n" for line in lines))


@pytest.mark.parametrize(
    ("written", "said", "words", "errors"),
    [
        ("{ it's / it is } late", "it is late", 3, 0),
        ("{it's/it is} late", "it's late", 2, 0),
        ("{ a / @ } b", "q b", 1, 1),
        ("{ a / { b / c d } / @ } e", "c d e", 3, 0),
        ("a (th-) b", "a b", 3, 0),
        ("a (th-) b", "a th- b", 3, 0),
        ("a (th-) b", "a (th-) b", 3, 0),
        ("a (th-) b", "a q b", 3, 1),
        ("and/or {NOISE} (two words) f(2)", "and/or {NOISE} (two words) f(2)", 5, 0),
        ("{ a / b } " * 40, "a b " * 20, 40, 0),
    ],
)
def test_the_nearest_reading_is_scored(stm, written, said, words, errors):
    reference, hypothesis = stm(f"1 A 0 9 {written}"), [row("x", said, 0, 9)]
    found = figures(reference, hypothesis, metrics="cpwer,wer,orcwer,breakdown")
    assert found["ref_words"] == words
    assert found["cp_errors"] == found["wer_errors"] == found["orc_errors"] == errors
    score = whosaid.cpwer(reference, hypothesis, "none")
    assert (score.ref_words, score.sessions["m1"].ref_words, score.errors) == (words, words, errors)


def test_each_system_gets_its_own_reading_under_one_digest(stm):
    systems = {"a": [row("x", "twenty one")], "b": [row("x", "22 then")]}
    results = whosaid.evaluate(stm("1 A 0 9 twenty { one / two then }"), systems)
    rows = results.rows("corpora")
    assert [(one["ref_words"], one["cp_errors"]) for one in rows] == [(2, 0), (3, 0)]
    other = whosaid.evaluate(stm("1 A 0 9 twenty { one / three }"), systems).rows("corpora")
    assert rows[0]["reference_digest"] == rows[1]["reference_digest"]
    assert rows[0]["reference_digest"] != other[0]["reference_digest"]


@pytest.mark.parametrize("metric", ["cpwer", "wer"])
@pytest.mark.parametrize("seed", range(8))
def test_no_other_reading_has_fewer_errors(stm, metric, seed):
    rng = random.Random(seed)

    def words(least, most):
        return " ".join(rng.choices("abc", k=rng.randint(least, most)))

    lines = [(rng.choice("ABC"), words(1, 2), (words(1, 3), words(0, 2))) for _ in range(5)]
    hypothesis = [row(rng.choice("xy"), words(1, 4), at, at + 1) for at in range(5)]
    ways = list(product((0, 1), repeat=5))
    every = [
        row(who, f"{fixed} {options[way[at]]}", at, at + 1, str(way))
        for way in ways
        for at, (who, fixed, options) in enumerate(lines)
    ]
    copies = [one | {"session_id": str(way)} for way in ways for one in hypothesis]
    column = {"cpwer": "cp_errors", "wer": "wer_errors"}[metric]
    fewest = min(one[column] for one in evaluate(every, copies, metrics=metric).rows("sessions"))
    reference = stm(
        *(
            f"1 {who} {at} {at + 1} {fixed} {{ {first} / {second or '@'} }}"
            for at, (who, fixed, (first, second)) in enumerate(lines)
        )
    )
    assert figures(reference, hypothesis, metrics=metric)[column] == fewest


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{ a / b", "is not closed"),
        ("{ a / b } }", "closes no"),
        ("{ " + "{ a / b } " * 7 + "/ c }", "over 64 readings"),
        ("{ a / " * 30, "nested over the limit"),
    ],
)
def test_malformed_alternatives_are_refused_with_their_line(cli, stm, written, cause):
    reference = stm("1 A 0 1 fine", f"1 A 1 2 {written}")
    done = cli("score", reference, reference)
    assert done.status == 1
    assert "ref.stm:2: " in done.err
    assert cause in done.err


def test_a_file_with_alternatives_scores_0_against_itself(stm):
    reference = stm("1 A 0 9 { a / b } c (d)")
    results = evaluate(reference, reference)
    assert results.rows("corpora")[0]["cp_errors"] == 0
    assert [problem["kind"] for problem in results.rows("problems")] == ["alternatives"]


def test_alternatives_are_read_under_each_sessions_own_language(tmp_path):
    lines = (
        "en 1 A 0 5 um you know that { it's / it is } night time\n"
        "de 1 B 0 5 er kommt um zehn { und / oder } wir sind nicht da\n"
    )
    hypothesis = [
        row("x", "you you know that it is nighttime", 0, 5, "en"),
        row("y", "kommt zehn oder wir sind nicht da", 0, 5, "de"),
    ]
    sessions = whosaid.evaluate(write(tmp_path / "ref.stm", lines), hypothesis).rows("sessions")
    assert {one["session"]: one["cp_errors"] for one in sessions} == {"en": 0, "de": 2}


IGNORED = "1 A 2 10 ignore_time_segment_in_scoring"


def test_ignored_time_counts_for_no_metric(stm):
    hypothesis = [row("x", "a b", 0, 2), row("advert", "buy now", 3, 9), row("x", "c", 10, 11)]
    found = figures(stm("1 A 0 2 a b", IGNORED, "1 A 10 11 c"), hypothesis, metrics="tcpwer,der")
    assert (found["tcp_errors"], found["der_errors"], found["hyp_speakers"]) == (0, 0, 1)


def test_speech_on_another_channel_is_scored_in_ignored_time(stm):
    hypothesis = [row("x", "a", 0, 2), row("y", "b q", 4, 6), row("x", "noise", 7, 8)]
    found = figures(stm("1 A 0 2 a", IGNORED, "2 B 4 6 b c"), hypothesis)
    assert (found["ref_words"], found["cp_errors"]) == (3, 1)


@pytest.mark.parametrize(
    ("name", "line"), [("h.ctm", "m1 {0} {1} 1 {2}\n"), ("h.stm", "m1 {0} s{0} {1} {3} {2}\n")]
)
def test_an_ignored_channel_loses_its_words_while_another_is_scored(stm, tmp_path, name, line):
    reference = stm("a A 0 1 hi", "a A 2 10 ignore_time_segment_in_scoring", "b B 4 5 yes")

    def scored(first, second):
        words = [(first, 0, "hi", 1), (first, 4, "noise", 5), (second, 4, "yes", 5)]
        said = write(tmp_path / name, "".join(line.format(*word) for word in words))
        results = evaluate(reference, said, metrics="cpwer,der")
        [found], problems = results.rows("corpora"), results.rows("problems")
        return found["cp_errors"], found["der_errors"], [one["kind"] for one in problems]

    assert scored("A", "B") == (0, 0, [])
    assert scored("1", "2") == (1, 1, ["unscored_region"])


def test_words_without_times_of_their_own_get_a_warning(stm):
    results = evaluate(stm("1 A 0 2 a b", IGNORED), [row("x", "a b c d", 0, 4)])
    assert results.rows("corpora")[0]["cp_errors"] == 0
    assert any("crosses the edge" in problem["cause"] for problem in results.rows("problems"))


def test_a_system_without_times_is_not_charged_for_ignored_time(stm, cli, tmp_path):
    reference, said = stm("1 A 0 2 a b", IGNORED), [row("x", "a b c d")]
    with pytest.raises(whosaid.WhosaidError, match=r"lacks start and end times.*`convert`"):
        whosaid.cpwer(reference, said)
    assert cli("convert", reference, tmp_path / "all.json").status == 0
    assert whosaid.cpwer(tmp_path / "all.json", said, "none").errors == 2
