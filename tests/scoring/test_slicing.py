"""`metadata` and `slice_by`: slices against plain counts, and slicings against the corpus."""

import csv
import json
import random
from collections import Counter

import jiwer
import pytest
from transcripts import evaluate, random_rows, row, write

import whosaid
from whosaid.results.schema import COUNTS
from whosaid.scoring import batching
from whosaid.scoring.slicing import planning
from whosaid.scoring.slicing.ranges import slice_names

SAID = [
    row("Ann", "did it ship today", 0, 2, "c1"),
    row("Bo", "yes this morning", 2, 4, "c1"),
    row("Ann", "are we done", 0, 2, "c2"),
    row("Cy", "not quite", 2, 4, "c2"),
    row("Di", "hello there", 0, 2, "c3"),
]
WRITTEN = [
    row("1", "did it slip today", 0, 2, "c1"),
    row("2", "yes this morning", 2, 4, "c1"),
    row("3", "some other noise here", 9, 10, "c1"),
    row("1", "are we", 0, 2, "c2"),
    row("2", "not quite", 2, 4, "c2"),
]


def own(results, *columns):
    """The user's slicings, each checked to add up to its corpus."""
    (corpus,), found = results.rows("corpora"), {}
    for one in results.rows("slices"):
        if one["source"]:
            found.setdefault(one["slicing"], []).append(one)
    for rows in found.values():
        for name in COUNTS:
            if any(one[name] is not None for one in rows):
                assert sum(one[name] for one in rows) == pytest.approx(corpus[name]), name
    columns = columns or ("cp_errors", "ref_words")
    return {
        slicing: {one["slice"]: tuple(one[name] for name in columns) for one in rows}
        for slicing, rows in found.items()
    }


def sliced(tmp_path, table, reference=SAID, hypothesis=WRITTEN, **options):
    return evaluate(reference, hypothesis, metadata=write(tmp_path / "m.csv", table), **options)


def reported(results, kind):
    return [(one["line"], one["cause"]) for one in results.rows("problems") if one["kind"] == kind]


def corpus_of(seed, sessions=9):
    rng = random.Random(seed)
    said, written = [], []
    for number in range(sessions):
        id = {"session_id": f"m{number}"}
        for one in random_rows(rng, "S"):
            about = {"site": f"site {number % 3}", "accent": "ab"[one["speaker"] < "S2"]}
            said.append(one | id | about | {"noise": rng.choice(["loud", "quiet", None])})
        written += [one | id for one in random_rows(rng, "L") if number != 4]
    return said, written


def test_earnings_21_is_sliced_from_its_own_metadata(data, cli):
    folder = data / "real" / "earnings21"
    systems = folder / "amazon", folder / "google"
    done = cli(
        "score", folder / "reference", *systems, "--metadata", folder / "metadata.csv", "--json"
    )
    assert "metadata.csv:2: the row for 4320211 matches no session" in done.err
    with open(folder / "metadata.csv") as stream:
        about = {one["file_id"]: one for one in csv.DictReader(stream)}
    for score, system in zip(done.json, systems, strict=True):
        sessions = evaluate(folder / "reference", system, normalizer="auto").rows("sessions")
        for column in ("sector", "sample_rate"):
            slices = [one for one in score["slices"] if one["slicing"] == column]
            for name in ("ref_words", "cp_errors", "wer_errors"):
                expected = {about[one["session"]][column]: one[name] for one in sessions}
                assert {one["slice"]: one[name] for one in slices} == expected
                assert sum(expected.values()) == score[name]


def test_sessions_without_a_value_are_unknown_and_missing_ones_count(tmp_path):
    results = sliced(tmp_path, "call_id,sector,line\nc1,Health,\nc3,Retail,voip\nc9,Oil,voip\n")
    assert own(results, "cp_errors", "ref_words", "sessions", "missing_sessions") == {
        "sector": {"Health": (5, 7, 1, 0), "Retail": (2, 2, 1, 1), "unknown": (1, 5, 1, 0)},
        "line": {"unknown": (6, 12, 2, 0), "voip": (2, 2, 1, 1)},
    }
    assert reported(results, "unmatched_row") == [
        (4, "the row for c9 matches no session of the reference")
    ]
    assert "session c2," in reported(results, "session_without_row")[0][1]


