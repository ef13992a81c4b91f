"""Which column is the session, the speaker and the words: shown by the data, or asked."""

from datetime import time

import pyarrow
import pytest
from formats.samples import as_bytes, parquet_bytes, read, said, xlsx_bytes
from transcripts import figures, write

import whosaid
from whosaid import formats
from whosaid.formats import Document, choices
from whosaid.model.problems import InputError, UsageError

CALLS = [
    ("c1", "A", 0, 2, "hello there my friend"),
    ("c1", "B", 2, 4, "good morning to you"),
    ("c1", "A", 4, 5, "how are you"),
    ("c2", "B", 0, 2, "the parcel is late"),
    ("c2", "A", 2, 3, "sorry about that"),
]


def table(header, rows=CALLS, keep="01234"):
    cells = ([row[int(at)] for at in keep] for row in rows)
    return "".join(",".join(map(str, line)) + "\n" for line in [header.split(","), *cells])


def rows(content, name="a.csv", columns=None, is_reference=False):
    document = Document(name, as_bytes(content))
    document.columns, document.is_reference = choices.parse(columns), is_reference
    return [(s.session, s.speaker, s.start, s.end, s.text) for s in formats.read(document)]


def untimed(expected):
    return [(session, speaker, None, None, text) for session, speaker, _, _, text in expected]


@pytest.mark.parametrize("name", ["audio_id", "clip", "foo", "ID", "Gespräch"])
def test_a_column_of_any_name_gives_the_sessions_if_its_cells_show_it(name):
    assert rows(table(f"{name},speaker,start,end,text")) == CALLS
    assert rows(table(f"{name},speaker,text", keep="014")) == untimed(CALLS)


def test_times_show_the_sessions_in_any_order_of_rows_and_under_any_ids():
    by_time = sorted(CALLS, key=lambda row: row[2])
    by_time = [(id, "A", *rest) for id, _, *rest in by_time]
    assert rows(table("foo,speaker,start,end,text", by_time)) == by_time
    named = [({"c1": "billing", "c2": "refund"}[id], *rest) for id, *rest in CALLS]
    assert rows(table("foo,speaker,start,end,text", named)) == named


def test_words_and_labels_are_told_by_their_cells():
    labelled = [(id, f"SPEAKER_0{'AB'.index(who)}", *rest) for id, who, *rest in CALLS]
    assert rows(table("session,foo,start,end,bar", labelled)) == labelled


@pytest.mark.parametrize(
    ("content", "message", "columns"),
    [
        (table("session,foo,start,end,text"), '"foo" may hold the speaker', "speaker=foo"),
        (
            table("foo,speaker,text", keep="014").replace("c1", "1").replace("c2", "2"),
            '"foo" may hold the session; set columns to "session=foo", or to "session="',
            "session=foo",
        ),
        (
            "session,speaker,text,whisper\nc1,A,hello there my friend,hello their my friend\n",
            'any of "text", "whisper" may hold the words',
            "text=whisper",
        ),
        (
            "session,speaker,text,transcript\nc1,A,hello,yellow\n",
            'any of "text", "transcript" may hold the words',
            "text=transcript",
        ),
        (
            "call,speaker,name,text\nc1,agent,Ana,hi all\nc1,agent,Cy,yes sir\n",
            'any of "speaker", "name" may hold the speaker',
            "speaker=name",
        ),
        (
            table("patient,speaker,start,end,text,session", [(*row, 1) for row in CALLS], "012345"),
            'any of "session", "patient" may hold the session',
            "session=patient",
        ),
        (table("speaker,start,end,text", keep="1234") + "B,3,5,fine\n", "start again", "session="),
        ("speaker,start,end,w\nA,0,1,hi\nA,1,2,all\n", 'to "text=w", or to "text="', "text=w"),
        ("A,hello there\nB,good morning\n", "without a header", "speaker=1,text=2"),
    ],
)
def test_a_doubt_names_the_candidates_and_the_option_that_settles_it(content, message, columns):
    with pytest.raises(InputError, match=message):
        rows(content)
    assert rows(content, columns=columns)


