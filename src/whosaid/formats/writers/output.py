"""The file that is being written."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from whosaid.model.problems import OutputError, Problem
from whosaid.model.segments import Segment

Sessions = Mapping[str, Sequence[Segment]]
"""Each session's segments, in spoken order."""

DIGITS = 6
"""Times are written to the microsecond, which hides the noise of floats and nothing else."""


class Output(NamedTuple):
    name: str
    extension: str
    problems: list[Problem]

    def error(self, cause: str) -> OutputError:
        return OutputError(cause, self.name)

    def warn(self, kind: str, cause: str) -> None:
        self.problems.append(Problem("warning", kind, cause, self.name))


def json_rows(rows: Sequence[dict[str, Any]], as_lines: bool) -> bytes:
    """JSON Lines, or a JSON list with a row on each line."""
    lines = list(map(msgspec.json.encode, rows))
    return b"\n".join([*lines, b""]) if as_lines else b"[\n" + b",\n".join(lines) + b"\n]\n"