@pytest.mark.parametrize("seed", range(4))
def test_every_level_equals_a_plain_count_however_it_is_batched(seed, monkeypatch):
    said, written = corpus_of(seed)
    options = {"metrics": "cpwer,wer,der,jer,dawer,breakdown", "slice_by": "site,accent,noise"}
    results = evaluate(said, written, **options)

    for column in ("cp_errors", "wer_errors", "der_errors", "jer_sum", "merged_speakers"):
        expected = Counter()
        for one in results.rows("sessions"):
            expected[f"site {int(one['session'][1:]) % 3}"] += one[column]
        assert {k: n for k, (n,) in own(results, column)["site"].items()} == pytest.approx(expected)

    for column in ("cp_errors", "ref_words", "hyp_words", "cp_attribution_errors"):
        expected = Counter()
        for one in results.rows("speakers"):
            who = one["ref_speaker"]
            expected["ab"[who < "S2"] if who else "unpaired labels"] += one[column]
        assert Counter({k: n for k, (n,) in own(results, column)["accent"].items()}) == expected

    expected = Counter()
    for one in said:
        expected[one["noise"] or "unknown"] += len(one["words"].split())
    assert Counter({k: n for k, (n,) in own(results, "ref_words")["noise"].items()}) == expected

    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 1)
    everything = ("source", *COUNTS)
    assert own(evaluate(said, written, **options), *everything) == own(results, *everything)


def test_neither_option_moves_a_figure_a_digest_or_the_signature(tmp_path):
    said, written = corpus_of(7)
    table = write(tmp_path / "m.csv", "session,kind\nm1,a\nm2,b\n")
    plain, cut = (
        evaluate(said, written, metrics="breakdown,wer", **options)
        for options in ({}, {"metadata": table, "slice_by": ["accent", "noise"]})
    )
    varying = {"run_id", "attempt", "run_at", "input_options"}
    for name in ("corpora", "sessions", "speakers", "slices"):
        before, after = (
            [
                {k: one[k] for k in one.keys() - varying}
                for one in r.rows(name)
                if not one.get("source")
            ]
            for r in (plain, cut)
        )
        assert before
        assert before == after


def test_without_speakers_or_times_a_slice_has_wer(tmp_path, cli):
    said = [
        ("a", "turn on the lights", "us"),
        ("b", "play some jazz", "uk"),
        ("c", "stop it", "uk"),
    ]
    written = {"a": "turn off the lights now", "b": "play jazz", "c": "stop it"}
    rows = "".join(f"{id}.wav,{text},{accent}\n" for id, text, accent in said)
    reference = write(tmp_path / "ref.csv", "file_name,transcription,accent\n" + rows)
    for id, text in written.items():
        write(tmp_path / "hyp" / f"{id}.txt", text)
    expected = {
        accent: jiwer.wer(
            *map(list, zip(*((t, written[i]) for i, t, a in said if a == accent), strict=True))
        )
        for accent in ("us", "uk")
    }
    for option in (("--slice-by", "accent"), ("--metadata", reference)):
        command = "score", reference, tmp_path / "hyp", "--normalizer", "none", *option
        slices = cli(*command, "--json").json[0]["slices"]
        assert {one["slice"]: one["wer"] for one in slices} == expected
        assert "ref: WER by slice" in cli(*command).out


def test_wer_errors_fall_in_the_segment_where_they_were_made():
    said = [
        row(None, "one two three") | {"topic": "x"},
        row(None, "four five six") | {"topic": "y"},
    ]
    results = evaluate(said, [row(None, "one too three four five now six too")], slice_by="topic")
    assert own(results, "wer_errors", "cp_errors", "ref_words") == {
        "topic": {"x": (1, 1, 3), "y": (2, 2, 3)}
    }


def test_a_reference_without_words_is_sliced_by_der(tmp_path):
    said, written = (
        [{k: v for k, v in one.items() if k != "words"} for one in s] for s in (SAID, WRITTEN)
    )
    results = sliced(tmp_path, "id,room\nc1,a\nc2,a\nc3,b\n", said, written, slice_by="speaker")
    assert own(results, "der_errors", "der_total") == {"room": {"a": (1, 8), "b": (2, 2)}}
    assert "speaker varies by speaker" in reported(results, "not_sliced")[0][1]


BY_ACCENT = {"us": (2, 7), "uk": (0, 3), "unknown": (2, 4), "unpaired labels": (4, 0)}


