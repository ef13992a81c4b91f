"""One invented dialogue written in every format, at any length, for tests and benchmarks."""

import io
import json
import re
from typing import NamedTuple

from whosaid import formats
from whosaid.formats import Document


class Turn(NamedTuple):
    speaker: int
    words: list[tuple[str, float, float]]
    session: str = "call"

    @property
    def text(self):
        return " ".join(word for word, _, _ in self.words)

    @property
    def start(self):
        return self.words[0][1]

    @property
    def end(self):
        return self.words[-1][2]

    @property
    def name(self):
        return ("Ana", "Bo", "Cy")[self.speaker]


LINES = ("Did the café order ship today?", "It left at 9, I think.", "Good, thank you very much.")


def dialogue(turns=4):
    """Each word takes a quarter of a second, and each turn starts four seconds after the last."""
    return [
        Turn(
            index % 3,
            [
                (word, 4 * index + at / 4, 4 * index + (at + 1) / 4)
                for at, word in enumerate(LINES[index % 3].split())
            ],
        )
        for index in range(turns)
    ]


def read(content, name="call.txt", format=None):
    """The segments and the kinds of warning of bytes, a text or a JSON value."""
    document = Document(name, as_bytes(content))
    return formats.read(document, format), [problem.kind for problem in document.problems]


def said(content, name="call.txt", format=None):
    return [(segment.speaker, segment.text) for segment in read(content, name, format)[0]]


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def _whole(turns):
    return " ".join(turn.text for turn in turns)


def _words(turns):
    return [(turn, *word) for turn in turns for word in turn.words]


def _pieces(turns):
    """Words and their punctuation as separate items; the latter have no times."""
    for turn, word, start, end in _words(turns):
        yield turn, word.rstrip(",.?"), start, end
        if word[-1] in ",.?":
            yield turn, word[-1], None, None


def _clock(time, point="."):
    minutes, seconds = divmod(time, 60)
    return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".replace(".", point)


def _rows(turns):
    return [
        {
            "session": t.session,
            "speaker": t.name,
            "start": t.start,
            "end": t.end,
            "transcript": t.text,
        }
        for t in turns
    ]


def assemblyai(turns):
    def item(turn, text, start, end):
        times = {"start": int(start * 1000), "end": int(end * 1000)}
        return {"text": text, "confidence": 0.9, "speaker": "ABC"[turn.speaker]} | times

    utterances = [
        item(t, t.text, t.start, t.end) | {"words": [item(*word) for word in _words([t])]}
        for t in turns
    ]
    job = {"id": "job", "status": "completed", "audio_url": "https://example.com/call.wav"}
    words = [item(*word) for word in _words(turns)]
    return job | {"text": _whole(turns), "words": words, "utterances": utterances}


def deepgram(turns):
    words = [
        {"word": w.lower(), "punctuated_word": w, "start": s, "end": e, "speaker": t.speaker}
        for t, w, s, e in _words(turns)
    ]
    best = {"transcript": _whole(turns), "words": words}
    return {"metadata": {"request_id": "job"}, "results": {"channels": [{"alternatives": [best]}]}}


def elevenlabs(turns):
    words = [
        {"text": text, "type": kind, "start": at, "end": e, "speaker_id": f"speaker_{t.speaker}"}
        for t, w, s, e in _words(turns)
        for text, kind, at in ((w, "word", s), (" ", "spacing", e))
    ]
    return {"language_probability": 1.0, "text": _whole(turns), "words": words}


def gladia(turns):
    utterances = [
        {"text": t.text, "start": t.start, "end": t.end, "channel": 0, "speaker": t.speaker}
        | {
            "language": "en",
            "words": [{"word": f" {w}", "start": s, "end": e} for w, s, e in t.words],
        }
        for t in turns
    ]
    transcription = {"full_transcript": _whole(turns), "utterances": utterances}
    return {"id": "job", "status": "done", "result": {"transcription": transcription}}


def openai(turns):
    segments = [
        {"type": "transcript.text.segment", "text": f" {t.text}", "speaker": t.name}
        | {"start": t.start, "end": t.end}
        for t in turns
    ]
    return {"text": _whole(turns), "segments": segments}


