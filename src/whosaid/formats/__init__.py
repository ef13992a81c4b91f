"""Readers: from a file in any known format to segments.

A reader is a module with `detect(document) -> bool` and `read(document) -> list[Segment]`.
"""

import re
from functools import cache
from importlib import import_module
from types import ModuleType

from whosaid.formats.document import Document, UnfinishedError, UnknownFormatError
from whosaid.formats.times import check_times
from whosaid.model.problems import UsageError, some, unknown
from whosaid.model.segments import Segment

__all__ = ["READERS", "Document", "UnfinishedError", "UnknownFormatError", "check_name", "read"]

READERS = {
    "lhotse": "lhotse_supervisions",
    "lhotse-cuts": "lhotse_cuts",
    "seglst": "seglst",
    "assemblyai": "providers.assemblyai",
    "deepgram": "providers.deepgram",
    "elevenlabs": "providers.elevenlabs",
    "gladia": "providers.gladia",
    "openai": "providers.openai",
    "aws": "providers.aws",
    "azure": "providers.azure",
    "speechmatics": "providers.speechmatics",
    "google": "providers.google",
    "revai": "providers.revai",
    "nemo": "providers.nemo",
    "vibevoice": "providers.vibevoice",
    "whisperx": "providers.whisperx",
    "textgrid": "textgrid",
    "vtt": "vtt",
    "srt": "srt",
    "table": "table",
    "speaker-text": "speaker_text",
    "rttm": "rttm",
    "stm": "stm",
    "ctm": "ctm",
    "otter": "otter",
    "text": "text",
}
"""Each format's name and module, in the order in which they are tried."""

ALIASES = {
    **dict.fromkeys(("chime6", "dipco"), "seglst"),
    **dict.fromkeys(("csv", "tsv", "jsonl", "parquet"), "table"),
    "whisper": "whisperx",
    "webvtt": "vtt",
}

_EXTENSION = re.compile(r"\.(rttm|stm|ctm|vtt|srt|textgrid|parquet)(\.(gz|bz2|xz|zst))?(\?|$)")


def check_name(format: str) -> None:
    if format not in READERS and format not in ALIASES:
        raise UsageError(unknown("format", format, [*READERS, *ALIASES]))


def read(document: Document, format: str | None = None) -> list[Segment]:
    """A document's segments in source order; none if it is empty. Warnings go on the document.

    >>> [(s.speaker, s.text) for s in read(Document("call.json", b'{"A": "hello"}'))]
    [('A', 'hello')]
    """
    if document.json in ([], {}):
        return []
    if document.json is None and not document.binary and not document.text.strip():
        return []
    try:
        reader = _named(document, format) if format else _detected(document)
        document.format = reader.__name__.rpartition(".")[2]
        segments: list[Segment] = reader.read(document)
    except RecursionError:
        raise document.too_deep() from None
    check_times(document, segments)
    if not segments and ".providers." in reader.__name__:
        # The job finished and heard nothing: its session is not missing.
        return [Segment(None, "")]
    return segments


def _named(document: Document, format: str) -> ModuleType:
    check_name(format)
    reader = _reader(format)
    if ".providers." in reader.__name__ and not reader.detect(document):
        _module("providers.jobs").check_unknown(document)
    return reader


def _detected(document: Document) -> ModuleType:
    likely = _likely(document)
    for name in (likely, *READERS) if likely else READERS:
        if _reader(name).detect(document):
            return _reader(name)
    if likely and document.json is None and not document.binary:
        return _reader(likely)  # It can say which line is wrong.
    if isinstance(document.json, dict) and (reader := _unwrap(document)):
        return reader
    _module("providers.jobs").check_unknown(document)
    cause = f"is in no known format (it is {_seen(document)}); whosaid reads {', '.join(READERS)}"
    raise UnknownFormatError(cause, document.name)


def _unwrap(document: Document) -> ModuleType | None:
    """Narrow a script's own record, `{"file": ..., "response": {...}}`, to the response."""
    inner = Document.of(document.name, document.inside("data", "response", "result", "transcript"))
    for name, module in READERS.items():
        if "providers." in module and _reader(name).detect(inner):
            document.json, document.rows = inner.json, inner.rows
            return _reader(name)
    return None


def _likely(document: Document) -> str | None:
    """The format to try first: it settles what the content leaves open, and spares the rest."""
    if document.json is None:
        extension = _EXTENSION.search(document.name.lower())
        return extension[1] if extension else None
    if isinstance(document.json, dict) and all(isinstance(v, str) for v in document.json.values()):
        return "speaker-text"
    return None


def _seen(document: Document) -> str:
    if document.rows:
        return f"JSON with the keys {some((f'{key!s:.30}' for key in document.rows[0]), 6)}"
    if document.json is not None:
        return "a JSON list of values that are not objects"
    if not document.binary and re.search(r"\.[ct]sv\b", document.name.lower()):
        return "a table without a header that names its columns, such as speaker and text"
    return document.binary or (
        "text without `Name: words` lines, cue times or a header that names speaker and text "
        'columns; the format "text" reads it as words without speakers'
    )


def _reader(name: str) -> ModuleType:
    return _module(READERS[ALIASES.get(name, name)])


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
