import json
import random

import pytest
from formats.samples import read, said

from whosaid import formats
from whosaid.formats import Document, seglst
from whosaid.model.problems import InputError
from whosaid.model.segments import Segment

ROW = {"session_id": "S02", "speaker": "P05", "start_time": 1, "end_time": 2.5, "words": "hi"}


@pytest.mark.parametrize(
    "times",
    [
        {},
        {"start_time": "1.0", "end_time": "2.50"},
        {"start_time": "00:00:01.00", "end_time": "0:00:02.50"},
        {"start_time": {"original": "0:00:01", "U01": "0:09"}, "end_time": {"original": "0:02.5"}},
    ],
)
def test_seglst_and_chime_times_are_seconds(times):
    assert read([ROW | times]) == ([Segment("P05", "hi", 1, 2.5, "S02")], [])


def test_dipco_takes_the_close_talk_times_and_keeps_its_labels():
    row = {"session_id": "S02", "speaker_id": "P5", "words": "hi", "mother_tongue": "Czech"}
    row["start_time"] = {"U01": "00:00:09.00", "close-talk": "00:01:01.25"}
    row["end_time"] = {"U01": "00:00:10.00", "close-talk": "00:01:02.00"}
    labels = {"mother_tongue": "Czech"}
    assert read([row])[0] == [Segment("P5", "hi", 61.25, 62, "S02", labels=labels)]


def test_zero_is_a_speaker_and_an_empty_name_is_none():
    assert said([ROW | {"speaker": who} for who in (0, 1.0, "")]) == [
        ("0", "hi"),
        ("1", "hi"),
        (None, "hi"),
    ]


def test_turns_without_words_have_no_text():
    assert said([{key: ROW[key] for key in ROW if key != "words"}]) == [("P05", None)]


def test_an_end_before_its_start_is_swapped_with_a_warning():
    (segment,), warnings = read([ROW | {"start_time": 4}])
    assert (segment.start, segment.end, warnings) == (2.5, 4, ["end_before_start"])


def test_times_that_look_like_milliseconds_give_a_warning():
    rows = [ROW | {"start_time": at * 1000, "end_time": at * 1000 + 400} for at in range(5)]
    assert read(rows)[1] == ["time_unit"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"end_time": float("nan")}, "the time nan is not a finite"),
        ({"end_time": 1e30}, "the time 1e\\+30 is not a finite number under"),
        ({"start_time": "private words"}, "the start time is not a number; or set columns to"),
        ({"start_time": "1,250"}, "the start time .* may mark decimals or thousands"),
        ({"session_id": None}, "this row has no session id"),
        ({"words": {"a": 1}}, "the text is not a string"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(change, cause):
    with pytest.raises(InputError, match=f"^a.json:9: {cause}"):
        read(json.dumps([ROW, ROW | change], indent=1), "a.json")


def test_speaker_text_may_have_lists_and_sessions():
    segments, _ = read({"one": {"A": ["hi", "bye"], "B": None}, "two": {"A": "yes"}})
    assert [(s.session, s.speaker, s.text) for s in segments] == [
        ("one", "A", "hi"),
        ("one", "A", "bye"),
        ("one", "B", ""),
        ("two", "A", "yes"),
    ]


def test_a_repeated_speaker_key_loses_no_text():
    assert said('{"A": "hi", "B": "yes", "A": "bye"}') == [("A", "hi"), ("B", "yes"), ("A", "bye")]


def test_speakers_may_be_called_user_and_model():
    assert len(said({"user": "hello there", "model": "good morning"})) == 2


@pytest.mark.parametrize("seed", range(40))
def test_the_quick_way_for_plain_rows_reads_what_the_usual_way_reads(seed, monkeypatch):
    rng = random.Random(seed)
    scale = rng.choice([1, 0.5, 1000])
    rows = [
        {
            "session_id": rng.choice(["m1", " m2", 3]),
            "speaker": rng.choice(["A", "e\u0301 ", 0, None, "?", ""]),
            "words": rng.choice(["", "yes please", "so"]),
            "start_time": at * scale,
            "end_time": (at + rng.choice([1, 1, 1, -1])) * scale,
        }
        for at in range(rng.randint(1, 9))
    ]
    data = json.dumps(rows, indent=1).encode()
    quick, usual = Document("a.json", data), Document("a.json", data)
    assert seglst.read_plain(Document("a.json", data))
    segments = formats.read(quick)
    monkeypatch.setattr(seglst, "read_plain", lambda _: None)
    assert segments == formats.read(usual)
    assert (quick.format, quick.used, quick.problems) == (usual.format, usual.used, usual.problems)
