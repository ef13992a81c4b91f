"""The rules for times that hold in every format."""

from collections.abc import Sequence

from whosaid.formats.document import Document
from whosaid.model import limits
from whosaid.model.segments import Segment


def check_times(document: Document, segments: Sequence[Segment]) -> None:
    """Refuse times that are not finite, and swap an end that comes before its start."""
    lowest, limit = -limits.SECONDS, limits.SECONDS
    swapped = []
    for index, segment in enumerate(segments):
        start, end = segment.start, segment.end
        if start is not None and end is not None and lowest < start <= end < limit:
            if not segment.word_times:
                continue
        elif start is None and end is None:
            continue
        word_times = [time for word in segment.word_times or () for time in word]
        for time in (start, end, *word_times):
            if time is not None and not lowest < time < limit:
                line = _line(document, segments, index)
                place = "" if line else f" in segment {index + 1}"
                cause = f"the time {time}{place} is not a finite number under {limit:.0e} s"
                raise document.error(cause, line)
        if start is not None and end is not None and end < start:
            segment.start, segment.end = end, start
            swapped.append(index)
    if swapped:
        more = f", as in {len(swapped) - 1} more" if swapped[1:] else ""
        cause = f"segment {swapped[0] + 1} ends before it starts; its times were swapped{more}"
        document.warn("end_before_start", cause, _line(document, segments, swapped[0]))


def _line(document: Document, segments: Sequence[Segment], index: int) -> int | None:
    if segments[index].line is None and len(document.rows) == len(segments):
        return document.line_of_row(index)
    return segments[index].line


def look_like_milliseconds(segments: Sequence[Segment]) -> bool:
    """Whether the times are whole numbers and, taken for seconds, far too long for the words."""
    spans = [
        (segment.start, segment.end, len(segment.text.split()))
        for segment in segments[:100]
        if segment.text and segment.start is not None and segment.end is not None
    ]
    whole = all(start % 1 == end % 1 == 0 for start, end, _ in spans)
    return whole and 2 * sum(end - start > 50 * words for start, end, words in spans) > len(spans)
