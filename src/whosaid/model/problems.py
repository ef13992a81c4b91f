"""What went wrong: errors that stop something, and problems that travel with the results."""

import difflib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

_MARK = "whosaid reports: "

# A password may hold a slash, and a web address a space. In other URLs "?" may be a glob's.
_USER_INFO = re.compile(r"(?<=://)(?:[^/\s]*|[^/\s:]*:(?!\d+/)[^\s@]*)@")
_QUERY = re.compile(r"(https?://[^?\n]*|://[^\s?]*(?=\?[^\s=/]*=))\?\S+")


def redact(text: str) -> str:
    """Remove credentials and signed queries from every URL in a text.

    >>> redact("https://me:secret@host/a.json?signature=abc is gone")
    'https://host/a.json is gone'
    """
    return _QUERY.sub(r"\1", _USER_INFO.sub("", text))


def storable(text: str) -> str:
    """A text that Parquet can hold: a file's name may have bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()


class Problem(NamedTuple):
    """Something skipped, repaired or missing. It is stored, so it never quotes a transcript."""

    severity: Severity
    kind: str
    cause: str
    file: str | None = None
    line: int | None = None

    def as_stored(self) -> "Problem":
        """Without credentials, and in text that Parquet can hold."""
        file = self.file and storable(redact(self.file))
        return self._replace(file=file, cause=storable(redact(self.cause)))

    def __str__(self) -> str:
        if self.file is None:
            return redact(self.cause)
        line = f":{self.line}" if self.line else ""
        return f"{redact(self.file)}{line}: {redact(self.cause)}"


class WhosaidError(ValueError):
    """A mistake that the user can mend. The command line prints it as one line."""

    status = 1

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        self.problem = Problem("error", "unscorable", cause, file, line)
        super().__init__(str(self.problem))


class InputError(WhosaidError):
    """A transcript or another input cannot be read or scored."""


class UsageError(WhosaidError):
    """A setting, an argument or the job file is wrong."""

    status = 2


class OutputError(WhosaidError):
    """A result cannot be written."""


@contextmanager
def reporting() -> Iterator[None]:
    """Mark an error of ours, since from a worker only its text comes back, inside a runner's."""
    try:
        yield
    except WhosaidError as error:
        raise type(error)(_MARK + json.dumps(str(error))) from error


def reported(text: str) -> WhosaidError | None:
    """The error that `reporting` marked, wherever it stands in a text.

    >>> reported('Job failed: OutputError: whosaid reports: "out: is full" [in Commit]')
    WhosaidError('out: is full')
    """
    found = re.search(_MARK + r'("(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")', text)
    return WhosaidError(json.loads(found[1], strict=False)) if found else None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which one was probably meant.

    >>> unknown("metric", "cpwr", ["cpwer", "der"])
    'unknown metric "cpwr"; did you mean "cpwer"?'
    """
    names = list(dict.fromkeys(known))
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"choose from {some(names, 30)}"
    return f'unknown {what} "{name}"; {advice}'


def some(names: Iterable[str], limit: int = 3) -> str:
    """List the first few names.

    >>> some("abcde")
    'a, b, c and 2 more'
    """
    listed = list(names)
    rest = f" and {len(listed) - limit} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest
