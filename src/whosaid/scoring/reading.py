"""Step 1: read each file, and split it by session."""

import gc
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from whosaid import files, formats
from whosaid.formats import kaldi, load, objects, uem
from whosaid.formats.document import Document, UnfinishedError, UnknownFormatError
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem, storable
from whosaid.model.segments import Segments
from whosaid.model.speech import Regions
from whosaid.scoring.plan import Source, extract
from whosaid.scoring.strays import ABOUT_THE_FOLDER
from whosaid.scoring.summaries import FileSummary, summarize

UNNAMED = "<unnamed>"
"""The id of a transcript in memory that has none."""


class Input(NamedTuple):
    """A file to read, or a transcript in memory under a made-up name."""

    file: files.File
    source: Source
    companions: tuple[str, ...] = ()
    """The files beside it that belong to it, as Kaldi's `segments` does to `text`."""


class Part(NamedTuple):
    """What one file has of one session."""

    file: str
    segments: Segments


class Reading(NamedTuple):
    summary: FileSummary
    parts: dict[str, Part]
    """By session id."""
    problems: list[Problem]


def list_inputs(source: Source, name: str) -> list[Input]:
    if source.location is None:
        return [Input(files.File(name), source)]
    found = [file for file in files.find(source.location) if file.named or not _is_uem(file)]
    urls = {file.url for file in found}
    inputs = []
    for file in found:
        text = files.beside(file.url, "text")
        if file.url == text:
            wanted = (files.beside(text, name) for name in kaldi.COMPANIONS)
            there = files.exists if file.named else urls.__contains__
            inputs.append(Input(file, source, tuple(filter(there, wanted))))
        elif text not in urls or not kaldi.OTHER_FILES.fullmatch(files.name_of(file.url)):
            inputs.append(Input(file, source))
    return inputs


def read(input: Input, *, is_reference: bool) -> Reading:
    (name, _, named), source, _ = input
    pattern = source.session_pattern
    stem, folders = _place(name, pattern) if source.location else (UNNAMED, ())
    if language := next((f for f in folders[::-1] if f in source.protocol.languages), None):
        stem = f"{language}_{stem.removeprefix(f'{language}_')}"
    about_the_folder = not named and ABOUT_THE_FOLDER.fullmatch(stem) is not None
    try:
        with _collector_paused():
            document = _document(input, is_reference)
            segments = formats.read(document, source.format)
            if len(segments) * load.SESSION.cost > limits.FILE_LOAD:
                document.load.clear()  # By now little else of the file is needed.
                document.expect(load.SESSION, len({segment.session for segment in segments}))
    except InputError as error:
        if about_the_folder or (isinstance(error, UnknownFormatError) and not named):
            id = extract(pattern, stem)
            return Reading(FileSummary(name, {}, None, id, folders, True, error.problem), {}, [])
        if is_reference or not isinstance(error, UnfinishedError):
            raise
        failure = error.problem._replace(severity="warning", kind="failed_job")
        return Reading(FileSummary(name, {}), {}, [failure])
    if not segments:
        empty = Problem("warning", "empty_file", "is empty", name)
        return Reading(FileSummary(name, {}), {}, [*document.problems, empty])

    parts: dict[str, Part] = {}
    sessions: dict[str | None, Segments] = {}
    for session, run in groupby(segments, attrgetter("session")):
        if session not in sessions:
            id = tidy_id(session) if session else stem
            if document.ids_are_paths and pattern and "/" not in pattern:
                folder, slash, last = id.rpartition("/")
                id = folder + slash + extract(pattern, last)
            else:
                id = extract(pattern, id)
            sessions[session] = parts.setdefault(id, Part(name, Segments())).segments
        sessions[session].extend(run)
    summary = FileSummary(
        name,
        {id: summarize(part.segments, grouped=document.grouped) for id, part in parts.items()},
        document.format,
        stem if segments[0].session is None else None,
        None if document.ids_are_paths else folders,
        loose=about_the_folder or (document.loose and not named),
        columns=tuple(document.used.items()),
        left_out=tuple((*what, count) for what, count in document.left_out.items() if count),
        ignored=tuple(
            (extract(pattern, tidy_id(session)), *region)
            for session, regions in document.ignored.items()
            for region in regions
        ),
        muted=tuple((extract(pattern, tidy_id(mark[0])), *mark[1:]) for mark in document.muted),
        fields=tuple(document.fields),
        values={
            id: Counter(map(attrgetter("speaker", "fields"), part.segments))
            for id, part in (parts.items() if source.slice_by else ())
        },
    )
    return Reading(summary, parts, document.problems)


def read_regions(location: str, session_pattern: str | None) -> dict[str, Regions]:
    found = files.find(location)
    regions: dict[str, list[tuple[float, float]]] = {}
    for file in list(filter(_is_uem, found)) or found:
        for session, spans in uem.read(Document(file.url, files.read_bytes(file.url))).items():
            regions.setdefault(extract(session_pattern, tidy_id(session)), []).extend(spans)
    return {session: sorted(set(spans)) for session, spans in regions.items()}


def _document(input: Input, is_reference: bool) -> Document:
    name, source = input.file.url, input.source
    if source.location is None:
        document = Document.of(name, objects.as_json(source.content, name))
    else:
        document = Document(name, files.read_bytes(name))
    for url in input.companions:
        document.companions[files.name_of(url)] = Document(url, files.read_bytes(url))
    document.separator, document.slice_by = source.protocol.separator, source.slice_by
    document.is_reference, document.columns = is_reference, source.chosen_columns
    return document


def _place(name: str, pattern: str | None) -> tuple[str, tuple[str, ...]]:
    """What stands for a file's session, and the folders that tell it from others of that name."""
    if pattern and "/" in pattern:  # The user takes the id from the whole path.
        return tidy_id(name), ()
    return tidy_id(files.stem(name)), tuple(map(tidy_id, files.folders(name)))


def _is_uem(file: files.File) -> bool:
    return file.url.lower().endswith((".uem", ".uem.gz"))


def tidy_id(id: str) -> str:
    id = files.without_secrets(id) if "://" in id else id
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