@pytest.mark.parametrize(
    "table",
    [
        "session,speaker,accent\nc1,Ann,us\nc1,Bo,uk\nc2,Ann,us\n",
        "session,speaker,accent\nc1,Ann,us\n,Bo,uk\nc2,Ann,us\n",
        "session,who,accent\nc1,ANN,us\nc1,bo,uk\nc2,Ann,us\n",
        "speaker_id,accent\nAnn,us\nBo,uk\nZed,uk\n",
        "person,accent\nAnn,us\nBo,uk\nCy,\n",
    ],
)
def test_a_table_of_speakers_slices_by_speaker(tmp_path, table):
    assert own(sliced(tmp_path, table)) == {"accent": BY_ACCENT}


def test_a_table_of_speakers_may_speak_of_whole_sessions(tmp_path):
    table = "session,speaker,role,sector\nc1,Ann,host,a\nc1,Bo,guest,a\n"
    table += "c2,,guest,b\nc2,Ann,host,\nc2,Al,host,b\n"
    results = sliced(tmp_path, table)
    assert own(results) == {
        "role": {"host": (2, 7), "guest": (0, 5), "unknown": (2, 2), "unpaired labels": (4, 0)},
        "sector": {"a": (5, 7), "b": (1, 5), "unknown": (2, 2)},
    }
    assert reported(results, "unmatched_row") == [
        (6, "the row for c2 / Al matches no speaker of the reference")
    ]


def test_a_count_of_speakers_is_no_speaker_column(tmp_path):
    said = [one | {"speaker": str(at)} for at, one in enumerate(SAID)]
    found = own(sliced(tmp_path, "session,speakers\nc1,2\nc2,2\nc3,1\n", said))
    assert found == {"speakers": {"1": (2, 2), "2": (6, 12)}}


@pytest.mark.parametrize(
    ("ids", "header", "keys", "pattern"),
    [
        ("c1 c2 c3", "reference number", "c1 c2 c3", None),
        ("001 002 003", "id", "1.0 2 3", None),
        ("c1 c2 c3", "audio", "wav/c1.wav wav\\C2.WAV wav/c3.flac", None),
        ("c1 c2 c3", "recording", "c1_mic c2_mic c3_far", None),
        ("c1.Mix c2.Mix c3.Mix", "meeting", "c1 c2 c3", None),
        ("c1_U01 c2_U02 c3_U06", "meeting", "c1 c2 c3", None),
        ("xc1 yc2 zc3", "meeting", "2027c1 2027c2 c3", r"c\d"),
    ],
)
def test_ids_match_as_those_of_a_hypothesis_do(tmp_path, ids, header, keys, pattern):
    named = dict(zip(("c1", "c2", "c3"), ids.split(), strict=True))
    sides = ([one | {"session_id": named[one["session_id"]]} for one in s] for s in (SAID, WRITTEN))
    rows = "".join(f"{kind},{key}\n" for kind, key in zip("aab", keys.split(), strict=True))
    results = sliced(tmp_path, f"kind,{header}\n{rows}", *sides, session_pattern=pattern)
    assert own(results) == {"kind": {"a": (6, 12), "b": (2, 2)}}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "m.csv: is not a table to slice by"),
        ("session,sector\n", "m.csv: is not a table to slice by"),
        ("session\nc1\n", "m.csv: is not a table to slice by"),
        ("c1,a\nc2,b\nc3,a\n", "m.csv: has no header: its first row is of the session c1"),
        (
            "session,a\nx1,1\nx2,2\n",
            "the column session has x1, x2, and the reference has the sessions c1",
        ),
        (
            "speaker,a\nZed,1\n",
            "the column speaker has Zed, and the reference has the speakers Ann",
        ),
        (
            "session,speaker,a\nc1,X,1\nc1,Y,2\n",
            "m.csv: no speaker matches: the column speaker has X, Y",
        ),
        ("session,speaker,a\nx1,Ann,1\n", "m.csv: no row matches: the column session has x1"),
        ("session,a\nc1,x\nc2,x\nC1,y\nc1,y\n", "m.csv:5: a is y for c1, but x in line 2"),
        ("speaker,a\nAnn,x\nAnn,y\n", "m.csv:3: a is y for Ann in c1, but x in line 2"),
        ("this,next,a\nc1,c2,x\nc2,c3,y\n", "m.csv: both this and next may be the column"),
        ("session,a,a\nc1,x,y\n", "m.csv:1: has 2 columns named"),
        ("session,a\nc1,x\nc2,Acme, Inc\nc3,y\n", "m.csv:3: this row has 3 cells and the header 2"),
        ("session,a,b,c\nc1,x,y,z\nc2,x", "m.csv:3: this row has 2 cells and the header 4"),
        ('session,a\nc1,"x\nc2,y\n', "m.csv:2: a quote that opens a cell does not close it"),
    ],
)
def test_a_bad_table_gets_one_line(tmp_path, cli, table, message):
    paths = write(tmp_path / "r.json", SAID), write(tmp_path / "h.json", WRITTEN)
    done = cli("score", *paths, "--metadata", write(tmp_path / "m.csv", table))
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err


