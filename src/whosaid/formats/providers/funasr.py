"""FunASR: a result for each file, whose `sentence_info` has speakers and milliseconds."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, has, scaled
from whosaid.formats.rows import label, text
from whosaid.model.segments import Segment


class Sentence(Struct):
    text: str | list[str] | None = None
    sentence: str | None = None
    start: Time = None
    end: Time = None
    spk: Speaker = None


class Result(Struct):
    key: Speaker = None
    text: str | None = None
    sentence_info: list[Sentence] | None = None


def detect(document: Document) -> bool:
    return any(has(row, "sentence_info") for row in document.rows[:20])


def read(document: Document) -> list[Segment]:
    several = isinstance(document.json, list)
    results = document.parse(list[Result]) if several else [document.parse(Result)]
    # The key of audio that came without a file is made up, so a lone result goes by its file.
    keys = [label(result.key) for result in results] if results[1:] else [None]
    if len(set(keys)) < len(keys):
        raise document.error("has several results under one key; give each its recording's name")
    return [
        Segment(
            label(one.spk),
            text(one.text or one.sentence or ""),
            scaled(one.start, 1000),
            scaled(one.end, 1000),
            key,
        )
        for key, result in zip(keys, results, strict=True)
        for one in result.sentence_info or [Sentence(result.text)]
    ]
