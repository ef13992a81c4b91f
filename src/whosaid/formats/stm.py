"""STM: lines of `session channel speaker start end [<labels>] words`."""

import re

from whosaid.formats import nist
from whosaid.formats.document import Document
from whosaid.model.segments import Segment

LABELS = re.compile(r"<(NA|[oO]|[^<>,]*+,[^<>]*+)?>")
"""NIST's optional sixth field, such as <o,f0,male>. A tag such as <unk> is part of the text."""

UNSCORED = "ignore_time_segment_in_scoring"
GAP = "inter_segment_gap"


def detect(document: Document) -> bool:
    return nist.mostly(document, lambda fields: nist.are_numbers(fields, 3, 4))


def read(document: Document) -> list[Segment]:
    segments, unscored, shifted = [], [], 0
    for line, fields in nist.records(document.lines):
        if len(fields) < 5:
            layout = "`session channel speaker start end words`"
            raise document.error(f"an STM line is {layout}; this has {len(fields)} fields", line)
        session, _, speaker, start, end, *words = fields
        if words and words[0][0] == "<" and LABELS.fullmatch(words[0]):
            del words[0]
        text = " ".join(words)
        if len(words) == 1 and text.lower() == UNSCORED:
            unscored.append(line)
        elif text or speaker != GAP:
            shifted += start.isdigit() and nist.are_numbers(fields, 5) and "." in fields[5]
            segments.append(
                Segment(
                    None if speaker == nist.ABSENT else speaker,
                    text,
                    nist.time(document, "start time", start, line),
                    nist.time(document, "end time", end, line),
                    session,
                    line=line,
                )
            )
    if segments[1:] and shifted == len(segments):  # As in `call 1 Speaker 2 0.5 1.5 hello`.
        cause = "every line has three numbers in a row; an STM name cannot hold a space"
        raise document.error(cause, segments[0].line)
    if unscored:
        document.leave_out(f"lines marked {UNSCORED}", len(unscored), "line")
        cause = (
            f"{len(unscored)} lines marked {UNSCORED} were left out; "
            "give a UEM to leave out what the other side has at those times"
        )
        document.warn("unscored_region", cause, unscored[0])
    return segments
