import gzip
import json
import random
import re
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transcripts import figures, random_rows, row, streams, write

from whosaid.api.show import show

REFERENCE = [
    row("Ann", "shall we start with the budget", 0, 3),
    row("Bob", "yes", 1, 1.5),
    row("Bob", "i have the figures here", 64, 67),
    row("Ann", "the budget again", 0, 2, session="m2"),
]
HYPOTHESIS = [
    row("1", "shall we yes start with the gadget", 0, 3),
    row("2", "i have figures here now", 64, 67),
    row("1", "the gadget again", 0, 2, session="m2"),
]


@pytest.fixture
def paths(tmp_path):
    sides = {"ref": REFERENCE, "alpha": HYPOTHESIS, "bravo": REFERENCE[:2] + HYPOTHESIS[1:]}
    return [write(tmp_path / f"{name}.json", rows) for name, rows in sides.items()]


def test_a_session_is_aligned_word_by_word_and_readable_without_colour(cli, paths):
    outcome = cli("show", *paths[:2], "--session", "m1")
    assert outcome.status == 0
    assert (
        "0:00.0  Ann  (1)\n"
        "  ref shall we *    start with the budget\n"
        "  hyp shall we yes  start with the gadget\n"
        "               <Bob                S\n"
        "\n"
        "0:01.0  Bob  (2)\n"
        "  ref yes\n"
        "  hyp *\n"
        "      >Ann\n"
        "\n"
        "1:04.0  Bob  (2)\n"
        "  ref i have the figures here *\n"
        "  hyp i have *   figures here now\n"
        "             D                I\n"
    ) in outcome.out
    assert "5 errors in 12 words). Of the errors, 40% are the wrong speaker" in outcome.out


def test_with_no_session_the_worst_ones_and_the_frequent_substitutions_are_listed(cli, paths):
    out = cli("show", *paths[:2]).out
    assert re.search(r"Worst sessions\n.*\n  m1 +12 +5 +41.67%.*\n  m2 +3 +1 +33.33%", out)
    assert re.search(r"2 +budget +gadget", out)
    assert "shall" not in out


@pytest.mark.parametrize("name", ["Ann", "1"])
def test_a_person_is_followed_through_the_sessions_by_name_or_by_label(cli, paths, name):
    out = cli("show", *paths[:2], "--speaker", name).out
    assert "m1  0:00.0  Ann" in out
    assert "m2  0:00.0  Ann" in out
    assert "(3 errors in 9 words)" in out
    assert "figures" not in out


def test_two_systems_show_the_gap_and_only_the_turns_that_differ(cli, paths):
    overview = cli("show", *paths).out
    assert "Sessions that make the gap" in overview
    assert re.search(r"m1 +Ann +6 +2 +0 +-2 +-1 +-1", overview)
    session = cli("show", *paths, "--session", "m1").out
    assert "gadget" in session.split("Speakers that make the gap")[0]
    assert "figures" not in session