TABLE = [
    ["id", "sector", "snr", "live"],
    ["001", "Oil, gas", 1.5, True],
    ["002", "Café", 2400.25, False],
]


def workbook(path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Made for the test"])
    sheet = book.create_sheet("calls")
    for cells in (["Our calls"], [], TABLE[0], *([int(r[0]), *r[1:], None, ""] for r in TABLE[1:])):
        sheet.append(cells)
    book.save(path)


def parquet(path):
    import pyarrow.parquet

    rows = [dict(zip(TABLE[0], cells, strict=True)) for cells in TABLE[1:]]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path)


GERMAN = "sep=;\r\nid;sector;snr;live;;\r\n1;Oil, gas;1,5;TRUE;;\r\n"
GERMAN += ";;;;;\r\n\r\n2;Café ;2.400,25;FALSE;;\r\n"
SAVED = {
    "plain.csv": 'id,sector,snr,live\n001,"Oil, gas",1.5,true\n002,Café,2400.25,false\n'.encode(),
    "german.csv": GERMAN.encode("utf-8-sig"),
    "french.csv": GERMAN.replace("2.400,25", "2\u202f400,250").replace("1,5", "1,500").encode(),
    "unicode.txt": GERMAN.replace(";", "\t").encode("utf-16"),
    "titled.csv": 'Calls, 2027\n\n,id,sector,snr,live\n0,1.0,"Oil, gas",1.50,True\n'
    '1,2.0,Café,"2,400.25",False\nTotal,,,2401.75,\n'.encode(),
    "rows.json": json.dumps(
        {r[0]: dict(zip(TABLE[0][1:], r[1:], strict=True)) for r in TABLE[1:]}
    ).encode(),
    "book.xlsx": workbook,
    "table.parquet": parquet,
}


@pytest.mark.parametrize("name", [*SAVED, "frame"])
def test_a_table_reads_alike_however_it_was_saved(tmp_path, name):
    given = tmp_path / name
    if name == "frame":
        given = pytest.importorskip("pandas").DataFrame(TABLE[1:], columns=TABLE[0]).set_index("id")
    elif callable(SAVED[name]):
        SAVED[name](given)
    else:
        given.write_bytes(SAVED[name])
    said = [row("A", "a b", session="001"), row("A", "c d e", session="002")]
    results = evaluate(said, said, metadata=given)
    assert own(results, "ref_words") == {
        "sector": {"Oil, gas": (2,), "Café": (3,)},
        "snr": {"1.5": (2,), "2400.25": (3,)},
        "live": {"true": (2,), "false": (3,)},
    }
    assert not results.rows("problems")


@pytest.mark.parametrize("seed", range(40))
def test_a_number_lies_in_the_range_that_is_named_for_it(seed):
    rng = random.Random(seed)
    scale, shift = 10 ** rng.randint(-4, 7), rng.choice([0, 0, -1, 1000])
    numbers = [(rng.lognormvariate(0, 1) + shift) * scale for _ in range(rng.randint(11, 200))]
    numbers += [rng.choice([min, max])(numbers)] * rng.choice([0, 500])
    names = slice_names("snr", Counter(f"{number:.8g}" for number in numbers))
    assert 2 <= len(set(names.values())) <= 4
    for value, name in names.items():
        low, _, high = name.removesuffix(" and over").partition("under ")
        assert float(low.removesuffix(" to ") or "-inf") <= float(value) < float(high or "inf")


def test_few_numbers_and_ids_keep_their_values():
    rates = Counter(["8000", "11025", "16000", "22050", "24000", "44100", "48000"] * 3)
    for column, values in (("rate", rates), ("curator_id", Counter(map(str, range(30))))):
        assert slice_names(column, values) == {value: value for value in values}