def openai_stream(turns):
    events = [*openai(turns)["segments"], {"type": "transcript.text.done", "text": _whole(turns)}]
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events) + "data: [DONE]\n"


def aws(turns):
    items = [
        {
            "type": "punctuation",
            "alternatives": [{"content": w}],
            "speaker_label": f"spk_{t.speaker}",
        }
        | ({} if s is None else {"type": "pronunciation", "start_time": str(s), "end_time": str(e)})
        for t, w, s, e in _pieces(turns)
    ]
    results = {"transcripts": [{"transcript": _whole(turns)}], "items": items}
    return {"status": "COMPLETED", "results": results}


def google(turns):
    words = [{"word": w, "startTime": f"{s}s", "endTime": f"{e}s"} for _, w, s, e in _words(turns)]
    tags = [{"speakerTag": turn.speaker + 1} for turn, *_ in _words(turns)]
    tagged = [word | tag for word, tag in zip(words, tags, strict=True)]
    alternatives = [{"transcript": _whole(turns), "words": words}, {"words": tagged}]
    results = [{"alternatives": [alternative]} for alternative in alternatives]
    return {"name": "1", "done": True, "response": {"results": results}}


def azure(turns):
    def span(start, end):
        return {"offsetInTicks": start * 1e7, "durationInTicks": (end - start) * 1e7}

    def best(turn):
        words = [{"word": w.lower().strip(",.?")} | span(s, e) for w, s, e in turn.words]
        return {"display": turn.text, "words": words}

    phrases = [
        {"recognitionStatus": "Success", "channel": 0, "speaker": t.speaker + 1}
        | {"nBest": [best(t), best(t)], **span(t.start, t.end)}
        for t in turns
    ]
    return {"combinedRecognizedPhrases": [{"display": _whole(turns)}], "recognizedPhrases": phrases}


def azure_fast(turns):
    def item(text, start, end):
        times = {"offsetMilliseconds": start * 1000, "durationMilliseconds": (end - start) * 1000}
        return {"text": text} | times

    phrases = [
        item(t.text, t.start, t.end) | {"speaker": t.speaker, "words": [item(*w) for w in t.words]}
        for t in turns
    ]
    return {"combinedPhrases": [{"text": _whole(turns)}], "phrases": phrases}


def speechmatics(turns):
    results = [
        {"type": "punctuation" if s is None else "word", "start_time": s, "end_time": e}
        | {
            "alternatives": [
                {"content": w, "confidence": 1, "language": "en", "speaker": f"S{t.speaker + 1}"}
            ]
        }
        for t, w, s, e in _pieces(turns)
    ]
    return {"format": "2.9", "job": {"id": "job"}, "results": results}


def revai(turns):
    def elements(turn):
        return [
            {"type": "punct" if s is None else "text", "value": w, "ts": s, "end_ts": e}
            for _, w, s, e in _pieces([turn])
        ]

    return {"monologues": [{"speaker": t.speaker, "elements": elements(t)} for t in turns]}


def whisperx(turns):
    def words(some):
        return [{"word": w, "start": s, "end": e, "speaker": t.name} for t, w, s, e in _words(some)]

    segments = [
        {"text": t.text, "start": t.start, "end": t.end, "speaker": t.name, "words": words([t])}
        for t in turns
    ]
    return {"segments": segments, "word_segments": words(turns)}


def vibevoice(turns):
    rows = [
        {"Start": t.start, "End": t.end, "Speaker": t.speaker, "Content": t.text} for t in turns
    ]
    return "assistant\n" + json.dumps([*rows, {"Start": 0, "End": 1, "Content": "[Music]"}])


def nemo(turns):
    words = [
        {"word": w, "start_time": s, "end_time": e, "speaker": f"speaker_{t.speaker}"}
        for t, w, s, e in _words(turns)
    ]
    sentences = [{"text": t.text, "speaker": f"speaker_{t.speaker}"} for t in turns]
    result = {"status": "success", "session_id": turns[0].session, "transcription": _whole(turns)}
    return result | {"words": words, "sentences": sentences}


