"""Step 3: put one side of a session together from its files, in order, within the UEM."""

import hashlib
import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from whosaid.metrics import ON_SPEECH
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem
from whosaid.model.segments import Segment, Segments
from whosaid.scoring.merging import merge
from whosaid.scoring.reading import Part
from whosaid.speech import Regions, Speech
from whosaid.vocabulary import only_plain_spaces


class Brief(NamedTuple):
    """How one side of a session is to be scored."""

    session: str
    is_reference: bool
    headline: str
    metrics: tuple[str, ...]
    regions: Regions | None


class Transcript(NamedTuple):
    """One side of a session: its scored segments in spoken order."""

    brief: Brief
    file: str | None
    """None for a session that the hypothesis lacks."""
    segments: Segments
    speech: Speech | None
    digest: bytes


def gather(brief: Brief, parts: Sequence[Part]) -> tuple[Transcript, list[Problem]]:
    segments, problems = in_order(parts)
    file = min((part.file for part in parts), default=None)
    texts = [segment.text or "" for segment in segments]
    if sum(map(len, texts)) > limits.SESSION_WORDS:  # Refuse before the costly steps.
        words = sum(len(text.split(None, limits.SESSION_WORDS)) for text in texts)
        limits.check_session(words, 0, brief.is_reference, f"the session {brief.session}", file)
    digest = _digest(segments, texts, brief.regions if brief.is_reference else None)
    speech = Speech.of(segments) if set(ON_SPEECH) & set(brief.metrics) else None
    if brief.regions is not None:
        spoken, segments = segments, _touching(segments, brief.regions, file)
        if brief.is_reference and spoken and not segments:
            cause = f"the UEM leaves nothing of the session {brief.session}; is it in seconds?"
            problems.append(Problem("warning", "empty_uem", cause, file))
    return Transcript(brief, file, Segments(segments), speech, digest), problems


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


def _digest(segments: Sequence[Segment], texts: list[str], regions: Regions | None) -> bytes:
    """A hash of what was read, whatever its format. Stored results rely on it: do not change it."""
    content = " ¶ ".join([segment.speaker or "-" for segment in segments] + texts).strip()
    if "  " in content or not only_plain_spaces(content.replace("¶", "-")):
        content = " ".join(content.split())
    times = [s.start for s in segments] + [s.end for s in segments]
    times += chain.from_iterable(w for s in segments if s.word_times for w in s.word_times)
    times += [None, *chain.from_iterable(regions or ())]
    seconds = np.array(times, float)
    microseconds = np.where(seconds == seconds, seconds * 1e6, -1).round().astype("<i8")
    return hashlib.sha256(content.encode(errors="surrogatepass") + microseconds.tobytes()).digest()
