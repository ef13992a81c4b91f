"""Recordings stay apart, people stay apart, and ids pair only where that is how they are meant."""

import pytest
from formats import samples
from transcripts import evaluate, figures, row, write

SAID = {"c1": ("did the order ship", "it left at nine"), "c2": ("send the invoice", "right away")}
CALLS = [
    row(who, text, at, at + 1, id)
    for id, texts in SAID.items()
    for at, (who, text) in enumerate(zip("AB", texts, strict=True))
]


def typed(id):
    return "A: {}\nB: {}\n".format(*SAID[id])


def folder(path, files):
    for name, content in files.items():
        write(path / name, content)
    return path


def totals(*sides, **options):
    found = figures(*sides, **options)
    return found["sessions"], found["missing_sessions"], found["cp_errors"]


def cause(results):
    return next(p["cause"] for p in results.rows("problems") if p["severity"] == "error")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (("001", "002"), ("1", "2")),
        (("Call1", "Call2"), ("call1", "call2")),
        (("call-1", "call-2"), ("call_01", "call_02")),
        (
            ("a_pure_text", "b_pure_text"),
            ("a_conversation_transcript", "b_conversation_transcript"),
        ),
        (("a_ref", "b_ref"), ("a", "b")),
        (("mon/call", "tue/call"), ("mon/call", "tue/call")),
        (("a/truth", "b/truth"), ("a/out", "b/out")),
        (("2026.01.02", "2026.01.03"), ("2026.01.02.wav", "2026.01.03.wav")),
    ],
)
def test_ids_pair_and_a_missing_one_is_missing(tmp_path, ours, theirs):
    def side(name, ids):
        return folder(
            tmp_path / name, {f"{id}.txt": typed(c) for id, c in zip(ids, SAID, strict=False)}
        )

    assert totals(side("ref", ours), side("hyp", theirs)) == (2, 0, 0)
    assert totals(side("ref", ours), side("less", theirs[:1])) == (2, 1, 5)


def test_ids_that_differ_only_in_spelling_on_one_side_are_not_guessed_at():
    reference = [row("A", "a", session=id) for id in ("01", "001", "2")]
    hypothesis = [row("A", "a", session=id) for id in ("1", "2")]
    assert "1 may be the session" in cause(evaluate(reference, hypothesis))


def test_one_id_with_a_number_after_it_is_another_session():
    reference = [row("A", "a", session=id) for id in ("call-1", "call-2")]
    assert "none of its" in cause(evaluate(reference, [row("A", "a", session="call-1-2")]))


def test_a_flat_name_does_not_choose_between_two_folders(tmp_path):
    reference = {"mon/call.txt": typed("c1"), "tue/call.txt": typed("c2"), "mon/x.txt": "A: hi"}
    sides = (
        folder(tmp_path / "ref", reference),
        folder(tmp_path / "hyp", {"call.txt": "A: hi", "x.txt": "A: hi"}),
    )
    assert "call may be the session" in cause(evaluate(*sides))


@pytest.mark.parametrize("layout", ["{id}_{who}.txt", "{id}/{who}.txt", "{id}.{who}.json"])
@pytest.mark.parametrize("label", ["", "Speaker: "])
def test_a_file_for_each_speaker_is_one_session_on_either_side(tmp_path, layout, label):
    files = {
        layout.format(id=id, who=who): {"text": text} if "json" in layout else label + text
        for id, texts in SAID.items()
        for who, text in zip(("doctor", "patient"), texts, strict=True)
    }
    folder(tmp_path, files)
    for sides in ((tmp_path, CALLS), (CALLS, tmp_path)):
        assert totals(*sides) == (2, 0, 0)
        assert figures(*sides)["wer"] is None
    assert totals(tmp_path, CALLS[:2]) == (2, 1, 5)


def test_numbered_parts_are_one_stream_and_bare_numbers_are_asked_about(tmp_path):
    reference, pattern = [row("A", "a b c d", session="c1")], {"session_pattern": "c1"}
    parts = folder(tmp_path / "x", {"c1_part1.txt": "a b", "c1_part2.txt": "c d"})
    assert totals(reference, parts, **pattern) == (1, 0, 0)
    numbered = folder(tmp_path / "y", {"c1_1.txt": "a b", "c1_2.txt": "c d"})
    assert "speakers or its parts" in cause(evaluate(reference, numbered, **pattern))


