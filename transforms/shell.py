"""What every transform here has in common."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import apache_beam as beam

from whosaid import files
from whosaid.model.problems import WhosaidError

_MARK = "whosaid reports: "


@dataclass(eq=False)
class Transform(beam.PTransform):  # type: ignore[type-arg]
    """A PTransform whose arguments are the fields of a dataclass."""

    def __post_init__(self) -> None:
        super().__init__()


@contextmanager
def reporting() -> Iterator[None]:
    """Mark an error of ours, since from a worker only its text comes back, inside a runner's."""
    try:
        yield
    except WhosaidError as error:
        raise RuntimeError(_MARK + json.dumps(str(error))) from error


def reported(text: str) -> WhosaidError | None:
    """The error that `reporting` marked, wherever it stands in a text.

    >>> reported('Job failed: RuntimeError: whosaid reports: "out: is full" [in Commit]')
    WhosaidError('out: is full')
    """
    found = re.search(_MARK + r'("(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")', text)
    return WhosaidError(json.loads(found[1], strict=False)) if found else None


def from_anywhere(location: str) -> str:
    """A location that means the same to a worker, which starts in another folder."""
    return os.path.abspath(files.local_path(location)) if files.is_local(location) else location
