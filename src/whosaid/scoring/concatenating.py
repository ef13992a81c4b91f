"""Step 5: join each speaker's words into one stream."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from whosaid.model import limits
from whosaid.model.streams import Streams
from whosaid.model.vocabulary import content_order, encode
from whosaid.scoring.gathering import Brief, Transcript
from whosaid.settings import Settings


class Side(NamedTuple):
    """The reference or one hypothesis of a session, ready to be scored."""

    brief: Brief
    file: str | None
    streams: Streams
    digest: bytes


def concatenate(transcript: Transcript, settings: Settings) -> Side:
    brief = transcript.brief
    # Without a label or a word, as in a response to silence, there is no stream.
    segments = [s for s in transcript.segments if s.speaker is not None or (s.text or "").strip()]
    texts = [segment.text or "" for segment in segments]
    if settings.unit == "char":
        texts = [" ".join(text) for text in texts]
    names = [segment.speaker for segment in segments]
    said: dict[str | None, list[str]] = defaultdict(list)
    for name, text in zip(names, texts, strict=True):
        said[name].append(text)
    encoded = encode(texts)
    place = f"the session {brief.session}"
    limits.check_session(len(encoded.ids), len(said), brief.is_reference, place, transcript.file)

    # Speakers who say the same stay in the order in which they first speak.
    heard = list(said)
    speakers = [heard[at] for at in content_order(list(map(" ".join, said.values())))]
    numbers = {name: number for number, name in enumerate(speakers)}
    turn = np.array([segment.turn for segment in segments], np.int32)
    result = Streams(
        speakers=speakers,
        vocabulary=encoded.vocabulary(),
        words=encoded.ids,
        speaker=np.fromiter(map(numbers.__getitem__, names), np.int32, len(names)),
        size=encoded.sizes,
        start=np.array([segment.start for segment in segments], float),
        end=np.array([segment.end for segment in segments], float),
        turn=np.where(turn, turn + len(turn), np.arange(len(turn))).astype(np.int32),
        labels=[segment.labels for segment in segments],
        speech=transcript.speech,
        regions=brief.regions,
    )
    return Side(brief, transcript.file, result, transcript.digest)
