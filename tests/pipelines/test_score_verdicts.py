"""`score` says what `compare` says, and both write CSV and Markdown."""

import csv
import io
import re
import subprocess
import sys

import pytest
from histories import Nights, segments
from transcripts import row, write

import whosaid
from whosaid.pipelines.commands import score
from whosaid.report.spreadsheet import as_csv

GOOD = [5, 6, 7, 8, 9, 10, 11, 12] * 2
SYSTEMS = {"good": GOOD, "close": [4, 9, 5, 11, 8, 12, 9, 14] * 2, "bad": [n + 9 for n in GOOD]}


def files(folder, systems):
    reference = write(folder / "calls.json", segments([0] * 16))
    named = enumerate(systems.items())
    paths = [f"{k}={write(folder / f'{n}.json', segments(errors))}" for n, (k, errors) in named]
    return reference, *paths, "--normalizer=basic"


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("pattern", [None, r"(\d)$"])
@pytest.mark.parametrize("common", [[], ["--common-sessions"]])
def test_score_gives_the_figures_of_compare(cli, tmp_path, pattern, common):
    systems = SYSTEMS | {"lacking": [None, *GOOD[1:-1], None]}
    stored = Nights(tmp_path).add(systems, group_pattern=pattern).url
    [ranking] = cli("compare", stored, "--json", *common).json["rankings"]
    grouping = ["--group-pattern", pattern] if pattern else []
    rows = cli("score", *files(tmp_path, systems), "--json", *common, *grouping).json
    rows = {one["system"]: one for one in rows}
    assert ranking["resampled"] == ("group" if pattern else "session")
    for one in ranking["systems"]:
        own = rows[one["name"]]
        assert (own["rank"], own["cpwer"]) == (one["rank"], one["rate"])
        assert (own["sessions"], own["units"]) == (ranking["sessions"], ranking["units"])
        assert own["intervals"] == {"cpwer": {"low": one["low"], "high": one["high"]}}
        pairs = [{"metric": "cpwer"} | p for p in ranking["pairs"] if p["a"] == one["name"]]
        assert own["pairs"] == pairs


def test_an_unclear_gap_gets_the_same_advice_everywhere(cli, tmp_path):
    stored = Nights(tmp_path).add(SYSTEMS).url
    more = cli("compare", stored, "--json").json["rankings"][0]["pairs"][0]["more_sessions"]
    for out in (cli("score", *files(tmp_path, SYSTEMS)).out, cli("compare", stored).out):
        [line] = [line for line in out.splitlines() if "no clear difference" in line]
        assert line.split()[:2] == ["good", "close"]
        assert int(line.split()[-1]) == pytest.approx(more, rel=0.05)
    assert cli("report", stored, "--output", tmp_path / "page.html").status == 0
    assert f"more sessions to settle it: {line.split()[-1]}" in (tmp_path / "page.html").read_text()


def test_of_more_than_four_systems_every_pair_still_has_its_verdict(cli, tmp_path):
    systems = SYSTEMS | {"twin": [n + 1 for n in SYSTEMS["bad"][::-1]], "worst": [45] * 16}
    out = cli("score", *files(tmp_path, systems)).out
    assert out.count("a is better") == 3
    assert "  bad cannot be told from twin\n" in out
    assert "the other 5 pairs differ as they are ranked" in out


def test_of_many_systems_those_like_the_best_are_named_with_the_sessions_needed(cli, tmp_path):
    far = {f"far{n}": [errors + 20 + n for errors in GOOD] for n in range(11)}
    out = cli("score", *files(tmp_path, SYSTEMS | far)).out
    assert "cannot be told from good: close\n  worse than good: the other 12 systems" in out
    assert re.search(r"four times in five: \d+ for close\n", out)


def test_common_sessions_narrow_every_figure_and_name_who_lacks_them(cli, tmp_path, monkeypatch):
    arguments = *files(tmp_path, {"a": GOOD, "b": [None, *GOOD[1:]]}), "--common-sessions"
    done = cli("score", *arguments, "--csv")
    a, b = table(done.out)
    assert (a["wer_errors"], a["ref_words"]) == (b["wer_errors"], "1500")
    assert (a["cautions"], b["cautions"]) == ("", "lacks 1 session, left out for all")
    assert "s0 is missing, so it is left out for every system" in done.err
    monkeypatch.setattr(score, "SMALL_BYTES", 0)
    monkeypatch.setattr(score, "cores", lambda: 2)
    assert cli("score", *arguments, "--csv") == done


