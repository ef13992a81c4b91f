"""The option `columns`: the user's word on which column of a table holds what."""

import re
from collections.abc import Mapping

from whosaid.model.problems import UsageError, unknown

FIELDS = ("session", "speaker", "text", "start", "end", "duration")
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ticks": 10**7}

_NEXT = re.compile(r",(?=\s*\w+\s*=)")


def parse(given: object) -> dict[str, str]:
    """Columns by field. An empty name says that the table has no such column.

    >>> parse("session=audio_id, text=Words, as typed,speaker=")
    {'session': 'audio_id', 'text': 'Words, as typed', 'speaker': ''}
    """
    if isinstance(given, str) and all("=" in one for one in _NEXT.split(given)):
        given = dict(one.split("=", 1) for one in _NEXT.split(given))
    if given is not None and not isinstance(given, Mapping):
        raise UsageError(f'columns must be written as session=audio_id,text=words, not "{given}"')
    chosen = {
        str(field).strip().lower(): "" if name is None else str(name).strip()
        for field, name in (given or {}).items()
    }
    for field in chosen.keys() - {*FIELDS, "unit"}:
        raise UsageError(f"in columns: {unknown('field', field, [*FIELDS, 'unit'])}")
    per_second(chosen.get("unit", "s"))
    return chosen


def per_second(unit: str) -> int:
    """How many of a unit make a second. A number says so itself, as a sample rate does."""
    if unit in PER_SECOND or re.fullmatch(r"[1-9]\d{0,9}", unit):
        return PER_SECOND.get(unit) or int(unit)
    raise UsageError(f"in columns: {unknown('unit', unit, [*PER_SECOND, 'a number'])}")


def as_text(chosen: Mapping[str, str]) -> str | None:
    return ",".join(f"{field}={name}" for field, name in chosen.items()) or None
