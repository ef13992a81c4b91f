"""JSON that has its words in one list, and who spoke when in another."""

from bisect import bisect_right
from collections.abc import Iterable

from whosaid.formats import headers
from whosaid.formats.document import Document
from whosaid.formats.rows import Row, read_columns
from whosaid.model.problems import quoted
from whosaid.model.segments import Segment


def give_speakers(
    document: Document, segments: list[Segment], lists: Iterable[tuple[str, list[Row]]]
) -> None:
    """Label each segment by the turn that it lies in. To split it would be to diarize."""
    for name, rows in lists:
        meanings = [(headers.meaning(str(key)), key) for key in rows[0]]
        keys = {meaning.field: key for meaning, key in meanings if meaning.rank < 3}
        fields = "speaker", "start", "end" if "end" in keys else "duration"
        are_turns = keys.keys() >= set(fields) and "text" not in keys
        if not are_turns or not all(isinstance(row, dict) for row in rows):
            continue
        values = {field: [row.get(keys[field]) for row in rows] for field in fields}
        values["speaker"] = list(map(_label, values["speaker"]))
        turns = read_columns(document, values, lambda _: None)
        spans = sorted((t.start or 0.0, t.end or 0.0, t.speaker or "") for t in turns)
        starts, astray = [start for start, _, _ in spans], 0
        for segment in segments:
            start, end = segment.start or 0.0, segment.end or segment.start or 0.0
            first, last, speaker = spans[max(bisect_right(starts, (start + end) / 2) - 1, 0)]
            segment.speaker = speaker or None
            astray += segment.start is None or start < first - 0.05 or end > last + 0.05
        if astray > 0.05 * len(segments):
            cause = (
                f"has its speakers apart, in {quoted(name)}, on turns that its words do not keep "
                f'to; label each segment, or set {document.option} to "speaker=" to do without'
            )
            raise document.error(cause)
        document.used["speaker"] = f"{name}.{keys['speaker']}"
        document.left_out.pop((f'the list "{name:.30}"', "row"), None)
        return


def _label(speaker: object) -> object:
    """Some tools describe a speaker in an object."""
    if not isinstance(speaker, dict):
        return speaker
    return next((speaker[key] for key in ("id", "@id", "name") if key in speaker), speaker)