@pytest.mark.parametrize(
    ("terminal", "no_color", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_needs_a_terminal_and_no_objection(
    cli, paths, monkeypatch, terminal, no_color, coloured
):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    assert ("\x1b[" in cli("show", *paths[:2], "--session", "m1").out) == coloured


def test_escapes_in_words_and_names_do_not_reach_the_terminal():
    escape = "\x1b]0;x\x07\x9b2J\u202e"
    reference = [row(f"A{escape}", f"a{escape} b e f", 0, 1, escape), row("B", "c d", 1, 2, escape)]
    hypothesis = [row(f"1{escape}", f"x{escape} b e f c d", 0, 2, escape)]
    for view in (
        show(reference, hypothesis, normalizer="none", corpus=escape),
        show(reference, hypothesis, reference, normalizer="none", speaker=f"A{escape}"),
    ):
        text = re.sub(r"\x1b\[[\d;]+m", "", view.as_text(colour=True))
        assert r"x\x1b]0;x\x07\x9b2J\u202e" in text
        assert text.replace("\n", "").isprintable()


def test_lines_fit_the_terminal_and_wide_characters_line_up():
    text = show({"A": "你好 " * 40 + "x"}, {"1": "ab " * 40 + "x"}, normalizer="none").as_text(
        width=40
    )
    assert "  ref" + " 你好" * 7 + "\n  hyp" + " ab  " * 6 + " ab\n" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--session", "m11"], 'unknown session "m11"; did you mean "m1"?'),
        (["--session", "m2", "--speaker", "Bob"], 'unknown speaker "Bob"; choose from Ann'),
        (["--top=0"], "top must be a whole number, 1 or more"),
        (["--csv", "--html=page.html"], "not allowed with argument"),
    ],
)
def test_wrong_usage_is_one_line(cli, paths, arguments, message):
    outcome = cli("show", *paths[:2], *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_the_page_never_takes_the_place_of_a_transcript(cli, paths):
    before = paths[2].read_bytes()
    assert cli("show", *paths[:2], "--html", paths[2]).status == 2
    assert paths[2].read_bytes() == before


@pytest.mark.parametrize("content", ['[{"speaker": ', "SPEAKER m1 1 0 1 <NA> <NA> a <NA> <NA>\n"])
@pytest.mark.parametrize("scope", [[], ["--session", "m1"]])
def test_a_hypothesis_that_cannot_be_shown_is_named(cli, paths, tmp_path, content, scope):
    outcome = cli("show", *paths[:2], write(tmp_path / "third", content), *scope)
    assert (outcome.status, outcome.out) == (1, "")
    assert "third" in outcome.err


def test_a_missing_session_is_shown_as_deleted():
    with pytest.warns(UserWarning, match="m2"):
        text = repr(show(REFERENCE, HYPOTHESIS[:2], session="m2"))
    assert "1 of 1 session missing" in text
    assert "      D   D      D" in text


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(40))
def test_every_word_and_every_error_is_shown_once(seed):
    rng = random.Random(seed)
    sides = [random_rows(rng, prefix, words=rng.choice([3, 90])) for prefix in "rab"]
    for side in sides:
        side.append(row("last", "w" if seed % 7 else "", 40, 41))
        if rng.random() < 0.3:
            side[:] = [row(one["speaker"], one["words"]) for one in side]
    view = show(*sides, normalizer="none")
    for system, hypothesis in enumerate(sides[1:]):
        total = figures(sides[0], hypothesis, metrics=["breakdown"])
        cells = [c for p in view.passages for turn in p.turns for c in turn.words(system)]
        for side, rows in (("said", sides[0]), ("written", hypothesis)):
            words = " ".join(one["words"] for one in rows).split()
            assert sorted(filter(None, (getattr(cell, side) for cell in cells))) == sorted(words)
        assert sum(p.errors[system] for p in view.passages) == total["cp_errors"]
        blamed = sum(p.attribution_errors[system] for p in view.passages)
        assert blamed == total["cp_attribution_errors"]
    assert view.title in view.as_text()
    assert view.title in view.as_html()
    assert "differ in 0 of" in repr(show(sides[0], sides[1], sides[1], normalizer="none"))


def test_texts_with_no_order_across_speakers_get_a_caution():
    texts = {"A": "so " * 50, "B": "yes " * 50}
    in_turns = [row(name, text) for name, text in texts.items()] * 2
    with pytest.warns(UserWarning, match="one text for each speaker"):
        assert "understated" in repr(show(texts, texts))
    assert "understated" not in repr(show(in_turns, in_turns))


def test_a_notebook_gets_tables_for_a_corpus():
    html = show(REFERENCE, HYPOTHESIS, corpus="<i>")._repr_html_()
    assert "<caption>Worst sessions</caption>" in html
    assert "<i>" not in html


