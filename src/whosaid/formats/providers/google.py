"""Google Speech-to-Text v1 and v2: a response, or the operation that holds it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from whosaid.files import without_extensions
from whosaid.formats.document import Document, UnfinishedError
from whosaid.formats.providers import Speaker, Time, channels, dig, has, jobs
from whosaid.formats.rows import label, plain, seconds
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment


class Duration(Struct):
    seconds: float | None = None
    nanos: float | None = None


Offset = str | float | Duration | None


class Word(Struct, rename="camel"):
    word: str | None = None
    start_time: Offset = None
    end_time: Offset = None
    start_offset: Offset = None
    end_offset: Offset = None
    speaker_tag: int | None = None
    speaker_label: Speaker = None


class Alternative(Struct):
    transcript: str | None = None
    words: list[Word] | None = None


class Result(Struct, rename="camel"):
    alternatives: list[Alternative] | None = None
    channel_tag: int | None = None
    result_end_time: Offset = None
    result_end_offset: Offset = None


class Transcript(Struct):
    results: list[Result] | None = None


class File(Struct, rename="camel"):
    transcript: Transcript | None = None
    inline_result: "File | None" = None
    error: Any = None


class Response(Struct):
    results: list[Result] | dict[str, File] | None = None


_BILLED = ("totalBilledTime", "totalBilledDuration", "total_billed_time", "total_billed_duration")
_FILE_KEYS = ("transcript", "inlineResult", "inline_result", "cloudStorageResult", "uri", "error")


def detect(document: Document) -> bool:
    reply = document.inside("response")
    results = dig(reply, "results")
    if isinstance(results, Mapping):
        first = next(iter(results.values()), None)
        return any(has(first, key) for key in _FILE_KEYS)
    kind = dig(reply, "@type") or dig(reply, "metadata", "@type")
    return (
        (isinstance(kind, str) and "google.cloud.speech" in kind)
        or (isinstance(results, list) and any(has(part, "alternatives") for part in results[:20]))
        or any(has(reply, key) or has(dig(reply, "metadata"), key) for key in _BILLED)
        or reply == {"results": []}
    )


def read(document: Document) -> list[Segment]:
    jobs.check(document, document.json)
    if has(document.json, "name") and not any(
        has(document.json, k) for k in ("response", "results")
    ):
        raise UnfinishedError("the job has not finished (it has no response)", document.name)
    if not detect(document):
        raise document.error("is not a response from Google Speech-to-Text")
    results = Document.of(document.name, _camel(document.json)).parse(Response, "response").results
    if not isinstance(results, dict):
        return _read_results(document, results or [])
    segments, failures = [], []
    document.ids_are_paths = len(results) > 1
    for uri, file in results.items():
        try:
            found = _read_file(document, file)
        except UnfinishedError as error:
            failures.append(error)
            continue
        for segment in found if document.ids_are_paths else ():
            segment.session = without_extensions(uri.partition("?")[0])
        segments += found
    if failures and (not segments or document.is_reference):
        raise failures[0]
    for failure in failures:
        document.warn("failed_job", failure.problem.cause)
    return segments


def _read_file(document: Document, file: File) -> list[Segment]:
    transcript = (file.inline_result or file).transcript or file.transcript
    jobs.check(document, {"error": file.error})
    if transcript is None:
        cause = "only points to a result in Cloud Storage; save that file"
        raise UnfinishedError(cause, document.name)
    return _read_results(document, transcript.results or []) or [Segment(None, "")]


def _read_results(document: Document, results: list[Result]) -> list[Segment]:
    try:
        parts = [(result.channel_tag or 1, _segments(result)) for result in results]
    except ValueError as error:
        raise document.error(f"the time {error}") from None
    by_channel: dict[int, list[Segment]] = defaultdict(list)
    for channel, segments in parts:
        if any(item.speaker for item in segments):
            # With diarization, a result may repeat earlier ones, this time with their speakers.
            by_channel[channel] = _not_repeated(by_channel[channel], segments)
        by_channel[channel] += segments
    return channels.merge(document, by_channel.items())


def _not_repeated(earlier: list[Segment], segments: list[Segment]) -> list[Segment]:
    start = segments[0].start
    if start is not None and all(item.end is not None for item in earlier):
        return [item for item in earlier if (item.end or 0) <= start and (item.start or 0) < start]
    again = plain("".join(item.text or "" for item in segments))
    before = plain("".join(item.text or "" for item in earlier))
    is_long = len(earlier) > 2 or not any(item.speaker for item in earlier)
    return [] if is_long and again.startswith(before[: len(before) // 2]) else earlier


def _segments(result: Result) -> list[Segment]:
    best = result.alternatives[0] if result.alternatives else Alternative()
    if best.words:
        words = list(map(_word, best.words))
        # A closing result has no text of its own, and items are spaced only where a script is.
        return complete(words, "".join(item.text or "" for item in words))
    end = _seconds(result.result_end_time or result.result_end_offset)
    return [Segment(None, best.transcript.strip(), None, end)] if best.transcript else []


def _word(item: Word) -> Segment:
    start = _seconds(item.start_offset if item.start_time is None else item.start_time)
    end = _seconds(item.end_offset if item.end_time is None else item.end_time)
    speaker = label(item.speaker_label) or item.speaker_tag or None
    text = (item.word or "").partition("|")[0]  # Japanese words come as "written|reading".
    return word(speaker, text, 0.0 if start is None and end is not None else start, end)


def _seconds(offset: Offset) -> Time:
    if isinstance(offset, Duration):
        return round((offset.seconds or 0.0) + (offset.nanos or 0.0) / 1e9, 9)
    return seconds(offset.removesuffix("s") if isinstance(offset, str) else offset)


def _camel(value: Any) -> Any:
    """The Python client writes the same names in snake case."""
    if isinstance(value, dict):
        return {_camel_name(str(key)): _camel(item) for key, item in value.items()}
    return list(map(_camel, value)) if isinstance(value, list) else value


@lru_cache(maxsize=256)
def _camel_name(name: str) -> str:
    return re.sub("_([a-z])", lambda found: found[1].upper(), name) if name.isidentifier() else name
