"""`show`'s lists: every error, the commonest ones, and the mistakes in the reference."""

import csv
import gzip
import io
import random
import re
from collections import Counter

import pytest
from transcripts import figures, random_rows, row, write

from whosaid import show
from whosaid.report.alignment import view

pytestmark = pytest.mark.filterwarnings("ignore")

REFERENCE = [
    row("Ann", "shall we start with the budget", 0, 3),
    row("Bob", "yes", 1, 1.5),
    row("Bob", "i have the figures here", 64, 67),
]
HYPOTHESIS = [
    row("1", "shall we yes start with the gadget", 0, 3),
    row("2", "i have figures here =now", 64, 67),
]


def picked(rows, *names):
    return [tuple(one[name] for name in names) for one in rows]


def test_every_error_has_its_place_and_context(cli, tmp_path):
    paths = write(tmp_path / "ref.json", REFERENCE), write(tmp_path / "hyp.json", HYPOTHESIS)
    rows = cli("show", *paths, "--normalizer=none", "--json").json
    assert picked(rows, "kind", "said", "written", "speaker", "label", "position", "start") == [
        ("substitution", "budget", "gadget", "Ann", "1", 6, 2.28),
        ("deletion", "yes", None, "Bob", "2", 7, 1.0),
        ("insertion", None, "yes", "Ann", "1", 7, 0.75),
        ("deletion", "the", None, "Bob", "2", 10, 64.789),
        ("insertion", None, "=now", "Bob", "2", 12, 66.4),
    ]
    assert picked(rows[:3], "moved", "given_to", "taken_from") == [
        (False, None, None),
        (True, "1", None),
        (True, None, "Bob"),
    ]
    assert picked(rows[2:4], "before", "after") == [
        ("shall we", "start with the gadget"),
        ("yes i have", "figures here"),
    ]
    assert rows == show(*paths, normalizer="none").rows()
    table = list(csv.DictReader(io.StringIO(cli("show", *paths, "--normalizer=none", "--csv").out)))
    assert [list(one) for one in table] == [list(one) for one in rows]
    assert table[-1]["written"] == "'=now"


def test_no_errors_give_a_header_alone():
    assert show(REFERENCE, REFERENCE).as_csv().splitlines() == [
        "system,metric,session,kind,said,written,moved,speaker,label,given_to,taken_from,"
        "position,start,end,before,after"
    ]


@pytest.mark.parametrize("seed", range(30))
def test_the_rows_add_up_to_the_score(seed):
    rng = random.Random(seed)
    sides = [
        [one | {"session_id": id} for id in "abc" for one in random_rows(rng, prefix, words=20)]
        for prefix in "rh"
    ]
    if seed % 3 == 0:
        sides[1] = [
            row(one["speaker"], one["words"], session=one["session_id"]) for one in sides[1]
        ]
    sides[1] = [one for one in sides[1] if seed % 5 or one["session_id"] != "b"]
    total = figures(*sides, metrics="breakdown")
    rows = show(*sides, normalizer="none", metrics="cpwer").rows()
    kinds = ("substitution", "deletion", "insertion")
    assert Counter(one["kind"] for one in rows) == Counter({k: total[f"cp_{k}s"] for k in kinds})
    assert sum(one["moved"] for one in rows) == total["cp_attribution_errors"]
    assert all(one["said"] != one["written"] for one in rows)
    for scope in ({"session": "c"}, {"speaker": sides[0][0]["speaker"]}):
        [(column, name)] = scope.items()
        own = show(*sides, normalizer="none", metrics="cpwer", **scope).rows()
        assert own == [one for one in rows if one[column] == name]
    if (errors := figures(*sides, metrics="wer")["wer_errors"]) is not None:
        blind = show(*sides, normalizer="none", metrics="wer")
        assert len(blind.rows()) == errors
        assert f"({errors:,} errors" in blind.as_html()


@pytest.mark.parametrize("label", [None, "one"])
def test_a_system_that_score_ranks_by_wer_is_shown_by_wer(label):
    hypothesis = [row(label, "shall we start with the gadget yes i have the figures here")]
    shown = show(REFERENCE, hypothesis)
    assert picked(shown.rows(), "metric", "said", "speaker") == [("wer", "budget", "Ann")]
    assert shown.verdicts[0].startswith("hypothesis: WER 8.33% (1 error in 12 words)")
    assert "0:00.0  Ann" in repr(shown)
    assert "cpWER" in show(REFERENCE, hypothesis, metrics="cpwer").verdicts[0]


