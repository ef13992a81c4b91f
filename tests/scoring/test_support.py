"""A figure that the input cannot support is null, and the ranking says why."""

import pytest
from transcripts import evaluate, figures, row, write

import whosaid
from whosaid.report.terminal import summarize
from whosaid.results import store

pytestmark = pytest.mark.filterwarnings("ignore")

TALK = [row("A", "a b", 0, 2), row("B", "c d", 2, 4), row("A", "e f", 4, 6)]
PLAIN = [row(None, "a b c d e f")]


@pytest.mark.parametrize(
    "grouped",
    [
        {"1": ["a b", "e f"], "2": "c d"},
        [row("1", "a b"), row("1", "e f"), row("2", "c d")],
        [row("1", "a b e f", 0, 6), row("2", "c d", 2, 4)],
        [row("1", "a b e f", 0, 0), row("2", "c d", 0, 0)],
    ],
)
def test_a_side_without_order_across_speakers_has_no_wer(grouped):
    for sides in ((TALK, grouped), (grouped, TALK)):
        results = evaluate(*sides, metrics="cpwer,wer,wder")
        found = results.rows("corpora")[0]
        assert (found["cp_errors"], found["wer"], found["wder"]) == (0, None, None)
        assert "no order across speakers" in repr(results)


def test_wer_asked_for_alone_is_null_and_unranked():
    results = evaluate(TALK, {"1": "a b e f", "2": "c d"}, metrics="wer")
    assert [results.rows("corpora")[0][name] for name in ("status", "wer")] == ["ok", None]
    assert "  -  x" in repr(results)


def test_short_clips_keep_their_wer():
    clips = [row(who, who, session=f"m{n}") for n in range(5) for who in "AB"]
    assert figures(clips, clips)["wer"] == 0
    # One clip in which the system missed a turn is no habit.
    reference = [one | {"session_id": id} for id in ("m8", "m9") for one in TALK]
    hypothesis = [*reference[:3], row("1", "a b", session="m9"), row("2", "c d e f", session="m9")]
    assert figures(reference, hypothesis)["wer"] == 0


def test_wer_is_the_headline_only_where_nobody_has_speakers():
    one_label = [row("1", "a b c d e f")]
    alone = whosaid.evaluate(TALK, {"plain": PLAIN, "one": one_label})
    assert [found["headline"] for found in alone.rows("corpora")] == ["wer", "wer"]
    assert "undiarized" in repr(alone)
    beside = whosaid.evaluate(TALK, {"one": one_label, "full": TALK})
    assert [found["headline"] for found in beside.rows("corpora")] == ["cpwer", "cpwer"]
    assert figures(TALK, PLAIN, metrics="cpwer,wer")["headline"] == "cpwer"


def test_a_reference_without_speakers_gives_no_figure_about_speakers():
    found = figures(PLAIN, TALK)
    assert [found[name] for name in ("headline", "wer", "cpwer", "speaker_count_error")] == [
        *("wer", 0, None, None)
    ]


def test_a_history_without_speakers_is_checked_compared_and_shown(cli, tmp_path):
    write(tmp_path / "ref.json", PLAIN)
    write(tmp_path / "x.json", TALK)
    job = write(
        tmp_path / "job.toml",
        'normalizer = "none"\ncorpora.a.reference = "ref.json"\nsystems.x = "x.json"\n',
    )
    assert [cli("run", job).status for _ in range(2)] == [0, 0]
    results = tmp_path / "results"
    assert [cli(name, results).status for name in ("check", "compare", "report")] == [0, 0, 0]
    write(tmp_path / "x.json", TALK[:2])
    assert (cli("run", job).status, cli("check", results).status) == (0, 1)


@pytest.mark.parametrize("max_gap", [None, 1])
def test_single_words_have_no_der_against_themselves(max_gap):
    words = [row("A", "a", 0, 0.3), row("A", "b", 0.4, 0.7), row("A", "c", 1.4, 2)]
    assert figures(words, words, metrics="der", max_gap=max_gap)["der"] == 0


LONG = [row("AB"[n % 2], f"w{n} v{n}", n, n + 1) for n in range(30)]


@pytest.mark.parametrize(
    ("hypothesis", "metrics", "caution"),
    [
        (LONG[:5], None, "is it cut off"),
        ([one | {"words": one["words"] + " x y z"} for one in LONG], None, "is speech repeated"),
        ([one | {"words": "x y"} for one in LONG], None, "another recording"),
        ([one | {"end_time": 9 * one["end_time"]} for one in LONG], None, "another length"),
        (
            [one | {k: one[k] + 20 for k in ("start_time", "end_time")} for one in LONG],
            "tcpwer,cpwer",
            "wrong times",
        ),
    ],
)
def test_a_ranking_names_the_likely_cause_of_a_mismatch(hypothesis, metrics, caution):
    assert caution in repr(evaluate(LONG, hypothesis, metrics=metrics))
    assert "cautions" not in repr(evaluate(LONG, LONG, metrics=metrics))


def test_one_cause_is_one_line_for_all_files_and_systems(tmp_path):
    for system in "xy":
        for id in ("m1", "m2"):
            write(tmp_path / system / f"{id}.csv", "foo,text\nAna,hi all\nBo,yes\nAna,so\n")
    results = whosaid.evaluate(TALK, [tmp_path / "x", tmp_path / "y"])
    (line,) = summarize(results.rows("problems"))
    assert line.endswith("(and 3 more like it, in x, y)")


@pytest.mark.parametrize(("words", "attribution"), [(5, 2), (500, None)])
def test_a_default_run_traces_no_words_between_long_texts_without_order(
    cli, tmp_path, words, attribution
):
    one, other = (" ".join(f"{letter}{n}" for n in range(words)) for letter in "xy")
    write(tmp_path / "ref.json", {"A": f"{one} yes", "B": other})
    write(tmp_path / "hyp.json", {"1": one, "2": f"yes {other}"})
    job = 'normalizer = "none"\n[corpora.c]\nreference = "ref.json"\n[systems]\nx = "hyp.json"\n'
    cli("run", write(tmp_path / "job.toml", job))
    (found,) = store.read(str(tmp_path / "results"), "corpora").to_pylist()
    assert (found["cp_errors"], found["cp_attribution_errors"]) == (2, attribution)
