"""CTM: lines of `session channel start duration word [confidence [type speaker]]`."""

from sys import intern

from whosaid.files import stem
from whosaid.formats import nist
from whosaid.formats.document import Document
from whosaid.model.segments import Segment

_LAYOUT = "a CTM line is `session channel start duration word [confidence [type speaker]]`"
_TYPES = {"lex", "frag", "fp", "un-lex", "for-lex", "non-lex", "misc", "noscore"}
_ABSENT = {nist.ABSENT, "NA", "null"}
_ALTERNATIVES = {"<ALT_BEGIN>", "<ALT>", "<ALT_END>"}


def detect(document: Document) -> bool:
    return nist.mostly(
        document,
        lambda fields: (
            _fits(fields) and (nist.are_numbers(fields, 2, 3) or fields[4].upper() in _ALTERNATIVES)
        ),
    )


def read(document: Document) -> list[Segment]:
    words, channels = [], []
    for line, fields in nist.records(document.each_line()):
        if fields[-1].upper() in _ALTERNATIVES:
            cause = f"has alternatives ({fields[-1]}), which only an STM reference may have"
            raise document.error(f"{cause}; keep one of each", line)
        if not _fits(fields):
            raise document.error(f"{_LAYOUT}; these {len(fields)} fields are not that", line)
        start = nist.time(document, "start time", fields[2], line)
        end = round(start + nist.time(document, "duration", fields[3], line), 9)
        speaker = fields[-1] if len(fields) > 6 else None
        if speaker in _ABSENT or (len(fields) == 7 and speaker in _TYPES):
            speaker = None
        if fields[6:7] != ["non-lex"]:
            speaker, text, session = speaker and intern(speaker), fields[4], intern(fields[0])
            words.append(Segment(speaker, text, start, end, session, True, line=line))
            channels.append(fields[1])
        else:
            document.leave_out("items of the type non-lex", 1)
    nist.set_channels(words, channels)
    if words and not any(word.speaker for word in words):
        _name_speakers(document, words, channels)
    return words


def _fits(fields: list[str]) -> bool:
    if len(fields) in (6, 7, 8):
        return nist.are_numbers(fields, 5) or fields[5] in _ABSENT
    return len(fields) == 5


def _name_speakers(document: Document, words: list[Segment], channels: list[str]) -> None:
    """Without a speaker field, a speaker is a channel or, as in MeetEval, a whole file."""
    sessions = {word.session for word in words}
    name = stem(document.name)
    if len(set(zip((word.session for word in words), channels, strict=True))) > len(sessions):
        for word, channel in zip(words, channels, strict=True):
            word.speaker = channel
    elif name not in sessions:
        for word in words:
            word.speaker = name
        document.warn("speaker_from_file", "has no speakers, so the file counts as one speaker")
