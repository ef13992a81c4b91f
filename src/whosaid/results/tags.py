"""A system's own facts, such as its model and price."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import date

from whosaid.model.problems import UsageError, redact, storable
from whosaid.results.schema import Row

Tags = Mapping[str, str | int | float | bool]


def checked(given: object) -> Tags:
    """
    >>> checked({"price": 0.4, "since": date(2027, 1, 31), "at": "https://me:key@host/v2"})
    {'price': 0.4, 'since': '2027-01-31', 'at': 'https://host/v2'}
    """
    if not isinstance(given, Mapping) or not all(isinstance(key, str) and key for key in given):
        raise UsageError('tags must be a table of names, as in {model = "v2", price = 0.4}')
    found: dict[str, str | int | float | bool] = {}
    for name, value in given.items():
        value = value.item() if hasattr(value, "item") and not value.shape else value  # numpy's.
        if isinstance(value, str | date):
            found[name] = storable(redact(str(value)))
        elif isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            found[name] = value
        else:
            raise UsageError(f"the tag {name} must be text, a finite number, true or false")
    return found


def of(score: Row) -> Tags:
    """Those of a row of `corpora`."""
    return dict(json.loads(score.get("tags") or "{}"))


def shared(scores: Sequence[Row]) -> Tags:
    """Those that one system has alike on all of these corpora."""
    first, *others = map(of, scores)
    return {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
