"""Refusing a session whose parts would have the same speech scored twice."""

from collections.abc import Sequence

from whosaid.model.problems import InputError
from whosaid.model.segments import Segment
from whosaid.scoring.reading import Part

FEW_PHRASES = 30
"""Fewer runs of four words than this prove nothing."""

Origins = dict[tuple[str, str | None], list[Segment]]
"""A session's segments by their file, and by their id before `session_pattern`."""


def refuse_copies(parts: Sequence[Part]) -> None:
    if len(parts) < 2 and len({s.session for part in parts for s in part.segments}) < 2:
        return
    origins: Origins = {}
    for file, segments in parts:
        for segment in segments:
            origins.setdefault((file, segment.session), []).append(segment)
    _refuse_equal_segments(origins)
    _refuse_retellings(origins)


def _refuse_equal_segments(origins: Origins) -> None:
    seen: dict[object, tuple[str, str | None]] = {}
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
    seen: dict[tuple[str, str, str, str], tuple[str, str | None]] = {}
    total = 0
    for origin, segments in origins.items():
        if len({segment.speaker for segment in segments}) < 2:
            continue
        words = " ".join([segment.text or "" for segment in segments]).casefold().split()
        phrases = dict.fromkeys(zip(words, words[1:], words[2:], words[3:], strict=False), origin)
        shared = [seen[phrase] for phrase in phrases if phrase in seen]
        # Text that repeats itself, as a loop does, shares phrases with anything like it.
        varied = len(phrases) >= 0.9 * (len(words) - 3) and len(seen) >= 0.9 * total
        fewer = min(len(phrases), len(seen))
        if varied and fewer >= FEW_PHRASES and 4 * len(shared) > fewer:
            raise _error("tells the same conversation as", origin, shared[0])
        seen |= phrases
        total += max(len(words) - 3, 0)


def _error(how: str, origin: tuple[str, str | None], other: tuple[str, str | None]) -> InputError:
    what = f"{origin[1]} {how} {other[1]}" if origin[0] == other[0] else f"{how} {other[0]}"
    return InputError(f"{what}, which would be scored twice; keep one of them", origin[0])