def lhotse(turns):
    rows = [
        {
            "id": str(t.start),
            "recording_id": t.session,
            "start": t.start,
            "duration": t.end - t.start,
        }
        | {"channel": 0, "speaker": t.name, "text": t.text}
        for t in turns
    ]
    return "".join(json.dumps(row) + "\n" for row in rows)


def lhotse_cuts(turns):
    return [
        {"id": row["id"], "start": row["start"], "duration": 4, "channel": 0, "type": "MonoCut"}
        | {"supervisions": [row | {"start": 0.0}]}
        for row in map(json.loads, lhotse(turns).splitlines())
    ]


def seglst(turns):
    return [
        {"session_id": t.session, "speaker": t.name, "words": t.text}
        | {"start_time": t.start, "end_time": t.end}
        for t in turns
    ]


def speaker_text(turns):
    return {
        name: [t.text for t in turns if t.name == name]
        for name in dict.fromkeys(t.name for t in turns)
    }


def stm(turns):
    return "".join(
        f"{t.session} 1 {t.name} {t.start} {t.end} <o,f0,male> {t.text}\n" for t in turns
    )


def mlc_slm(turns):
    return "".join(f"{t.start}\t{t.end}\tO{t.speaker + 1}\t{t.text}\n" for t in turns)


def ctm(turns):
    return "".join(
        f"{t.session} 1 {s} {e - s} {w} 0.9 lex {t.name}\n" for t, w, s, e in _words(turns)
    )


def rttm(turns):
    return "".join(
        f"SPEAKER {t.session} 1 {t.start} {t.end - t.start} <NA> <NA> {t.name} <NA> <NA>\n"
        for t in turns
    )


def textgrid(turns):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    span = ["xmin = 0", f"xmax = {turns[-1].end}"]
    lines += [*span, "tiers? <exists>", "size = 3", "item []:"]
    for tier, name in enumerate(("Ana", "Bo", "Cy"), 1):
        own = [turn for turn in turns if turn.name == name]
        lines += [f"item [{tier}]:", 'class = "IntervalTier"', f'name = "{name}"', *span]
        lines.append(f"intervals: size = {len(own)}")
        for at, t in enumerate(own, 1):
            lines += [f"intervals [{at}]:", f"xmin = {t.start}", f"xmax = {t.end}"]
            lines.append(f'text = "{t.text}"')
    return "\n".join(lines) + "\n"


def vtt(turns):
    cues = [f"id\n{_clock(t.start)} --> {_clock(t.end)}\n<v {t.name}>{t.text}</v>\n" for t in turns]
    return "\n".join(["WEBVTT\n", *cues])


def srt(turns):
    return "\n".join(
        f"{at}\n{_clock(t.start, ',')} --> {_clock(t.end, ',')}\n{t.name}: {t.text}\n"
        for at, t in enumerate(turns, 1)
    )


def text(turns):
    return "".join(f"{turn.name}: {turn.text}\n" for turn in turns)


def otter(turns):
    body = "".join(f"{t.name}  {_clock(t.start)[:8]}  \n{t.text}\n\n" for t in turns)
    return body + "Transcribed by https://otter.ai\n"


def csv(turns):
    rows = [f'{t.session},{t.name},{t.start},{t.end},"{t.text}"\n' for t in turns]
    return "".join(["session,speaker,start,end,text\n", *rows])


def tsv(turns):
    rows = _rows(turns)
    return "".join("\t".join(map(str, row)) + "\n" for row in [rows[0], *map(dict.values, rows)])


def jsonl(turns):
    return "".join(json.dumps(row) + "\n" for row in _rows(turns))


def parquet(turns):
    import pyarrow

    return parquet_bytes(pyarrow.Table.from_pylist(_rows(turns)))


def parquet_bytes(table, **options):
    import pyarrow.parquet

    buffer = io.BytesIO()
    pyarrow.parquet.write_table(table, buffer, **options)
    return buffer.getvalue()


def _ms(time):
    return round(1000 * time)


def call_analytics(turns):
    def span(start, end):
        return (
            {} if start is None else {"BeginOffsetMillis": _ms(start), "EndOffsetMillis": _ms(end)}
        )

    def items(turn):
        return [
            {"Type": "punctuation" if s is None else "pronunciation", "Content": w} | span(s, e)
            for _, w, s, e in _pieces([turn])
        ]

    rows = [
        {"Content": t.text, "ParticipantRole": t.name, "Items": items(t)} | span(t.start, t.end)
        for t in turns
    ]
    return {"JobStatus": "COMPLETED", "Transcript": rows}


