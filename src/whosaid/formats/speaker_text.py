"""JSON of `{speaker: text}`, `{session: {speaker: text}}` or `{recording: text}`."""

import json
import re
from functools import lru_cache
from typing import Any

from whosaid.files import is_media, without_extensions
from whosaid.formats import headers, load
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.metadata import is_heading
from whosaid.formats.names import NUMBERED, could_speak
from whosaid.formats.rows import label, plain
from whosaid.model.segments import Segment

MANY_KEYS = 10
"""More numbered ids than a conversation has people."""

# An object with one of these keys is some service's reply, not a list of speakers.
_REPLY_KEYS = {
    *("detail", "error", "errmsg", "id", "message", "requestid", "status", "text", "transcript"),
    *("fulltranscript", "rawtext", "totalbilledtime"),
}
_RECORDING = re.compile(r"(?:utt(?:erance)?|clip|sample|audio|file|call|session)[ _-]?\d\S*", re.I)
_ID = re.compile(
    r"(?i:rec(?:ording)?|meeting|conv(?:ersation)?|dialog(?:ue)?|interview|episode|seg(?:ment)?"
    r"|chunk|track|video|test|example|item)[ _-]?\d\S*"
    r"|(?!(?i:speaker|spk))(?:[^\W_]*\d[^\W_]*[_-]){2,}[^\W_]*\d[^\W_]*|[\da-f-]{32,36}"
)
"""What names a recording and no speaker, however few there are: rec_1, 1272-128104-0000, a UUID."""
_NAME_OR_LABEL = re.compile(r"\D*|(?:(?i:speaker|spkr?|s|p)[ _-]?|[A-Z])?\d\d?")
_LOCATION = re.compile(r"\w++://\S*+|\S*\.(wav|mp3|flac|m4a|mp4|ogg|json|jsonl|txt|csv|gz)")


def detect(document: Document) -> bool:
    if _is_by_recording(document) or _beside_text(document):
        return True
    if not _has_shape(document.json):
        return False
    sessions = [document.json] if _is_speakers(document.json) else document.json.values()
    # What a caller passes in Python is no stray file.
    return not (document.data and any(map(_is_settings, sessions)))


def read(document: Document) -> list[Segment]:
    if _is_by_recording(document):
        document.expect(load.SESSION, len(document.json))
        document.loose = document.ids_are_paths = True
        texts = document.json.items()
        return [Segment(None, text, session=without_extensions(id)) for id, text in texts]
    is_flat = isinstance(document.json, dict) and all(map(_is_text, document.json.values()))
    sessions = _sessions(document.json)
    if not sessions:
        raise document.error("is not a JSON object from each speaker to their text")
    doubtful = not document.is_format_given and _beside_text(document)
    if doubtful and all("text" in session for session in sessions):
        cause = (
            "has the key text beside keys that may be speakers; if all of them are, set format to "
            f"speaker-text, and if text alone holds the words, set {document.option} to text=text"
        )
        raise UnknownFormatError(cause, document.name)
    document.expect(load.LINE, document.data.count(b'"') // 2)
    # Someone who types a dialogue repeats a key, and a dict would keep only its last text.
    value = json.loads(document.text, object_pairs_hook=tuple) if document.data else document.json
    given = [(None, value)] if is_flat else _pairs(value)
    if not all(
        isinstance(speakers, dict | tuple) and all(_is_text(said) for _, said in _pairs(speakers))
        for _, speakers in given
    ):
        raise document.error("repeats a key, with a value that is not text")
    document.loose = True
    document.grouped = all(len(dict(_pairs(said))) == len(said) for _, said in given)
    return [
        Segment(label(speaker), text, session=label(session))
        for session, speakers in given
        for speaker, said in _pairs(speakers)
        for text in ([said or ""] if isinstance(said, str) or not said else said)
    ]


@lru_cache(maxsize=1024)
def could_be_speakers(keys: tuple[object, ...]) -> bool:
    names = [plain(key) for key in keys if key != "ID"]  # In capitals, it is someone's initials.
    columns = headers.fields(key for key in map(str, keys) if key.islower() and key[3:])
    return (
        _REPLY_KEYS.isdisjoint(names)
        and "text" not in columns
        and not any(map(_is_recording, keys))
    )


def _is_recording(key: object) -> bool:
    return is_media(str(key)) or _RECORDING.fullmatch(str(key)) is not None


def _pairs(value: Any) -> Any:
    return value.items() if isinstance(value, dict) else value


def _is_by_recording(document: Document) -> bool:
    """As in {"call-1.wav": "hello"}, where the keys are no speakers."""
    value = document.json
    if document.is_format_given or not isinstance(value, dict):
        return False
    if not all(
        isinstance(text, str) and not _LOCATION.fullmatch(text[:5000]) for text in value.values()
    ):
        return False
    many = document.data and len(value) >= MANY_KEYS
    return all(
        _is_recording(key)
        or (document.data and _ID.fullmatch(key))
        or (many and not _NAME_OR_LABEL.fullmatch(key))
        for key in value
    )


def _sessions(value: Any) -> list[dict[Any, Any]]:
    """Each session's texts by their keys, whatever those are; none if it has another shape."""
    if not isinstance(value, dict):
        return []
    found = [value] if all(map(_is_text, value.values())) else list(value.values())
    fits = all(isinstance(one, dict) and all(map(_is_text, one.values())) for one in found)
    return found if fits else []


def _beside_text(document: Document) -> bool:
    """Whether `text` stands among keys that are written as speakers are, as in {"text", "Bo"}."""
    sessions = [] if document.columns else _sessions(document.json)
    if not any("text" in session for session in sessions):
        return False
    others = {str(key) for session in sessions for key in session} - {"text"}
    return bool(others) and all(
        could_speak(key)
        and not (headers.fields([key]) and not NUMBERED.fullmatch(key))
        and not is_heading(key, "")
        for key in others
    )


def _has_shape(value: Any) -> bool:
    return _is_speakers(value) or (
        isinstance(value, dict) and all(map(_is_speakers, value.values()))
    )


def _is_settings(speakers: dict[str, Any]) -> bool:
    """Whether half of the entries are such as "language": "en", or name a file."""
    settings = [
        is_heading(key, said) or _LOCATION.fullmatch(said)
        for key, said in ((key, str(said)[:5000]) for key, said in speakers.items())
    ]
    return any(settings) and 2 * sum(map(bool, settings)) >= len(settings)


def _is_speakers(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and could_be_speakers(tuple(value))
        and all(map(_is_text, value.values()))
    )


def _is_text(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(utterance, str) for utterance in value)
    return value is None or isinstance(value, str)
