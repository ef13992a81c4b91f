"""Leave out the words in the time that a reference marks as not to be scored."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise

from msgspec.structs import replace

from whosaid.model.problems import InputError, Problem
from whosaid.model.segments import Segment
from whosaid.model.speech import Regions


def outside(
    segments: Sequence[Segment], ignored: Regions, file: str | None
) -> tuple[list[Segment], list[Problem]]:
    """The segments without the words whose middle is in a region, as in sclite.

    The regions are sorted.

    >>> kept, _ = outside([Segment("A", "a b c d", 0, 4), Segment("B", "e", 2, 3)], [(1, 3)], None)
    >>> [(s.text, s.start, s.end) for s in kept]
    [('a', 0.0, 1.0), ('d', 3.0, 4.0)]
    """
    starts = [start for start, _ in ignored]
    reach = [float("-inf"), *accumulate((end for _, end in ignored), max)]

    def is_ignored(span: tuple[float, float]) -> bool:
        middle = sum(span) / 2
        return middle < reach[bisect_left(starts, middle)]

    kept, doubts = [], set[str]()
    for segment in segments:
        start, end, words = segment.start, segment.end, (segment.text or "").split()
        if start is None or end is None:
            if words:
                raise InputError(_UNTIMED, file)
            kept.append(segment)
        elif start >= reach[bisect_left(starts, end)] or segment.choices:
            kept.append(segment)
        elif not words:
            kept += [] if is_ignored((start, end)) else [segment]
        else:
            spans = segment.word_times or _shares(words, start, end)
            verdicts = list(map(is_ignored, spans))
            if len(set(verdicts)) > 1 and not segment.word_times:
                doubts.add(_ESTIMATED)
            kept += _pieces(segment, words, spans, verdicts) if any(verdicts) else [segment]
    return kept, [Problem("warning", "unscored_region", cause, file) for cause in sorted(doubts)]


def unmuted(
    segments: Sequence[Segment], muted: Mapping[str, Regions], file: str | None
) -> tuple[list[Segment], list[Problem]]:
    """A hypothesis without the words in the time that is ignored on their own channel."""
    kept, problems = list(segments), []
    timed = [segment for segment in segments if None not in (segment.start, segment.end)]
    for channel, regions in muted.items():
        own = [segment for segment in kept if segment.channel == channel]
        if own:
            own, doubts = outside(own, sorted(regions), file)
            kept = [segment for segment in kept if segment.channel != channel] + own
            kept.sort(key=lambda segment: (segment.start, segment.line))
            problems += doubts
        elif outside(timed, sorted(regions), file)[0] != timed:
            cause = _NO_CHANNEL.format(channel)
            problems.append(Problem("warning", "unscored_region", cause, file))
    return kept, list(dict.fromkeys(problems))


_NO_CHANNEL = (
    "does not say which words are of channel {}, so they are scored in the time "
    "that the reference ignores on that channel alone"
)
_UNTIMED = (
    "lacks start and end times, so its words in the time that the reference ignores cannot be left "
    "out; to score all of its words, `convert` the reference to SegLST, which marks no time"
)
_ESTIMATED = (
    "has a segment that crosses the edge of the time that the reference ignores; "
    "its words were placed by their share of its characters"
)


def _shares(words: Sequence[str], start: float, end: float) -> Regions:
    before = list(accumulate(map(len, words), initial=0))
    return list(pairwise(start + (end - start) * letters / before[-1] for letters in before))


def _pieces(
    segment: Segment, words: Sequence[str], spans: Regions, verdicts: Sequence[bool]
) -> Iterator[Segment]:
    for is_ignored, run in groupby(range(len(words)), verdicts.__getitem__):
        if not is_ignored:
            positions = list(run)
            own = slice(positions[0], positions[-1] + 1)
            times = [time for span in spans[own] for time in span]
            piece = replace(segment, text=" ".join(words[own]), start=min(times), end=max(times))
            yield replace(piece, word_times=segment.word_times and spans[own])
