"""Join each speaker's words into one stream."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, count

import numpy as np

from whosaid.model import limits
from whosaid.model.ragged import Ints, bounds_of, owners, sizes_of, sums
from whosaid.model.segments import Segments
from whosaid.model.streams import Streams
from whosaid.model.terms import TERM_RATE
from whosaid.model.vocabulary import Encoded, content_order, encode
from whosaid.scoring.batches import Batch
from whosaid.scoring.gathering import Transcripts
from whosaid.scoring.lexicons import spaced
from whosaid.settings import Settings


@dataclass(frozen=True)
class Concatenated:
    """One side of a batch, ready to be scored."""

    batch: Batch
    streams: Streams | None
    """None if the batch has failed or has no session."""
    unsettled: Transcripts | None = None
    """A reference with alternatives, as it was gathered."""


def concatenate(transcripts: Transcripts, settings: Settings) -> Concatenated:
    batch, segments, bounds = transcripts.batch, transcripts.segments, transcripts.bounds
    if batch.failed or not batch.sessions:
        return Concatenated(batch, None)
    settings, texts = batch.side.settings or settings, transcripts.texts
    names = [segment.speaker for segment in segments]
    if None in names:  # Without a label or a word, as in a response to silence, there is no stream.
        kept = [n is not None or bool(text.strip()) for n, text in zip(names, texts, strict=True)]
        names, texts = list(compress(names, kept)), list(compress(texts, kept))
        segments, bounds = Segments(compress(segments, kept)), bounds_of(sums(kept, bounds))
    normalized, texts = texts, in_units(texts, settings)
    encoded = encode(texts)
    speaker, first_segments = _number_streams(names, owners(bounds), texts, encoded)
    streams = Streams(
        speakers=list(map(names.__getitem__, first_segments.tolist())),
        session_streams=bounds_of(
            np.bincount(owners(bounds)[first_segments], minlength=len(batch.sessions))
        ),
        vocabulary=encoded.vocabulary,
        words=encoded.ids,
        segments=segments,
        session_segments=bounds,
        speaker=speaker,
        size=sizes_of(encoded.bounds),
        speech=transcripts.speech,
    )
    if settings.unit == "char" and TERM_RATE in batch.metrics:
        streams = replace(streams, in_words=_in_words(streams, normalized))
    words, speakers = sizes_of(streams.session_words), sizes_of(streams.session_streams)
    if limits.exceeded(batch.side.is_reference, words=words.max(), speakers=speakers.max()):
        batch = batch.adding(
            problem
            for at in range(len(words))
            for problem in batch.over_limits(at, words=words[at], speakers=speakers[at])
        )
    return Concatenated(batch, None if batch.failed else streams, transcripts.unsettled)


def in_units(texts: list[str], settings: Settings) -> list[str]:
    """Texts in which whitespace parts what is counted: words, or characters."""
    return list(map(" ".join, texts)) if settings.unit == "char" else texts


def _in_words(characters: Streams, texts: list[str]) -> Streams | None:
    """None if each character is a word anyway."""
    found = encode(list(map(spaced, texts)))
    if len(found.ids) == len(characters.words):
        return None
    size = sizes_of(found.bounds)
    return replace(characters, vocabulary=found.vocabulary, words=found.ids, size=size)


def _number_streams(
    names: Sequence[str | None], session: Ints, texts: Sequence[str], encoded: Encoded
) -> tuple[Ints, Ints]:
    """Each segment's stream, and each stream's first segment.

    A session's streams are ordered by their words, and equal ones by who speaks first.
    """
    codes: dict[str | None, int] = defaultdict(count().__next__)
    label = np.fromiter(map(codes.__getitem__, names), np.intp, len(names))
    _, first, stream = np.unique(session * len(codes) + label, True, True)

    # The first word settles the order of most. A stream without words comes before all others.
    spoken = sizes_of(encoded.bounds).nonzero()[0]
    voiced, opening = np.unique(stream[spoken], return_index=True)
    openers = encoded.ids[encoded.bounds[spoken[opening]]]
    alphabet = np.zeros(len(encoded.vocabulary), np.intp)
    distinct = sorted(set(openers.tolist()), key=encoded.vocabulary.__getitem__)
    alphabet[distinct] = np.arange(1, len(distinct) + 1)
    key = session[first] * (len(distinct) + 1)
    key[voiced] += alphabet[openers]

    order = np.lexsort((first, key))
    same = (key[order[1:]] == key[order[:-1]]).nonzero()[0]
    if len(same):
        tied = np.zeros(len(first), bool)
        tied[order[same]] = tied[order[same + 1]] = True
        said: dict[int, list[str]] = defaultdict(list)
        for at in tied[stream].nonzero()[0].tolist():
            said[stream[at]].append(texts[at])
        rank = np.zeros(len(first), np.intp)
        rank[list(said)] = np.argsort(content_order(list(map(" ".join, said.values()))))
        order = np.lexsort((rank, key))
    return order.argsort()[stream], first[order]
