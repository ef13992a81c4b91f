import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from histories import BROKEN, Nights, segments
from hypothesis import given, settings
from hypothesis import strategies as st

from whosaid import History, Limits, accept, check
from whosaid.pipelines.cli import main
from whosaid.report import dashboard, gate
from whosaid.report.dashboard import worst_rows

GOOD, BAD = [5, 6, 7, 8, 9, 10, 11, 12], [9, 12, 10, 15, 14, 12, 20, 16]


@pytest.fixture
def nights(tmp_path):
    return Nights(tmp_path)


@pytest.fixture(scope="module")
def sample(root, tmp_path_factory):
    results = tmp_path_factory.mktemp("sample")
    assert main(["run", str(root / "manifests/job.toml"), "--output", str(results)]) == 0
    return results


@pytest.fixture
def view(browser, tmp_path):
    """Open a results folder's page. It may log nothing and load nothing."""
    page, noise, path = browser.new_page(), [], tmp_path / "report.html"
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or noise.append(request.url))

    def open_page(results):
        assert main(["report", str(results), "--output", str(path)]) == 0
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert noise == []


def cells(page, table):
    script = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    return page.locator(f"{table} tbody tr").evaluate_all(script)


def card(section, title):
    return f'#{section} .card:has(h3:text-is("{title}"))'


def stored(results, table):
    return pq.read_table(Path(results) / table).to_pylist()


def percent(rate):
    return f"{100 * rate:.2f}%"


def test_the_rankings_equal_the_tables(sample, view):
    page, rows = view(sample), sorted(stored(sample, "corpora"), key=lambda row: row["cpwer"])
    for corpus in {row["corpus"] for row in rows}:
        shown = [(c[1], c[2].split()[0]) for c in cells(page, card("best", corpus) + " .ranking")]
        assert shown == [(r["system"], percent(r["cpwer"])) for r in rows if r["corpus"] == corpus]
    overall = cells(page, card("best", "Overall") + " .ranking")
    assert len(overall) == 3
    for _, system, mean, *_ in overall:
        assert mean == percent(sum(row["cpwer"] for row in rows if row["system"] == system) / 3)


def test_the_causes_equal_the_tables(sample, view):
    page, slices = view(sample), stored(sample, "slices")
    for row in stored(sample, "corpora"):
        system, own = row["system"], cells(page, card("why", row["corpus"]))
        parts = [
            row[f"cp_{kind}_errors"] / row["ref_words"] for kind in ("recognition", "attribution")
        ]
        assert [system, *map(percent, parts), ""] in own
        counts = [str(row[f"{kind}_speakers"]) for kind in ("hyp", "merged", "split", "phantom")]
        assert [system, *counts, f"{row['speaker_count_error']:.2f}"] in own
        rates = {
            s["slice"]: s["cpwer"]
            for s in slices
            if (s["corpus"], s["system"]) == (row["corpus"], system)
        }
        names = ("1-2 words", "3-10 words", "over 10 words", "single", "overlapped")
        assert [system, *(percent(rates[name]) for name in names)] in own


def test_sessions_come_worst_first_and_sort_and_filter(sample, view):
    page, rows = view(sample), stored(sample, "sessions")
    page.click("#more")
    shown = cells(page, "#rows")
    columns = ("session", "system", "cpwer", "cp_errors", "ref_words", "corpus")
    expected = [[percent(r[c]) if c == "cpwer" else str(r[c]) for c in columns] for r in rows]
    assert sorted(line[1:7] for line in shown) == sorted(expected)
    assert [line[3] for line in shown] == [
        percent(r) for r in sorted((r["cpwer"] for r in rows), reverse=True)
    ]

    for descending in (True, False):
        page.click("#rows th >> text=out of")
        words = [int(line[5]) for line in cells(page, "#rows")]
        assert words == sorted((row["ref_words"] for row in rows), reverse=descending)
    page.select_option("#system", "merges")
    page.select_option("#corpus", "ami-like")
    page.fill("#search", "xs9001")
    assert sorted(line[1:3] for line in cells(page, "#rows")) == [
        ["XS9001a", "merges"],
        ["XS9001b", "merges"],
    ]


