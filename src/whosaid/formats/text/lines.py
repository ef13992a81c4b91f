"""The lines of a typed transcript, with the times at their start taken off."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid.formats import names
from whosaid.formats.rows import seconds

# Frames and a time of day say nothing of the recording's clock, but they are not speech either.
CLOCK = rf"{names.CLOCK}(?:[:;-]\d\d?(?![\d:]))?(?: ?[AaPp][Mm]\b)?"
_TIME = rf"(?:{CLOCK}|\d{{1,8}}(?:\.\d{{1,16}})?(?: ?s\b)?)"
TO = r"(?:\s{0,3}(?:-->|->|[-–—,|~]|to)\s{0,3}|\s{1,8})"
_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:T|,? )"
STAMP = re.compile(
    rf"(?P<mark>[>*_`@-]{{0,3}} ?)(?P<open>\\?[\[(<{{#])? ?"
    rf"(?P<date>{_DATE})?(?P<start>{_TIME})(?(date)(?:Z|[-+]\d\d:?\d\d)?)(?:{TO}(?P<end>{_TIME}))?"
    rf"(?(open) ?\\?[\])>}}#](?:\([^()\s]*+\))?|(?![\w%]))"
    r"(?P<close>[*_`]{1,2})?(?:\s{0,3}[-–—|:](?=\s))?\s*+"
)

_TIME_AND_NAME = re.compile(
    rf"^\[({CLOCK}(?:{TO}{CLOCK})?)\s?[-–|,]?\s([^\W\d][^\[\]]{{0,40}})\]:?"
)
_NEVER_SPOKEN = re.compile(r":\d\d[:.,]\d|->|\.\d++\s++\d++\.\d")


class Line(NamedTuple):
    number: int
    text: str
    start: float | None = None
    end: float | None = None
    in_columns: bool = False
    """Whether it began with two bare numbers, after which a speaker may stand unmarked."""


def time_of(text: str | None) -> float | None:
    found = re.match(rf"{names.CLOCK}|[\d.]+", text or "")
    return seconds(found[0]) if found else None


def timed(texts: Sequence[tuple[int, str]]) -> Iterator[Line]:
    """Lines from numbered texts. A time on a line of its own belongs to the next.

    >>> [line[1:4] for line in timed([(1, "[0:05]"), (2, "Ana: hi"), (3, "10:30 suits me")])]
    [('Ana: hi', 5.0, None), ('10:30 suits me', None, None)]
    """
    texts = [
        (number, _TIME_AND_NAME.sub(r"[\1] [\2]", text)) for number, text in _unnumbered(texts)
    ]
    stamps = [_stamp(text) for _, text in texts]
    before_words = sum(stamp is not None and stamp.end() < stamp.endpos for stamp in stamps)
    is_habit = before_words > 1 and 2 * before_words >= len(texts)
    above: tuple[float | None, float | None] = None, None
    for (number, text), stamp in zip(texts, stamps, strict=True):
        times, in_columns = above, False
        if stamp:
            rest = text[stamp.end() :]
            if rest and not stamp["close"] and stamp["mark"].startswith(("**", "__")):
                rest = stamp["mark"].strip() + rest  # The name is in the same bold span.
            if is_habit or not _may_be_spoken(stamp, rest):
                text, times = rest, (time_of(stamp["start"]), time_of(stamp["end"]))
                times = (None, None) if stamp["date"] else times  # It is no time in the recording.
                in_columns = bool(stamp["end"]) and not stamp["open"] and ":" not in stamp["start"]
        if text:
            yield Line(number, text, *times, in_columns)
        above = (None, None) if text else times


def _unnumbered(texts: Sequence[tuple[int, str]]) -> Sequence[tuple[int, str]]:
    """Without the numbers that count the lines, as in a court's transcript."""
    found = [re.match(r"(\d{1,5})(?:\s++(?![\d.]++\s)|$)", text) for _, text in texts]
    numbers = [int(match[1]) if match else -1 for match in found]
    if len(texts) < 3 or sum(b == a + 1 for a, b in pairwise(numbers)) < 0.6 * len(texts):
        return texts
    pairs = zip(texts, found, strict=True)
    return [(number, text[match.end() if match else 0 :]) for (number, text), match in pairs]


def _stamp(text: str) -> re.Match[str] | None:
    """A clock reading, a decimal number in brackets, or two numbers that make a span."""
    stamp = STAMP.match(text)
    if not stamp or ":" in stamp["start"]:
        return stamp
    if stamp["end"]:
        start, end = time_of(stamp["start"]) or 0.0, time_of(stamp["end"]) or 0.0
        return stamp if start <= end else None
    return stamp if stamp["open"] and not stamp["start"].isdigit() else None


def _may_be_spoken(stamp: re.Match[str], rest: str) -> bool:
    """As in "10:30 suits me" and "2.5 to 3 percent"."""
    if stamp["open"] or not rest or _NEVER_SPOKEN.search(stamp[0]) or names.candidate(rest):
        return False
    return not names.is_name(rest[:80]) or rest[-1] in ".?!"