def test_a_doubt_in_the_reference_names_its_own_option(tmp_path):
    path = write(tmp_path / "a.csv", table("session,foo,start,end,text"))
    with pytest.raises(whosaid.WhosaidError, match='set reference_columns to "speaker=foo"'):
        figures(path, path)
    found = figures(path, path, reference_columns="speaker=foo", columns={"speaker": "foo"})
    assert (found["cp_errors"], found["ref_speakers"]) == (0, 4)
    assert '"columns": "speaker=foo"' in found["input_options"]


def test_columns_reach_a_job_and_the_commands(cli, tmp_path):
    write(tmp_path / "a.csv", "id,foo,truth,out\nc1,A,hi all,hi\nc1,B,yes,yes\n")
    job = write(
        tmp_path / "job.toml",
        'corpora.a = {reference = "a.csv", columns = "session=id,speaker=foo,text=truth"}\n'
        'systems.x = {path = "a.csv", columns = {session = "id", speaker = "foo", text = "out"}}\n',
    )
    assert "33.33%" in cli("run", job).out
    flags = "--reference-columns=speaker=foo,text=truth", "--columns=speaker=foo,text=out"
    assert "33.33%" in cli("score", tmp_path / "a.csv", tmp_path / "a.csv", *flags).out


@pytest.mark.parametrize("given", ["text", "words=a", "unit=hours", 3])
def test_a_malformed_choice_is_wrong_usage(given):
    with pytest.raises(UsageError, match="columns"):
        choices.parse(given)


def test_a_chosen_column_must_be_there():
    with pytest.raises(InputError, match='unknown column "txet"; did you mean "text"'):
        rows(table("session,speaker,start,end,text"), columns="text=txet")


@pytest.mark.parametrize(
    "header", ["text,pred_text", "reference,hypothesis", "ground_truth,text", "text,Prediction"]
)
def test_each_side_reads_its_own_text(header):
    content = f"file,{header}\na.wav,hello there,yellow chair\nb.wav,good morning,\n"
    assert [row[-1] for row in rows(content)] == ["yellow chair", ""]
    assert [row[-1] for row in rows(content, is_reference=True)] == ["hello there", "good morning"]


def test_a_text_and_its_copy_in_another_style_are_no_doubt():
    assert said('speaker,text,normalized_text\nA,"Hi, all.",hi all\n') == [("A", "Hi, all.")]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("", range(5)),
        ("id", range(1, 6)),
        ("sentiment", ["glad", "sad", "glad", "glad", "sad"]),
        ("turn", [1, 1, 2, 3, 4]),
        ("confidence", [0.9, 0.5, 0.9, 0.1, 0.7]),
    ],
)
def test_a_column_that_is_none_of_the_three_changes_nothing(name, cells):
    extra = [(cell, *row[1:]) for cell, row in zip(cells, CALLS, strict=True)]
    assert said(table(f"{name},speaker,text", extra, "014")) == [(r[1], r[4]) for r in CALLS]


def test_a_meeting_wins_over_a_file_for_each_utterance():
    extra = [(*row, f"u{at}.wav") for at, row in enumerate(CALLS)]
    assert (
        rows(table("meeting_id,speaker_id,begin_time,end_time,text,audio", extra, "012345"))
        == CALLS
    )


def test_ids_beside_text_alone_are_sessions():
    assert rows("utt,text\nu1,hi all\nu2,yes\n") == untimed(
        [("u1", None, 0, 0, "hi all"), ("u2", None, 0, 0, "yes")]
    )


def test_dots_in_a_files_name_tell_sessions_apart():
    content = "file,text\n2026.01.02,hi\n2026.01.03,yes\ndr.li.wav,so\ndr.ek,no\n"
    assert [row[0] for row in rows(content)] == ["2026.01.02", "2026.01.03", "dr.li", "dr.ek"]


@pytest.mark.parametrize(
    "row",
    [
        {"speaker": "A", "start": 0, "end": 1, "payload": {"tokens": [{"w": "hi"}]}},
        {"speaker": "A", "start": 0, "end": 1, "w": "hi"},
        {"session_id": "m", "speaker": "A", "start_time": 0, "end_time": 1, "w": "hi"},
    ],
)
def test_json_whose_words_were_not_found_is_no_diarization(row):
    with pytest.raises(InputError, match="no column that is plainly the words"):
        read([row])


