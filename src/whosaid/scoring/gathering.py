"""Put one side of each session together from its files, in spoken order and within the UEM."""

import hashlib
import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from operator import attrgetter

import numpy as np

from whosaid.metrics import METRICS
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import Ints, bounds_of
from whosaid.model.segments import Segment, Segments
from whosaid.model.speech import Regions, Speech
from whosaid.model.vocabulary import only_plain_spaces
from whosaid.scoring.batching import Batch, Matched
from whosaid.scoring.matching import Remark
from whosaid.scoring.merging import merge
from whosaid.scoring.reading import Part


@dataclass(frozen=True)
class Transcripts:
    """One side of a batch: its scored segments in spoken order, session after session."""

    batch: Batch
    segments: Segments
    texts: list[str]
    """What is scored of each segment. Normalizing changes these, and not the segments' own."""
    bounds: Ints
    """Of each session's segments."""
    speech: list[Speech]
    """Each session's, if a metric needs it."""


def gather(matched: Matched) -> Transcripts:
    batch, problems = matched.batch, list[Remark]()
    files = [min([part.file for part in parts], default=None) for parts in matched.parts]
    spoken: list[list[Segment]] = []
    scored: list[list[Segment]] = []
    for id, file, parts, regions in zip(
        batch.sessions, files, matched.parts, batch.regions, strict=True
    ):
        try:
            segments, found = in_order(parts)
            kept = segments if regions is None else _touching(segments, regions, file)
        except InputError as error:
            segments, kept, found = [], [], [error.problem]
        if segments and not kept and batch.side.is_reference:
            cause = f"the UEM leaves nothing of the session {id}; is it in seconds?"
            found.append(Problem("warning", "empty_uem", cause, file))
        if found:
            problems += [(id, problem) for problem in found]
        spoken.append(segments)
        scored.append(kept)

    batch = replace(batch, files=files).adding(problems)
    batch = batch.adding(_too_long(batch, spoken))
    if batch.failed:
        return transcripts_of(batch, [[] for _ in scored])
    batch = replace(batch, digests=list(_digests(batch, spoken)))
    needs_speech = any(METRICS[name].speech for name in batch.metrics)
    return transcripts_of(batch, scored, list(map(Speech.of, spoken)) if needs_speech else [])


def transcripts_of(
    batch: Batch, sessions: Sequence[Sequence[Segment]], speech: Sequence[Speech] = ()
) -> Transcripts:
    segments = Segments(chain.from_iterable(sessions))
    texts = [segment.text or "" for segment in segments]
    return Transcripts(batch, segments, texts, bounds_of(list(map(len, sessions))), list(speech))


def in_order(parts: Sequence[Part]) -> tuple[list[Segment], list[Problem]]:
    """Segments by start time. Ties, and segments without times, keep the files' order."""
    segments = merge(parts) if parts else []
    starts = [segment.start for segment in segments]
    if None not in starts:
        return sorted(segments, key=attrgetter("start")), []
    if starts.count(None) == len(starts):
        return segments, []

    keys = list(accumulate(starts, lambda a, b: a if b is None else b, initial=-math.inf))[1:]
    order = np.argsort(np.array(keys, float), kind="stable").tolist()
    cause = "some segments have no time; each is kept after the one that it follows in the file"
    problems = [
        Problem("warning", "some_times_missing", cause, part.file)
        for part in parts
        if any(segment.start is None and segment.text for segment in part.segments)
    ]
    return [segments[at] for at in order], problems


def _touching(segments: Sequence[Segment], regions: Regions, file: str | None) -> list[Segment]:
    """The segments that touch a region, end points included. The regions are sorted."""
    starts = [start - 1e-9 for start, _ in regions]
    reach = [-math.inf, *accumulate((end + 1e-9 for _, end in regions), max)]
    kept = []
    for segment in segments:
        start, end = segment.start, segment.start if segment.end is None else segment.end
        if start is None or end is None:
            if segment.text and segment.text.strip():
                raise InputError("lacks start and end times, which a UEM needs", file)
        elif start <= reach[bisect_right(starts, end)]:
            kept.append(segment)
    return kept


def _too_long(batch: Batch, sessions: Sequence[Sequence[Segment]]) -> Iterator[Remark]:
    """Refuse a session of too many words now, before the costly stages."""
    most = limits.SESSION_WORDS
    if sum([len(s.text) for segments in sessions for s in segments if s.text]) > most:
        for at, segments in enumerate(sessions):
            words = sum(len(s.text.split(None, most)) for s in segments if s.text)
            yield from batch.over_limits(at, words, 0)


def _digests(batch: Batch, sessions: Sequence[Sequence[Segment]]) -> Iterator[bytes]:
    """A hash of each session as it was read. Stored results rely on it: do not change it."""
    times: list[float | None] = []
    contents = []
    for segments, regions in zip(sessions, batch.regions, strict=True):
        first = len(times)
        times += [s.start for s in segments] + [s.end for s in segments]
        times += [time for s in segments if s.word_times for word in s.word_times for time in word]
        times.append(None)
        if regions and batch.side.is_reference:
            times += chain.from_iterable(regions)
        said = [s.speaker or "-" for s in segments] + [s.text or "" for s in segments]
        content = " ¶ ".join(said).strip()
        if "  " in content or not only_plain_spaces(content.replace("¶", "-")):
            content = " ".join(content.split())
        contents.append((content.encode(errors="surrogatepass"), first, len(times)))
    seconds = np.array(times, float)
    microseconds = np.where(seconds == seconds, seconds * 1e6, -1).round().astype("<i8").tobytes()
    for text, first, last in contents:
        yield hashlib.sha256(text + microseconds[8 * first : 8 * last]).digest()
