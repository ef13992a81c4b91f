"""From a column's values to the names of its slices: numbers are cut into ranges."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, count, pairwise

from whosaid.formats.table import delimited
from whosaid.metrics.slices import UNKNOWN

RANGES = 4
MOSTLY = 0.8
"""A column is numeric if this share of its distinct values is."""
FEW_VALUES = 5
"""So many numbers keep their values, and twice as many if most of them recur."""

_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d{0,17})(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?", re.I | re.A)
_NO_NUMBER = re.compile(r"|[-–—?.]+|n/?a|nan|null|none|unknown|#[\w/]+[!?]?", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])(?:id|code))$|[a-z]I[dD]$")


def slice_names(column: str, values: Counter[str]) -> dict[str, str]:
    """Each value's slice, given how many rows have it.

    >>> list(slice_names("rate", Counter(["8000", "16000.0", "n/a"])).values())
    ['8000', '16000', 'unknown']
    >>> list(dict.fromkeys(slice_names("age", Counter(map(str, range(18, 83)))).values()))
    ['under 30', '30 to under 50', '50 to under 70', '70 and over']
    """
    if _IDENTIFIER.search(column):
        return {value: value or UNKNOWN for value in values}
    given = [value for value in values if not _NO_NUMBER.fullmatch(value)]
    plain = [unicodedata.normalize("NFKC", value).replace("−", "-") for value in given]
    delimited.plain_numbers([plain], ",")
    numbers = {k: float(v) for k, v in zip(given, plain, strict=True) if _NUMBER.fullmatch(v)}
    if not numbers or len(numbers) < MOSTLY * len(given):
        return in_one_spelling(values)
    # What is no number, such as "90+", is a slice of its own.
    named = {value: value for value in given} | _of_numbers(numbers, values)
    return {value: named.get(value, UNKNOWN) for value in values}


def spelling(value: str) -> str:
    """A value without what typing varies. "a" and "A" may be two things.

    >>> spelling("RETAIL.") == spelling("Retail"), spelling("a") == spelling("A")
    (True, False)
    """
    folded = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
    return folded if folded[1:] else value


def in_one_spelling(values: Counter[str]) -> dict[str, str]:
    """Each value as it is most often typed."""
    usual = {"": UNKNOWN, UNKNOWN: UNKNOWN}
    for value in sorted(values, key=lambda value: (-values[value], value)):
        usual.setdefault(spelling(value), value)
    return {value: usual[spelling(value)] for value in values}


def _of_numbers(numbers: dict[str, float], values: Counter[str]) -> dict[str, str]:
    rows = Counter[float]()
    for value, number in numbers.items():
        rows[number] += values[value]
    if len(rows) <= FEW_VALUES or len(rows) <= min(2 * FEW_VALUES, rows.total() / 2):
        return {value: _written(number) for value, number in numbers.items()}
    edges = _edges(rows)
    low = list(map(_written, edges))
    inner = (f"{a} to under {b}" for a, b in pairwise(low))
    names = [f"under {low[0]}", *inner, f"{low[-1]} and over"]
    return {value: names[bisect_right(edges, number)] for value, number in numbers.items()}


def _edges(rows: Counter[float]) -> list[float]:
    """The roundest number near each quartile. A few rows more or less seldom move it."""
    numbers = sorted(rows)
    ends = list(accumulate(map(rows.__getitem__, numbers)))

    def at(share: float) -> int:
        return bisect_right(ends, share / RANGES * ends[-1])

    edges = set()
    for part in range(1, RANGES):
        # An edge needs a number below it. Where one number fills the stretch, it lies just above.
        first = min(at(part - 0.5), len(numbers) - 2)
        last = max(at(part + 0.5), first + 1)
        edges.add(_roundest(numbers[first], numbers[last], numbers[at(part)]))
    return sorted(edges)


def _roundest(low: float, high: float, aim: float) -> float:
    """Above `low` and up to `high`; of equally round ones, the nearest to `aim`.

    >>> _roundest(1817.9, 3175.3, 2366.4), _roundest(0.71, 0.78, 0.72), _roundest(-3, 40, 30)
    (2000.0, 0.75, 0.0)
    """
    top = math.ceil(math.log10(max(abs(low), abs(high))))
    for power in count(top, -1):
        for step in (10.0**power, 10.0**power / 2):
            near = round(aim / step)
            fits = [float(f"{(near + off) * step:.15g}") for off in (0, 1, -1)]
            if found := [edge for edge in fits if low < edge <= high]:
                return found[0]
        if power < top - 15:
            break
    return high


def _written(number: float) -> str:
    return f"{number:z.0f}" if number.is_integer() else repr(number)
