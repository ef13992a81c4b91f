"""Lines of `id words` (Kaldi's `text`, with `segments` and `utt2spk`), or of `words (id)`."""

import re

from whosaid.formats import load, names, nist
from whosaid.formats.document import Document
from whosaid.model.segments import Segment

COMPANIONS = ("segments", "utt2spk", "reco2file_and_channel")
OTHER_FILES = re.compile(
    r"segments|(?:utt|spk|reco)2\w+|\w+\.(?:scp|ark)|frame_shift|text[._]\w+|stm|glm"
)
"""What else a data directory holds."""

_ID = re.compile(r"(?=.*[\d_])[\w./#@+-]++")
_SURE_ID = re.compile(r"[a-z]+\d+|.*_.*|.*-.*-.*\d.*|.*\d.*\.\w{3,4}")


def detect(document: Document) -> bool:
    if document.companions or (document.head and document.name.rpartition("/")[2] == "text"):
        return bool(document.companions) or not names.candidate(document.head[0])
    rows = _rows(document.head)
    ids = [id for _, id, _ in rows]
    if not ids or len(set(ids)) < len(ids) or not all(map(_ID.fullmatch, ids)):
        return False
    if any(map(names.NUMBERED.fullmatch, ids)) or any(id[-1] == "." for id in ids):
        return False
    if not any(re.match(r"\W*[^\W\d]", text) and not _ID.fullmatch(text) for _, _, text in rows):
        return False  # A list of files or of times.
    if all(map(_SURE_ID.fullmatch, ids)):
        return True
    # A bare number may also be a time, or count the lines of a typed dialogue.
    is_typed = any(names.candidate(text) for _, _, text in rows)
    return len(ids) > 1 and not is_typed and not all(re.fullmatch(r"\d+\.\d+", id) for id in ids)


def read(document: Document) -> list[Segment]:
    speakers, spans, sides = (
        _companion(document, name) for name in ("utt2spk", "segments", "reco2file_and_channel")
    )
    document.expect(load.ROW, document.text.count("\n"), more=True)
    segments, seen = [], set()
    for line, id, text in _rows(document.lines):
        if id in seen:
            raise document.error(f"the id {id:.60} is given twice", line)
        seen.add(id)
        segment = Segment(None, text, session=id, line=line)
        for name, table in (("utt2spk", speakers), ("segments", spans)):
            if table and id not in table:
                raise document.error(f"the utterance {id:.60} is not in {name}", line)
        if speakers and speakers[id][1] != [id]:  # Kaldi's way to say that it is unknown.
            segment.speaker = " ".join(speakers[id][1])
        if spans:
            _place(document.companions["segments"], segment, *spans[id])
        if segment.session in sides:  # Each side of a telephone call is a recording.
            segment.session, channel = (*sides[segment.session][1], "", "")[:2]
            segment.speaker = segment.speaker or channel or None
        segments.append(segment)
    return segments


def _rows(lines: list[str]) -> list[tuple[int, str, str]]:
    numbered = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    if all(
        line.endswith(")") and _ID.fullmatch(line.rpartition("(")[2][:-1]) for _, line in numbered
    ):
        parts = [(number, line[:-1].rpartition("(")) for number, line in numbered]
        return [(number, id, " ".join(text.split())) for number, (text, _, id) in parts]
    fields = ((number, line.split()) for number, line in numbered)
    return [(number, id, " ".join(words)) for number, (id, *words) in fields]


def _companion(document: Document, name: str) -> dict[str, tuple[int, list[str]]]:
    if name not in document.companions:
        return {}
    companion = document.companions[name]
    document.expect(load.ROW, companion.data.count(b"\n"), more=True)
    document.expect(load.CELL, companion.data.count(b" "), more=True)
    return {id: (line, rest) for line, (id, *rest) in nist.records(companion.each_line())}


def _place(document: Document, segment: Segment, line: int, fields: list[str]) -> None:
    if len(fields) not in (3, 4):
        raise document.error("a line of segments is `utterance recording start end`", line)
    segment.session = fields[0]
    segment.start = nist.time(document, "start time", fields[1], line)
    end = nist.time(document, "end time", fields[2], line)
    segment.end = None if end == -1 else end  # -1 is the end of the recording, which is not known.
