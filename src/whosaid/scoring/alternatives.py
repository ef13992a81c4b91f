"""Settle a reference's alternatives and optional words, for one system.

Every metric scores the same reading: the one with the fewest errors by cpWER, or by WER if that is
the headline.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, product
from typing import NamedTuple

import msgspec
import numpy as np

from whosaid.metrics import METRICS, readings
from whosaid.model import limits
from whosaid.model.ragged import sizes_of, spans_of
from whosaid.model.segments import Segment, Segments
from whosaid.model.streams import Streams
from whosaid.scoring.concatenating import concatenate, in_units
from whosaid.scoring.gathering import Transcripts
from whosaid.scoring.normalizing import normalize
from whosaid.settings import Settings
from whosaid.text.sessions import Rules, each_normalized

TOGETHER = 32
"""So many readings of neighbouring choices are normalized whole, so that rules can span them."""

_OVERHEAD = 500
"""What a step in Python costs, in pairs of words."""


class _Wording(NamedTuple):
    text: str
    unsaid: str
    """The optional words that it leaves out."""


def settled(
    reference: Transcripts, hypothesis: Streams, headline: str | None, settings: Settings
) -> Streams | None:
    """The reference's streams in the reading that is nearest to the hypothesis."""
    rules = Rules(settings.normalizer, settings.replacements, reference.batch.rules)
    numbers = defaultdict[str, int](count(len(hypothesis.vocabulary)).__next__)
    numbers.update(zip(hypothesis.vocabulary, count()))

    segments, unsaid = Segments(reference.segments), defaultdict[object, int](int)
    as_one = METRICS[headline or "cpwer"].needs_order
    for session, (a, b) in enumerate(spans_of(reference.bounds)):
        if not any(segment.choices for segment in segments[a:b]):
            continue
        slots = dict(enumerate(_within_limit(segments[a:b], hypothesis, session), a))
        texts = list({text: None for one in slots.values() for s in one for w in s for text in w})
        scored = in_units(each_normalized(texts, rules.function(rules.name(session))), settings)
        ids = {
            text: np.array([numbers[word] for word in words.split()], np.uint32)
            for text, words in zip(texts, scored, strict=True)
        }
        streams = defaultdict[str | None, list[int]](list)
        for at in range(a, b):
            streams[None if as_one else segments[at].speaker].append(at)
        chosen = readings.nearest(
            [
                [[ids[wording.text] for wording in slot] for at in own for slot in slots[at]]
                for own in streams.values()
            ],
            _streams(hypothesis, session, as_one),
        )
        choices = chain.from_iterable(chosen)
        for at in chain.from_iterable(streams.values()):
            said = [slot[next(choices)] for slot in slots[at]]
            text = " ".join(wording.text for wording in said)
            segments[at] = msgspec.structs.replace(segments[at], text=text)
            unsaid[session, segments[at].speaker] += sum(len(ids[w.unsaid]) for w in said)

    read = replace(reference, segments=segments, texts=[s.text or "" for s in segments])
    found = concatenate(next(normalize([read], settings)), settings).streams
    if found is None:
        return None
    keys = zip(found.stream_session.tolist(), found.speakers, strict=True)
    return replace(found, unsaid=np.array([unsaid[key] for key in keys], np.intp))


def _within_limit(
    segments: Sequence[Segment], hypothesis: Streams, session: int
) -> Iterator[list[list[_Wording]]]:
    """Each segment's slots. Every word of every wording is compared with every hypothesis word."""
    written = int(sizes_of(hypothesis.session_words)[session])
    labels = int(sizes_of(hypothesis.session_streams)[session])
    pairs = 0
    for segment in segments:
        slots = []
        for slot in _slots(segment):
            slots.append(slot)
            words = sum(wording.text.count(" ") + 1 for wording in slot)
            pairs += words * (written + _OVERHEAD) + len(slot) * (labels + 10) * _OVERHEAD
            if pairs > limits.WORD_PAIRS:
                excess = "is over the limit of length for a reference with alternatives; split it"
                raise limits.SessionTooLargeError(session, excess)
        yield slots


def _slots(segment: Segment) -> Iterator[list[_Wording]]:
    """A segment in as few pieces as `TOGETHER` allows, each with all of its wordings."""
    wordings = [_Wording("", "")]
    for options in segment.choices or [[segment.text or ""]]:
        if len(options) > 1 and len(wordings) * len(options) > TOGETHER:
            yield wordings
            wordings = [_Wording("", "")]
        wordings = [
            _Wording(text, f"{unsaid} {options[0]}")
            if option is None
            else _Wording(f"{text} {option}".strip(), unsaid)
            for (text, unsaid), option in product(wordings, options)
        ]
    yield wordings


def _streams(side: Streams, session: int, as_one: bool) -> list[readings.Ids]:
    if as_one:
        return [side.words[slice(*side.session_words[session : session + 2])].copy()]
    own = side.positions[slice(*side.session_streams[session : session + 2])]
    return list(map(side.words.take, own))
