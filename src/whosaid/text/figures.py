"""Numbers that are said alike and written with different digits, such as "one 25" and "125".

Both are "one twenty five", and must stay equal to those words. So only the two sides together show
the error, and the hypothesis's word then gets its digits as a suffix: "five(125)".
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from whosaid.text.numerals import SCALES, SMALL, TENS, ordinal
from whosaid.text.speech import BREAK, Context, Speech, Words, context, keys

_NAMES = {*SMALL, *TENS.values(), *SCALES}
_NAME = "|".join(sorted(_NAMES | set(map(ordinal, _NAMES)) | {"oh"}))
_VALUE = r"\d(?:\d{0,2}(?:,\d\d){0,3}(?:,\d{3}(?!\d))+|\d*)(?:\.\d+)?"
_GAP = r"(?:[^\w|]|\b(?:u[hm]|erm?)\b|\[[^\[\]]*\]){1,12}+"
_FIGURE = rf"{_VALUE}(?:st|nd|rd|th|s\b)?"
_RUN = re.compile(rf"{_FIGURE}(?:{_GAP}(?:{_FIGURE}|(?:{_NAME})\b))*+")
_BEFORE = re.compile(rf"(?:\b(?:{_NAME}){_GAP})+$|(?<![\w.])\.$")
_LAST_WORD = re.compile(rf"{_GAP}([a-z]+)")
_ITEM = re.compile(rf"(?:(?<![\w.])\.)?{_VALUE}|[a-z]+")
_DIGIT = re.compile(r"\d")
_CURRENCY = re.compile("[$€£¥₹]")
_TELEPHONE_DIGITS = 7


class Run(NamedTuple):
    """Numbers in a row, at least one of them in digits."""

    written: str
    segment: int


class Figures:
    """One side's runs, by the words that they become."""

    def __init__(self, speech: Speech, normalize: Callable[[str], str]) -> None:
        self._speech, self.runs = speech, dict[str, list[Run]]()
        raw = [speech.raw[at].lower() if at >= 0 else BREAK for at in speech.by_speaker()]
        text, ends = " ".join(raw), list(accumulate(len(one) + 1 for one in raw))
        for match in _RUN.finditer(text):
            before = text[max(match.start() - 60, 0) : match.start()]
            last = _LAST_WORD.match(before[::-1])
            follows = before.endswith(".") or (last and last[1][::-1] in _NAMES | {"oh"})
            words = found[0] if follows and (found := _BEFORE.search(before)) else ""
            written = _CURRENCY.sub("", words + match[0])
            run = Run(written, bisect_right(ends, match.start() - len(words)))
            self.runs.setdefault(normalize(written), []).append(run)

    @cached_property
    def _words(self) -> Words:
        return Words(self._speech)

    def places(self, form: str) -> list[tuple[Run, int, Context]]:
        """The runs of one form, each with the position of its last word and the words around it."""
        wanted, words, found, at = form.split(), self._words.words, [], 0
        for run in self.runs[form]:
            first = max(at, bisect_left(self._words.segments, run.segment))
            for start in range(first, bisect_right(self._words.segments, run.segment)):
                if words[start] == wanted[0] and words[start : start + len(wanted)] == wanted:
                    at = start + len(wanted)
                    found.append((run, at - 1, context(words, start, at)))
                    break
        return found


def are_in(speech: Speech) -> bool:
    text = "".join(speech.raw)
    return (
        any(map(text.__contains__, "0123456789")) if text.isascii() else bool(_DIGIT.search(text))
    )


def tell_apart(words: Words, own: Figures, reference: Figures) -> None:
    """Mark each of a hypothesis's numbers that the reference writes with other digits."""
    for form in filter(None, own.runs.keys() & reference.runs.keys()):
        ours, theirs = ({run.written for run in side.runs[form]} for side in (own, reference))
        if all(_agree(one, other) for one in ours for other in theirs):
            continue
        known: dict[tuple[int, Context], dict[int, str]] = {}
        for number, (run, _, around) in enumerate(reference.places(form)):
            for key in keys(around):
                known.setdefault(key, {})[number] = run.written
        for number, (run, last, around) in enumerate(own.places(form)):
            there = next(filter(None, map(known.get, keys(around))), {})
            # Among places that look alike, the order tells which is which.
            others = [there[number]] if number in there else there.values()
            if others and not any(_agree(run.written, other) for other in others):
                words.replace(last, f"{words.words[last]}({'_'.join(run.written.split())})")


def _agree(one: str, other: str) -> bool:
    """Whether two ways to write the same words have the same values, where both have digits.

    >>> _agree("one 25", "1 25"), _agree("2 million", "2,000,000"), _agree("one 25", "125")
    (True, True, False)
    """
    if one == other or ("/" in one + other and "." in one + other):  # "3 1/2" is "3.5".
        return True
    digits = _DIGIT.findall(one)
    if len(digits) >= _TELEPHONE_DIGITS and digits == _DIGIT.findall(other):
        return True
    fewer, more = sorted([_values(one), _values(other)], key=len)
    rest = iter(more)
    return all(value in rest for value in fewer)


def _values(written: str) -> list[Decimal]:
    """The figures' values. Scales count towards them, so "1 billion 295 million" has one."""
    values: list[Decimal] = []
    scales: list[int] = []
    after_figure = False
    for item in _ITEM.findall(written):
        if item not in SCALES:
            if after_figure := not item.isalpha():
                values.append(Decimal(item.replace(",", "")))
                scales.append(0)
        elif after_figure:
            values[-1], scales[-1] = values[-1] * SCALES[item], SCALES[item]
        else:
            return []  # In "two thousand 20", the figure is only a part of a number in words.
    for at in reversed(range(1, len(values))):
        if values[at] < scales[at - 1]:
            values[at - 1 : at + 1] = [values[at - 1] + values[at]]
    return values
