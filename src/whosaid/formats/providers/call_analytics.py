"""Amazon Transcribe Call Analytics and Contact Lens: turns by role, in milliseconds."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Time, dig, has, scaled
from whosaid.formats.words import attach, complete, mark, word
from whosaid.model.segments import Segment


class Item(Struct, rename="pascal"):
    content: str
    type: str | None = None
    begin_offset_millis: Time = None
    end_offset_millis: Time = None

    @property
    def span(self) -> tuple[Time, Time]:
        return scaled(self.begin_offset_millis, 1000), scaled(self.end_offset_millis, 1000)


class Turn(Item):
    participant_id: str | None = None
    participant_role: str | None = None
    items: list[Item] | None = None


def detect(document: Document) -> bool:
    turns = dig(document.json, "Transcript")
    return has(dig(turns, 0), "Content", "BeginOffsetMillis") or (
        turns == [] and has(document.json, "JobStatus")
    )


def read(document: Document) -> list[Segment]:
    segments = []
    for turn in document.parse(list[Turn], "Transcript"):
        speaker = turn.participant_id or turn.participant_role
        pieces = (
            (mark(item.content), True)
            if item.type == "punctuation"
            else (word(speaker, item.content, *item.span), False)
            for item in turn.items or ()
        )
        words = complete(attach(pieces), turn.content, *turn.span)
        segments += words or [Segment(speaker, turn.content, *turn.span)]
    return segments