def test_a_finished_job_of_an_unknown_provider_is_no_failed_one():
    done = {"id": "j1", "status": "completed"}
    turns = [{"speaker": "A", "text": "hi all"}]
    assert said(done | {"output": {"turns": turns}}) == [("A", "hi all")]
    assert said(done | {"transcript": "hi all"}) == [(None, "hi all")]
    with pytest.raises(formats.UnknownFormatError):
        read(done | {"code": 200, "message": "ok", "lattice": [["hi all of you", 0.9]]})


def test_lists_under_the_names_of_calls_are_not_one_call():
    content = {id: [{"speaker": "A", "text": text}] for id, _, _, _, text in CALLS}
    with pytest.raises(InputError, match=r'several lists .*\("c1", "c2"\)'):
        read(content)


def test_speakers_added_to_whispers_json_under_another_name_are_read():
    segments = [{"id": 0, "seek": 0, "start": 0, "end": 1, "text": " hi", "spk": "A"}]
    assert said({"text": " hi", "segments": segments}) == [("A", " hi")]


MIX = {"texts": ["HI ALL", "YES"], "speakers": ["12", "7"], "delays": [0, 1.5], "durations": [2, 1]}
MIXED = [("12", 0, 2, "HI ALL"), ("7", 1.5, 2.5, "YES")]


def test_a_row_may_be_a_recording_with_lists():
    mixes = [
        MIX | {"id": f"mix/{n}", "wavs": ["a.wav", "b.wav"], "profile": [1, 2, 3]} for n in "01"
    ]
    expected = [(f"mix/{n}", *turn) for n in "01" for turn in MIXED]
    assert rows(mixes) == rows(parquet_bytes(pyarrow.Table.from_pylist(mixes))) == expected


def test_hugging_faces_rows_go_by_their_audio_or_their_number():
    turns = {"timestamps_start": [0.0], "timestamps_end": [1.0], "speakers": ["A"]}
    assert rows([turns, turns]) == [(n, "A", 0, 1, None) for n in "01"]
    with_audio = [turns | {"audio": {"bytes": b"RIFF", "path": f"{n}.wav"}} for n in "ab"]
    content = parquet_bytes(pyarrow.Table.from_pylist(with_audio))
    assert rows(content) == [(n, "A", 0, 1, None) for n in "ab"]


def test_a_workbook_has_a_title_clock_times_and_a_sheet_for_each_call():
    def sheet(text):
        return [["Calls"], [], ["Speaker", "Start", "Text"], [1, time(0, 1, 5), text]]

    content = xlsx_bytes({"c1": sheet("hi all"), "c2": sheet(25), "About": [["Made in March"]]})
    assert rows(content, "a.xlsx") == [("c1", "1", 65, None, "hi all"), ("c2", "1", 65, None, "25")]


@pytest.mark.parametrize(
    "content",
    [
        [{"speaker": "A", "text": "hi all", "start": 500, "end": 2000}],
        [{"speaker_id": "A", "text": "hi all", "start_time": 500, "end_time": 2000}],
        "speaker,Start (ms),End (ms),text\nA,500,2000,hi all\n",
        "speaker,time,text\nA,00:00.5 - 00:02,hi all\n",
        "speaker,onset,offset,text\nA,0.5s,2s,hi all\n",
    ],
)
def test_times_are_read_in_their_own_unit(content):
    assert rows(content, "a.txt") == [(None, "A", 0.5, 2, "hi all")]


def test_the_unit_of_turns_without_words_is_asked_for(tmp_path):
    reference = write(tmp_path / "m.rttm", "SPEAKER m 1 0.5 8 <NA> <NA> A <NA> <NA>\n")
    hypothesis = write(tmp_path / "m.csv", "speaker,start,end\nA,500,8500\n")
    assert figures(reference, hypothesis)["status"] == "failed"
    assert figures(reference, hypothesis, columns="unit=ms")["der"] == 0


def test_a_headset_for_each_speaker_is_no_session():
    turns = [
        {"speaker_id": who, "start_time": start, "end_time": end, "text": text}
        | {"ct_wav_file_name": f"close_talk/{who}.wav"}
        for _, who, start, end, text in CALLS[:3]
    ]
    assert rows(turns) == [(None, *row[1:]) for row in CALLS[:3]]


def test_clips_of_one_turn_each_are_not_one_recording():
    clips = [(f"u{n}", f"P{n}", n / 10, 3, "hi all") for n in range(4)]
    with pytest.raises(InputError, match='"foo" may hold the session'):
        rows(table("foo,speaker,start,end,text", clips))


def test_labels_that_start_again_on_each_channel_are_not_one_person():
    with pytest.raises(InputError, match='any of "speaker", "channel"'):
        rows("channel,speaker,text\n0,0,hi all\n1,0,yes\n")


@pytest.mark.parametrize(
    "content",
    [
        "file,words,out\na.wav,2,hi all\nb.wav,3,yes we did\n",
        "file,hits,reference_words,raw_reference,raw_hypothesis\n"
        "a.wav,2,2,hi to you,hi all\nb.wav,2,2,no we did,yes we did\n",
        "file,reference,whisper\na.wav,hi to you,hi all\nb.wav,no we did,yes we did\n",
        {"file": ["a.wav", "b.wav"], "text": ["hi all", "yes we did"]},
        {"file": {"0": "a.wav", "1": "b.wav"}, "text": {"0": "hi all", "1": "yes we did"}},
        {
            "a.wav": {"reference": "hi to you", "hypothesis": "hi all"},
            "b.wav": {"reference": "no we did", "hypothesis": "yes we did"},
        },
    ],
)
def test_a_systems_words_are_found_among_counts_and_references(content):
    assert [(row[0], row[-1]) for row in rows(content, "a.dat")] == [
        *(("a", "hi all"), ("b", "yes we did"))
    ]


def test_many_numbered_keys_are_clips_unless_the_format_says_speakers():
    clips = {f"a{n}": "hi all" for n in range(12)}
    assert {(s.session, s.speaker) for s in read(clips)[0]} == {(id, None) for id in clips}
    assert [who for who, _ in said(clips, format="speaker-text")] == list(clips)
    assert [s.session for s in read({"x": "hi", "y": "so"}, format="table")[0]] == ["x", "y"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,model,text\na.wav,x,hi to you all\na.wav,y,hi to you\n", 'told apart by "model"'),
        ("speaker,text,code\n" + "A,how are you today,x\nA,how are you today,y\n" * 2, "annotator"),
        ("Interviewer,Participant\nHow are you?,\n,I am fine.\n", "a column for each speaker"),
        ("is_user,text\nTrue,hi all\nFalse,yes\n", '"is_user" may hold the speaker'),
        ("speaker,start,end,text\nA,0,32000,hi all\n", "unit=N"),
    ],
)
def test_a_table_that_would_give_a_wrong_figure_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        rows(content)


def test_a_unit_may_be_a_sample_rate():
    assert rows("speaker,start,end,text\nA,0,32000,hi\n", columns="unit=16000")[0][3] == 2


def test_a_row_for_each_code_is_read_once():
    content = "speaker,start,text,code\nA,0,hi all,x\nA,0,hi all,y\nA,3,hi all,x\n"
    assert [row[2] for row in rows(content)] == [0, 3]


def test_a_label_for_each_word_is_not_one_name():
    row = {"session": "m", "hyp_text": "hi all yes", "hyp_spk": "1 1 2"}
    assert said([row]) == [("1", "hi"), ("1", "all"), ("2", "yes")]


def test_speakers_in_a_list_of_their_own_count_if_the_words_keep_to_them():
    words = [
        {"start": n, "end": n + 1, "text": text} for n, text in enumerate(["hi", "all", "yes"])
    ]
    turns = [{"start": 0, "end": 2, "speaker": "A"}, {"start": 2, "end": 3, "speaker": "B"}]
    assert said({"words": words, "turns": turns}) == [("A", "hi"), ("A", "all"), ("B", "yes")]
    with pytest.raises(InputError, match="do not keep to"):
        read({"words": [words[0] | {"end": 3}], "turns": turns})


def test_names_in_a_responses_text_are_speakers():
    assert said({"text": "Ana: hi all\nBo: yes"}) == [("Ana", "hi all"), ("Bo", "yes")]
