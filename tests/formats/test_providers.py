import copy
import json

import pytest
from formats import samples
from formats.samples import dialogue, read, said

from whosaid.formats import UnfinishedError
from whosaid.model.problems import InputError
from whosaid.model.segments import Segment

JOB = {"id": "job", "audio_url": "https://example.com/a.wav"}
TURNS = dialogue()


def spans(content):
    return [(s.speaker, s.text, s.start, s.end) for s in read(content)[0]]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (JOB | {"status": "error", "error": "Audio too short", "text": None}, "Audio too short"),
        (JOB | {"status": "processing", "words": None}, r"not finished \(processing\)"),
        ({"transcript_id": "job", "status": "completed"}, "not its transcript"),
        ({"error": "Invalid API key"}, "Invalid API key"),
        ({"err_code": "Bad Request", "err_msg": "corrupt data", "request_id": "a"}, "corrupt data"),
        ({"request_id": "a"}, "not its transcript"),
        ({"message": "Request accepted", "request_id": "a"}, "not its transcript"),
        ({"detail": {"status": "quota_exceeded", "message": "No credit"}}, "No credit"),
        ({"id": "a", "status": "error", "error_code": 422, "result": None}, "422"),
        ({"id": "a", "status": "queued", "result": None}, "queued"),
        ({"id": "a", "result_url": "https://example.com/a"}, "not its transcript"),
        ({"event": "transcription.success", "payload": {"id": "a"}}, "not its transcript"),
        ({"error": {"message": "File too large", "type": "invalid_request"}}, "File too large"),
        (
            {"TranscriptionJob": {"TranscriptionJobStatus": "FAILED", "FailureReason": "Bad rate"}},
            "Bad rate",
        ),
        ({"name": "1", "done": True, "error": {"code": 3, "message": "Bad audio"}}, "Bad audio"),
        ({"name": "1", "metadata": {"@type": "a/google.cloud.speech.v1.X"}}, "not finished"),
        ({"response": {"results": {"gs://b/a.wav": {"uri": "gs://b/a.json"}}}}, "Cloud Storage"),
        ({"response": {"results": {"gs://b/a.wav": {"error": {"message": "Gone"}}}}}, "Gone"),
        (
            {"self": "a", "status": "Failed", "properties": {"error": {"message": "No"}}},
            'failed: "No"',
        ),
        ({"recognizedPhrases": [{"recognitionStatus": "Failure"}]}, "Failure"),
        ({"job": {"id": "a", "status": "rejected", "errors": [{"message": "Empty"}]}}, "Empty"),
        ({"id": "a", "status": "failed", "failure_detail": "No download"}, "No download"),
        ({"id": "a", "status": "in_progress"}, "not finished"),
    ],
)
def test_a_job_without_a_result_gives_the_providers_reason(reply, reason):
    with pytest.raises(UnfinishedError, match=reason):
        read(reply)


def test_a_failed_job_is_missing_under_a_named_format_too():
    with pytest.raises(UnfinishedError, match="corrupt"):
        read({"err_msg": "corrupt"}, format="deepgram")


def test_a_reason_keeps_no_signed_url():
    with pytest.raises(UnfinishedError) as raised:
        read(JOB | {"status": "error", "error": "Cannot get https://example.com/a?sig=secret"})
    assert "secret" not in raised.value.problem.cause


@pytest.mark.parametrize(
    "write",
    [
        *(samples.assemblyai, samples.deepgram, samples.elevenlabs, samples.gladia, samples.openai),
        *(samples.aws, samples.google, samples.azure, samples.azure_fast, samples.speechmatics),
        *(samples.revai, samples.whisperx, samples.vibevoice, samples.openai_stream),
        *(samples.call_analytics, samples.funasr, samples.whisper_cpp, samples.transformers),
        lambda _: {"totalBilledTime": "15s", "requestId": "1"},
    ],
)
def test_a_finished_job_without_words_is_present(write):
    assert read(write([]))[0] == [Segment(None, "")]


@pytest.mark.parametrize(
    "reply",
    [
        {"text": "hi all"},
        {"text": "hi all", "usage": {"seconds": 2}},
        JOB | {"status": "completed", "text": "hi all", "words": None, "utterances": None},
        {"results": {"channels": [{"alternatives": [{"transcript": "hi all"}]}]}},
        {"language_probability": 1, "text": "hi all", "words": []},
        {"results": [{"alternatives": [{"transcript": "hi all"}]}]},
        {"text": "hi all", "segments": [{"seek": 0, "text": " hi all", "start": 0, "end": 1}]},
    ],
)
def test_text_alone_is_read_without_a_speaker(reply):
    assert said(reply) == [(None, "hi all")]


