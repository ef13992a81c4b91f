"""What to score: each corpus's reference and its systems' hypotheses."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from whosaid import formats
from whosaid.formats import choices, fields
from whosaid.model.problems import UsageError
from whosaid.results.tags import Tags, checked
from whosaid.settings import NO_PROTOCOL, Protocol, Settings

if TYPE_CHECKING:
    from whosaid.scoring.slicing.metadata import Metadata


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
    tags: Tags = field(default_factory=dict, kw_only=True)
    """A system's own facts, such as its model and price, to be stored beside its score."""
    slice_by: tuple[str, ...] = field(default=(), kw_only=True)
    """For reading a reference. Users give it to the `Corpus`."""

    def __post_init__(self) -> None:
        if self.location == "":
            raise UsageError("a path is empty")
        if self.format is not None:
            formats.check_name(self.format)
        _check_pattern("session_pattern", self.session_pattern)
        _ = self.chosen_columns
        if self.tags != {}:
            object.__setattr__(self, "tags", checked(self.tags))

    @cached_property
    def chosen_columns(self) -> dict[str, str]:
        return choices.parse(self.columns)

    @property
    def location(self) -> str | None:
        content = self.content
        return os.fspath(content) if isinstance(content, str | os.PathLike) else None


class Slicings(NamedTuple):
    """What the user wants a corpus sliced by."""

    metadata: "Metadata | None"
    slice_by: tuple[str, ...]
    pattern: str | None
    """The reference's `session_pattern`, which holds for the table's ids too."""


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
    metadata: Any = field(default=None, kw_only=True)
    """A table keyed by session or speaker, or its path. It is read at once, and not by workers."""
    slice_by: str | Sequence[str] | None = field(default=None, kw_only=True)
    """Fields of the reference."""

    def __post_init__(self) -> None:
        _check_pattern("group_pattern", self.group_pattern)
        fields.parse(self.slice_by)
        if self.metadata is not None:
            from whosaid.scoring.slicing import metadata

            object.__setattr__(self, "metadata", metadata.read(self.metadata))

    @property
    def slicings(self) -> "Slicings | None":
        wanted = Slicings(
            self.metadata, fields.parse(self.slice_by), self.reference.session_pattern
        )
        return wanted if wanted.metadata or wanted.slice_by else None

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
        location, table = self.reference.location or "reference", self.metadata
        shared_metadata = table.file if table and table.corpora else None
        return [
            Side(self.name, 0, None, location, {}, *shared, shared_metadata=shared_metadata),
            *(
                Side(
                    self.name,
                    at,
                    name,
                    one.location or name,
                    self.input_options(name),
                    *shared,
                    one.tags,
                )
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
            "metadata": self.metadata and self.metadata.file,
            "slice_by": ",".join(fields.parse(self.slice_by)) or None,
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
    tags: Tags = field(default_factory=dict)
    shared_metadata: str | None = None
    """For a reference, the file of a table that other corpora have too."""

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
