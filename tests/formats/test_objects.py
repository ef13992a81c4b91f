import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from formats import samples

import whosaid
from whosaid import formats
from whosaid.formats import Document, UnfinishedError, objects
from whosaid.model.problems import InputError

TURNS = samples.dialogue()
REFERENCE = samples.seglst(TURNS)


def read(transcript):
    return formats.read(Document.of("hypothesis", objects.as_json(transcript, "hypothesis")))


@pytest.fixture
def transcribe(monkeypatch, tmp_path):
    """Run AssemblyAI's real SDK against a mock of its service, which ends with the given reply."""
    assemblyai = pytest.importorskip("assemblyai")
    requests, replies = [], []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            if length := self.headers["content-length"]:
                body = self.rfile.read(int(length))
            else:
                while self.rfile.readline() != b"0\r\n":
                    pass
                body = self.rfile.readline()
            if self.path == "/v2/upload":
                return self.reply({"upload_url": "https://example.com/call.wav"})
            requests.append(json.loads(body))
            return self.reply({"id": "job", "status": "queued"} | requests[-1])

        def do_GET(self):
            self.reply(replies.pop(0))

        def reply(self, value):
            body = json.dumps(value).encode()
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(assemblyai.settings, "api_key", "test")
    monkeypatch.setattr(assemblyai.settings, "polling_interval", 0.01)
    monkeypatch.setattr(assemblyai.settings, "base_url", f"http://127.0.0.1:{server.server_port}")
    (tmp_path / "call.wav").write_bytes(b"RIFF")

    def run(reply):
        job = {"id": "job", "audio_url": "https://example.com/call.wav"}
        replies.extend([job | {"status": "processing"}, job | reply])
        config = assemblyai.TranscriptionConfig(speaker_labels=True)
        transcript = assemblyai.Transcriber().transcribe(str(tmp_path / "call.wav"), config)
        assert requests[-1]["speaker_labels"] is True
        return transcript

    yield run
    server.shutdown()
    server.server_close()


def test_an_assemblyai_transcript_goes_straight_into_cpwer(transcribe):
    heard = [*TURNS[:3], TURNS[3]._replace(speaker=1)]
    transcript = transcribe(samples.assemblyai(heard))
    for hypothesis in (transcript.utterances, transcript, transcript.json_response):
        result = whosaid.cpwer(REFERENCE, hypothesis, normalizer="none")
        # Six words on the wrong speaker cost twice.
        assert (result.errors, result.rate) == (12, 12 / 23)
    assert whosaid.cpwer(REFERENCE, transcribe(samples.assemblyai(TURNS)).utterances).mapping == {
        "Ana": "A",
        "Bo": "B",
        "Cy": "C",
    }


def test_the_sdks_milliseconds_become_seconds(transcribe):
    transcript = transcribe(samples.assemblyai(TURNS))
    expected, _ = samples.read(samples.assemblyai(TURNS))
    assert expected[-1].end == 13.5
    for hypothesis in (transcript, transcript.utterances, transcript.words):
        assert read(hypothesis) == expected


def test_the_sdks_failed_job_gives_its_reason(transcribe):
    transcript = transcribe({"status": "error", "error": "Audio too short"})
    with pytest.raises(UnfinishedError, match="Audio too short"):
        read(transcript)
    with pytest.raises(InputError, match="pass the whole transcript"):
        read(transcript.utterances)


@pytest.mark.parametrize("write", [samples.deepgram, samples.elevenlabs, samples.openai])
def test_a_response_is_read_as_a_dict_or_a_pydantic_model(write):
    pydantic = pytest.importorskip("pydantic")
    model = pydantic.create_model("Response", __config__={"extra": "allow"})
    expected, _ = samples.read(write(TURNS))
    assert read(write(TURNS)) == read(model(**write(TURNS))) == expected


def test_any_objects_with_a_speaker_and_text_are_segments():
    (segment,) = read([SimpleNamespace(speaker=0, text="hi", start=1, end=2)])
    assert (segment.speaker, segment.text, segment.start, segment.end) == ("0", "hi", 1, 2)


def test_arrow_tables_and_pandas_frames_are_rows():
    pyarrow, pandas = pytest.importorskip("pyarrow"), pytest.importorskip("pandas")
    rows = [*REFERENCE, REFERENCE[0] | {"speaker": None, "words": None}]
    assert read(pyarrow.Table.from_pylist(rows)) == read(pandas.DataFrame(rows)) == read(rows)


@pytest.mark.parametrize("transcript", [3, b"hi", ["hi"], [object()]])
def test_anything_else_is_an_error_that_says_what_it_is(transcript):
    with pytest.raises(InputError, match=r"^hypothesis: (is|holds) a "):
        read(transcript)


def test_a_polars_frame_is_rows():
    polars = pytest.importorskip("polars")
    assert read(polars.DataFrame(REFERENCE)) == read(REFERENCE)


def test_a_pandas_index_may_hold_the_session():
    pandas = pytest.importorskip("pandas")
    assert read(pandas.DataFrame(REFERENCE).set_index("session_id")) == read(REFERENCE)


def test_pyannotes_annotation_is_turns_without_words():
    core = pytest.importorskip("pyannote.core")
    annotation = core.Annotation(uri="call")
    for turn in TURNS:
        annotation[core.Segment(turn.start, turn.end)] = turn.name
    expected = [(s.session, s.speaker, s.start, s.end, None) for s in read(REFERENCE)]
    assert [(s.session, s.speaker, s.start, s.end, s.text) for s in read(annotation)] == expected


@pytest.mark.parametrize("kind", ["stm", "rttm", "seglst"])
def test_meetevals_objects_read_as_their_files_do(kind):
    io = pytest.importorskip("meeteval.io")
    loaded = {"stm": io.STM, "rttm": io.RTTM, "seglst": io.SegLST}[kind].parse(
        samples.sample(kind).decode().replace("<o,f0,male> ", "")
    )
    expected, _ = samples.read(samples.sample(kind))
    assert [(s.session, s.speaker, s.start, s.end, s.text) for s in read(loaded)] == [
        (s.session, s.speaker, s.start, s.end, s.text) for s in expected
    ]


def test_speechmatics_dataclasses_are_its_response():
    batch = pytest.importorskip("speechmatics.batch")
    reply = samples.speechmatics(TURNS)
    about = {"created_at": "2026-03-02", "data_name": "call.wav", "type": "transcription"}
    reply |= {"job": about | {"id": "job"}, "metadata": about}
    assert read(batch.Transcript.from_dict(reply)) == samples.read(reply)[0]


@pytest.mark.parametrize("kind", ["sentences", "paragraphs"])
def test_assemblyais_sentences_and_paragraphs_have_their_words_speakers(kind):
    types = pytest.importorskip("assemblyai.types")
    reply = samples.assemblyai(TURNS)
    items = [item | {"speaker": None} for item in reply["utterances"]]
    body = {kind: items, "confidence": 0.9, "audio_duration": 14}
    response = getattr(types, f"{kind.title()}Response")(**body)
    assert read(body) == read(response) == read(getattr(response, kind)) == read(reply)


def test_initials_are_a_speaker_and_names_of_audio_files_are_not():
    assert [segment.speaker for segment in read({"ID": "hi", "B": "yes"})] == ["ID", "B"]
    assert [(s.session, s.speaker) for s in read({"a.wav": "hi", "b.wav": "yes"})] == [
        *(("a", None), ("b", None))
    ]
