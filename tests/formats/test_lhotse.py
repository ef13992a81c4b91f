import json

import pytest
from formats.samples import read

from whosaid import files, formats
from whosaid.formats import Document, objects
from whosaid.model.problems import InputError

ROW = {"id": "a", "recording_id": "call", "start": 1.0, "duration": 2.0, "text": "hi all"}


@pytest.fixture(scope="module")
def lhotse():
    return pytest.importorskip("lhotse")


@pytest.fixture
def supervisions(lhotse):
    spans = [(0.5, 3.0, "A"), (8.25, 4.0, "B"), (9.0, 0.5, "A"), (21.0, 2.0, "B")]
    return lhotse.SupervisionSet.from_segments(
        lhotse.SupervisionSegment(f"s{at}", "call", start, length, text=f"word {at}", speaker=who)
        for at, (start, length, who) in enumerate(spans)
    )


@pytest.fixture
def cuts(lhotse, supervisions):
    source = lhotse.AudioSource("file", [0], "call.wav")
    recording = lhotse.Recording("call", [source], 16000, 16000 * 30, 30.0)
    recordings = lhotse.RecordingSet.from_recordings([recording])
    return lhotse.CutSet.from_manifests(recordings, supervisions)


def ours(segments):
    return sorted(
        (round(s.start, 6), round(s.end, 6), s.session, s.speaker, s.text) for s in segments
    )


def theirs(supervisions):
    return sorted(
        (round(s.start, 6), round(s.end, 6), s.recording_id, s.speaker, s.text)
        for s in supervisions
    )


def from_file(path):
    return formats.read(Document(str(path), files.read_bytes(str(path))))


def from_object(transcript):
    return formats.read(Document.of("reference", objects.as_json(transcript, "reference")))


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.json"])
def test_supervisions_read_as_lhotse_wrote_them(supervisions, tmp_path, name):
    supervisions.to_file(tmp_path / name)
    assert ours(from_file(tmp_path / name)) == theirs(supervisions)


def test_a_supervision_set_is_read_in_memory(supervisions):
    assert ours(from_object(supervisions)) == theirs(supervisions)


@pytest.mark.parametrize(
    "recut",
    [
        lambda cuts: cuts,
        lambda cuts: cuts.cut_into_windows(10),
        lambda cuts: cuts.cut_into_windows(10, hop=4),
        lambda cuts: cuts.trim_to_supervisions(keep_overlapping=True),
        lambda cuts: cuts.trim_to_supervisions(keep_overlapping=False),
        lambda cuts: cuts.pad(40, direction="left"),
    ],
    ids=["whole", "windows", "overlapping-windows", "trimmed", "trimmed-alone", "padded"],
)
def test_however_a_recording_is_cut_each_supervision_is_read_once(
    cuts, supervisions, tmp_path, recut
):
    cuts = recut(cuts).to_eager()
    cuts.to_file(tmp_path / "cuts.jsonl")
    assert ours(from_file(tmp_path / "cuts.jsonl")) == theirs(supervisions)
    assert ours(from_object(cuts)) == theirs(supervisions)


@pytest.mark.parametrize(
    "name", ["lhotse/ES2011a_sups.jsonl.gz", "ami/ami-sdm_supervisions_test.jsonl.gz"]
)
def test_real_supervisions_read_as_in_lhotse(lhotse, data, name):
    assert ours(from_file(data / name)) == theirs(lhotse.load_manifest(data / name))


def test_real_cuts_read_as_in_lhotse(lhotse, data):
    paths = sorted((data / "lhotse").glob("*.json"))
    assert len(paths) == 4
    for path in paths:
        cuts = list(lhotse.CutSet.from_file(path))
        expected = {
            (round(cut.start * ("Mixed" not in type(cut).__name__) + s.start, 6), s.speaker, s.text)
            for cut in cuts
            for s in cut.supervisions
        }
        assert {(round(s.start, 6), s.speaker, s.text) for s in from_file(path)} == expected, path


def test_an_alignment_gives_word_times_if_it_covers_the_text():
    aligned = ROW | {"alignment": {"word": [["hi", 1, 0.5], ["", 1.5, 0.5], ["all", 2, 1]]}}
    partial = ROW | {"alignment": {"word": [["hi", 1, 0.5]]}}
    assert [s.word_times for s in read([aligned, partial])[0]] == [[(1, 1.5), (2, 3)], None]


def test_labels_come_from_the_row_and_its_custom_fields():
    (segment,), _ = read([ROW | {"gender": "F", "custom": {"location": "kitchen", "x": 1}}])
    assert segment.labels == {"gender": "F", "location": "kitchen"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"start": float("nan")}, "the time nan is not a finite number"),
        ({"duration": float("inf")}, "the time inf is not a finite number"),
        ({"start": "1,5s"}, 'the start time "1,5s" is not a number'),
        ({"duration": None}, "the supervision has no start or no duration"),
        ({"alignment": {"word": [1]}}, "the word alignment is malformed"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(change, cause):
    with pytest.raises(InputError, match=f"^a.jsonl:3: {cause}"):
        read(f"{json.dumps(ROW)}\n\n{json.dumps(ROW | change)}\n", "a.jsonl")


@pytest.mark.parametrize(
    "more", [{}, {"location": "kitchen"}, {"custom": {"nativeness": "native"}}]
)
def test_a_reference_is_read_the_same_without_parsing_its_word_times(more):
    plain = {"id": "a", "recording_id": "m1", "start": 1, "duration": 2.5, "text": "yes"} | more
    rows = [plain | {"speaker": "A", "gender": "F"}, plain | {"speaker": "B"}]
    found = []
    for extra in ({}, {"alignment": {"word": [["yes", 1, 2, None]]}}):
        document = Document("a.jsonl", "\n".join(json.dumps(row | extra) for row in rows).encode())
        document.is_reference = True
        found.append((formats.read(document), document.format, document.used))
    assert found[0] == found[1]
    assert ("alignment" in document.rows[0]) == ("location" in more)