def funasr(turns):
    sentences = [
        {"text": t.text, "start": _ms(t.start), "end": _ms(t.end), "spk": t.speaker} for t in turns
    ]
    return [{"key": "rand_key_2yW4", "text": _whole(turns), "sentence_info": sentences}]


def whisper_cpp(turns):
    rows = [
        {"timestamps": {"from": _clock(t.start, ","), "to": _clock(t.end, ",")}}
        | {"offsets": {"from": _ms(t.start), "to": _ms(t.end)}}
        | {"text": f" {t.text}", "speaker": str(t.speaker)}
        for t in turns
    ]
    return {"systeminfo": "AVX = 1", "model": {"text": {"ctx": 448}}, "transcription": rows}


def transformers(turns):
    chunks = [{"timestamp": [t.start, t.end], "text": f" {t.text}"} for t in turns]
    speakers = [chunk | {"speaker": t.name} for chunk, t in zip(chunks, turns, strict=True)]
    return {"speakers": speakers, "chunks": chunks, "text": _whole(turns)}


def podcast(turns):
    rows = [
        {"speaker": t.name, "startTime": t.start, "endTime": t.end, "body": t.text} for t in turns
    ]
    return {"version": "1.0.0", "segments": rows}


def nlp(turns):
    rows = [
        f"{w.rstrip(',.?')}|{t.speaker}|{s}|{e}|{w[len(w.rstrip(',.?')) :]}|LC|[]\n"
        for t, w, s, e in _words(turns)
    ]
    return "".join(["token|speaker|ts|endTs|punctuation|case|tags\n", *rows])


def rttm_words(turns):
    words = [
        f"LEXEME {t.session} 1 {s} {e - s} {w} lex {t.name} <NA>\n" for t, w, s, e in _words(turns)
    ]
    return "".join(words)


def text_lines(turns):
    return "".join(f"{t.start:.2f} {t.end:.2f} {t.name} {t.text}\n" for t in turns)


def srt_word(turns):
    """Teams' older Word documents."""
    return docx_bytes(f"{_clock(t.start)} --> {_clock(t.end)}\n{t.name}\n{t.text}" for t in turns)


def docx_bytes(paragraphs):
    import docx

    document, buffer = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(buffer)
    return buffer.getvalue()


def xlsx(turns):
    rows = _rows(turns)
    return xlsx_bytes({"Calls": [list(rows[0]), *(list(row.values()) for row in rows)]})


def xlsx_bytes(sheets):
    import openpyxl

    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def kaldi(turns):
    """The files of a data directory, in Kaldi's order: by speaker."""
    rows = sorted((f"{t.name}-{t.session}-{_ms(t.start):07}", t) for t in turns)
    return {
        "text": "".join(f"{id} {t.text}\n" for id, t in rows),
        "segments": "".join(f"{id} {t.session} {t.start} {t.end}\n" for id, t in rows),
        "utt2spk": "".join(f"{id} {t.name}\n" for id, t in rows),
        "wav.scp": "".join(f"{id} /audio/{id}.wav\n" for id in {t.session for t in turns}),
    }


BINARY = ("parquet", "xlsx", "srt-word")
WRITERS = {
    writer.__name__.replace("_", "-"): writer
    for writer in (
        *(assemblyai, deepgram, elevenlabs, gladia, openai, openai_stream, aws, google, azure),
        *(azure_fast, speechmatics, revai, whisperx, vibevoice, nemo, lhotse, lhotse_cuts, seglst),
        *(speaker_text, stm, ctm, rttm, textgrid, vtt, srt, text, otter, csv, tsv, jsonl, parquet),
        *(call_analytics, funasr, whisper_cpp, transformers, podcast, nlp, rttm_words, text_lines),
        *(srt_word, xlsx, mlc_slm),
    )
}


def sample(kind, turns=4):
    return as_bytes(WRITERS[kind](dialogue(turns)))


def format_of(kind):
    return re.sub("-(stream|fast|words?|lines)$", "", kind)
