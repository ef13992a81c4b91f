import pytest
from histories import BROKEN, Nights, segments

USUAL = [10, 10, 10, 10]


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path)


@pytest.fixture
def check(nights, cli):
    def run(*arguments):
        outcome = cli("check", nights.url, "--json", *arguments)
        assert outcome.status == (0 if outcome.json["passed"] else 1)
        return outcome.json

    return run


def failures(verdict):
    """What failed, each as its kind or metric, and its system."""
    found = [(m["metric"], m["system"]) for m in verdict["measures"] if not m["passed"]]
    found += [(f["kind"], f["system"]) for f in verdict["findings"] if f["severity"] == "failure"]
    assert verdict["passed"] == (not found)
    return found


def causes(verdict, kind):
    return " ".join(f["cause"] for f in verdict["findings"] if f["kind"] == kind)


def test_a_first_run_passes_and_says_so(nights, cli):
    outcome = cli("check", nights.add({"a": USUAL}).url)
    assert outcome.status == 0
    assert "PASSED" in outcome.out
    assert "this is the first run" in outcome.out


def test_a_regression_fails_and_names_the_sessions_most_to_blame(nights, check, cli):
    nights.add({"a": USUAL, "b": USUAL}).add({"a": [9, 14, 10, 30], "b": USUAL})
    verdict = check()
    assert failures(verdict) == [("cpwer", "a")]
    blame = verdict["measures"][0]["blame"]
    assert [(one["session"], round(one["share"], 9)) for one in blame] == [
        ("s3", 0.05),
        ("s1", 0.01),
    ]
    assert "cpWER rose from 10.00% to 15.75%" in cli("check", nights.url).out


def test_exactly_the_limit_passes(nights, check):
    nights.add({"a": USUAL}).add({"a": [12, 10, 10, 10]})
    assert check()["passed"]
    assert not check("--max-increase=0.0049")["passed"]
    assert not check("--max-increase=0.4%")["passed"]


def test_neither_drift_nor_a_repeated_regression_becomes_normal(nights, check):
    for errors in (10, 11, 12, 13, 13):
        nights.add({"a": [errors, 10, 10, 10]})
    assert failures(check()) == [("cpwer", "a")]
    assert check()["measures"][0]["baseline_run"] == "n1"
    assert check("--run=n3")["passed"]


def test_since_accepts_a_change_and_baseline_pins_a_run(nights, check):
    nights.add({"a": USUAL}).add({"a": [20] * 4})
    assert check("--since=n2")["passed"]
    nights.add({"a": [15] * 4}).add({"a": [18] * 4})
    assert check("--since=n2")["measures"][0]["baseline_run"] == "n3"
    assert [check(f"--baseline=n{n}")["passed"] for n in (1, 2, 3)] == [False, True, False]


def test_a_system_that_came_after_the_pinned_run_is_still_watched(nights, check):
    nights.add({"a": USUAL}).add({"a": USUAL, "b": USUAL}).add({"a": USUAL, "b": [20] * 4})
    assert failures(check("--baseline=n1")) == [("cpwer", "b")]


def test_speaker_count_error_has_its_own_limit(nights, check):
    nights.add({"a": USUAL}).add({"a": segments([5] * 4, labels="ABC")})
    assert failures(check()) == [("speaker_count_error", "a")]
    assert check("--max-speaker-increase=1")["passed"]


def test_a_failed_system_fails_even_the_first_run_and_is_no_baseline(nights, check):
    nights.add({"a": BROKEN})
    assert failures(check()) == [("failed", "a")]
    nights.add({"a": USUAL})
    assert check()["passed"]
    assert failures(check("--baseline=n1")) == [("not_comparable", "a")]
    nights.add({"a": BROKEN}).add({"a": [20] * 4})
    assert failures(check()) == [("cpwer", "a")]


def test_an_outage_fails_as_an_outage_and_not_as_a_regression(nights, check):
    nights.add({"a": USUAL}).add({"a": [10, None, 10, 10]})
    assert failures(check()) == [("missing_sessions", "a")]
    assert causes(check(), "missing_sessions") == "lacks 1 of 4 sessions: s1"
    assert check("--max-missing=1")["passed"]


def test_an_outage_in_the_baseline_hides_no_regression(nights, check):
    nights.add({"a": [10, None, 10, 10]}).add({"a": [20] * 4})
    assert failures(check()) == [("cpwer", "a")]
    assert check()["measures"][0]["sessions"] == 3


