"""Figures, as they are said. `spoken` then brings every way of saying a number to one."""

import re

from whosaid.text.english import marks, spoken
from whosaid.text.numerals import SCALES, SMALL, TENS, cardinal, ordinal, plural, spelled

CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds", "¥": "yen", "₹": "rupees"}
_SCALES = {"k": "thousand", "m": "million", "mm": "million", "mn": "million"}
_SCALES |= {"b": "billion", "bn": "billion", "t": "trillion", "tn": "trillion"}
_PARTS = {2: "half", 4: "quarter"}
_SIGN = f"[{''.join(CURRENCIES)}]"

_DIGIT = re.compile(r"\d")
_SIMPLE = re.compile(rf"{_SIGN}?\w+(?:[.,]\d+)?%?[.,?]?")
_TELEPHONE = re.compile(r"(?<![\d.,])(?:\d+(?:-\d+)+|\d{3}\.\d{3}\.\d{4})|\(\d{3}\)")
_RANGE = re.compile(rf"({_SIGN}?)(\d[\d,.]*+)([%km]?)-({_SIGN}?)(\d[\d,.]*+)(?!-\d)")
_TIME = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?![\d:])")
_DATE = re.compile(r"\d\d?-\d\d?-\d{4}|\d{4}-\d\d-\d\d")
_FRACTION = re.compile(r"(?<![\d/.,])([1-9])/([2-9]|10|16|100)(?![\d/]|[.,]\d)(?:(?:rd|th)s?)?")
_MIXED = re.compile(r" (?<=\d )(?<!\d{3} ) ?[1-7][/⁄][2-8](?![\d/])")
_AMOUNT = re.compile(
    rf"(?P<sign>{_SIGN})?(?P<minus>(?<={_SIGN})-)?"
    r"(?P<whole>\d{1,3}(?:,\d\d){0,3}(?:,\d{3}(?!\d))+|\d+|(?<![\w.])(?=\.\d))"
    r"(?P<decimals>(?:\.\d+)*)"
    rf"(?:(?P<suffix>st|nd|rd|th|'?s|bn|(?(sign)(?:{'|'.join(_SCALES)})|(?!)))(?![a-z]))?"
)
_REWORDED = [
    (re.compile(pattern), words)
    for pattern, words in [
        (rf"^[(\"']*-(?={_SIGN}?\.?\d)", "minus "),
        (r"-(?:(?<=:\d\d-)(?=\d)|(?<=\d-)(?=\d\d?:\d\d))", " to "),
        (r":00:(?!00)(\d\d)", r" hours \1 seconds"),  # Or "1:00:30" would be 130.
        (r"#(?=\d)", " number "),
        (r"°c\b", " degrees celsius"),
        (r"°f\b", " degrees fahrenheit"),
        (rf"<(?={_SIGN}?\d)", " less than "),
        (rf"(?<!>)>(?={_SIGN}?\d)", " more than "),
    ]
]
_COUNT = rf"(?:\s+(?:{'|'.join([*SMALL, *TENS.values()])}|hundred)(?!\S)){{1,4}}"
_BEFORE_SCALE = re.compile(
    rf"{marks.CURRENCY}\s*(\w+?)(s?)\b"
    # An amount may go on in a smaller scale: "$1 billion 295 million".
    rf"((?:\s+trillion{_COUNT}(?=\s+billion))?(?:\s+billion{_COUNT}(?=\s+million))?"
    rf"(?:\s+million{_COUNT}(?=\s+thousand))?"
    rf"(?:\s+(?:{'|'.join(SCALES)}|k|m|mn|bn)(?!\S))*)(?:\s+\1s?(?!\S))?"
)


def with_mixed_numbers(text: str) -> str:
    """Give a raw text's "2 3/4" the "and" that it is said with."""
    return _MIXED.sub(r" and\g<0>", text)


def said(token: str) -> str:
    """A token with words for its figures.

    >>> said("q3'19:2.5%").split()
    ['q', 'three', "'", 'nineteen', ':', 'two', 'point', 'five', '%']
    """
    if not _DIGIT.search(token):
        return token
    if not _SIMPLE.fullmatch(token):
        for pattern, words in _REWORDED:
            token = pattern.sub(words, token)
        token = _TELEPHONE.sub(_telephone, token)
        if len(token) < 40 and (match := _RANGE.search(token)):
            token = token[: match.start()] + _range(match) + token[match.end() :]
        token = _FRACTION.sub(_fraction, _TIME.sub(_time, token))
    return _AMOUNT.sub(_amount, token)


def with_currency_last(marked: str) -> str:
    """Make "five million dollars" of "$5 million", and of "$5 million dollars"."""
    return _BEFORE_SCALE.sub(_scale_first, marked)


def _scale_first(match: re.Match[str]) -> str:
    words = [*(_SCALES.get(word, word) for word in match[3].split()), match[1] + match[2]]
    return " ".join([marks.NUMBER + word for word in words])


def _telephone(match: re.Match[str]) -> str:
    if _DATE.fullmatch(match[0]):
        return match[0].replace("-", "/")
    groups = re.findall(r"\d+", match[0])
    digits = "".join(groups)
    local = list(map(len, groups)) == [3, 4] and not digits.endswith("00")
    if local or len(groups) == 1 or (len(groups) > 2 and len(digits) >= 7):
        return f" {' '.join(spelled(digits))} "
    return match[0]


def _range(match: re.Match[str]) -> str:
    sign, low, unit, second_sign, high = match.groups()
    first, last = (re.sub(r"\D", "", figure.partition(".")[0]) for figure in (low, high))
    # "50-50" and a score of "3-1" are said without "to".
    if sign or unit or "." in low + high or int(first) < int(last):
        return f"{sign * bool(unit)}{low}{unit} to {second_sign or sign}{high}"
    return match[0]


def _time(match: re.Match[str]) -> str:
    hour, minutes = int(match[1]), match[2]
    return f"{hour} {minutes}" if minutes != "00" else f"{hour}{' hundred' * (hour > 12)} "


def _fraction(match: re.Match[str]) -> str:
    count, part = map(int, match.groups())
    name = _PARTS.get(part) or ordinal(cardinal(part)[-1])
    return f"{count} {name}{'s' * (count > 1)} " if count < part else match[0]


def _amount(match: re.Match[str]) -> str:
    digits, suffix = match["whole"].replace(",", "") or "0", match["suffix"]
    if len(digits) > spoken.MAX_DIGITS or (len(digits) > 1 and not int(digits[0])):
        words = spelled(digits)
    elif len(match["whole"]) == 4:
        words = spoken.reading(int(digits))
    else:
        words = cardinal(int(digits))
    for decimals in match["decimals"].split(".")[1:]:
        words += ["point", *spelled(decimals)]
    if suffix in _SCALES:
        words.append(_SCALES[suffix])
    elif suffix in ("s", "'s"):
        words = [*words[words[0] == "one" and len(words) == 2 : -1], plural(words[-1])]
    elif suffix:
        words[-1] = ordinal(words[-1])
    if match["sign"]:
        words.append(marks.CURRENCY + CURRENCIES[match["sign"]])
    return f" {'minus ' * bool(match['minus'])}{' '.join(words)} "
