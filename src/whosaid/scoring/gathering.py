"""Put one side of each session together from its files, in spoken order and within the UEM."""

import hashlib
import json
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
from whosaid.model.ragged import Ints, bounds_of, spans_of
from whosaid.model.segments import Segment, Segments
from whosaid.model.speech import Regions, Speech
from whosaid.model.vocabulary import only_plain_spaces
from whosaid.scoring import ignoring
from whosaid.scoring.batches import Batch, Matched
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
    unsettled: "Transcripts | None" = None
    """A reference with alternatives, as it was gathered. Each system gets a reading of its own."""


def gather(matched: Matched) -> Transcripts:
    batch, problems = matched.batch, list[Remark]()
    files = [min([part.file for part in parts], default=None) for parts in matched.parts]
    spoken: list[list[Segment]] = []
    scored: list[list[Segment]] = []
    unmuted: dict[int, list[Segment]] = {}
    for at, (id, file, parts, regions) in enumerate(
        zip(batch.sessions, files, matched.parts, batch.regions, strict=True)
    ):
        try:
            segments, found = in_order(parts)
            kept = segments
            if at in batch.muted and not batch.side.is_reference:
                kept, doubts = ignoring.unmuted(segments, batch.muted[at], file)
                unmuted[at] = kept
                found += doubts
            kept = kept if regions is None else _touching(kept, regions, file)
            if segments and not kept and batch.side.is_reference:
                cause = f"the UEM leaves nothing of the session {id}; is it in seconds?"
                found.append(Problem("warning", "empty_uem", cause, file))
            if at in batch.ignored:
                kept, doubts = ignoring.outside(kept, batch.ignored[at], file)
                found += [doubt for doubt in doubts if doubt not in found]
        except InputError as error:
            segments, kept, found = [], [], [error.problem]
        if found:
            problems += [(id, problem) for problem in found]
        spoken.append(segments)
        scored.append(kept)

    whole = _transcripts(replace(batch, files=files).adding(problems), spoken)
    batch = whole.batch.adding(_too_long(whole))
    if batch.failed:
        return _transcripts(batch, [[] for _ in scored])
    needs_speech = any(METRICS[name].speech for name in batch.metrics)
    has_choices = batch.side.is_reference and any(map(attrgetter("choices"), whole.segments))
    gathered = replace(
        _transcripts(batch, scored) if batch.side.uem or batch.ignored or unmuted else whole,
        batch=replace(batch, digests=list(_digests(whole, has_choices))),
        speech=[Speech.of(unmuted.get(at, own)) for at, own in enumerate(spoken) if needs_speech],
    )
    return replace(gathered, unsettled=gathered) if has_choices else gathered


def _transcripts(batch: Batch, sessions: Sequence[Sequence[Segment]]) -> Transcripts:
    segments = Segments(chain.from_iterable(sessions))
    texts = [segment.text or "" for segment in segments]
    return Transcripts(batch, segments, texts, bounds_of(list(map(len, sessions))), [])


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


def _too_long(spoken: Transcripts) -> Iterator[Remark]:
    """Refuse a session of too many words now, before the costly stages."""
    most = limits.SESSION_WORDS
    if len(spoken.texts) > limits.SESSION_SEGMENTS or sum(map(len, spoken.texts)) > most:
        for at, (a, b) in enumerate(spans_of(spoken.bounds)):
            characters = sum(map(len, spoken.texts[a:b]))
            texts = spoken.texts[a:b] if characters <= limits.SESSION_CHARACTERS else ()
            words = sum(len(text.split(None, most)) for text in texts)
            yield from spoken.batch.over_limits(
                at, words=words, segments=b - a, characters=characters
            )


def _digests(spoken: Transcripts, has_choices: bool) -> Iterator[bytes]:
    """A hash of each session as it was read. Stored results rely on it: do not change it."""
    segments, is_reference = spoken.segments, spoken.batch.side.is_reference
    speakers = _single_spaced([segment.speaker or "-" for segment in segments])
    texts = _single_spaced(spoken.texts)
    starts = _microseconds([segment.start for segment in segments])
    ends = _microseconds([segment.end for segment in segments])
    has_word_times, no_time = any(map(attrgetter("word_times"), segments)), _microseconds([None])
    for at, (a, b) in enumerate(spans_of(spoken.bounds)):
        said = speakers[a:b] + texts[a:b]
        content = " ¶ ".join(said)
        if not all(said):  # An empty text leaves one space between its marks, and none at the end.
            content = content.replace("  ", " ").strip()
        digest = hashlib.sha256(content.encode(errors="surrogatepass"))
        digest.update(starts[8 * a : 8 * b] + ends[8 * a : 8 * b])
        if has_word_times:
            words = (word for segment in segments[a:b] for word in segment.word_times or ())
            digest.update(_microseconds([*chain.from_iterable(words)]))
        digest.update(no_time)
        if is_reference and (regions := spoken.batch.regions[at]):
            digest.update(_microseconds([*chain.from_iterable(regions)]))
        if is_reference and at in spoken.batch.ignored:
            digest.update(no_time + _microseconds([*chain(*spoken.batch.ignored[at])]))
        if is_reference and at in spoken.batch.muted:
            digest.update(json.dumps(spoken.batch.muted[at], sort_keys=True).encode())
        if has_choices and any(choices := [segment.choices for segment in segments[a:b]]):
            digest.update(json.dumps(choices).encode())
        yield digest.digest()


def _single_spaced(texts: list[str]) -> list[str]:
    """Each text with one space between its words. Mostly that is how they come."""
    plain = only_plain_spaces("".join(texts))
    return [
        text.strip() if plain and "  " not in text else " ".join(text.split()) for text in texts
    ]


def _microseconds(times: Sequence[float | None]) -> bytes:
    seconds = np.array(times, float)
    return np.where(seconds == seconds, seconds * 1e6, -1).round().astype("<i8").tobytes()
