"""Readers: from a file in any known format to segments.

A reader is a module with `detect(document) -> bool` and `read(document) -> list[Segment]`.
"""

import re
from functools import cache
from importlib import import_module
from types import ModuleType

from whosaid.formats import chats, seglst, serialized
from whosaid.formats.document import Document, UnfinishedError, UnknownFormatError
from whosaid.formats.times import check_times
from whosaid.model.problems import UsageError, quoted, some, unknown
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
    "call-analytics": "providers.call_analytics",
    "nemo": "providers.nemo",
    "funasr": "providers.funasr",
    "vibevoice": "providers.vibevoice",
    "whisperx": "providers.whisperx",
    "whisper-cpp": "providers.whisper_cpp",
    "transformers": "providers.transformers",
    "podcast": "providers.podcast",
    "textgrid": "textgrid",
    "vtt": "vtt",
    "srt": "srt",
    "speaker-text": "speaker_text",
    "mlc-slm": "mlc_slm",
    "table": "table",
    "rttm": "rttm",
    "stm": "stm",
    "ctm": "ctm",
    "otter": "text.otter",
    "kaldi": "kaldi",
    "text": "text",
}
"""Each format's name and module, in the order in which they are tried."""

ALIASES = {
    **dict.fromkeys(("chime6", "dipco"), "seglst"),
    **dict.fromkeys(("csv", "tsv", "jsonl", "parquet", "xlsx", "nlp"), "table"),
    **dict.fromkeys(("whisper", "whisper-timestamped"), "whisperx"),
    "insanely-fast-whisper": "transformers",
    "webvtt": "vtt",
}

_REPLY_BYTES = 1_000
"""A service's error is shorter."""
_NOBODY = re.compile(r"(?:speaker ?)?\?", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(rttm|stm|ctm|vtt|srt|textgrid|parquet)(\.(gz|bz2|xz|zst))?(\?|$)")


def check_name(format: str) -> None:
    if format not in READERS and format not in ALIASES:
        raise UsageError(unknown("format", format, [*READERS, *ALIASES]))


def read(document: Document, format: str | None = None) -> list[Segment]:
    """A document's segments in source order; none if it is empty. Warnings go on the document.

    >>> [(s.speaker, s.text) for s in read(Document("call.json", b'{"A": "hello"}'))]
    [('A', 'hello')]
    """
    try:
        return _read(document, format)
    except RecursionError:
        raise document.too_deep() from None
    except MemoryError:
        raise document.error("does not fit in this machine's memory; split it") from None


def _read(document: Document, format: str | None) -> list[Segment]:
    if document.is_reference and b'"alignment"' in document.data[:10_000] and not document.columns:
        _module("lhotse_supervisions").parse_without_alignments(document)
    may_be_plain = format in (None, "seglst") and not (document.columns or document.slice_by)
    if may_be_plain and document.data[:1] == b"[" and (segments := seglst.read_plain(document)):
        return _finished(document, segments)
    if document.json in ([], {}) or document.is_blank:
        return []
    document.is_format_given = format is not None
    name = _named(document, ALIASES.get(format, format)) if format else _detected(document)
    if name in ("text", "speaker-text") and not format and 0 < len(document.data) < _REPLY_BYTES:
        _module("providers.jobs").check_loose(document)
    segments = _read_as(document, name)
    if not segments and _is_provider(name):
        # The job finished and heard nothing: its session is not missing.
        return [Segment(None, "")]
    return _finished(document, segments)


def _finished(document: Document, segments: list[Segment]) -> list[Segment]:
    """Apply the rules that hold in every format."""
    check_times(document, segments)
    speakers = {segment.speaker for segment in segments}
    if document.format in ("table", "text"):
        segments = chats.spoken(document, segments, speakers)
    for nobody in filter(_NOBODY.fullmatch, filter(None, speakers)):
        for segment in segments:
            segment.speaker = None if segment.speaker == nobody else segment.speaker
    return serialized.split(document, segments) if None in speakers else segments


def _read_as(document: Document, name: str) -> list[Segment]:
    document.format = name
    segments: list[Segment] = _reader(name).read(document)
    if document.json is None or any(segment.speaker for segment in segments):
        return segments
    # People add speakers to Whisper's JSON in ways of their own.
    if _is_provider(name) and _module("table.records").has_own_speakers(document):
        return _read_as(document, "table")
    if segments and (_is_provider(name) or name == "table"):
        segments = _reader("table").find_speakers(document, segments)
    return segments


def _named(document: Document, name: str) -> str:
    check_name(name)
    if _is_provider(name) and not _reader(name).detect(document):
        _module("providers.jobs").check_unknown(document)
    return name


def _detected(document: Document) -> str:
    likely = _likely(document)
    if likely and _reader(likely).detect(document):
        return likely
    for name in READERS:
        if name == "speaker-text" and isinstance(document.json, dict):
            # The readers from here on are loose, and would take an envelope or an error for speech.
            if inner := _unwrap(document):
                return inner
            if not _reader(name).detect(document):
                _module("providers.jobs").check_unknown(document)
        if name == "otter" and likely and document.head:
            return likely  # It can say which line is wrong.
        if _reader(name).detect(document):
            return name
    cause = f"is in no known format (it is {_seen(document)}); whosaid reads {', '.join(READERS)}"
    raise UnknownFormatError(cause, document.name)


def _unwrap(document: Document) -> str | None:
    """Narrow a script's own record, `{"file": ..., "response": {...}}`, to the response."""
    inner = Document.of(document.name, document.inside("data", "response", "result", "transcript"))
    for name in filter(_is_provider, READERS):
        if _reader(name).detect(inner):
            document.json, document.rows = inner.json, inner.rows
            return name
    return None


def _likely(document: Document) -> str | None:
    """The format to try first: it settles what the content leaves open, and spares the rest."""
    if document.companions:
        return "kaldi"
    if document.json is None:
        extension = _EXTENSION.search(document.name.lower())
        return ALIASES.get(extension[1], extension[1]) if extension else None
    if isinstance(document.json, dict) and all(isinstance(v, str) for v in document.json.values()):
        return "speaker-text"
    return "table" if document.columns else None


def _seen(document: Document) -> str:
    if document.rows:
        return f"JSON with the keys {some(map(quoted, document.rows[0]), 6)}"
    return document.binary or "a JSON list of values that are not objects"


def _is_provider(name: str) -> bool:
    return READERS[name].startswith("providers.")


def _reader(name: str) -> ModuleType:
    return _module(READERS[name])


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
