"""A Lhotse supervision manifest, written directly: importing Lhotse means importing torch."""

from typing import Any

from whosaid.formats.lhotse_supervisions import UNTIMED
from whosaid.formats.writers.output import DIGITS, Output, Sessions, json_rows
from whosaid.formats.writers.turns import joined
from whosaid.model.problems import some
from whosaid.model.segments import Segment


def write(sessions: Sessions, output: Output) -> bytes:
    rows, untimed = [], []
    for session, segments in sessions.items():
        turns = joined(segments)
        timed = all(turn.start is not None and turn.end is not None for turn in turns)
        rows += [_row(session, index, turn, timed) for index, turn in enumerate(turns)]
        if not timed:
            untimed.append(session)
    if untimed:
        cause = (
            f"Lhotse needs times, which {some(untimed)} lacks: those written only keep the order, "
            f'and their rows are marked "{UNTIMED}"'
        )
        output.warn("placeholder_times", cause)
    return json_rows(rows, as_lines=output.extension != "json")


def _row(session: str, index: int, turn: Segment, timed: bool) -> dict[str, Any]:
    custom: dict[str, Any] = dict(turn.labels or {}) | ({} if timed else {UNTIMED: True})
    start, duration = _span(turn.start or 0.0, turn.end or 0.0) if timed else (float(index), 1.0)
    times = zip((turn.text or "").split(), turn.word_times or (), strict=False)
    words = [[word, *_span(*time), None] for word, time in times]
    row = {
        "id": f"{session}-{index:06}",
        "recording_id": session,
        "start": start,
        "duration": max(duration, 10**-DIGITS),  # Lhotse refuses a duration of zero.
        "channel": 0,
        "text": turn.text,
        "language": custom.pop("language", None),
        "speaker": turn.speaker,
        "gender": custom.pop("gender", None),
        "custom": custom or None,
        "alignment": {"word": words} if words else None,
    }
    return {key: value for key, value in row.items() if value is not None}


def _span(start: float, end: float) -> tuple[float, float]:
    return round(start, DIGITS), round(round(end, DIGITS) - round(start, DIGITS), DIGITS)
