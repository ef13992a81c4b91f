"""One side of a session from several files, or from several ids of one file.

Speech is never scored twice, two recordings are never one, and two people never one speaker.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from whosaid.model import limits
from whosaid.model.problems import InputError
from whosaid.model.segments import Segment
from whosaid.scoring.holdings import speakers_of_files
from whosaid.scoring.reading import Part
from whosaid.scoring.summaries import summarize

FEW_PHRASES = 30
"""Fewer runs of four words than this prove nothing."""

Origin = tuple[str, str | None]
"""A file, and an id in it before `session_pattern`."""

Origins = dict[Origin, list[Segment]]


def merge(parts: Sequence[Part]) -> list[Segment]:
    """The parts' segments, with files taken by name."""
    if len(parts) == 1 and len({segment.session for segment in parts[0].segments}) < 2:
        return parts[0].segments
    parts = sorted(parts, key=_in_counting_order)
    _refuse_equal_segments(_origins(parts))
    names = speakers_of_files(
        {file: summarize(segments) for file, segments in parts}, parts[0].segments[0].session
    )
    if names:
        _refuse_one_voice_twice(parts)
        parts = [
            Part(file, type(segments)(replace(s, speaker=names[file]) for s in segments))
            for file, segments in parts
        ]
    origins = _origins(parts)
    _refuse_retellings(origins)
    _refuse_two_recordings(origins)
    return [segment for part in parts for segment in part.segments]


def _in_counting_order(part: Part) -> list[str]:
    """So that part2 comes before part10."""
    return [
        piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", part.file)
    ]


def _origins(parts: Sequence[Part]) -> Origins:
    origins: Origins = {}
    for file, segments in parts:
        for segment in segments:
            origins.setdefault((file, segment.session), []).append(segment)
    return origins


def _refuse_equal_segments(origins: Origins) -> None:
    seen: dict[object, Origin] = {}
    for origin, segments in origins.items():
        keys: list[object] = [
            (s.speaker, round(s.start, 6), round(s.end, 6), s.text)
            for s in segments
            if s.start is not None and s.end is not None
        ]
        # Without times, only a whole session can be known for a copy.
        for key in keys or [tuple((s.speaker, s.text) for s in segments)]:
            if seen.setdefault(key, origin) != origin:
                raise _error("repeats a segment of", origin, seen[key])


def _refuse_retellings(origins: Origins) -> None:
    """Two systems' transcripts of one conversation, taken for parts of one system's.

    A file of a single speaker may be a headset that picked up others, which is an error to score.
    """
    seen: dict[tuple[str, str, str, str], Origin] = {}
    total = 0
    for origin, segments in origins.items():
        if len({segment.speaker for segment in segments}) < 2:
            continue
        words = _words(segments)
        phrases = dict.fromkeys(zip(words, words[1:], words[2:], words[3:], strict=False), origin)
        shared = [seen[phrase] for phrase in phrases if phrase in seen]
        # Text that repeats itself, as a loop does, shares phrases with anything like it.
        varied = len(phrases) >= 0.9 * (len(words) - 3) and len(seen) >= 0.9 * total
        fewer = min(len(phrases), len(seen))
        if varied and fewer >= FEW_PHRASES and 4 * len(shared) > fewer:
            raise _error("tells the same conversation as", origin, shared[0])
        seen |= phrases
        total += max(len(words) - 3, 0)


def _refuse_one_voice_twice(parts: Sequence[Part]) -> None:
    """Files without speakers that say much the same are two transcripts, and not two people."""
    said = {file: _words(segments)[:2000] for file, segments in parts[:20]}
    for (first, ours), (second, theirs) in combinations(said.items(), 2):
        if len(ours) > 3 and Indel.normalized_similarity(ours, theirs) > 0.5:
            raise _error("tells the same conversation as", (second, None), (first, None))


def _refuse_two_recordings(origins: Origins) -> None:
    """In one recording nobody talks over themselves, and no two groups talk at once."""
    timed = [
        (s.start, s.end, s.speaker, origin)
        for origin, segments in origins.items()
        for s in segments
        if s.start is not None and s.end is not None
    ]
    timed.sort(key=lambda span: span[0])
    labels = {origin: {s.speaker for s in segments} for origin, segments in origins.items()}
    seconds = dict.fromkeys(origins, 0.0)
    clashes: dict[tuple[Origin, Origin], float] = {}
    for start, end, _, origin in timed:
        seconds[origin] += end - start

    @cache
    def are_two_groups(ours: Origin, theirs: Origin) -> bool:
        several = min(len(labels[ours]), len(labels[theirs])) > 1
        return several and labels[ours].isdisjoint(labels[theirs])

    for ours, theirs, same_speaker, overlap in _overlaps(timed):
        if same_speaker or are_two_groups(ours, theirs):
            pair = (ours, theirs) if str(ours) > str(theirs) else (theirs, ours)
            clashes[pair] = clashes.get(pair, 0.0) + (overlap if same_speaker else overlap / 3)
    for (ours, theirs), overlap in clashes.items():
        if overlap > 0.2 * min(seconds[ours], seconds[theirs]):
            cause = (
                f"{_naming('has speech at the same times as', ours, theirs)}, so they are not one "
                "recording; give each an id of its own, or times that count from one start"
            )
            raise InputError(cause, ours[0])


def _overlaps(
    spans: Sequence[tuple[float, float, str | None, Origin]],
) -> Iterator[tuple[Origin, Origin, bool, float]]:
    """Each overlap of a span with the latest one of a speaker in another file."""
    running: dict[tuple[str | None, Origin], float] = {}
    overlaps = 0
    for start, end, speaker, origin in spans:
        running = {key: until for key, until in running.items() if until > start}
        if (overlaps := overlaps + len(running)) > limits.OVERLAPS:
            cause = (
                f"has over {limits.OVERLAPS:,} overlaps in a session of several files or ids, "
                "which is the limit; give each recording an id of its own"
            )
            raise InputError(cause, origin[0])
        for (other_speaker, other), until in running.items():
            if other != origin:
                yield origin, other, speaker == other_speaker, min(end, until) - start
        running[speaker, origin] = max(end, running.get((speaker, origin), end))


def _words(segments: Sequence[Segment]) -> list[str]:
    return " ".join([segment.text or "" for segment in segments]).casefold().split()


def _naming(how: str, origin: Origin, other: Origin) -> str:
    return f"{origin[1]} {how} {other[1]}" if origin[0] == other[0] else f"{how} {other[0]}"


def _error(how: str, origin: Origin, other: Origin) -> InputError:
    what = _naming(how, origin, other)
    return InputError(f"{what}, which would be scored twice; keep one of them", origin[0])