@pytest.mark.parametrize(
    ("write", "part"),
    [
        (samples.assemblyai, lambda reply: reply["utterances"]),
        (samples.assemblyai, lambda reply: reply["words"]),
        (samples.assemblyai, lambda reply: {"utterances": reply["utterances"]}),
        (samples.assemblyai, lambda reply: reply | {"utterances": None}),
        (samples.deepgram, lambda reply: reply["results"]),
        (samples.deepgram, lambda r: r["results"]["channels"][0]["alternatives"][0]["words"]),
        (samples.elevenlabs, lambda reply: {"type": "x", "data": {"transcription": reply}}),
        (samples.elevenlabs, lambda reply: {"transcripts": [reply]}),
        (samples.elevenlabs, lambda reply: reply["words"]),
        (samples.gladia, lambda reply: reply["result"]),
        (samples.gladia, lambda reply: {"id": "a", "event": "x", "payload": reply["result"]}),
        (samples.gladia, lambda reply: reply["result"]["transcription"]["utterances"]),
        (samples.openai, lambda reply: reply["segments"]),
        (samples.google, lambda reply: reply["response"]),
        (samples.whisperx, lambda reply: reply["segments"]),
    ],
)
def test_a_response_reads_the_same_in_an_envelope_or_as_its_core(write, part):
    assert spans(part(write(TURNS))) == spans(write(TURNS))


def test_a_surprise_in_a_response_names_the_file_and_the_place():
    reply = samples.deepgram(TURNS)
    reply["results"]["channels"][0]["alternatives"][0]["words"][3]["start"] = "private"
    place = r"\$\.results\.channels\[0\]\.alternatives\[0\]\.words\[3\]\.start"
    with pytest.raises(InputError, match=rf"^a\.json: .* at {place}: expected `float") as raised:
        read(reply, "a.json")
    assert "private" not in str(raised.value)


@pytest.mark.parametrize("write", [samples.assemblyai, samples.elevenlabs, samples.whisperx])
def test_several_responses_in_one_file_are_not_read_as_one_speakers_rows(write):
    with pytest.raises(InputError, match="no known format"):
        read([write(TURNS), write(TURNS)])


def test_rows_in_whole_seconds_are_not_taken_for_assemblyai():
    row = {"speaker": "A", "text": "hi all", "start": 2, "end": 5, "confidence": 1}
    assert spans([row]) == [("A", "hi all", 2, 5)]


def stereo(second):
    reply = samples.deepgram(TURNS)
    reply["results"]["channels"] += samples.deepgram(second)["results"]["channels"]
    return reply


def test_channels_with_the_same_speech_are_read_once():
    second = copy.deepcopy(TURNS)
    second[1].words[0] = ("Id", 4.01, 4.2)
    segments, warnings = read(stereo(second))
    assert [word.text for word in segments] == [text for _, text in said(samples.deepgram(TURNS))]
    assert warnings == ["duplicate_channel"]


def test_the_same_words_at_other_times_are_other_speakers():
    segments, warnings = read(stereo(dialogue(10)[6:]))
    assert (len(segments), warnings) == (46, [])
    assert {word.speaker for word in segments} == {f"channel {c}/{s}" for c in "01" for s in "012"}


def test_elevenlabs_drops_events_by_type_and_invents_no_japanese_words():
    items = [("は", "word"), ("い", "word"), ("。", "word"), ("(笑い)", "audio_event")]
    items += [(" ", "spacing"), ("OK", "word"), ("で", "word"), ("す", "word")]
    words = [
        {"text": text, "type": kind, "start": at / 4, "end": (at + 1) / 4, "speaker_id": "s"}
        for at, (text, kind) in enumerate(items)
    ]
    reply = {"language_probability": 1, "text": "", "words": words}
    assert spans(reply) == [("s", "はい。", 0, 0.75), ("s", "OKです", 1.25, 2)]


def test_a_change_of_speaker_ends_an_unspaced_word():
    words = [{"word": text, "speaker": who} for text, who in ("你A", "好A", "好B")]
    assert said({"segments": [{"text": "你好好", "words": words}]}) == [("A", "你好"), ("B", "好")]


def test_a_whisperx_number_borrows_its_speaker_and_times():
    words = [{"word": "page", "start": 1, "end": 2, "speaker": "B"}, {"word": "14"}]
    words += [{"word": "of", "start": 3, "end": 4}, {"word": "20"}]
    turn = {"text": "page 14 of 20", "start": 1, "end": 5, "speaker": "A", "words": words}
    assert spans({"segments": [turn]}) == [
        ("B", "page", 1, 2),
        ("A", "14", 2, 3),
        ("A", "of", 3, 4),
        ("A", "20", 4, 5),
    ]


def test_old_aws_results_match_speakers_by_time():
    reply = samples.aws(TURNS)
    expected = spans(reply)
    segments = [
        {"speaker_label": item.pop("speaker_label"), "items": [item] if "end_time" in item else []}
        for item in reply["results"]["items"]
    ]
    reply["results"]["speaker_labels"] = {"speakers": 3, "segments": segments}
    assert spans(reply) == expected


def test_google_streams_repeat_their_words_and_batches_do_not():
    def results(*parts):
        return {"results": [samples.google(part)["response"]["results"][1] for part in parts]}

    whole = spans(results(TURNS))
    assert len(whole) == 23
    assert spans(results(TURNS[:1], TURNS[:2], TURNS)) == whole
    assert spans(results(TURNS[:1], TURNS[1:])) == whole


