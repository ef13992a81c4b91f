import gzip
import json
import subprocess
import sys

import pytest
from formats.samples import WRITERS, sample

from whosaid.scoring.plan import Source
from whosaid.scoring.sessions import read_sessions

UNTIMED = ("text", "speaker-text", "otter")
EXACT = ("--normalizer", "none", "--json")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="call.txt"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return save


def row(**change):
    return {
        "session_id": "m",
        "speaker": "A",
        "start_time": 0,
        "end_time": 1,
        "words": "hi",
    } | change


@pytest.mark.parametrize("kind", [kind for kind in WRITERS if kind != "rttm"])
def test_a_round_trip_scores_no_errors(cli, saved, tmp_path, kind):
    source = saved(sample(kind))
    for name in ("out.jsonl.gz", "out.json", *(() if kind in UNTIMED else ["out.stm"])):
        assert cli("convert", source, tmp_path / name).status == 0
        (score,) = cli("score", tmp_path / name, source, *EXACT).json
        assert (score["cp_errors"], score["ref_words"], score["speaker_count_error"]) == (0, 23, 0)


def test_every_real_response_makes_the_round_trip_and_is_valid_in_lhotse(cli, data, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    for source in (data / "providers").glob("*/*"):
        for output in (tmp_path / "out.jsonl", tmp_path / "out.json"):
            assert cli("convert", source, output).status == 0
            (score,) = cli("score", source, output, *EXACT).json
            assert (score["cp_errors"], score["missing_sessions"]) == (0, 0), source
        lhotse.validate(lhotse.load_manifest(tmp_path / "out.jsonl"))


@pytest.mark.parametrize("name", ["out.rttm", "out.jsonl"])
def test_words_keep_their_der(cli, data, tmp_path, name):
    source = data / "providers" / "deepgram" / "spacewalk_utterances.json"
    cli("convert", source, tmp_path / "reference.rttm")
    cli("convert", source, tmp_path / name)
    for hypothesis in (source, tmp_path / name):
        (score,) = cli(
            "score", tmp_path / "reference.rttm", hypothesis, "--metrics=der", "--json"
        ).json
        assert score["der"] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("arguments", [["out.jsonl.gz"], ["out.json", "--to", "lhotse"]])
def test_lhotse_loads_turns_with_their_word_times(cli, saved, tmp_path, arguments):
    lhotse = pytest.importorskip("lhotse")
    cli("convert", saved(sample("assemblyai")), tmp_path / arguments[0], *arguments[1:])
    manifest = lhotse.load_manifest(tmp_path / arguments[0])
    lhotse.validate(manifest)
    turn = list(manifest)[1]
    assert len(manifest) == 4
    assert (turn.recording_id, turn.speaker, turn.start, turn.end) == ("call", "B", 4, 5.5)
    assert turn.alignment["word"][1][:3] == ("left", 4.25, 0.25)


def test_lhotse_accepts_a_segment_of_no_length_and_keeps_labels(cli, saved, tmp_path):
    lhotse = pytest.importorskip("lhotse")
    cli("convert", saved([row(end_time=0, gender="F", location="den")]), tmp_path / "out.jsonl")
    (turn,) = manifest = lhotse.load_manifest(tmp_path / "out.jsonl")
    lhotse.validate(manifest)
    assert (turn.gender, turn.location) == ("F", "den")


def test_lhotse_placeholders_are_announced_and_not_read_as_times(cli, saved, tmp_path):
    assert "only keep the order" in cli("convert", saved(sample("text")), tmp_path / "o.jsonl").err
    sessions, _, _ = read_sessions(Source(str(tmp_path / "o.jsonl")))
    assert [(turn.start, turn.end) for turn in sessions["call"]] == [(None, None)] * 4


@pytest.mark.parametrize("name", ["out.stm", "out.json", "out.rttm"])
def test_meeteval_reads_the_output(cli, saved, tmp_path, name):
    meeteval = pytest.importorskip("meeteval")
    cli("convert", saved(sample("deepgram")), tmp_path / name)
    turn = meeteval.io.load(tmp_path / name).to_seglst()[1]
    assert [turn[key] for key in ("session_id", "speaker", "start_time", "end_time")] == [
        *("call", "1", 4, 5.5)
    ]
    assert turn.get("words") == (None if name == "out.rttm" else "It left at 9, I think.")


def test_a_folder_becomes_one_file_and_its_problems_are_told(cli, saved, tmp_path):
    saved(sample("gladia"), "in/a_v1.json")
    saved({"text": ""}, "in/b_v1.json")
    saved({"error": "Audio too short"}, "in/c_v1.json")
    saved({"model": "large"}, "in/settings.json")
    output = tmp_path / "out.txt.gz"
    done = cli("convert", tmp_path / "in", output, "--to", "stm", "--session-pattern", "^(.)_")
    lines = gzip.decompress(output.read_bytes()).decode().splitlines()
    assert [line.split()[0] for line in lines] == [*"aaaab"]
    assert (done.status, "Audio too short" in done.err) == (0, True)


def test_stm_keeps_odd_names_and_text_and_rounds_times(cli, saved, tmp_path):
    rows = [row(speaker="Ana Li", words=";; not a\ncomment", end_time=1.6500000000000001)]
    done = cli("convert", saved([*rows, row(speaker=None, words="<unk>")]), tmp_path / "out.stm")
    assert (tmp_path / "out.stm").read_text() == (
        "m 1 Ana_Li 0.000 1.650 ;; not a comment\nm 1 <NA> 0.000 1.000 <unk>\n"
    )
    assert "no spaces in names" in done.err


@pytest.mark.parametrize(
    ("rows", "name", "cause"),
    [
        ([row(end_time=None)], "out.stm", 'STM needs start and end times, which "m" lacks'),
        ([row(start_time=None)], "out.rttm", "RTTM needs start and end times"),
        ([row(session_id="my call")], "out.rttm", "has a space"),
        ([row(session_id=";m")], "out.stm", "starts as a comment"),
        ([row(speaker="a b"), row(speaker="a_b")], "out.stm", "would be the same"),
        ([row(words="<a,b> hi")], "out.stm", "takes for a label"),
        ([], "out.stm", "holds no session"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_nothing_is_written(
    cli, saved, tmp_path, rows, name, cause
):
    done = cli("convert", saved(rows), tmp_path / name)
    assert (done.status, cause in done.err, (tmp_path / name).exists()) == (1, True, False)


def test_an_input_is_never_overwritten(cli, saved, tmp_path):
    source = saved(sample("deepgram"), "in/call.json")
    (tmp_path / "link").symlink_to(source.parent)
    for input, output in [
        (source, source),
        (source.parent, source),
        (source, tmp_path / "link" / "call.json"),
        (source, source.as_uri()),
    ]:
        done = cli("convert", input, output)
        assert (done.status, "never overwritten" in done.err) == (2, True)
    assert source.read_bytes() == sample("deepgram")


def test_an_output_may_be_a_url(cli, saved, tmp_path):
    url = f"memory://{tmp_path.name}/out.stm"
    assert cli("convert", saved(sample("srt")), url).status == 0
    assert len(read_sessions(Source(url))[0]["call"]) == 4
    assert cli("convert", url, url).status == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out.txt"], "give --to"),
        (["out.stm", "--to", "stmm"], 'did you mean "stm"'),
        (["out.stm", "--format", "gladya"], 'did you mean "gladia"'),
        (["out.stm", "--session-pattern", "("], "pattern"),
    ],
)
def test_wrong_usage_says_what_to_do(cli, saved, tmp_path, arguments, cause):
    done = cli("convert", saved(sample("stm")), tmp_path / arguments[0], *arguments[1:])
    assert (done.status, cause in done.err) == (2, True)


def test_what_was_understood_is_said_with_or_without_an_output(cli, saved, tmp_path):
    path = saved(
        b"Calls\nclip,speaker,end,text,mood\nc1,A,1,hi all,glad\nc1,B,2.5,yes,sad\n", "a.csv"
    )
    assert cli("convert", path, "--columns=session=clip").out.splitlines() == [
        f"{path}: table",
        "  columns: session=clip, end=end, text=text, speaker=speaker",
        "  1 session: c1",
        "  2 speakers: A, B",
        "  3 words, up to 2.50 s",
        "  left out: a title above the header (1 word)",
        '  left out: the column "mood" (2 cells)',
    ]
    assert cli("convert", path, tmp_path / "out.json").err.startswith(f"{path}: table\n")


def test_a_dash_is_the_standard_output(root, tmp_path):
    command = [sys.executable, "-m", "whosaid", "convert", root / "docs/calls/alpha.csv", "-"]
    printed = subprocess.check_output([*command, "--to", "seglst"], cwd=tmp_path)
    assert json.loads(printed)[0]["words"]
    assert not list(tmp_path.iterdir())