def test_speakers_come_by_their_errors_with_what_became_of_them(sample, view):
    page, rows = view(sample), stored(sample, "speakers")
    page.select_option("#view", "speakers")
    errors = [int(line[6]) for line in cells(page, "#rows")]
    assert errors == sorted((row["cp_errors"] for row in rows), reverse=True)[:15]
    page.fill("#search", "phantom")
    assert {(line[2], line[4]) for line in cells(page, "#rows")} == {("-", "splits")}
    assert page.inner_text("#shown") == "10 of 10 speakers."


def test_intervals_and_verdicts_are_those_of_compare(nights, view, cli):
    nights.add({"good": GOOD, "close": [*GOOD[1:], 6], "bad": BAD})
    systems = cli("compare", nights.url, "--json").json["rankings"][0]["systems"]
    page = view(nights.url)
    lines = cells(page, ".ranking")
    intervals = [f"{100 * one['low']:.1f}–{100 * one['high']:.1f}" for one in systems]
    assert [line[2].split()[1] for line in lines] == intervals
    assert "could be chance" in lines[0][4]
    assert page.inner_text(".lead").endswith("8.50%. Its lead over close could be chance.")
    assert view(nights.add({"good": GOOD, "bad": BAD}).url).inner_text(".lead").endswith("is real.")


def test_the_change_is_shown_and_new_settings_break_the_line(nights, view):
    nights.add({"a": GOOD}).add({"a": GOOD}).add({"a": BAD})
    page = view(nights.url)
    told = "a fails the check\nsubstituted +5.00, deleted +0.00, inserted +0.00; before: n2"
    assert cells(page, ".changes") == [["1", told, "8.50%", "13.50%", "+5.00"]]
    assert (page.locator(".line path").count(), page.locator(".break").count()) == (1, 0)
    levels = page.locator(".dots circle").evaluate_all("all => all.map(c => c.cy.baseVal.value)")
    assert levels[0] == levels[1] > levels[2]

    page = view(nights.add({"a": GOOD}, normalizer="none").url)
    assert cells(page, ".changes")[0][1:] == [
        "a fails the check\nnot comparable with its last score; before: n3",
        "-",
        "8.50%",
        "-",
    ]
    assert (page.locator(".line path").count(), page.locator(".break").count()) == (2, 1)
    assert "in the run n4: normalizer (basic-" in page.inner_text("#changed")


def test_a_regression_is_told_at_the_top_and_is_not_forgotten_next_night(nights, view):
    page = view(nights.add({"a": GOOD, "b": BAD}).add({"a": BAD, "b": BAD}).url)
    told = "a on calls: cpWER rose from 8.50% to 13.50% over 8 sessions (+5.00"
    assert told in page.inner_text(".alert")
    page = view(nights.add({"a": BAD, "b": BAD}).url)
    assert told in page.inner_text(".alert")
    assert "last passed in the run n1 and first failed in n2" in page.inner_text(".alert")
    notes = [line[1] for line in cells(page, ".changes")]
    assert notes == [
        "a fails the check\nsame hypothesis; before: n2",
        "b\nsame hypothesis; before: n2",
    ]


def test_a_system_keeps_its_colour_on_every_corpus(nights, view):
    job = {"a": GOOD, "b": BAD, ("talks", "a"): BAD, ("talks", "b"): GOOD}
    page = view(nights.add(job).add(job).url)
    for part in (".trend .key", ".trend .system"):
        colours = page.locator(part).evaluate_all("all => all.map(e => getComputedStyle(e).color)")
        assert colours[0] == colours[3] != colours[1] == colours[2]


@pytest.mark.parametrize(
    ("metric", "parts"),
    [
        ("breakdown", ["7.50%", "0.00%"]),
        ("cpwer", ["7.50%", "0.00%", "0.00%"]),
        ("der", ["0.00%", "0.00%", "0.00%"]),
    ],
)
def test_missing_sessions_are_a_cause_of_their_own(nights, view, metric, parts):
    page = view(nights.add({"a": [10, 10, None, 10]}, metrics=metric).url)
    assert cells(page, ".split") == [["a", *parts, "25.00%", ""]]


