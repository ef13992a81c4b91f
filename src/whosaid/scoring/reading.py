"""Step 1: read each file, and split it by session."""

import gc
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from whosaid import files, formats
from whosaid.formats import objects, uem
from whosaid.formats.document import Document, UnfinishedError, UnknownFormatError
from whosaid.model.problems import Problem, storable
from whosaid.model.segments import Segment, Segments
from whosaid.model.speech import Regions
from whosaid.scoring.plan import Source, extract

UNNAMED = "<unnamed>"
"""The id of a transcript in memory that has none."""


class Input(NamedTuple):
    """A file to read, or a transcript in memory under a made-up name."""

    file: files.File
    source: Source


class Part(NamedTuple):
    """What one file has of one session."""

    file: str
    segments: Segments


class Offers(NamedTuple):
    """What a part gives the metrics to work with."""

    words: bool
    times: bool


@dataclass(frozen=True)
class Contents:
    """What a file holds, without its text: all that matching sessions needs."""

    file: str
    sessions: dict[str, Offers] = field(default_factory=dict)
    stem: str | None = None
    """The file's name, if it stands for the session id that the format lacks."""
    unknown: Problem | None = None
    """Set for a file in no known format that was found in a folder: perhaps a stray one."""

    @property
    def lacks_words(self) -> bool:
        return bool(self.sessions) and not any(words for words, _ in self.sessions.values())


def list_inputs(source: Source, name: str) -> list[Input]:
    if source.location is None:
        return [Input(files.File(name), source)]
    found = files.find(source.location)
    return [Input(file, source) for file in found if file.named or not _is_uem(file)]


def read(input: Input, *, is_reference: bool) -> tuple[Contents, dict[str, Part], list[Problem]]:
    (name, _, named), source = input
    stem: str | None = _tidy(files.stem(name)) if source.location else UNNAMED
    try:
        with _collector_paused():
            segments, problems = _segments(input, word_times=not is_reference)
    except UnknownFormatError as error:
        if named:
            raise
        return Contents(name, stem=stem, unknown=error.problem), {}, []
    except UnfinishedError as error:
        if is_reference:
            raise
        return Contents(name), {}, [error.problem._replace(severity="warning", kind="failed_job")]
    if not segments:
        return Contents(name), {}, [*problems, Problem("warning", "empty_file", "is empty", name)]

    pattern = source.session_pattern
    if segments[0].session is not None:
        stem = None
    elif pattern and "/" in pattern:  # The id is in a folder's name.
        stem = _tidy(name)
    parts: dict[str, Part] = {}
    sessions: dict[str | None, Segments] = {}
    for session, run in groupby(segments, attrgetter("session")):
        if session not in sessions:
            id = extract(pattern, _tidy(session or stem or ""))
            sessions[session] = parts.setdefault(id, Part(name, Segments())).segments
        sessions[session].extend(run)
    offers = {id: _offers(part.segments) for id, part in parts.items()}
    return Contents(name, offers, stem), parts, problems


def read_regions(location: str, session_pattern: str | None) -> dict[str, Regions]:
    found = files.find(location)
    regions: dict[str, list[tuple[float, float]]] = {}
    for file in list(filter(_is_uem, found)) or found:
        for session, spans in uem.read(Document(file.url, files.read_bytes(file.url))).items():
            regions.setdefault(extract(session_pattern, _tidy(session)), []).extend(spans)
    return {session: sorted(set(spans)) for session, spans in regions.items()}


def _segments(input: Input, *, word_times: bool) -> tuple[list[Segment], list[Problem]]:
    name, source = input.file.url, input.source
    if source.location is None:
        document = Document.of(name, objects.as_json(source.content, name), word_times=word_times)
    else:
        document = Document(name, files.read_bytes(name), word_times=word_times)
    return formats.read(document, source.format), document.problems


def _offers(segments: list[Segment]) -> Offers:
    untimed = (s for s in segments if s.start is None or s.end is None)
    return Offers(
        words=any(segment.text is not None for segment in segments),
        times=not any(segment.text is None or segment.text.strip() for segment in untimed),
    )


def _is_uem(file: files.File) -> bool:
    return file.url.lower().endswith((".uem", ".uem.gz"))


def _tidy(id: str) -> str:
    # macOS decomposes accents in file names.
    return storable(unicodedata.normalize("NFC", id))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsing makes a great many lists and no cycles; scanning them would triple its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
