"""What `prepare` needs to know of a corpus, and what it gets back for each session."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from whosaid.model.problems import Problem


class PreparedSession(NamedTuple):
    lines: dict[str, str]
    """What the session adds to each of its split's files, by the file's name with `{split}`."""
    problems: Sequence[Problem] = ()


class Recipe(NamedTuple):
    name: str
    title: str
    splits: Mapping[str, Sequence[str]]
    archive: str
    """The name under which the annotations are published."""
    url: str | None
    """None when they are not published apart from the audio."""
    find: Callable[[Path], dict[str, Path]]
    """Where the annotations of each session are, under a folder."""
    read: Callable[[str, Path], PreparedSession]
    job: Callable[[str], str]
    """A split's tables in the job file."""
    in_parallel: bool = False
    """Whether reading sessions repays starting processes."""