@pytest.mark.parametrize(
    "word",
    [
        {"endTime": "1.500s", "speakerTag": 2},
        {"startTime": {}, "endTime": {"seconds": "1", "nanos": 500000000}, "speakerTag": 2},
        {"start_time": "0s", "end_time": "1.5s", "speaker_tag": 2, "speaker_label": ""},
        {"endOffset": "1.5s", "speakerLabel": "2"},
    ],
)
def test_googles_clients_spell_a_word_in_several_ways(word):
    reply = {"results": [{"alternatives": [{"words": [word | {"word": "hi"}]}]}]}
    assert spans(reply) == [("2", "hi", 0, 1.5)]


def test_a_google_batch_of_several_files_has_a_session_for_each():
    file = {"transcript": {"results": [{"alternatives": [{"transcript": "hi"}]}]}}
    segments, _ = read({"results": {"gs://b/my_a.wav": file, "gs://b/b.flac": file}})
    assert [segment.session for segment in segments] == ["gs://b/my_a", "gs://b/b"]


def test_azure_shows_the_display_text_at_the_lexical_words_times():
    reply = samples.azure([samples.Turn(0, [("for", 0, 1), ("two", 1, 2), ("dollars", 2, 3)])])
    reply["recognizedPhrases"][0]["nBest"][0]["display"] = "For $2."
    assert spans(reply) == [("1", "For", 0, 1), ("1", "$2.", 1, 3)]


def test_speechmatics_attaches_punctuation_and_reads_an_entity_once():
    def item(kind, text, start, **more):
        best = {"content": text, "speaker": "UU"}
        return {
            "type": kind,
            "start_time": start,
            "end_time": start + 1,
            "alternatives": [best],
        } | more

    results = [item("punctuation", "¿", 0, attaches_to="next"), item("word", "Son", 1)]
    results += [item("entity", "20 euros", 2, spoken_form=[item("word", "veinte", 2)])]
    results += [item("punctuation", "?", 3, attaches_to="previous")]
    assert spans({"results": results}) == [
        (None, "¿Son", 1, 2),
        (None, "20", 2, 2.5),
        (None, "euros?", 2.5, 3),
    ]


def test_revai_leaves_out_what_it_could_not_hear():
    elements = [{"type": "unknown", "value": "<inaudible>"}, {"type": "text", "value": "hi"}]
    assert said({"monologues": [{"speaker": 0, "elements": elements}]}) == [("0", "hi")]


def test_vibevoice_reads_the_same_raw_and_parsed():
    raw = '[{"Start time": 0, "End time": 1, "Speaker ID": 0, "Content": "hi"},'
    raw += '{"Start time": 1, "End time": 2, "Speaker ID": "N/A", "Content": "[Silence]"}]'
    parsed = [{"start_time": 0, "end_time": 1, "speaker_id": 0, "text": "hi"}]
    parsed += [{"start_time": 1, "end_time": 2, "text": "[Silence]"}]
    for content in (raw, f"assistant\n{raw}<|im_end|>", {"raw_text": raw, "segments": parsed}):
        assert spans(content) == [("0", "hi", 0, 1)]


@pytest.mark.parametrize(
    "content",
    [
        samples.vibevoice(TURNS)[:150],
        {"raw_text": samples.vibevoice(TURNS)[:150], "segments": []},
        "".join(samples.openai_stream(TURNS).splitlines(keepends=True)[:4]),
    ],
)
def test_generated_or_streamed_text_that_is_cut_off_is_an_error(content):
    with pytest.raises(InputError, match=r":\d+: .* is cut off"):
        read(content)


def test_nemo_names_its_session_and_its_gecko_copy_is_read():
    assert {word.session for word in read(samples.nemo(TURNS))[0]} == {"call"}
    monologue = {"speaker": {"id": "s0"}, "terms": [{"text": "hi", "start": 0, "end": 1}]}
    assert spans({"monologues": [monologue]}) == [("s0", "hi", 0, 1)]
    assert said(samples.sample("seglst"), format="nemo") == said(samples.sample("seglst"))


@pytest.mark.parametrize("write", [samples.assemblyai, samples.deepgram, samples.elevenlabs])
def test_a_response_reads_the_same_in_a_scripts_record_or_encoded_twice(write):
    reply = write(TURNS)
    assert spans({"id": "a", "status": "done", "response": reply}) == spans(reply)
    assert spans(json.dumps(json.dumps(reply, indent=4))) == spans(reply)


def test_a_code_and_a_message_are_a_failed_job():
    with pytest.raises(UnfinishedError, match='the job failed: "no audio"'):
        read({"code": "InvalidRequest", "message": "no audio"})


def test_a_servers_error_page_is_named():
    with pytest.raises(InputError, match="error page"):
        read("<html><title>502 Bad Gateway</title></html>", "a.json")
