"""How a metric declares a setting of its own."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from whosaid.model.problems import UsageError, unknown

T_co = TypeVar("T_co", covariant=True)

Values = Mapping[str, object]
"""The metrics' settings by name, after checking."""


@dataclass(frozen=True)
class Setting(Generic[T_co]):
    name: str
    default: T_co
    check: Callable[[str, object], T_co]
    """Takes the name and what a user gave, which from a flag is text, and gives the value."""
    help: str
    metavar: str = "SECONDS"

    def among(self, values: Values) -> T_co:
        return cast(T_co, values.get(self.name, self.default))


def seconds(name: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number < 1e9:
        raise UsageError(f'{name} must be a number of seconds, 0 or more, not "{value}"')
    return abs(number)


def seconds_or_unbounded(name: str, value: object) -> float:
    return math.inf if str(value).lower() in ("unbounded", "inf") else seconds(name, value)


def one_of(known: Iterable[str]) -> Callable[[str, object], str]:
    def check(name: str, value: object) -> str:
        chosen = str(value).strip().lower()
        if chosen not in known:
            raise UsageError(unknown(name, str(value), known))
        return chosen

    return check


def switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f'{name} must be true or false, without quotes, not "{value}"')
    return value
