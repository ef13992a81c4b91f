"""What NIST's formats (STM, CTM, RTTM, UEM) share: a record a line, in fields split by spaces."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from whosaid.formats.document import Document
from whosaid.formats.rows import seconds
from whosaid.model import limits
from whosaid.model.segments import Segment

ABSENT = "<NA>"

_NUMBER = re.compile(r"[-+]?(\d++(\.\d*+|,\d++)?|\.\d++)(e[-+]?\d++)?|nan|-?inf", re.IGNORECASE)


def records(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and fields, without blank lines and comments."""
    for number, line in enumerate(lines, 1):
        fields = line.split()
        if fields and fields[0][0] not in ";#":
            yield number, fields


def mostly(document: Document, fits: Callable[[list[str]], bool]) -> bool:
    """Whether most opening lines fit, so that one bad line is an error, not another format."""
    # A first field with a colon is a name in a typed transcript.
    verdicts = [fields[0][-1] != ":" and fits(fields) for _, fields in records(document.head)]
    return 2 * sum(verdicts) > len(verdicts)


def are_numbers(fields: list[str], *positions: int) -> bool:
    return len(fields) > max(positions) and all(_NUMBER.fullmatch(fields[at]) for at in positions)


def set_channels(segments: Sequence[Segment], channels: Sequence[str]) -> None:
    """A session with one channel may be a mix of them all, so its segments get none."""
    if len(set(channels)) > 1:
        pairs = set(zip((segment.session for segment in segments), channels, strict=True))
        counts = Counter(session for session, _ in pairs)
        for segment, channel in zip(segments, channels, strict=True):
            if counts[segment.session] > 1:
                segment.channel = channel.lower()


def region(
    document: Document, start: float | None, end: float | None, line: int
) -> tuple[float, float]:
    if start is None or end is None or not -limits.SECONDS < start <= end < limits.SECONDS:
        raise document.error("a region needs finite times, the start first", line)
    return start, end


def time(document: Document, what: str, field: str, line: int) -> float:
    try:
        return float(field)
    except ValueError:
        try:
            # Nothing that writes these formats groups thousands, so a comma is a decimal one.
            return seconds(field.replace(",", ".") if _NUMBER.fullmatch(field) else field) or 0.0
        except ValueError as error:
            raise document.error(f"the {what} {error}", line) from None