def test_the_commonest_errors_are_as_many_as_asked_for_and_leave_out_moved_words():
    reference = [row("A", "a 1 a 2 b 3 c 4 c 5 d 6 7 8 9 10 11 12 13", 0, 9), row("B", "ok", 4, 5)]
    hypothesis = [
        row("1", "x 1 x 2 y 3 4 5 6 7 ok 8 9 10 11 e 12 e 13 f", 0, 9),
        row("2", "", 4, 5),
    ]
    tables = show(reference, hypothesis, normalizer="none", top=1).details[-3:]
    assert [one.rows for one in tables] == [[["2", "a", "x"]], [["2", "c"]], [["2", "e"]]]
    more = show(reference, hypothesis, normalizer="none", top=9).details[-3:]
    assert [len(one.rows) for one in more] == [2, 2, 2]
    assert "ok" not in [cell for one in more for line in one.rows for cell in line]


@pytest.mark.parametrize(("limit", "value"), [("PAGE_SESSIONS", 3), ("PAGE_WORDS", 30)])
def test_a_corpus_page_holds_only_the_worst_sessions(monkeypatch, limit, value):
    monkeypatch.setattr(view, limit, value)
    reference = [row("A", "a " * 10, session=f"s{n}") for n in range(8)]
    hypothesis = [row("A", "x " * n + "a " * (10 - n), session=f"s{n}") for n in range(8)]
    page = show(reference, hypothesis, normalizer="none").as_html()
    assert re.findall(r'<template data-address="(\w+)/', page) == ["s7", "s6", "s5"]
    assert "and 5 more, which this page lacks" in page


SAID = "Sales rose in 201. We saw athsma fall and the cost of it stayed flat over all."
HEARD = "Sales rose in 2019. We saw asthma fall and the total cost of it stayed flat overall."


def test_mistakes_are_where_all_agree_with_numbers_first_and_stammers_last():
    own_errors = [("Sales", "Sails"), ("fall", "full"), ("stayed", "stay")]
    systems = [{"1": HEARD.replace(*one)} for one in own_errors]
    found = show({"A": SAID}, *systems, normalizer="basic")
    assert picked(found.rows(), "kind", "original", "systems", "position") == [
        ("other number", "201.", "2019", 4),
        ("other words", "athsma", "asthma", 7),
        ("missing words", "", "total", 10),
        ("spacing", "over all.", "overall", 16),
    ]
    assert [line[1] for line in found.tables[0].rows] == ["201.", "athsma", "(nothing)"]
    assert "201." in found.as_html()
    spelled = show({"A": SAID}, *systems).rows()[0]
    assert (spelled["original"], spelled["systems"]) == ("201.", "twenty nineteen")


def test_words_missing_at_either_end_of_a_clip_are_found():
    found = show({"A": "world is big"}, *[{"1": "hello world is big today"}] * 3).rows()
    assert sorted(picked(found, "position", "before", "systems", "after")) == [
        (0, "", "hello", "world is big"),
        (3, "world is big", "today", ""),
    ]


def test_stammers_and_fillers_that_all_drop_stay_out_of_the_table():
    said = " ".join(f"a{n} a{n} b{n} um c{n}" for n in range(12)) + " teh end"
    heard = " ".join(f"a{n} b{n} c{n}" for n in range(12)) + " the end"
    found = show({"A": said}, *[{"1": heard}] * 3, normalizer="none")
    assert Counter(one["kind"] for one in found.rows()) == {
        "other words": 1,
        "filler": 12,
        "stammer": 12,
    }
    assert [line[:3] for line in found.tables[0].rows] == [["1", "teh", "the"]]


def test_one_dissenter_is_enough_but_a_system_that_lacks_the_session_has_no_say():
    def side(*texts):
        return [row("A", text, session=f"m{n}") for n, text in enumerate(texts) if text]

    reference = side("a b c", "d e f", "g h i")
    agreeing = [side("a x c", "d y f", "g z i")] * 2
    found = show(reference, *agreeing, side("a x c", "d y f"), side("a b c"), normalizer="none")
    assert picked(found.rows(), "session", "reference", "systems") == [("m1", "e", "y")]


def test_words_on_another_speaker_or_in_another_order_are_no_mistake():
    reference = [row("A", "a b c d e f", 0, 6), row("B", "yes", 2, 3), row("B", "g h", 7, 8)]
    said = [row("1", "a b yes c d e f", 0, 6), row("2", "g h", 7, 8)]
    unlabelled = [one | {"speaker": None} for one in said]
    assert show(reference, said, said, unlabelled, normalizer="none").rows() == []


def test_years_that_are_cut_off_in_earnings_21_come_first(cli, data, tmp_path):
    folder = data / "real/earnings21"
    for path in (folder / "reference").iterdir():
        text = gzip.decompress(path.read_bytes()).decode()
        write(
            tmp_path / "cut" / path.stem, re.sub(r"(?m)^2019\|(\d+)\|\|\|\.", r"201.|\1|||", text)
        )
    systems = [folder / name for name in ("amazon", "google", "microsoft", "speechmatics")]
    rows = cli("show", tmp_path / "cut", *systems, "--json").json
    assert picked(rows[:7], "original", "systems").count(("201.", "twenty nineteen")) == 6
    assert ("effecting", "affecting") in picked(rows[:30], "reference", "systems")
