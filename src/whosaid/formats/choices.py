"""The option `columns`: the user's word on which column of a table holds what."""

import re
from collections.abc import Mapping

from whosaid.model.problems import UsageError, unknown

FIELDS = ("session", "speaker", "text", "start", "end", "duration")
PER_SECOND = {"s": 1, "ms": 1000}
"""The values of `unit`."""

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
    if chosen.get("unit", "s") not in PER_SECOND:
        raise UsageError(f"in columns: {unknown('unit', chosen['unit'], PER_SECOND)}")
    return chosen


def as_text(chosen: Mapping[str, str]) -> str | None:
    return ",".join(f"{field}={name}" for field, name in chosen.items()) or None
