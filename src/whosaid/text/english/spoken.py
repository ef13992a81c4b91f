"""One way to say each number, amount and time: words become figures, and those words again."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable

from whosaid.text.cache import Cache
from whosaid.text.english import marks, number_grammar
from whosaid.text.numerals import SCALES, cardinal, ordinal, spelled
from whosaid.text.spelling import pairs

MAX_DIGITS = 15
"""Digits in a number that has a name."""

# After a number, a unit has one name: "$5" is said both as "five dollars" and "five dollar".
_ABBREVIATED = pairs(
    """cm centimeter, km kilometer, kg kilogram, mg milligram, ml milliliter, lb pound, lbs pound,
    oz ounce, kb kilobyte, mb megabyte, gb gigabyte, tb terabyte, kw kilowatt, mcg microgram"""
)
_UNITS = {name: name + "s" for name in "dollar euro rupee cent degree".split()}
_UNITS |= {word: name + "s" for pair in _ABBREVIATED.items() for name in pair[1:] for word in pair}
_UNITS |= pairs(
    """millimeter mm, millimeters mm, ft feet, hz hertz, khz kilohertz, mhz megahertz,
    ghz gigahertz, pct percent, pence p, fourths quarters, hr hours, hrs hours,
    min minutes, mins minutes, secs seconds"""
)
_MONEY = "dollars|euros|pounds"
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_SHORT_MONTHS = {month[:3]: month for month in _MONTHS.split("|")} | {"sept": "september"}
_SUBJECTS = ("i", "you", "we", "they", "he", "she")

CARDINALS = {*number_grammar.VALUES, *SCALES}
REWRITTEN_ALONE = {*SCALES, "hundredth", "thousandth", "millionth", "dollar", "euro", "pound"}
"""Number words that may change even with no other beside them, as in "a hundred"."""
PARTS = {*CARDINALS, *number_grammar.ORDINALS, *_UNITS, *_MONEY.split("|"), *_MONTHS.split("|")}
PARTS |= set(_SHORT_MONTHS)
PARTS |= {"point", "half", "quarter", "double", "triple", "negative", "o'clock", "percent", "cents"}
_BEFORE = {"a", "oh", marks.LETTER + "o", *number_grammar.VAGUE, *number_grammar.POINTING}
_RUN = re.compile(
    rf"({marks.NUMBER}\s*\S+"
    rf"(?:(?: a| and| to){{0,3}} (?:{marks.NUMBER}\s*\S+|\s*(?:oh?|am|pm?)(?!\S)))*+)"
)


def rewrite(marked: str) -> str:
    """A marked text with each run of number words rewritten."""
    parts = _RUN.split(marked)
    for index in range(1, len(parts), 2):
        if parts[index].count(marks.NUMBER) < 2:
            continue
        start, space, before = parts[index - 1][:-1].rpartition(" ")
        if before in _BEFORE or (before in _SUBJECTS and parts[index].startswith("ma", 1)):
            parts[index - 1], parts[index] = start + space, f"{before} {parts[index]}"
        parts[index] = _rewritten_run(parts[index])
    return "".join(parts)


def reading(number: int) -> list[str]:
    """Our way to say a number. No two numbers share one.

    >>> [" ".join(reading(number)) for number in (250, 1905, 2500000, 94107)]
    ['two fifty', 'nineteen zero five', 'two point five million', 'nine four one zero seven']
    """
    if number <= 100:
        return cardinal(number)
    digits = str(number)
    if number < 10_000 and number % 1000:
        high, low = divmod(number, 100)
        return cardinal(high) + (["zero"] * (low < 10) + cardinal(low) if low else ["hundred"])
    if number > 10_000 and number % 100 and "000" not in digits:
        return spelled(digits)
    for name, scale in SCALES.items():
        if 10**6 <= scale < number < scale * 1000 and number % scale and not number * 1000 % scale:
            decimals = str(number % scale + scale)[1:].rstrip("0")
            return [*cardinal(number // scale), "point", *spelled(decimals), name]
    return cardinal(number)


def _digit_string(match: re.Match[str]) -> str:
    digits = re.sub("oh?", "0", match[0]).replace(" ", "")
    return digits if match[0].strip("oh ") else match[0]


def _repeated(match: re.Match[str]) -> str:
    return " ".join([match[2]] * (2 if match[1] == "double" else 3))


def _time(match: re.Match[str]) -> str:
    return f"{match[1]} {match[2]}".removesuffix(" 00")


def _money(match: re.Match[str]) -> str:
    whole, cents, currency = match[1], int(match[2].ljust(2, "0")), match[3]
    if cents and whole == "0":
        return f"{cents} {'p' if currency == 'pounds' else 'cents'}"
    return f"{whole} {currency} {cents}" if cents else f"{whole} {currency}"


_START, _DIGIT = r"(?<!\S)", r"(?:\d|oh?)(?![^ .])"
_Replacement = str | Callable[[re.Match[str]], str]
# A rule is tried only on a run that has one of its words. "" stands for any run of three items.
_RULES: list[tuple[str, str, _Replacement]] = [
    ("double|triple", rf"(double|triple) ({_DIGIT})(?= {_DIGIT})", _repeated),
    ("double|triple", rf"(?:(?<=\b\d )|(?<=\boh ))(double|triple) ({_DIGIT})(?!\S)", _repeated),
    ("o|oh", r"(?<=\d\d )oh?(?= \d\b)", "0"),
    (
        "",
        rf"{_START}(?:{_DIGIT}|\d00(?= \d \d \d)|\d \d00(?= \d \d \d))(?: {_DIGIT}){{2,}}",
        _digit_string,
    ),
    ("a", r"\ba (?=(?:dollar|euro|pound)\b)", "1 "),
    ("|".join(_UNITS), r"(?<=\d )[a-z]+", lambda match: _UNITS.get(match[0], match[0])),
    (_MONEY, rf"{_START}(\d+)\.(\d\d?) ({_MONEY})", _money),
    ("cents", r"(?<=\d )(dollars|euros)(?: and)? (\d\d?) cents\b", r"\1 \2"),
    ("p", r"(?<=\d )(pounds)(?: and)? (\d\d?) p\b", r"\1 \2"),
    ("to", rf"(?<=\d) ({_MONEY}|percent)(?= to [\d. ]+\1)", ""),
    ("1", r"(?<!\S)(1 (?:dollar|euro|pound|rupee|cent|degree|hour|minute))s", r"\1"),
    ("o'clock", r"(?<=\d) o'clock", ""),
    ("am|pm", rf"{_START}(\d\d?)\.([0-5]\d)(?= [ap]m)", _time),
    ("percent", r"(?<=\d)(?:\.0|(\.\d*[1-9]))0*(?= percent)", r"\1"),
    ("1", rf"(?<!\d ){_START}1 (?=half|quarter|3 th)", "a "),
    ("negative", r"negative(?= \d)", "minus"),
    ("|".join(_SHORT_MONTHS), r"\b[a-z]+(?= \d)", lambda m: _SHORT_MONTHS.get(m[0], m[0])),
    # In "we may first ask", there is no date.
    ("th", rf"\b(?:((?:{'|'.join(_SUBJECTS)}) ma\w+)|((?:{_MONTHS}) [1-3]?\d) th\b)", r"\1\2"),
]
_COMPILED = [(set(cues.split("|")), re.compile(old).sub, new) for cues, old, new in _RULES]


def _rewrite_run(marked: str) -> str:
    items = number_grammar.read(marked.split())
    cues = {*items, ""} if len(items) > 2 else set(items)
    text = " ".join(items)
    for needed, sub, replacement in _COMPILED:
        if not cues.isdisjoint(needed) and (edited := sub(replacement, text)) != text:
            text, cues = edited, {"", *edited.split()}
    words: list[str] = []
    for item in text.split():
        if item == "th":
            words[-1] = ordinal(words[-1])
        else:
            words += _said(item) if item[0].isdigit() else [item]
    return " ".join(words)


def _say(figure: str) -> list[str]:
    whole, _, decimals = figure.partition(".")
    words = spelled(whole) if whole[0] == "0" or len(whole) > MAX_DIGITS else reading(int(whole))
    return [*words, "point", *spelled(decimals)] if decimals else words


_said = Cache(_say).__getitem__
_rewritten_run = Cache(_rewrite_run).__getitem__