def test_the_ranking_says_what_the_best_labels_would_give(nights, view):
    said = [{"session_id": "s", "speaker": who, "words": "w " + who} for who in "AB"]
    merged = [one | {"speaker": "x"} for one in said]
    night = nights.add({"a": merged}, references={"calls": said}, metrics="cpwer,dicpwer")
    shown = view(night.url).locator(".ranking .name").first.text_content()
    assert "the best labels would give a cpWER of 0.00%, not 100.00%" in shown


def test_a_rows_command_names_its_system(nights, view):
    page = view(nights.add({"acme": GOOD}).url)
    page.click("#rows td button")
    assert " acme=" in page.locator(".command code").text_content()


def test_a_new_reference_breaks_its_own_corpus_alone(nights, view):
    job = {"a": GOOD, ("talks", "a"): GOOD}
    page = view(nights.add(job).add(job, references={"talks": segments([1] * 8)}).url)
    assert [one.locator(".break").count() for one in page.locator(".trend").all()] == [0, 1]


def test_an_outage_and_a_failure_are_not_taken_for_accuracy(nights, view):
    nights.add({"good": GOOD, "bad": BAD, "down": GOOD, "gone": GOOD})
    page = view(nights.add({"bad": BAD, "good": [None, *GOOD[1:]], "down": BROKEN}).url)
    assert "every system has, good has the lowest cpWER on calls, 9.00%" in page.inner_text(".lead")
    assert page.locator(".rings circle").count() == 1
    assert cells(page, "#rows")[0][1:] == [
        "s0",
        "good",
        "100.00%",
        "100",
        "100",
        "calls",
        "missing",
    ]
    doubts = page.inner_text("#distrust")
    for text in (
        "good on calls: 1 of 8 sessions missing",
        "down on calls: failed",
        "gone on calls",
    ):
        assert text in doubts
    assert [line[:3] for line in cells(page, ".problems")] == [
        ["error", "calls", "down"],
        ["warning", "calls", "good"],
    ]
    assert page.inner_text("#signature") == stored(nights.url, "runs")[-1]["signature"]


@pytest.mark.parametrize(
    ("systems", "options", "lead"),
    [
        ({"a": [5]}, {}, "a has a cpWER of 5.00% on calls."),
        ({"a": [0] * 4, "b": [0] * 4}, {}, "a and b share the lowest cpWER on calls, 0.00%."),
        ({"a": segments(GOOD, times=False)}, {}, "a has a cpWER of 8.50% on calls."),
        ({"a": segments(GOOD, words=False)}, {}, "a has a DER of 0.00% on calls."),
        ({"a": GOOD}, {"metrics": "wer"}, "a has a WER of 8.50% on calls."),
        ({"a": GOOD}, {"metrics": "jer"}, "a has a JER of 0.00% on calls."),
        ({"a": GOOD}, {"protocol": "chime7"}, "a has a DA-WER of 8.50% on calls."),
        ({"a": BROKEN}, {}, "Nothing could be ranked on calls"),
    ],
)
def test_any_run_gives_a_sensible_page(nights, view, systems, options, lead):
    for _ in range(2):
        text = view(nights.add(systems, **options).url).inner_text("body")
        assert lead in text
        assert not {"None", "null", "undefined", "NaN", "nan%"} & set(text.split())


def test_markup_in_names_stays_text(nights, view):
    name = "</script><img src=x onerror=alert(1)><!--{{7*7}}&amp;\"'"
    job = {(name, name): segments({name: 5}, labels=(name, "B")), (name, "b"): {name: 6, "x": 1}}
    page = view(nights.add(job).add(job).url)
    page.select_option("#system", name)
    page.click("#rows td button")
    assert cells(page, "#rows")[0][1:3] == [name, name]
    page.select_option("#view", "speakers")
    assert cells(page, "#rows")[0][3] == name
    for section in ("best", "changed", "why", "distrust"):
        assert name in page.inner_text(f"#{section}")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_fits_a_phone(nights, view, scheme):
    job = {"a-very-long-name-" * 4: GOOD, "b" * 60: BAD}
    page = view(nights.add(job).add(job).url)
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == (scheme == "dark")


def test_a_large_run_keeps_each_systems_worst_rows_and_says_so(nights, view, monkeypatch):
    monkeypatch.setattr(worst_rows, "MOST_ROWS", 2)
    page = view(nights.add({"good": GOOD, "bad": BAD}).url)
    assert [line[3] for line in cells(page, "#rows")] == ["20.00%", "16.00%", "12.00%", "11.00%"]
    assert "of 16 in all" in page.inner_text("#shown")