@pytest.mark.filterwarnings("ignore:.*missing")
def test_a_missing_session_is_not_blamed_on_wrong_words():
    view = show(REFERENCE, HYPOTHESIS[:2])
    assert "outside missing sessions, 40% are the wrong speaker" in view.verdicts[0]
    assert view.tables[0].rows[0] == ["m2", "3", "3", "100.00%", "-", "-", "missing"]
    gaps = show(REFERENCE, HYPOTHESIS, HYPOTHESIS[:2]).tables[0]
    found = dict(zip(gaps.header, gaps.rows[0], strict=True))
    assert (found["gap"], found["wrong words"], found["missing"]) == ("+2", "-1", "+3")


def all_turns(view):
    return [turn for passage in view.passages for turn in passage.turns]


@st.composite
def segmented(draw, streams, prefix):
    """The streams cut anywhere, at any times that keep each one's order."""
    rows = []
    for speaker, words in enumerate(streams):
        cuts = sorted(draw(st.sets(st.integers(0, len(words)))) | {0, len(words)})
        start = 0
        for a, b in pairwise(cuts):
            start += draw(st.sampled_from([0.1, 1, 3, 20]))
            end = start + draw(st.sampled_from([0, 1, 9]))
            rows.append(row(f"{prefix}{speaker}", " ".join(words[a:b]), start, end))
    return sorted(rows, key=lambda one: one["start_time"])


STREAMS = st.lists(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=14), min_size=1, max_size=3
)


@pytest.mark.filterwarnings("ignore")
@given(st.data(), STREAMS, st.booleans())
def test_no_errors_give_no_marks_however_the_sides_are_cut(data, said, timed):
    sides = [data.draw(segmented(said, prefix)) for prefix in "rh"]
    if not timed:
        sides[1] = [row(one["speaker"], one["words"]) for one in sides[1]]
    turns = all_turns(show(*sides, normalizer="none"))
    assert [word.kind for turn in turns for word in turn.words(0)] == ["correct"] * sum(
        map(len, said)
    )


@pytest.mark.filterwarnings("ignore")
@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_each_side_reads_in_its_own_order_and_right_words_have_no_mark(seed):
    rng = random.Random(seed)
    sides = [random_rows(rng, prefix, words=rng.choice([3, 9, 90])) for prefix in "rab"]
    for side in sides:
        side.append(row("last", "w", 40, 41))
    turns = all_turns(show(*sides, normalizer="none"))
    for system, hypothesis in enumerate(sides[1:]):
        said, written = {}, {}
        for turn in turns:
            for word in turn.words(system):
                said.setdefault(turn.speaker, []).extend(word.said.split())
                written.setdefault(turn.labels[system], []).extend(word.written.split())
        for shown, rows in ((said, sides[0]), (written, hypothesis)):
            expected = {name: text.split() for name, text in streams(rows).items() if text}
            assert {name: words for name, words in shown.items() if words} == expected
        right = [w for turn in turns for w in turn.words(system) if w.kind == "correct"]
        total = figures(sides[0], hypothesis)
        assert len(right) == total["ref_words"] - total["cp_substitutions"] - total["cp_deletions"]
        assert all(word.said == word.written and not word.errors for word in right)


def test_joining_a_meetings_segments_marks_nothing(cli, data):
    path = data / "ami" / "ami-sdm_supervisions_test.jsonl.gz"
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    original = [
        row(one["speaker"], one["text"], one["start"], one["start"] + one["duration"])
        for one in sorted(rows, key=lambda one: one["start"])
        if one["recording_id"] == "EN2002a"
    ]
    joined, last = [], {}
    for one in original:
        if (open_one := last.get(one["speaker"])) and one["start_time"] - open_one["end_time"] < 2:
            open_one |= {
                "words": f"{open_one['words']} {one['words']}",
                "end_time": one["end_time"],
            }
        else:
            joined.append(dict(one))
            last[one["speaker"]] = joined[-1]
    assert 100 < len(joined) < len(original)
    view = show(original, joined, normalizer="none")
    assert "(0 errors" in view.verdicts[0]
    assert not any(turn.has_errors for turn in all_turns(view))