def test_two_transcripts_without_speakers_are_not_two_people(tmp_path):
    folder(tmp_path, {"c1_large.txt": "did the order ship", "c1_small.txt": "did the border ship"})
    assert "same conversation" in cause(evaluate(CALLS, tmp_path))


def test_two_files_with_one_id_and_one_clock_are_not_one_recording(tmp_path):
    rows = [one | {"session_id": "c1"} for one in CALLS]
    folder(tmp_path, {"mon.json": rows[:2], "tue.json": rows[2:]})
    assert "not one recording" in cause(evaluate(CALLS, tmp_path))


def test_a_session_may_go_on_in_another_folder(tmp_path):
    folder(tmp_path, {"part=0/a.json": CALLS[:1], "part=1/a.json": CALLS[1:]})
    assert totals(CALLS, tmp_path) == totals(tmp_path, CALLS) == (2, 0, 0)


@pytest.mark.parametrize(
    "stray",
    [
        {"about.json": {"author": "Ana Li", "purpose": "testing"}},
        {"notes.txt": "These are the March calls."},
        {"c1.md": "The first call was noisy."},
        {"topics.csv": "file,description\nc1.wav,about an order\nc2.wav,about an invoice\n"},
        {"README.md": "Ana: made these\n"},
    ],
)
def test_a_stray_file_is_no_session_on_either_side(tmp_path, stray):
    folder(tmp_path, {f"{id}.txt": typed(id) for id in SAID} | stray)
    assert totals(tmp_path, CALLS) == totals(CALLS, tmp_path) == (2, 0, 0)
    # On both sides, a text like the others may well be a monologue.
    assert totals(tmp_path, tmp_path)[0] == 2 + ("notes.txt" in stray)


def test_a_loose_file_is_a_session_if_the_other_side_has_it(tmp_path):
    folder(tmp_path, {"c1.txt": typed("c1"), "c2.json": dict(zip("AB", SAID["c2"], strict=True))})
    assert totals(tmp_path, CALLS) == totals(CALLS, tmp_path) == (2, 0, 0)


def test_a_kaldi_directory_is_read_by_its_folder_or_its_text(tmp_path):
    turns = samples.dialogue()
    folder(tmp_path, samples.kaldi(turns))
    for reference in (tmp_path, tmp_path / "text"):
        results = evaluate(reference, samples.seglst(turns), metrics="tcpwer")
        assert (results.rows("corpora")[0]["tcp_errors"], results.rows("problems")) == (0, [])


@pytest.mark.parametrize("typo", ["C1", "c1.", "ｃ1"])
def test_a_mistyped_id_beside_the_right_one_is_neither_missing_nor_extra(typo):
    mistyped = [CALLS[0] | {"session_id": typo}, *CALLS[1:]]
    for sides in ((CALLS, mistyped), (mistyped, CALLS)):
        assert "another id is as near" in cause(evaluate(*sides))


def test_parts_are_taken_in_counting_order(tmp_path):
    folder(tmp_path, {f"c1_part{n}.txt": f"A: a{n}\nB: b{n}" for n in range(1, 12)})
    reference = [row(who, f"{who.lower()}{n}", session="c1") for n in range(1, 12) for who in "AB"]
    found = figures(reference, tmp_path, session_pattern="c1")
    assert (found["cpwer"], found["wer"]) == (0, 0)


def test_a_summary_beside_a_transcript_is_no_speaker(tmp_path):
    for id in SAID:
        folder(tmp_path / id, {"transcript.txt": "did it ship", "summary.txt": "about an order"})
    assert "both" in cause(evaluate(CALLS, tmp_path))


def test_each_sessions_folder_may_hold_both_sides(tmp_path):
    for day, id in (("mon", "c1"), ("tue", "c2")):
        folder(tmp_path / day, {"ref/call.txt": typed(id), "hyp/call.txt": typed(id)})
    assert totals(tmp_path / "*/ref/*", tmp_path / "*/hyp/*") == (2, 0, 0)