def test_a_rows_command_shows_its_figure_when_pasted(tmp_path, view, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session, speaker = "-it's $(x)", "-a\tb;*"
    reference = segments({session: 0, "other": 0}, labels=(speaker, "B"))
    Path("-ref's.txt").write_text(json.dumps(reference))
    Path("x=1").mkdir()
    Path("x=1/h.json").write_text(json.dumps(segments({f"take:{session}": 7, "take:other": 1})))
    Path("-r.tsv").write_text("w0x0\tno\n")
    Path("a b.uem").write_text("other 1 0 25\n")
    Path("job.toml").write_text(
        'normalizer = "none"\nreplacements = "-r.tsv"\nsession_pattern = "^take:(.*)"\n'
        '[corpora.calls]\nreference = "-ref\'s.txt"\nformat = "seglst"\nuem = "a b.uem"\n'
        '[systems]\n-a = "x=1/*.json"\n'
    )
    assert main(["run", "job.toml"]) == 0
    page = view("results")

    def paste(row):
        page.locator("#rows td button").nth(row).click()
        command = page.locator(".command code").last.text_content()
        path = os.pathsep.join([os.path.dirname(sys.executable), os.defpath])
        environment = os.environ | {"PATH": path}
        return subprocess.check_output(["bash", "-c", command], env=environment, text=True)

    assert "(6 errors in 100 words)" in paste(0)
    assert "(0 errors in 50 words)" in paste(1)
    page.select_option("#view", "speakers")
    assert "6 errors in 50 words" in paste(0)


def test_the_page_can_be_written_to_a_url(nights):
    import fsspec

    dashboard.write(nights.add({"a": GOOD}).url, "memory://pages/report.html")
    assert b"8.50%" in fsspec.filesystem("memory").cat("pages/report.html")


def test_the_page_never_replaces_a_table(nights, cli):
    table = Path(nights.add({"a": GOOD}).url) / "corpora/n1.parquet"
    assert cli("report", nights.url, "--output", table).status == 2
    assert table.read_bytes().startswith(b"PAR1")


@pytest.mark.parametrize(
    "history",
    [
        [{"a": [5, 5]}, {"a": [45, 45]}],
        [{"a": [5] * 4, "b": [5] * 4}, {"a": BROKEN, "b": [5] * 4}, {"a": [45] * 4, "b": [5] * 4}],
        [{"a": [5] * 4, "b": [5] * 4}, {"b": [5] * 4}, {"a": [45] * 4, "b": [5] * 4}],
        [{"a": [5, None, 5, 5]}, {"a": [45, None, 45, 45]}],
    ],
)
def test_a_large_rise_is_told_on_the_first_screen(nights, view, history):
    for systems in history:
        nights.add(systems)
    alert = view(nights.url).locator(".alert")
    assert "a on calls: cpWER rose from 5.00% to 45.00%" in alert.inner_text()
    assert alert.bounding_box()["y"] < 150


SCORES = st.sampled_from([[5] * 3, [5, 6, 5], [45] * 3, [5, None, 5], [2, 9, 7], BROKEN])
NIGHTS = st.tuples(
    st.dictionaries(st.sampled_from("ab"), SCORES, min_size=1),
    st.sampled_from([[0] * 3, [0] * 3, [1, 0, 0], [0] * 4]),
    st.sampled_from(["basic", "basic", "none"]),
    st.booleans(),
)


@settings(max_examples=20)
@given(st.lists(NIGHTS, min_size=1, max_size=4))
def test_the_page_alerts_exactly_when_check_fails(tmp_path_factory, history):
    nights = Nights(tmp_path_factory.mktemp("alerts"))
    for systems, reference, normalizer, accepted in history:
        nights.add(systems, references={"calls": segments(reference)}, normalizer=normalizer)
        if accepted and BROKEN not in systems.values():
            accept(History.read(nights.url), None)
        assert main(["report", nights.url, "--output", str(nights.folder / "page.html")]) == 0
        alerts = re.findall(
            'class="alert".*?</div>', (nights.folder / "page.html").read_text(), re.S
        )
        assert len(alerts) == main(["check", nights.url])
        for line in gate.failures(check(History.read(nights.url), Limits())):
            assert line in html.unescape(alerts[0])


def test_the_page_takes_the_limits_of_check(nights, cli):
    page = nights.add({"a": GOOD}).add({"a": BAD}).folder / "page.html"
    for limits, alerts in (([], True), (["--since=n2"], False), (["--max-increase=6%"], False)):
        cli("report", nights.url, "--output", page, *limits)
        assert ('class="alert"' in page.read_text()) == alerts


def test_each_change_and_point_names_its_cause_run_and_tags(nights, view):
    for version, errors in enumerate((GOOD, GOOD, BAD)):
        nights.add({"a": errors}, tags={"model": f"v{version}"}, metrics="breakdown")
    page = view(nights.url)
    assert "passed in the run n2 (model=v1) and first failed in n3 (model=v2)" in page.inner_text(
        ".alert"
    )
    assert "wrong words +5.00, wrong speaker +0.00; before: n2 (model=v1)" in page.inner_text(
        ".changes"
    )
    assert page.locator(".dots title").all_text_contents() == [
        f"a: {rate}% in the run n{n + 1} (model=v{n})"
        for n, rate in enumerate(["8.50", "8.50", "13.50"])
    ]
    page.click("text=Every run")
    assert [line[0] for line in cells(page, ".points")] == [
        f"n{n + 1} (model=v{n})" for n in (2, 1, 0)
    ]


def test_a_trend_goes_on_over_the_unchanged_sessions(nights, view):
    nights.add({"a": [10] * 4}).add({"a": [*[10] * 4, 50]})
    page = view(
        nights.add({"a": [*[10] * 4, 50]}, references={"calls": segments([5, 0, 0, 0, 0])}).url
    )
    assert (page.locator(".line path").count(), page.locator(".break").count()) == (1, 0)
    assert all("10.00%" in text for text in page.locator(".dots title").all_text_contents())
    assert "drawn on the 3 sessions" in page.inner_text("#changed")


def test_the_headline_names_a_system_that_failed(nights, view):
    page = view(nights.add({"best": BROKEN, "good": GOOD, "bad": BAD, "twin": BAD}).url)
    assert page.inner_text(".lead").startswith("best failed. Of the rest, good has the lowest")
    assert "every other system" not in page.inner_text(".lead")


def test_after_back_the_filters_and_the_table_agree(sample, view, anchoring, tmp_path):
    page = anchoring(view(sample))
    page.select_option("#view", "speakers")
    page.select_option("#system", "merges")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("#system") == "merges"
    page.wait_for_selector("#shown:has-text('speakers')")
    assert {line[4] for line in cells(page, "#rows")} == {"merges"}


@pytest.mark.parametrize("rows", ["sessions", "speakers"])
def test_no_figure_of_where_is_cut_off_on_a_phone(sample, view, rows):
    page = view(sample)
    page.set_viewport_size({"width": 360, "height": 700})
    page.select_option("#view", rows)
    edge = page.locator("#where .scroll").evaluate("box => box.getBoundingClientRect().right")
    edges = page.locator("#rows td").evaluate_all(
        "all => all.map(c => c.getBoundingClientRect().right)"
    )
    assert max(edges) <= edge <= 360


def test_the_focus_never_hides_under_the_menu(sample, view, anchoring):
    page = anchoring(view(sample))
    page.set_viewport_size({"width": 800, "height": 300})
    page.focus("#more")
    gap = """() => document.activeElement.getBoundingClientRect().top
        - document.querySelector("nav").getBoundingClientRect().bottom"""
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(gap) >= 0 or page.locator(".scroll:focus").count()


def test_one_speaker_is_not_plural(nights, view):
    one = [row | {"speaker": "A"} for row in segments([5])]
    assert "1 speaker for 2" in cells(view(nights.add({"a": one, "b": [5]}).url), "#rows")[0]


def test_many_systems_are_held_against_the_best(nights, view):
    job = {f"s{n}": [n * 2 + at % 3 for at in range(14)] for n in range(18)}
    page = view(nights.add(job).add(job).url)
    assert page.locator(".pairs").count() == 0
    assert [line[4].split() for line in cells(page, ".ranking")[:3]] == [
        [],
        ["2.00", "real"],
        ["4.00", "real"],
    ]