def test_a_gain_made_on_a_night_with_an_outage_is_held(nights, check):
    nights.add({"a": [50] * 4}).add({"a": [0, None, 0, 0]}).add({"a": [50] * 4})
    assert failures(check()) == [("cpwer", "a")]
    assert check()["measures"][0]["baseline_run"] == "n2"


def test_a_session_that_the_best_run_lacks_is_still_watched(nights, check):
    nights.add({"a": [30] * 4}).add({"a": [0, None, 0, 0]})
    long = {"session_id": "s1", "speaker": "A", "words": "no " * 200}
    nights.add({"a": [*segments([0] * 4), long | {"start_time": 60, "end_time": 70}]})
    assert failures(check()) == [("cpwer", "a")]
    assert check()["measures"][0]["baseline_run"] == "n1"


def test_the_few_sessions_left_by_an_outage_are_no_baseline(nights, check):
    nights.add({"a": USUAL}).add({"a": [5, None, None, None]}).add({"a": USUAL})
    assert check()["passed"]


def test_a_regression_is_split_into_its_causes(nights, check, cli):
    nights.add({"a": USUAL}, metrics="breakdown").add({"a": [14] * 4}, metrics="breakdown")
    expected = {"wrong words": pytest.approx(0.04), "wrong speaker": 0}
    assert check()["measures"][0]["causes"] == expected
    assert "By cause: wrong words +4.00, wrong speaker +0.00." in cli("check", nights.url).out
    nights.add({"a": [12] * 4}, metrics="cpwer")
    assert check()["measures"][0]["causes"]["substituted"] == pytest.approx(0.02)


def test_the_advice_for_a_removed_system_hides_no_later_regression(nights, check):
    nights.add({"a": USUAL, "b": USUAL}).add({"a": USUAL}).add({"a": [20] * 4})
    assert causes(check(), "vanished").endswith("--since n2")
    assert failures(check("--since=n2")) == [("cpwer", "a")]
    assert causes(check("--baseline=n1"), "vanished").endswith("--baseline n3")


def test_a_check_with_nothing_before_it_does_not_pass_in_silence(nights, check, cli):
    nights.add({"a": USUAL}).add({"a": [20] * 4}).add({"a": USUAL})
    assert cli("check", nights.url, "--run=n2", "--since=n3").status == 2
    assert causes(check("--baseline=latest"), "own_baseline")


def test_a_failed_system_is_told_with_its_file(nights, check):
    nights.add({"a": BROKEN, "b": USUAL})
    assert "input0.json" in causes(check(), "failed")


def test_one_cause_is_told_once(nights, cli):
    job = {"a": USUAL, "b": USUAL, ("talks", "a"): USUAL}
    out = cli("check", nights.add(job).add(job, normalizer="none").url).out
    assert out.count("no comparable history") == 1
    assert "a, b on calls; a on talks: has no comparable history" in out


def test_runs_with_no_session_in_common_are_not_comparable(nights, check):
    nights.add({"a": [10, None]}).add({"a": [None, 10]})
    assert failures(check("--max-missing=1")) == [("not_comparable", "a")]


@pytest.mark.parametrize("gone", [("calls", "b"), ("talks", "a")])
def test_what_vanished_fails_every_night_until_it_is_accepted(nights, check, gone):
    nights.add({"a": USUAL, gone: USUAL}).add({"a": USUAL}).add({"a": USUAL})
    assert failures(check()) == failures(check("--baseline=n1")) == [("vanished", gone[1])]
    assert check("--since=n2")["passed"]


def test_a_new_system_passes_with_a_note(nights, check):
    nights.add({"a": USUAL}).add({"a": USUAL, "b": [40] * 4})
    verdict = check()
    assert verdict["passed"]
    assert causes(verdict, "first_score")


def test_new_settings_fail_and_are_named(nights, check):
    nights.add({"a": USUAL}).add({"a": USUAL}, normalizer="none")
    assert failures(check()) == [("not_comparable", "a")]
    assert "differs in normalizer (basic-" in causes(check(), "not_comparable")
    assert check("--since=n2")["passed"]


def test_a_better_score_under_other_settings_is_no_baseline(nights, check):
    nights.add({"a": USUAL}).add({"a": [0] * 4}, normalizer="none").add({"a": USUAL})
    assert check()["passed"]


