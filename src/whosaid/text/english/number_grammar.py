"""Reading numbers out of words, by English grammar: "one two" stays two numbers."""

from whosaid.text.numerals import SCALES, SMALL, TENS, ordinal

VALUES = {name: value for value, name in enumerate(SMALL)}
VALUES |= {name: tens * 10 for tens, name in TENS.items()}
ORDINALS = {ordinal(name): name for name in [*VALUES, *SCALES]}
VAGUE = {"few", "several", "couple", "many"}
"""Before "hundred", these stand in for a count."""
POINTING = {"this", "that", "some", "any", "which", "what", "bullet"}
"""After these, "point" is a noun."""

_DIGITS = {name: str(value) for name, value in VALUES.items() if value < 10} | {"oh": "0", "o": "0"}
_END = ["", "", "", ""]


def read(spoken: list[str]) -> list[str]:
    """The words with figures for their numbers. An ordinal is followed by "th".

    >>> read("a hundred and first point two five million one two".split())
    ['101', 'th', '250000', '1', '2']
    """
    words = [*_spelled_out(spoken), *_END]
    result, at = [], 0
    while words[at]:
        figure, at = _number(words, at) or (words[at], at + 1)
        result.append(figure)
    return result


def _spelled_out(spoken: list[str]) -> list[str]:
    """Split off the ending of ordinals, and put in the "one" of "a million" and of "hundred"."""
    words: list[str] = []
    for word in spoken:
        name = ORDINALS.get(word, word)
        if name in SCALES:
            before = words[-1] if words else ""
            counted = before in VALUES or before in SCALES or before in VAGUE or before == "half"
            if words[-2:] == ["a", "one"]:
                del words[-2]
            elif before == "a":
                words[-1] = "one"
            elif SCALES[name] <= 1000 and not counted:
                words.append("one")
        words += [name] if name == word else [name, "th"]
    return words


def _number(words: list[str], start: int) -> tuple[str, int] | None:
    if words[start : start + 2] == ["half", "one"] and SCALES.get(words[start + 2], 0) > 1000:
        return str(SCALES[words[start + 2]] // 2), start + 3
    whole, at = _whole(words, start) if words[start] in VALUES else (0, start)
    if words[start] in ("zero", "oh", "o"):
        at += 1
    counted = at > start
    if words[at] not in ("point", "and", "one"):
        return (str(whole), at) if words[start] in VALUES else None
    decimals, end = _decimals(words, at, counted, whole)
    # A bare "point" starts no number in "at this point", "point oh" or after "one point two".
    stray = words[start - 1] in POINTING or words[start - 1] in VALUES or not decimals.strip("0")
    if not decimals or (stray and not counted):
        return (str(whole), at) if words[start] in VALUES else None
    scale = SCALES.get(words[end], 0)
    if scale >= 1000 > whole and len(decimals) < len(str(scale)) and int(f"{whole}{decimals}"):
        return str(int(f"{whole}{decimals}") * scale // 10 ** len(decimals)), end + 1
    return f"{whole}.{decimals}", end


def _decimals(words: list[str], at: int, counted: bool, whole: int) -> tuple[str, int]:
    for half in (["and", "a", "half"], ["and", "one", "half"], ["one", "half"]):
        if whole % 100 and words[at : at + len(half)] == half:
            return "5", at + len(half)
    if words[at] != "point":
        return "", at
    pair, end = _below_hundred(words, at + 1)
    if counted and pair >= 10 and words[end] not in ("th", "hundred"):
        return str(pair), end
    end = at + 1
    while words[end] in _DIGITS and words[end + 1] not in ("th", "hundred"):
        end += 1
    return "".join(_DIGITS[word] for word in words[at + 1 : end]), end


def _whole(words: list[str], at: int) -> tuple[int, int]:
    """The longest whole number above zero that starts here, and where it ends."""
    total, limit = 0, 10**18
    while True:
        joined = bool(total) and words[at] == "and"
        group, end = _below_hundred(words, at + 1) if joined else _hundreds(words, at)
        scale = SCALES.get(words[end], 1)
        # In "one thousand two thousand", the "two" starts a new number.
        if not group or group * scale >= limit or (joined and scale > 1):
            return total, at
        if scale < 1000:
            return total + group, end
        total, limit, at = total + group * scale, scale, end + 1


def _hundreds(words: list[str], at: int) -> tuple[int, int]:
    count, at = _below_hundred(words, at)
    if not count or words[at] != "hundred":
        return count, at
    rest, end = _below_hundred(words, at + 1 + (words[at + 1] == "and"))
    # "Eight hundred five five five" is part of a telephone number.
    dialled = rest < 10 and all(word in _DIGITS for word in words[end : end + 2])
    if not rest or dialled or words[end] == "hundred":
        return count * 100, at + 1
    return count * 100 + rest, end


def _below_hundred(words: list[str], at: int) -> tuple[int, int]:
    value = VALUES.get(words[at], 0)
    if value >= 20 and 0 < VALUES.get(words[at + 1], 0) < 10:
        return value + VALUES[words[at + 1]], at + 2
    return value, at + bool(value)
