"""What to score: each corpus's reference and its systems' hypotheses."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from whosaid import formats
from whosaid.formats import choices
from whosaid.model.problems import UsageError
from whosaid.settings import NO_PROTOCOL, Protocol, Settings


@dataclass(frozen=True)
class Source:
    """One side of a corpus: a file, folder or glob, or a transcript in memory."""

    content: object
    format: str | None = None
    session_pattern: str | None = None
    columns: str | Mapping[str, str] | None = None
    """A table's columns by field, as `"session=audio_id,text=pred_text"` or as a dict."""
    protocol: Protocol = field(default=NO_PROTOCOL, kw_only=True)
    """For how a benchmark writes and names its files."""

    def __post_init__(self) -> None:
        if self.location == "":
            raise UsageError("a path is empty")
        if self.format is not None:
            formats.check_name(self.format)
        _check_pattern("session_pattern", self.session_pattern)
        _ = self.chosen_columns

    @cached_property
    def chosen_columns(self) -> dict[str, str]:
        return choices.parse(self.columns)

    @property
    def location(self) -> str | None:
        content = self.content
        return os.fspath(content) if isinstance(content, str | os.PathLike) else None


@dataclass(frozen=True)
class Corpus:
    name: str
    reference: Source
    systems: Mapping[str, Source] = field(default_factory=dict)
    uem: str | None = None
    group_pattern: str | None = None
    settings: Settings | None = None
    """Its own, in place of the job's."""
    common_sessions: bool = field(default=False, kw_only=True)
    """Whether to leave out, for all systems, the sessions that any of them lacks."""

    def __post_init__(self) -> None:
        _check_pattern("group_pattern", self.group_pattern)

    def under(self, settings: Settings) -> "Corpus":
        """The corpus as its protocol reads it. `settings` are the job's."""
        protocol = (self.settings or settings).conventions
        return replace(
            self,
            reference=replace(self.reference, protocol=protocol),
            systems={k: replace(v, protocol=protocol) for k, v in self.systems.items()},
            group_pattern=self.group_pattern or protocol.meeting,
        )

    def sides(self) -> list["Side"]:
        """The reference, then each system."""
        shared = self.uem, self.group_pattern, self.settings, self.common_sessions
        return [
            Side(self.name, 0, None, self.reference.location or "reference", {}, *shared),
            *(
                Side(self.name, at, name, one.location or name, self.input_options(name), *shared)
                for at, (name, one) in enumerate(self.systems.items(), 1)
            ),
        ]

    def input_options(self, system: str) -> dict[str, str]:
        """What `whosaid score` needs, beside paths and settings, to read one system this way."""
        source = self.systems[system]
        options = {
            "uem": self.uem,
            "session_pattern": source.session_pattern,
            "format": source.format,
            "reference_format": self.reference.format,
            "columns": choices.as_text(source.chosen_columns),
            "reference_columns": choices.as_text(self.reference.chosen_columns),
        }
        if self.reference.session_pattern != source.session_pattern:
            options["reference_session_pattern"] = self.reference.session_pattern or ""
        return {name: value for name, value in options.items() if value is not None}


@dataclass(frozen=True)
class Side:
    """A corpus's reference or one system's hypothesis of it: what every stage knows of its work."""

    corpus: str
    number: int
    """0 for the reference, then the systems in the order in which they were given."""
    system: str | None
    location: str
    input_options: Mapping[str, str]
    uem: str | None
    group_pattern: str | None
    settings: Settings | None
    """The corpus's own, if it has any."""
    common_sessions: bool = False

    @property
    def is_reference(self) -> bool:
        return self.system is None


def extract(pattern: str | None, name: str) -> str:
    """What a pattern's first group, or else its match, finds in a name; or the name as it is.

    >>> extract(r"^(S\\d+)-", "S02-P05"), extract(r"^[A-Z]+\\d+", "ES2004a"), extract("x", "S09")
    ('S02', 'ES2004', 'S09')
    """
    found = re.search(pattern, name) if pattern else None
    return (next(filter(None, found.groups()), found[0]) or name) if found else name


def _check_pattern(setting: str, pattern: str | None) -> None:
    try:
        re.compile(pattern or "")
    except (re.error, TypeError) as error:
        raise UsageError(f'{setting} "{pattern}" is not a regular expression: {error}') from None
