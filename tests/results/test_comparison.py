import numpy as np
import pytest
from histories import BROKEN, Nights, segments

from whosaid.api.options import plan
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.scoring import flow, tabulating

GOOD, BAD = [5, 6, 7, 8, 9, 10, 11, 12], [9, 12, 10, 15, 14, 12, 20, 16]


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path)


def rates(ranking):
    return {one["name"]: pytest.approx(one["rate"]) for one in ranking["systems"]}


def test_on_ami_alpha_beats_bravo_by_meeting_but_not_by_group(data, cli, tmp_path):
    systems = {
        name: data / f"systems/{name}/ami-test.seglst.json.gz" for name in ("alpha", "bravo")
    }
    options = {"normalizer": "basic", "metrics": ["cpwer"], "group_pattern": r"^[A-Z]+\d+"}
    corpus, settings = plan(data / "ami/ami-sdm_supervisions_test.jsonl.gz", systems, options)
    totals = flow.totalled(flow.paired(flow.gathered(corpus, settings), settings), settings)
    run = Run.start()
    store.write(str(tmp_path), run, run.stamped(tabulating.blocks(totals, settings), settings))

    [by_group] = cli("compare", tmp_path, "--json").json["rankings"]
    [pair] = by_group["pairs"]
    assert (by_group["resampled"], by_group["units"]) == ("group", 4)
    assert (pair["a"], pair["p"], pair["verdict"]) == ("alpha", 0.375, "too few")
    assert list(pair["by_unit"]) == ["EN2002", "ES2004", "IS1009", "TS3003"]
    [by_meeting] = cli("compare", tmp_path, "--by-session", "--json").json["rankings"]
    [pair] = by_meeting["pairs"]
    assert (by_meeting["units"], round(pair["p"], 2), pair["verdict"]) == (16, 0.04, "better")


def test_systems_are_ranked_with_intervals_and_every_pair_is_tested(nights, cli):
    nights.add({"bad": BAD, "good": GOOD, "twin": GOOD})
    [ranking] = cli("compare", nights.url, "--json").json["rankings"]
    assert rates(ranking) == {"good": 0.085, "twin": 0.085, "bad": 0.135}
    assert [one["rank"] for one in ranking["systems"]] == [1, 1, 3]
    assert all(one["low"] < one["rate"] < one["high"] for one in ranking["systems"])
    assert [(p["a"], p["b"], p["p"], p["p_corrected"], p["verdict"]) for p in ranking["pairs"]] == [
        ("good", "twin", 1, 1, "unclear"),
        ("good", "bad", 2 / 256, 6 / 256, "better"),
        ("twin", "bad", 2 / 256, 6 / 256, "better"),
    ]
    text = cli("compare", nights.url).out
    assert "8 sessions, resampled by session" in text
    assert "exact paired permutation test, Holm-corrected" in text


def test_the_seed_alone_decides_the_permutations(nights, cli):
    nights.add({"a": GOOD + BAD, "b": BAD + GOOD[:7] + [20]})
    first, again, other = (
        cli("compare", nights.url, "--json", "--seed", n).json for n in (1, 1, 2)
    )
    assert first == again
    assert first["rankings"][0]["pairs"][0]["p"] != other["rankings"][0]["pairs"][0]["p"]


def test_two_sessions_get_no_verdict_and_each_ones_difference(nights, cli):
    nights.add({"a": [5, 9], "b": [8, 7]})
    [pair] = cli("compare", nights.url, "--json").json["rankings"][0]["pairs"]
    assert pair["by_unit"] == pytest.approx({"s0": -0.03, "s1": 0.02})
    text = cli("compare", nights.url).out
    assert "2 sessions are too few for a verdict" in text
    assert "-3.00  +2.00" in text


def test_an_outage_counts_as_deleted_unless_common_sessions_are_ranked(nights, cli):
    nights.add({"bad": BAD, "good": [None, *GOOD[1:]]})
    assert "1 session missing" in cli("compare", nights.url).out
    assert rates(cli("compare", nights.url, "--json").json["rankings"][0])["good"] == 163 / 800
    [ranking] = cli("compare", nights.url, "--common-sessions", "--json").json["rankings"]
    assert rates(ranking) == {"good": 63 / 700, "bad": 99 / 700}
    assert ranking["left_out"] == ["s0"]


def test_systems_with_no_session_in_common_are_refused(nights, cli):
    nights.add({"a": [1, None], "b": [None, 1]})
    outcome = cli("compare", nights.url, "--common-sessions")
    assert outcome.status == 1
    assert "no scored session in common" in outcome.err


def test_two_runs_are_compared_system_by_system(nights, cli):
    nights.add({"a": GOOD, "b": BAD}).add({"a": BAD, "b": BAD})
    [ranking] = cli("compare", nights.url, "--run=latest", "--run=n1", "--json").json["rankings"]
    assert [
        (p["a"], p["b"], round(p["difference"], 9), p["verdict"]) for p in ranking["pairs"]
    ] == [
        ("a@n2", "a@n1", 0.05, "worse"),
        ("b@n2", "b@n1", 0, "unclear"),
    ]


def test_a_named_system_comes_from_the_last_run_that_had_it(nights, cli):
    nights.add({"a": BAD}).add({"a": GOOD}).add({"b": BAD, "c": GOOD})
    assert list(rates(cli("compare", nights.url, "--json").json["rankings"][0])) == ["c", "b"]
    [ranking] = cli("compare", nights.url, "a", "b", "--json").json["rankings"]
    assert rates(ranking) == {"a@n2": 0.085, "b@n3": 0.135}


