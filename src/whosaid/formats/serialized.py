"""Serialized output, in which `<sc>` stands between one speaker's words and the next one's."""

import re
from collections import Counter

from msgspec.structs import replace

from whosaid.formats import load
from whosaid.formats.document import Document
from whosaid.model.segments import Segment


def split(document: Document, segments: list[Segment]) -> list[Segment]:
    """A speaker for each part of a text that has no label of its own."""
    if document.separator:
        between = re.compile(rf"(?<!<){re.escape(document.separator)}")  # <$> is a tag.
        for segment in segments:
            if segment.speaker is None and segment.text:
                segment.text = between.sub("<sc>", segment.text)
    unlabelled = [s for s in segments if s.speaker is None and s.text and "<" in s.text]
    for segment in unlabelled:
        if "<cc>" in (segment.text or ""):
            cause = (
                "has <cc>, which switches channels and not speakers; write each one's words apart"
            )
            raise document.error(cause, segment.line)
    marked = [segment for segment in unlabelled if "<sc>" in (segment.text or "")]
    rows = Counter(segment.session for segment in segments) if marked or document.separator else {}
    if not rows or not (marked or max(rows.values()) == 1):
        return segments
    mark = document.separator or "<sc>"
    for segment in marked:
        if rows[segment.session] > 1:
            cause = (
                f"has {mark} in a session of several rows, which does not say who speaks again; "
                "give each row a session id of its own, or give speaker labels"
            )
            raise document.error(cause, segment.line)
    document.expect(load.ROW, sum((s.text or "").count("<sc>") for s in marked), more=True)
    return [
        replace(segment, speaker=segment.speaker or str(number), text=text.strip())
        for segment in segments
        for number, text in enumerate((segment.text or "").split("<sc>"), 1)
    ]
