"""The user's own normalizer: any function from text to text, given or named."""

import pkgutil
import re
from collections.abc import Callable
from typing import Any

from whosaid.model.problems import InputError, UsageError
from whosaid.text.fingerprint import fingerprint
from whosaid.text.tables import digest


def imported(path: str) -> Callable[..., Any]:
    """The function that "package.module:attribute" names. A class is instantiated."""
    try:
        found = pkgutil.resolve_name(path)
        found = found() if isinstance(found, type) else found
    except Exception as error:  # Importing runs the user's code.
        raise UsageError(f'the normalizer "{path}" cannot be loaded: {error}') from error
    if not callable(found):
        raise UsageError(f'the normalizer "{path}" is not a function')
    return found  # type: ignore[no-any-return]


def guarded(function: Callable[..., Any], name: str = "") -> Callable[[str], str]:
    """Make a function give text, or an error that does not quote the transcript."""
    name = name or _name(function)

    def normalize(text: str) -> str:
        try:
            result = function(text)
        except Exception as error:
            cause = f"the normalizer {name} raised {type(error).__name__}"
            raise InputError(cause) from error
        return result if isinstance(result, str) else joined(result)

    def joined(result: object) -> str:
        if isinstance(result, str):
            return result
        if isinstance(result, list | tuple):  # jiwer ends its chains in lists of lists of words.
            return " ".join(map(joined, result))
        kind = type(result).__name__
        raise InputError(f"the normalizer {name} returned {kind}, not text")

    return normalize


def describe(function: Callable[..., Any]) -> str:
    """A function's name and a digest of what it does."""
    return f"{_name(function)}-{digest(fingerprint(function))}"


def _name(function: object) -> str:
    return re.sub(r"\W", "", getattr(function, "__name__", type(function).__name__))
