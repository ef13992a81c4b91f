"""STM: lines of `session channel speaker start end [<labels>] words`."""

import re
from collections import Counter
from itertools import pairwise
from sys import intern

from whosaid.formats import load, nist, stm_choices
from whosaid.formats.document import Document
from whosaid.model import limits
from whosaid.model.segments import Segment

LABELS = re.compile(r"<(NA|[oO]|[^<>,]*+,[^<>]*+)?>")
"""NIST's optional sixth field, such as <o,f0,male>. A tag such as <unk> is part of the text."""

UNSCORED = "ignore_time_segment_in_scoring"
GAP = "inter_segment_gap"


def detect(document: Document) -> bool:
    return nist.mostly(document, lambda fields: nist.are_numbers(fields, 3, 4))


def read(document: Document) -> list[Segment]:
    segments, channels, unscored, shifted = [], [], [], 0
    for line, fields in nist.records(document.each_line()):
        if len(fields) < 5:
            layout = "`session channel speaker start end words`"
            raise document.error(f"an STM line is {layout}; this has {len(fields)} fields", line)
        session, channel, speaker, start, end, *words = fields
        if words and words[0][0] == "<" and LABELS.fullmatch(words[0]):
            del words[0]
        text = " ".join(words)
        segment = Segment(
            None if speaker == nist.ABSENT else intern(speaker),
            text,
            nist.time(document, "start time", start, line),
            nist.time(document, "end time", end, line),
            intern(session),
            line=line,
        )
        if len(words) == 1 and text.lower() == UNSCORED:
            segment.channel = channel.lower()
            unscored.append(segment)
        elif text or speaker != GAP:
            shifted += start.isdigit() and nist.are_numbers(fields, 5) and "." in fields[5]
            segments.append(segment)
            channels.append(channel)
    if segments[1:] and shifted == len(segments):  # As in `call 1 Speaker 2 0.5 1.5 hello`.
        cause = "every line has three numbers in a row; an STM name cannot hold a space"
        raise document.error(cause, segments[0].line)
    if "(" in document.text or "{" in document.text:
        _read_choices(document, segments)
    if not document.is_reference:
        nist.set_channels(segments, channels)
    if unscored and document.is_reference:
        _ignore(document, unscored, segments, channels)
    elif unscored:
        document.leave_out(f"lines marked {UNSCORED}", len(unscored), "line")
    return segments


def _read_choices(document: Document, segments: list[Segment]) -> None:
    document.expect(load.CHOICE, document.text.count("(") + 2 * document.text.count("{"))
    dropped = []
    for segment in segments:
        text = segment.text or ""
        try:
            choices = stm_choices.parse(text) if "(" in text or "{" in text else None
        except ValueError as error:
            raise document.error(str(error), segment.line) from None
        if choices:
            document.expect(load.VALUE, sum(map(len, choices)), more=True)
            segment.text = " ".join(filter(None, (options[0] for options in choices)))
            if document.is_reference:
                segment.choices = choices
            else:
                dropped += [segment.line for one in choices if None not in one for _ in one[1:]]
    if dropped:
        document.leave_out("alternatives after the first", len(dropped), "alternative")
        cause = "has alternatives, which count only in a reference; the first of each is read"
        document.warn("alternatives", cause, dropped[0])


def _ignore(
    document: Document, unscored: list[Segment], scored: list[Segment], channels: list[str]
) -> None:
    """Note the marked time: for the session, or for one channel while another has speech."""
    edges: dict[str, list[tuple[float, str, int, int]]] = {}
    for mark in unscored:
        start, end = nist.region(document, mark.start, mark.end, mark.line or 0)
        own = edges.setdefault(mark.session or "", [])
        own += [(start, mark.channel or "", 1, 0), (end, mark.channel or "", -1, 0)]
    for segment, channel in zip(scored, map(str.lower, channels), strict=True):
        if segment.session in edges:
            start, end = sorted((segment.start or 0.0, segment.end or 0.0))
            edges[segment.session] += [(start, channel, 0, 1), (end, channel, 0, -1)]
    for session, own in edges.items():
        marks = Counter({channel: 0 for _, channel, marked, _ in own if marked})
        if len(marks) > limits.MARKED_CHANNELS:
            cause = f"marks time on over {limits.MARKED_CHANNELS} channels, which is the limit"
            raise document.error(f"the session {session} {cause}")
        speech, speaking = Counter[str](), 0
        for (start, channel, marked, spoken), (end, *_) in pairwise(sorted(own)):
            if marked:
                marks[channel] += marked
            speech[channel] += spoken
            speaking += spoken
            if start < end and speaking:
                document.muted += [(session, c, start, end) for c in +marks if not speech[c]]
            elif start < end and marks.total():
                document.ignored.setdefault(session, []).append((start, end))
