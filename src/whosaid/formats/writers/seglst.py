"""SegLST, MeetEval's own format."""

from typing import Any

from whosaid.formats.writers.output import DIGITS, Output, Sessions, json_rows
from whosaid.formats.writers.turns import joined
from whosaid.model.segments import Segment


def write(sessions: Sessions, output: Output) -> bytes:
    rows = [_row(session, turn) for session in sessions for turn in joined(sessions[session])]
    return json_rows(rows, as_lines=output.extension == "jsonl")


def _row(session: str, turn: Segment) -> dict[str, Any]:
    optional = {
        "start_time": turn.start and round(turn.start, DIGITS),
        "end_time": turn.end and round(turn.end, DIGITS),
        "words": turn.text,
        **(turn.labels or {}),
    }
    known = {key: value for key, value in optional.items() if value is not None}
    return {"session_id": session, "speaker": turn.speaker} | known
