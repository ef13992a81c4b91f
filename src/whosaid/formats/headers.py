"""What a column's name suggests that it holds. The cells have the last word."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from whosaid.formats.rows import LABELS, plain

Side = Literal["reference", "hypothesis"]
TIMES = ("start", "end", "duration")

_SIDES: dict[Side, str] = {
    "hypothesis": "prediction|predicted|pred|hypothesis|hyp|asr|recognized",
    "reference": "reference|ref|groundtruth|truth|true|gt|gold|target",
}
_WHOLE_WORD = {
    side: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])", re.IGNORECASE)
    for side, words in _SIDES.items()
}
_KEY = "(?:ids?|uuid|name|label|tag|key|no|number|index|idx|path|role)*"
_UNIT = (
    "(?:time|timestamps?|timecode|ts|offset|at|in)*"
    "(?:(?P<ms>ms|msec|millis|milliseconds)|s|secs?|seconds|(?:hh)?mmss(?:ms)?)?"
)
_OF = "(?:segment|seg|word|audio|utterance|turn|time|timestamps?|t|x)?"

# Each field's names, the surest first.
_NAMES = {
    "start": (
        f"{_OF}(?:start|begin|onset){_UNIT}",
        f"[tx]min|sttime|{_OF}from|(?:offset|delay){_UNIT}",
        f"(?:time|timestamp|timecode|ts){_UNIT}",
    ),
    "end": (f"{_OF}(?:end|stop){_UNIT}", f"[tx]max|entime|{_OF}to"),
    "duration": (f"{_OF}(?:duration|dur){_UNIT}",),
    "session": (
        "session(?:id|name)?",
        "(?:recording|meeting|call|conversation|interview|episode)" + _KEY + "|dialog(?:ue)?id",
        "(?:audio|file|wav|path)+" + _KEY,
    ),
    "speaker": (
        "(?:word|segment)?speakers?(?:id)?",
        "(?:speaker|spkr?|talker|sprecher|locuteur|hablante)s?" + _KEY,
        "(?:participant|person|who|name|voice)" + _KEY,
        "role|agentcustomer|channel(?:id)?",
    ),
    "text": (
        "texts?|words",
        "(?:transcript|transcription|utterance|sentence|content)s?(?:text)?|texte|texto",
        "dialog(?:ue)?|speech|(?:whatwas)?said|quote",
        "(?:punctuated)?word|token",
    ),
}
_PATTERNS = [
    (field, rank, re.compile(pattern))
    for field, patterns in _NAMES.items()
    for rank, pattern in enumerate(patterns)
]
_RELATED = {"text": re.compile("text|transcript"), "speaker": re.compile("speaker|spk")}
RELATED = 9
"""The rank of a name such as `text_norm`, which may be the field or only be about it."""


class Meaning(NamedTuple):
    field: str | None = None
    rank: int = 0
    side: Side | None = None
    """Whose it is, in a table that has the truth beside a system's output."""
    in_milliseconds: bool = False


@lru_cache(maxsize=4096)
def meaning(name: str) -> Meaning:
    """
    >>> meaning("Speaker ID").field, meaning("pred_text").side, meaning("colour").field
    ('speaker', 'hypothesis', None)
    >>> meaning("StTime").field, meaning("EnTime").field
    ('start', 'end')
    >>> meaning("BeginOffsetMillis")
    Meaning(field='start', rank=0, side=None, in_milliseconds=True)
    """
    bare = plain(name[:80])
    if bare in LABELS:
        return Meaning(LABELS[bare])
    if found := _exactly(bare):
        return found
    for side, words in _SIDES.items():
        rest = re.sub(f"^(?:{words})s?(?=$|[^p])|(?:{words})$", "", bare, count=1)
        if bare not in (rest, "true") and (found := _exactly(rest or "speech")):
            return found._replace(side=side)
    # As in "Start (ms after the bell)", and in "offsets.from" for a field of an object.
    aside = re.fullmatch(r"([^()]++)\((.*)\)\s*", name[:200])
    inner = _exactly(plain(aside[1] if aside else name[:200].rpartition(".")[2]))
    if inner and inner.field in TIMES:
        in_ms = aside and re.search(r"\b(ms|milli\w*)\b", aside[2])
        return inner._replace(in_milliseconds=inner.in_milliseconds or bool(in_ms))
    if whose := next((s for s, words in _WHOLE_WORD.items() if words.search(name[:200])), None):
        return Meaning("speaker" if _RELATED["speaker"].search(bare) else "text", RELATED, whose)
    related = (field for field, pattern in _RELATED.items() if pattern.search(bare))
    return Meaning(next(related, None), RELATED)


def fields(names: Iterable[object]) -> set[str]:
    """The fields that some name surely stands for."""
    meanings = map(meaning, map(str, names))
    return {one.field for one in meanings if one.field and one.rank != RELATED}


def _exactly(bare: str) -> Meaning | None:
    for field, rank, pattern in _PATTERNS:
        if found := pattern.fullmatch(bare):
            return Meaning(field, rank, None, bool(found.groupdict().get("ms")))
    return None
