import gzip
import json
import random
import subprocess
import sys
from collections import defaultdict

import pytest
from formats.samples import BINARY, WRITERS, dialogue, format_of, read, said, sample

from whosaid import formats
from whosaid.formats import UnknownFormatError
from whosaid.model.problems import InputError, UsageError

TEXT_KINDS = [kind for kind in WRITERS if kind not in BINARY]


def test_every_reader_has_a_sample():
    sampled = {formats.ALIASES.get(name, name) for name in map(format_of, WRITERS)}
    assert sampled == set(formats.READERS) - {"kaldi"}  # Which is a folder.


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_is_told_from_its_content_and_read_whole(kind):
    segments, warnings = read(sample(kind), "call.dat")
    streams = defaultdict(list)
    for segment in segments:
        streams[segment.speaker] += (segment.text or "").split()
    turns = dialogue()
    expected = [f"{turns[0].text} {turns[3].text}", turns[1].text, turns[2].text]

    assert [" ".join(words) for words in streams.values()] == (
        [""] * 3 if kind == "rttm" else expected
    )
    assert None not in streams
    assert warnings == []
    if kind not in ("text", "speaker-text"):
        assert {segment.start for segment in segments} >= {0, 4, 8, 12}
    if kind not in ("text", "speaker-text", "otter"):
        assert {segment.end for segment in segments} >= {1.5, 5.5, 9.25, 13.5}
    assert read(sample(kind), "call.dat", format_of(kind)) == (segments, [])


@pytest.mark.parametrize("kind", TEXT_KINDS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: f"{text}\n \n\n".encode(),
        lambda text: f"```\n{text}\n```\n".encode(),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "blank-lines", "fence"],
)
def test_the_way_a_file_was_saved_changes_nothing(kind, save):
    assert said(save(sample(kind).decode())) == said(sample(kind))


@pytest.mark.parametrize(
    "content",
    [
        b"RIFF\x24\x08\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00",
        random.Random(0).randbytes(2000),
        b"\x00\x00" + random.Random(1).randbytes(2000),
        b"PK\x03\x04 a spreadsheet",
        "Notes\n\nTODO: rerun the long call\nNote: the second one is noisy\n",
        "# Run\n\nDate: 2 March\nModel: large\nLanguage: en\n",
        "model: large\nlanguage: en\nbeam: 5\n",
        "file,speaker,duration\na.wav,Ana,12.5\n",
        "call1 0.0 12.5\ncall2 3 4\n",
        {"model": "large", "language": "en"},
        {"provider": "acme", "created_at": "2026-03-02", "diarize": "true"},
        {"call1": "call1.wav", "call2": "call2.wav"},
        {"call1": {"audio": "a.wav", "language": "en"}},
        {"files": 3, "status": "ok", "settings": {"diarize": True}},
        {"name": "March", "speaker_labels": True, "duration": 12},
        [{"id": "a", "sources": [{"type": "file"}], "sampling_rate": 16000, "duration": 3.0}],
        [1, 2, 3],
        ["a.wav", "b.wav"],
    ],
    ids=lambda content: ascii(content)[:30],
)
def test_what_lies_beside_transcripts_is_in_no_known_format(content):
    with pytest.raises(
        UnknownFormatError, match=r"\(it is .+\); |no column that is plainly the words"
    ):
        read(content)


def test_an_unknown_format_says_what_was_seen():
    with pytest.raises(UnknownFormatError, match='JSON with the keys "colour", "size"'):
        read({"colour": 1, "size": 2})
    with pytest.raises(UnknownFormatError, match=r"must end in \.gz"):
        read(gzip.compress(sample("stm")))


def test_a_legacy_encoding_is_an_error_that_says_what_to_do():
    with pytest.raises(InputError, match=r"call\.txt:2: .*save it again as UTF-8") as raised:
        read("Ana: hi\nBo: café\n".encode("cp1252"))
    assert not isinstance(raised.value, UnknownFormatError)


@pytest.mark.parametrize("content", ["", " \n", "[]", "{}", "\ufeff"])
def test_an_empty_file_has_no_segment(content):
    assert said(content) == []


def test_a_misspelled_format_names_the_nearest():
    with pytest.raises(UsageError, match='did you mean "deepgram"'):
        formats.check_name("deepgramm")


@pytest.mark.parametrize("format", ["assemblyai", "deepgram", "elevenlabs", "gladia", "aws", "stm"])
def test_the_wrong_format_is_an_error_not_an_empty_transcript(format):
    with pytest.raises(InputError):
        read(sample("revai"), format=format)


def test_json_that_is_cut_off_names_its_line():
    content = json.dumps(json.loads(sample("deepgram")), indent=1)[:300]
    with pytest.raises(InputError, match=rf":{content.count(chr(10)) + 1}: the JSON is cut off"):
        read(content)


def test_a_comment_above_json_is_passed_over():
    assert said('// checked: yes\n{"Ana": "hi"}') == [("Ana", "hi")]


def test_lhotse_and_seglst_load_no_other_reader():
    script = (
        "import sys; from whosaid.formats import Document, read\n"
        f"read(Document('a.jsonl', {sample('lhotse')!r}))\n"
        f"read(Document('a.json', {sample('seglst')!r}))\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    unwanted = ("providers", "formats.table", "formats.text", "pyarrow", "numpy", "torch")
    assert "whosaid.formats.seglst" in loaded
    assert [name for name in loaded if any(part in name for part in unwanted)] == []
