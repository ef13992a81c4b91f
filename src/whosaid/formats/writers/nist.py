"""STM and RTTM. Their fields are split by spaces, and nothing in them can be escaped."""

from collections.abc import Iterator

from whosaid.formats import stm
from whosaid.formats.nist import ABSENT
from whosaid.formats.writers.output import DIGITS, Output, Sessions
from whosaid.formats.writers.turns import joined
from whosaid.model.segments import TURN_PAUSE
from whosaid.model.speech import WORD_GAP

_INSTEAD = "write SegLST (.json) or a Lhotse manifest (.jsonl) instead"


def write_stm(sessions: Sessions, output: Output) -> bytes:
    lines = []
    for session, speaker, start, end, text in _records(sessions, output, "STM", TURN_PAUSE):
        if text.lower() == stm.UNSCORED or (text and stm.LABELS.fullmatch(text.split()[0])):
            place = f'the segment at {_time(start)} s of "{session}"'
            raise output.error(f"{place} starts with what STM takes for a label; {_INSTEAD}")
        lines.append(f"{session} 1 {speaker} {_time(start)} {_time(end)} {text}".rstrip() + "\n")
    return "".join(lines).encode()


def write_rttm(sessions: Sessions, output: Output) -> bytes:
    """Only the pauses that DER bridges by default are bridged, so the file keeps its score."""
    return "".join(
        f"SPEAKER {session} 1 {_time(start)} {_time(end - start)} <NA> <NA> {speaker} <NA> <NA>\n"
        for session, speaker, start, end, _ in _records(sessions, output, "RTTM", WORD_GAP)
    ).encode()


def _records(
    sessions: Sessions, output: Output, format: str, pause: float
) -> Iterator[tuple[str, str, float, float, str]]:
    renamed = 0
    for session, segments in sessions.items():
        if len(session.split()) != 1 or session[0] in ";#[{":
            cause = (
                f'the session id "{session}" has a space or starts as a comment does in {format}'
            )
            raise output.error(f"{cause}; change it with --session-pattern, or {_INSTEAD}")
        speakers = {segment.speaker for segment in segments}
        names = {name: "_".join(name.split()) for name in speakers if name is not None}
        if len({ABSENT, *names.values()}) <= len(names):
            cause = f'two speakers of "{session}", or one and none, would be the same in {format}'
            raise output.error(f"{cause}; {_INSTEAD}")
        renamed += sum(name != names[name] for name in names)
        for turn in joined(segments, pause):
            text = " ".join((turn.text or "").split())
            if (turn.start is None or turn.end is None) and (text or len(segments) > 1):
                cause = f'{format} needs start and end times, which "{session}" lacks'
                raise output.error(f"{cause}; {_INSTEAD}")
            start, end = (round(time or 0.0, DIGITS) for time in (turn.start, turn.end))
            speaker = ABSENT if turn.speaker is None else names[turn.speaker]
            yield session, speaker, start, max(start, end), text
    if renamed:
        output.warn("speakers_renamed", f"{format} has no spaces in names: they were written as _")


def _time(time: float) -> str:
    """At least three decimals, and never an exponent."""
    whole, _, decimals = f"{time:.{DIGITS}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0'):0<3}"