def test_ranges_stay_when_sessions_come_and_go(tmp_path):
    table = "session,snr\n" + "".join(f"m{n},{3.7 * n + 1:.1f}\n" for n in range(12))
    said, written = corpus_of(1, 12)
    everyone = own(sliced(tmp_path, table, said, written))["snr"]
    fewer = own(sliced(tmp_path, table, [one for one in said if one["session_id"] < "m3"], written))
    assert everyone.keys() == {"under 10", "10 to under 20", "20 to under 30", "30 and over"}
    assert fewer["snr"].keys() == {"under 10", "30 and over"}
    assert own(sliced(tmp_path, table + "m12,17.2\n", said, written))["snr"] == everyone


def test_a_name_that_is_taken_is_not_merged(tmp_path):
    said = [one | {"gender": "f", "overlap": "some", "site": "x"} for one in SAID]
    table = "session,gender,turn_length,site,sector\nc1,f,1-2 words,y,a\n"
    results = sliced(tmp_path, table, said, metrics="breakdown", slice_by="overlap,site")
    words = Counter()
    for one in results.rows("slices"):
        words[one["slicing"]] += one["ref_words"]
    built_in = "gender", "turn_length", "overlap"
    renamed = "gender (metadata)", "turn_length (metadata)", "site (metadata)", "overlap (slice_by)"
    assert words == dict.fromkeys((*built_in, *renamed, "site", "sector"), 14)
    named = evaluate(said, WRITTEN, metrics="breakdown", slice_by="gender").rows("slices")
    assert [one["ref_words"] for one in named if one["slicing"].startswith("gender")] == [14]


ACCENTS = {"Ann": "us", "Bo": "uk"}


def supervision(one):
    about = {"id": one["words"], "recording_id": one["session_id"], "start": one["start_time"]}
    custom = {"accent": ACCENTS.get(one["speaker"]), "secret": "hush"}
    return about | {
        "duration": 2,
        "speaker": one["speaker"],
        "text": one["words"],
        "custom": custom,
    }


def reference_as(kind, path):
    rows = [one | {"accent": ACCENTS.get(one["speaker"]), "secret": "hush"} for one in SAID]
    if kind == "words":
        rows = [one | {"words": word} for one in rows for word in one["words"].split()]
    if kind in ("supervisions", "cuts"):
        rows = list(map(supervision, SAID))
    if kind == "cuts":
        rows = [
            {
                "id": one["id"],
                "type": "MonoCut",
                "start": 0,
                "custom": one.pop("custom"),
                "supervisions": [one],
            }
            for one in rows
        ]
    if kind == "csv":
        lines = [rows[0], *(one.values() for one in rows)]
        return write(
            path / "r.csv",
            "".join(f"{','.join(str(c) for c in r)}\n" for r in lines).replace("None", ""),
        )
    return write(path / "r.jsonl", "".join(f"{json.dumps(one)}\n" for one in rows))


@pytest.mark.parametrize("kind", ["seglst", "words", "supervisions", "cuts", "csv"])
def test_slice_by_finds_a_field_and_stores_no_other(tmp_path, kind):
    reference = reference_as(kind, tmp_path)
    results = evaluate(reference, WRITTEN, slice_by="accent", normalizer="basic")
    assert own(results) == {"accent": BY_ACCENT}
    assert "hush" not in str([results.rows(name) for name in ("slices", "problems", "corpora")])
    with pytest.raises(
        whosaid.WhosaidError, match=r"has no field acent to slice by; it has .*accent"
    ):
        evaluate(reference, WRITTEN, slice_by="acent")


def test_a_field_that_only_some_files_have_is_unknown_in_the_rest(tmp_path):
    write(tmp_path / "ref" / "a.json", [one | {"site": "x"} for one in SAID[:2]])
    write(tmp_path / "ref" / "b.json", SAID[2:])
    found = own(evaluate(tmp_path / "ref", WRITTEN, slice_by="site"))
    assert found == {"site": {"x": (5, 7), "unknown": (3, 7)}}


def test_speaker_is_a_field_of_every_format():
    results = evaluate(
        {"Doctor": "any pain", "Patient": "a little"}, {"1": "any rain"}, slice_by="speaker"
    )
    assert own(results) == {"speaker": {"Doctor": (1, 2), "Patient": (2, 2)}}


