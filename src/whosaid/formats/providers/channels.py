"""Responses with several audio channels: speakers per channel, and stereo read once."""

from collections import defaultdict
from collections.abc import Iterable

from whosaid.formats.document import Document
from whosaid.formats.rows import label, plain
from whosaid.formats.words import split
from whosaid.model.segments import Segment

SAME_SPEECH = 0.8
"""The share of words, said within a second of each other, that makes a channel a copy."""

_Starts = dict[str, list[float]]


def merge(document: Document, parts: Iterable[tuple[object, list[Segment]]]) -> list[Segment]:
    """The segments of a response, from its parts, each given with its channel."""
    channels: dict[str | None, list[Segment]] = defaultdict(list)
    for channel, segments in parts:
        channels[label(channel)] += segments
    if len(channels) > 1:
        _name_speakers(channels)
        _drop_copies(document, channels)
    return [segment for segments in channels.values() for segment in segments]


def _name_speakers(channels: dict[str | None, list[Segment]]) -> None:
    """Labels that start again on each channel, or are absent, take the channel's name."""
    labels = [name for part in channels.values() for name in {item.speaker for item in part}]
    if None in labels or len(set(labels)) < len(labels):
        for channel, segments in channels.items():
            for segment in segments:
                own = "" if segment.speaker is None else f"/{segment.speaker}"
                segment.speaker = f"channel {channel or 0}{own}"


def _drop_copies(document: Document, channels: dict[str | None, list[Segment]]) -> None:
    kept: list[tuple[str | None, _Starts]] = []
    for channel, segments in list(channels.items()):
        starts = _starts(segments)
        # Copies are neighbours, so looking back a little is enough and keeps this linear.
        shares = [(_shared(starts, other), name) for name, other in kept[-8:]]
        share, original = max(shares, key=lambda pair: pair[0], default=(0.0, None))
        if share >= SAME_SPEECH:
            document.leave_out("a channel that repeats another", sum(map(len, starts.values())))
            del channels[channel]
            cause = f"channels {original} and {channel} carry the same speech, which was read once"
            document.warn("duplicate_channel", cause)
            continue
        if share >= 0.5:
            cause = f"channels {original} and {channel} share {share:.0%} of their words"
            document.warn("similar_channels", f"{cause}; both were read")
        kept.append((channel, starts))


def _starts(segments: list[Segment]) -> _Starts:
    starts: _Starts = defaultdict(list)
    for segment in segments:
        for word in (segment,) if segment.is_word else split(segment):
            starts[plain(word.text)].append(word.start or 0.0)
    return {text: sorted(times) for text, times in starts.items()}


def _shared(ours: _Starts, theirs: _Starts) -> float:
    matches = 0
    for text in ours.keys() & theirs.keys():
        left, right = ours[text].copy(), theirs[text].copy()
        while left and right:
            if abs(left[-1] - right[-1]) <= 1.0:
                matches += 1
                del left[-1], right[-1]
            else:
                (left if left[-1] > right[-1] else right).pop()
    return matches / max(sum(map(len, ours.values())), sum(map(len, theirs.values())), 1)