def test_scores_with_other_settings_are_refused_and_the_setting_is_named(nights, cli):
    nights.add({"a": GOOD}, metrics="cpwer,der").add(
        {"b": GOOD}, der_collar=0.25, metrics="cpwer,der"
    )
    outcome = cli("compare", nights.url, "a", "b", "--metric=der", "--json")
    assert (outcome.status, outcome.json["rankings"]) == (1, [])
    assert "a@n1 and b@n2 differ in der_collar (0, then 0.25)" in outcome.err
    # That setting cannot change cpWER.
    assert len(cli("compare", nights.url, "a", "b", "--json").json["rankings"][0]["systems"]) == 2


def test_a_changed_reference_refuses_its_corpus_alone(nights, cli):
    job = {("calls", "a"): GOOD, ("talks", "a"): BAD}
    nights.add(job).add(job, references={"talks": segments([1] * 8)})
    outcome = cli("compare", nights.url, "--run=n1", "--run=n2", "--json")
    assert outcome.status == 1
    assert [ranking["corpus"] for ranking in outcome.json["rankings"]] == ["calls"]
    assert "talks is not ranked: a@n1 and a@n2 differ in the reference" in outcome.err


def test_the_overall_figure_is_the_plain_mean_of_those_with_every_corpus(nights, cli):
    calls = {("calls", "a"): GOOD, ("calls", "b"): BAD, ("calls", "c"): GOOD}
    nights.add(
        calls | {("talks", "a"): [20, 21, 22], ("talks", "b"): [30] * 3, ("talks", "c"): BROKEN}
    )
    found = cli("compare", nights.url, "--json").json
    overall = found["rankings"][-1]
    assert rates(overall) == {"a": (0.085 + 0.21) / 2, "b": (0.135 + 0.30) / 2}
    assert (overall["corpus"], overall["units"], overall["pairs"][0]["p"]) == (None, 11, 2 / 2048)
    assert [(one["corpus"], one["name"]) for one in found["unranked"]] == [
        ("talks", "c"),
        (None, "c"),
    ]


def test_a_system_without_words_is_ranked_apart(nights, cli):
    nights.add({"a": GOOD, "turns": segments(GOOD, words=False)})
    rankings = cli("compare", nights.url, "--json").json["rankings"]
    assert [(one["metric"], list(rates(one))) for one in rankings] == [
        ("cpwer", ["a"]),
        ("der", ["turns"]),
    ]


def test_any_computed_rate_can_rank(nights, cli):
    nights.add({"a": segments(GOOD, labels="ABC"), "b": BAD})
    [ranking] = cli("compare", nights.url, "--metric=speaker_count_error", "--json").json[
        "rankings"
    ]
    assert rates(ranking) == {"b": 0, "a": 1}
    outcome = cli("compare", nights.url, "--metric=tcpWER")
    assert outcome.status == 1
    assert "a is not ranked on calls: it has no tcpwer" in outcome.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["alpah"], 'unknown system "alpah"; did you mean "alpha"?'),
        (["--corpus=call"], 'did you mean "calls"?'),
        (["--metric=cpwr"], 'did you mean "cpwer"?'),
        (["--run=previous"], 'there is no finished run "previous"; the newest are n1'),
        (["--run=n1", "--run=latest"], "the same run is named twice"),
        (["--seed=-1"], "--seed must be 0 or more"),
    ],
)
def test_a_wrong_argument_is_named(nights, cli, arguments, message):
    outcome = cli("compare", nights.add({"alpha": GOOD}).url, *arguments)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize("command", ["compare", "check", "report"])
@pytest.mark.parametrize("state", ["absent", "empty", "unfinished"])
def test_a_folder_without_a_finished_run_is_an_error(nights, cli, command, state, monkeypatch):
    monkeypatch.chdir(nights.folder)
    if state == "empty":
        (nights.folder / "results").mkdir()
    elif state == "unfinished":
        nights.add({"a": GOOD}, finished=False)
    outcome = cli(command, "results")
    assert (outcome.status, outcome.out) == (1, "")
    assert "results: holds no finished run" in outcome.err
    assert not (nights.folder / "report.html").exists()


def test_the_documented_library_calls_run(nights, root, monkeypatch):
    monkeypatch.chdir(nights.add({"a": GOOD}).add({"a": BAD}).folder)
    names = {}
    exec((root / "docs/comparing.md").read_text().split("```python")[1].strip("`\n"), names)
    assert (names["rankings"][0].systems[0].rate, names["passed"]) == (0.135, False)


def test_an_interval_that_seems_to_contradict_its_verdict_is_explained(nights, cli):
    nights.add({"good": GOOD, "twin": GOOD, "worse": [4, *BAD[1:]], "twin2": GOOD})
    assert "the verdicts allow for the number of pairs" in cli("compare", nights.url).out
    assert "the verdicts allow" not in cli("compare", nights.url, "good", "worse").out


def test_of_many_systems_those_like_the_best_are_named(nights, cli):
    rng = np.random.default_rng(0)
    levels = {f"near{n}": 0.1 for n in range(4)} | {f"far{n}": 0.3 for n in range(10)}
    nights.add({name: rng.binomial(50, level, 20).tolist() for name, level in levels.items()})
    [ranking] = cli("compare", nights.url, "--json").json["rankings"]
    assert sorted(ranking["like_best"]) == [f"near{n}" for n in range(4)]
    assert {pair["a"] for pair in ranking["pairs"]} == {ranking["like_best"][0]}
    best, *close = ranking["like_best"]
    out = cli("compare", nights.url).out
    assert f"cannot be told from {best}: {', '.join(close)}\n" in out
    assert "the other 10 systems" in out
