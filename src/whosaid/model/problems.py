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

_QUOTED = re.compile(r'"[^"]*(?:"|\Z)')
# Our own examples of `columns`, such as "speaker=1,text=2", and a delimiter.
_EXAMPLE = re.compile(r'"(?:(?:[a-z]{3,8}=(?:\d?|N|NAME|NUMBER),?)+|\W)"')
LEFT_OUT = '"..."'
"""What the stored form of a cause has in place of a quotation."""


def redact(text: str) -> str:
    """Remove credentials and signed queries from every URL in a text.

    >>> redact("https://me:secret@host/a.json?signature=abc is gone")
    'https://host/a.json is gone'
    """
    return _QUERY.sub(r"\1", _USER_INFO.sub("", text))


def storable(text: str) -> str:
    """A text that Parquet can hold: a file's name may have bytes that are not text."""
    return text.encode(errors="backslashreplace").decode()


def quoted(text: object, limit: int = 30) -> str:
    """Something from a file or a library, as a cause must give it so that it is not stored.

    >>> print(quoted('say "hi"'))
    "say 'hi'"
    """
    return '"' + str(text)[:limit].replace('"', "'") + '"'


class StoredCause(str):
    """A cause without its quotations. Only in memory does it know them, for the terminal."""

    whole: str


class Problem(NamedTuple):
    """Something skipped, repaired or missing.

    Whatever its cause has in double quotes is never stored. Ids and names stand without them.
    """

    severity: Severity
    kind: str
    cause: str
    file: str | None = None
    line: int | None = None

    def as_stored(self) -> "Problem":
        """Without quotations and credentials, and in text that Parquet can hold.

        >>> Problem("error", "unscorable", 'the column "my key" is odd').as_stored().cause
        'the column "..." is odd'
        """
        bare = _QUOTED.sub(lambda q: q[0] if _EXAMPLE.fullmatch(q[0]) else LEFT_OUT, self.cause)
        cause = storable(redact(bare))
        if bare != self.cause:
            cause = StoredCause(cause)
            cause.whole = self.cause
        return self._replace(file=self.file and storable(redact(self.file)), cause=cause)

    def as_plain(self, *, whole: bool) -> "Problem":
        """The stored form in plain strings, which any encoder takes, with quotations or not."""
        stored = self.as_stored()
        return stored._replace(cause=storable(self.cause if whole else stored.cause))

    def __str__(self) -> str:
        cause = redact(self.cause.whole if isinstance(self.cause, StoredCause) else self.cause)
        if self.file is None:
            return cause
        line = f":{self.line}" if self.line else ""
        return f"{redact(self.file)}{line}: {cause}"


class WhosaidError(ValueError):
    """A mistake that the user can mend. The command line prints it as one line."""

    status = 1

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        self.problem = Problem("error", "unscorable", cause, file, line)
        super().__init__(str(self.problem))


class InputError(WhosaidError):
    """A transcript or another input cannot be read or scored."""


class DeniedError(InputError):
    """An input is closed to this account or machine, though it may be sound."""


class StorageError(WhosaidError):
    """A store is down or takes no request. No input is at fault, so the run stops."""


class UsageError(WhosaidError):
    """A setting, an argument or the job file is wrong."""

    status = 2


class OutputError(WhosaidError):
    """A result cannot be written."""


class ReaderGoneError(OutputError):
    """As in `whosaid show ... | head`. The command line says nothing of it."""

    status = 141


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


def chain_of(error: BaseException) -> list[BaseException]:
    """An error, and those that led to it."""
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which one was probably meant.

    >>> unknown("metric", "cpwr", ["cpwer", "der"])
    'unknown metric "cpwr"; did you mean "cpwer"?'
    """
    names = list(dict.fromkeys(known))
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"choose from {some(names, 30)}"
    return f'unknown {what} "{name}"; {advice}'


def not_in_file(what: str, name: str, known: Iterable[str]) -> str:
    """As `unknown`, where the known names come from a file.

    >>> not_in_file("column", "who", ["a", "b"])
    'unknown column "who"; choose from "a", "b"'
    """
    names = [quoted(one)[1:-1] for one in known]
    cause, choose, _ = unknown(what, quoted(name, 100)[1:-1], names).partition('"; choose from ')
    return cause + (choose and choose + some(map(quoted, dict.fromkeys(names)), 30))


def some(names: Iterable[str], limit: int = 3) -> str:
    """List the first few names.

    >>> some("abcde")
    'a, b, c and 2 more'
    """
    listed = list(names)
    rest = f" and {len(listed) - limit} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + rest