@pytest.mark.parametrize("field", ["words", "shouted", "custom.shouted"])
def test_slice_by_refuses_the_transcript(field):
    said = [one | {"custom": {"shouted": one["words"].upper()}} for one in SAID]
    with pytest.raises(whosaid.WhosaidError, match="which holds the words"):
        evaluate(said, WRITTEN, slice_by=field)


def test_neither_transcripts_nor_credentials_in_a_table_are_stored(tmp_path):
    table = (
        "session,sentence,norm_text,gist,content,url\n"
        "c1,hush,hush now,hush is what one says to a crowd that is loud,news,https://a:hush@h/1\n"
        "c2,hush,then hush,hush it goes on and on for quite a few words,news,https://h/2?sig=hush\n"
    )
    results = sliced(tmp_path, table)
    assert own(results).keys() == {"content", "url"}
    assert len(reported(results, "column_left_out")) == 3
    assert "hush" not in str(results.rows("slices") + results.rows("problems"))


def test_a_column_of_too_many_values_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "MOST_SLICES", 2)
    results = sliced(tmp_path, "session,who,kind\nc1,x,a\nc2,y,a\nc3,z,b\n")
    assert own(results).keys() == {"kind"}
    assert "who has over 2 values" in reported(results, "column_left_out")[0][1]


def test_common_sessions_keep_their_own_slices(tmp_path):
    table = "session,kind\nc1,a\nc2,b\nc3,c\n"
    results = sliced(tmp_path, table, SAID, WRITTEN[3:], common_sessions=True)
    assert own(results) == {"kind": {"b": (1, 5)}}


def test_transcripts_are_known_by_their_words_under_any_name(tmp_path):
    said = [row(None, "今天天气很好", session="a"), row(None, "turn it off", session="b")]
    table = "id,内容,words,intent\na,今天天气很好。,6,weather\nb,Turn it off!,3,off\n"
    assert own(sliced(tmp_path, table, said, said)).keys() == {"words", "intent"}
    by_word = [row("A", word) | {"whole": "did it ship"} for word in ("did", "it", "ship")]
    with pytest.raises(whosaid.WhosaidError, match="which holds the words"):
        evaluate(by_word, by_word, slice_by="whole")


def test_a_table_of_speakers_alone_never_gets_the_unpaired_labels(tmp_path):
    found = own(sliced(tmp_path, "speaker,accent\nAnn,us\nBo,us\nCy,us\nDi,uk\n"))
    assert found == {"accent": {"us": (2, 12), "uk": (2, 2), "unpaired labels": (4, 0)}}


def test_typing_does_not_part_a_slice_nor_spoil_a_numeric_column():
    typed = Counter(["Café", "Café", "Cafe\u0301", "CAFÉ.", "", "Unknown"])
    assert [*slice_names("place", typed).values()] == ["Café"] * 3 + ["unknown"] * 2
    ages = slice_names("age", Counter([*map(str, range(18, 83)), "４０", "90+", "#N/A"]))
    assert [*ages.values()][-3:] == ["30 to under 50", "90+", "unknown"]


def test_a_count_does_not_stand_in_for_a_session_column_that_matches_nothing(tmp_path):
    said = [one | {"session_id": one["session_id"][1]} for one in SAID]
    with pytest.raises(whosaid.WhosaidError, match="no row matches: the column session has x"):
        sliced(tmp_path, "session,quarter\nx,1\ny,2\nz,3\n", said, said)


def test_speakers_of_several_sessions_are_one_slice_however_they_are_typed():
    said = [
        row(name, "any pain", session=str(at)) for at, name in enumerate(["Doctor", "doctor"] * 2)
    ]
    assert own(evaluate(said, said, slice_by="speaker")) == {"speaker": {"Doctor": (0, 8)}}


def test_a_table_past_the_limit_is_refused_before_it_is_parsed(tmp_path):
    with pytest.raises(whosaid.WhosaidError, match="has over 3,000,000 cells"):
        sliced(tmp_path, "session,kind\n" + "c1,a\n" * 1_500_000)


def test_slice_by_may_name_a_column_of_the_metadata():
    table = [{"session": id, "line": line} for id, line in (("c1", "a"), ("c2", "b"), ("c3", "a"))]
    named, plain = (evaluate(SAID, WRITTEN, metadata=table, slice_by=by) for by in ("line", None))
    assert own(named, "cp_errors") == own(plain, "cp_errors") != {}
