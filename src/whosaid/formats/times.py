"""The rules for times that hold in every format."""

from collections.abc import Sequence

from whosaid.formats.choices import per_second
from whosaid.formats.document import Document
from whosaid.formats.words import UNSPACED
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
                raise document.error(cause + document.time_advice, line)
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


def settle_unit(document: Document, segments: Sequence[Segment]) -> None:
    """Make seconds of times whose unit the user gives, or the pace of the words shows."""
    unit = document.columns.get("unit")
    pace = 0.0 if unit else _seconds_a_word(segments)
    if pace > 4000:
        cause = "has times that are too long for seconds or milliseconds"
        raise document.error(
            f'{cause}; set {document.option} to "unit=N", if N of them make a second'
        )
    if pace > 60:
        document.note("time_unit", "the times are too long for seconds: read as milliseconds")
        unit = "ms"
    divisor = per_second(unit or "s")
    for segment in segments if divisor > 1 else ():
        segment.start = segment.start and segment.start / divisor
        segment.end = segment.end and segment.end / divisor


def _seconds_a_word(segments: Sequence[Segment]) -> float:
    """How long most words last. A few fractional times show nothing, and give 0."""
    sample = [(s.text, s.start, s.end) for s in segments[:200] if s.text and s.start is not None]
    paces, whole = [], True
    for at, (text, start, end) in enumerate(sample, 1):
        end = sample[at][1] if end is None and at < len(sample) else end
        if end is not None and end - start < limits.SECONDS:
            paces.append((end - start) / (len(UNSPACED.sub(" x ", text).split()) or 1))
            whole &= end % 1 == start % 1 == 0
    return sorted(paces)[len(paces) // 2] if paces and (whole or paces[4:]) else 0.0