def test_a_changed_reference_fails_its_corpus_and_the_others_are_still_checked(nights, check):
    nights.add({"a": USUAL, ("talks", "b"): USUAL})
    nights.add({"a": [20] * 4, ("talks", "b"): USUAL}, references={"talks": segments([1] * 4)})
    assert failures(check()) == [("cpwer", "a"), ("not_comparable", "b")]


def test_a_new_headline_needs_history_of_its_own(nights, check):
    nights.add({"a": USUAL}).add({"a": USUAL}, metrics="wder,cpwer")
    assert "n1 has no wder" in causes(check(), "not_comparable")
    assert check("--metric=cpwer")["passed"]
    assert failures(check("--metric=der")) == [("no_figure", "a")]


def test_a_system_that_stops_sending_words_fails_although_its_der_is_fine(nights, check):
    nights.add({"a": USUAL}, metrics="cpwer,der").add({"a": segments(USUAL, words=False)})
    assert failures(check()) == [("no_figure", "a")]


def test_only_the_attempt_that_finished_counts(nights, check):
    nights.add({"a": [0] * 4}, id="x", finished=False).add({"a": USUAL}, id="x")
    nights.add({"a": USUAL}).add({"a": [50] * 4}, finished=False)
    verdict = check()
    assert (verdict["passed"], verdict["run_id"]) == (True, "n3")
    assert verdict["measures"][0]["baseline"] == 0.1


def test_runs_are_ordered_by_time_and_not_by_name(nights, check):
    nights.add({"a": [20] * 4}, id="z").add({"a": USUAL}, id="a")
    assert check()["run_id"] == "a"


def test_an_unchanged_hypothesis_is_noted(nights, check):
    nights.add({"a": [11] * 4}).add({"a": USUAL})
    assert not causes(check(), "unchanged")
    nights.add({"a": USUAL}).add({"a": USUAL})
    assert causes(check(), "unchanged").endswith("since the run n2")


@pytest.mark.parametrize(
    ("age", "passed"),
    [("46h", False), ("48 hours", True), ("1.5d", False), ("1w", True), ("2800min", False)],
)
def test_a_run_47_hours_old_is_held_to_max_age(nights, check, age, passed):
    nights.add({"a": USUAL})
    assert check("--max-age", age)["passed"] == passed


@pytest.mark.parametrize(
    "argument",
    [
        *("--max-age=36", "--max-age=1month", "--max-age=-1d", "--max-age=99999999999w"),
        *("--max-increase=nan", "--max-increase=-1", "--max-increase=0,5"),
        *("--since=n9", "--baseline=n9", "--since=", "--baseline="),
    ],
)
def test_a_wrong_argument_is_a_usage_error(nights, cli, argument):
    outcome = cli("check", nights.add({"a": USUAL}).url, argument)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


NAMES = [
    *("a|b", r"a\|b", "**b** _c_", "`x` ``y", "<b>x</b> &amp;", "[x](http://e.example)", "$x$"),
    *("# x", "- x", "1. x", "> x", "@everyone", "<!channel>", "www.e.example", ":smile:", "~~x~~"),
]


def test_names_stay_text_in_markdown(nights, cli):
    markdown_it = pytest.importorskip("markdown_it")
    nights.add(dict.fromkeys(NAMES, USUAL)).add({name: [20] * 4 for name in NAMES})
    outcome = cli("check", nights.url, "--markdown")
    assert outcome.status == 1
    assert outcome.out.startswith("**FAILED")
    assert "@everyone" not in outcome.out
    assert "<!channel>" not in outcome.out

    tokens = markdown_it.MarkdownIt().enable(["table", "strikethrough"]).parse(outcome.out)
    runs = [token.children for token in tokens if token.type == "inline"]
    plain = [run for run in runs if all(part.type in ("text", "code_inline") for part in run)]
    assert len(runs) - len(plain) == 2  # The two titles are bold.
    texts = ["".join(part.content for part in run).replace("\u200b", "") for run in plain]
    for name in NAMES:
        assert texts.count(name) == 2
        assert any(text.startswith(f"{name} on calls: cpWER rose") for text in texts)


def test_figures_over_only_some_sessions_say_so(nights, cli):
    nights.add({"a": [5, 6, 7]})
    assert "cover only" not in cli("check", nights.add({"a": [5, 6, 7]}).url).out
    nights.add({"a": [5, 6, 7]}, references={"calls": segments([0, 0, 1])})
    note = "a on calls: now and the baseline cover only the 2 of 3 sessions that both have"
    assert note in cli("check", nights.url).out
