"""Transcripts held in Python objects, as the plain lists and dicts that the readers know."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from whosaid.model.problems import InputError

_ATTRIBUTES = (
    *("session", "session_id", "recording_id", "speaker", "speaker_id", "text", "words"),
    *("start", "start_time", "end", "end_time", "duration"),
)


def as_json(transcript: Any, name: str) -> Any:
    if hasattr(transcript, "to_pylist"):  # An Arrow table.
        return transcript.to_pylist()
    if hasattr(transcript, "iterrows"):  # A pandas frame, whose empty cells are NaN.
        named = transcript.reset_index() if any(transcript.index.names) else transcript
        rows = named.astype(object).where(named.notna(), None).to_dict("records")
        return [
            {k: v.tolist() if hasattr(v, "tolist") else v for k, v in row.items()} for row in rows
        ]
    if hasattr(transcript, "to_dicts"):  # A Polars frame, or one of Lhotse's sets.
        return list(transcript.to_dicts())
    if hasattr(transcript, "itertracks"):  # pyannote's Annotation.
        session = {"session_id": transcript.uri} if transcript.uri else {}
        return [
            session | {"speaker": speaker, "start_time": span.start, "end_time": span.end}
            for span, _, speaker in transcript.itertracks(yield_label=True)
        ]
    if hasattr(transcript, "to_seglst"):  # Any of MeetEval's formats.
        return _seglst_rows(transcript)
    if (dumped := _dump(transcript)) is not None:
        return dumped
    if isinstance(transcript, Iterable) and not isinstance(transcript, bytes):
        return [item if type(item) is dict else _row(item, name) for item in transcript]
    if transcript is None:
        cause = "is None; a provider gives no utterances if the job failed or had no speaker labels"
        raise InputError(f"{cause}, so pass the whole transcript", name)
    kind = type(transcript).__name__
    raise InputError(f"is a {kind}; give a path, a {{speaker: text}} dict or segments", name)


def _dump(item: Any) -> dict[str, Any] | None:
    """The JSON that an object of an SDK or of Lhotse stands for."""
    if isinstance(item, dict):
        return dict(item)
    kind: Any = type(item)  # Google's messages have `to_dict` on their class only.
    if hasattr(kind, "json_response"):  # AssemblyAI's Transcript.
        return dict(item.json_response)
    if hasattr(kind, "model_dump"):
        return dict(item.model_dump(mode="json", by_alias=True, warnings=False))
    for method in ("as_dict", "to_dict", "dict"):  # Azure; Lhotse, Google and others; pydantic 1.
        if callable(dump := getattr(kind, method, None)):
            return dict(dump(item))
    if dataclasses.is_dataclass(item) and not isinstance(item, type | Iterable):  # Speechmatics.
        return dataclasses.asdict(item)
    return dict(item) if isinstance(item, Mapping) else None


def _seglst_rows(transcript: Any) -> list[dict[str, Any]]:
    rows = [dict(row) for row in transcript.to_seglst()]
    if type(transcript).__name__ == "RTTM":  # It gives "<NA>" for the words that it lacks.
        rows = [{key: row[key] for key in row if key != "words"} for row in rows]
    return rows


def _row(item: object, name: str) -> dict[str, Any]:
    if (row := _dump(item)) is not None:
        return row
    row = {field: getattr(item, field) for field in _ATTRIBUTES if hasattr(item, field)}
    if "text" in row:
        row.pop("words", None)
    elif "words" not in row and "speaker" not in row:
        raise InputError(
            f"holds a {type(item).__name__}, not a segment with speaker and text", name
        )
    return row