def test_systems_with_no_common_session_are_refused():
    reference = [row("A", "a"), row("A", "b", session="m2")]
    with pytest.raises(whosaid.WhosaidError, match="no session is common"):
        whosaid.evaluate(reference, {"a": reference[:1], "b": reference[1:]}, common_sessions=True)


def test_the_library_gives_what_the_command_prints(cli, tmp_path):
    arguments = files(tmp_path, SYSTEMS)
    systems = {name: segments(errors) for name, errors in SYSTEMS.items()}
    results = whosaid.evaluate(arguments[0], systems, normalizer="basic")
    assert f"{results}\n" == cli("score", *arguments).out
    assert f"{results.as_markdown()}\n" == cli("score", *arguments, "--markdown").out
    assert results.as_csv() == cli("score", *arguments, "--csv").out
    [ranking] = results.compare(metric="WER").rankings
    assert [pair.verdict for pair in ranking.pairs] == ["unclear", "better", "better"]


def test_under_notsofar_the_tests_are_of_the_mean_over_sessions(cli, tmp_path):
    def side(short, long):
        return [row("A", short, 0, 1, "MTG_1_a"), row("A", long, 0, 4, "MTG_2_a")]

    systems = {"one": side("x", "b c d e"), "two": side("a", "x x d e")}
    references = {"calls": side("a", "b c d e")}
    stored = Nights(tmp_path).add(systems, references=references, protocol="notsofar").url
    [ranking] = cli("compare", stored, "--json").json["rankings"]
    assert [(one["name"], one["rate"]) for one in ranking["systems"]] == [
        ("two", 0.25),
        ("one", 0.5),
    ]
    assert "the mean over 2 sessions" in cli("compare", stored).out


def test_names_stay_text_and_figures_keep_their_signature(cli, tmp_path):
    systems = dict(zip(["@SUM(A1)", "a|b", "<i>*c*"], SYSTEMS.values(), strict=True))
    commands = ["score", *files(tmp_path, systems)], ["compare", Nights(tmp_path).add(systems).url]
    for command in commands:
        rows = table(cli(*command, "--csv").out)
        assert [one["system"] for one in rows[:3]] == ["'@SUM(A1)", "a|b", "<i>*c*"]
        assert all(one["signature"].startswith("normalizer:basic") for one in rows)
        markdown = cli(*command, "--markdown").out
        assert r"| `a\|b` |" in markdown
        assert "| `<\u200bi>*c*` |" in markdown
        assert "signature: `normalizer:basic" in markdown
        assert cli(*command, "--csv", "--json").status == 2
    pair = rows[-1]
    assert (pair["row"], pair["system"], pair["against"]) == ("pair", "a|b", "<i>*c*")
    assert float(pair["low"]) < float(pair["difference"]) < 0


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@a", " =a", "-", "\uff1da", "-5\n=a"])
def test_a_cell_or_a_heading_that_starts_like_a_formula_stays_text(text):
    assert all(line.startswith("'") for line in as_csv([{text: text}]).splitlines())


def test_numbers_stay_numbers_and_nothing_acts_on_a_terminal():
    written = as_csv([{"a": -0.5, "b": "-5", "c": "\x1b[2J\t=a"}])
    assert written == "a,b,c\n-0.5,-5,\\x1b[2J\\t=a\n"


def test_the_tests_import_nothing_slow(tmp_path):
    script = (
        "import sys; from whosaid.pipelines import cli; cli.main(sys.argv[1:]);"
        "sys.exit(str({'scipy', 'pyarrow', 'numba'} & set(sys.modules)))"
    )
    command = sys.executable, "-c", script, "score", *files(tmp_path, SYSTEMS)
    done = subprocess.run(command, capture_output=True, text=True)
    assert "a is better" in done.stdout
    assert done.stderr == "set()\n"
