"""Telling a dialogue from the settings, headings and footers around it."""

import re

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]")
_HEADINGS = {
    *("id", "ids", "url", "uri", "at", "path", "file", "files", "filename", "folder", "dir"),
    *("title", "date", "time", "timestamp", "duration", "length", "created", "updated", "recorded"),
    *("name", "description", "version", "license", "licence", "source", "location", "place"),
    *("engine", "language", "languages", "lang", "locale", "format"),
    *("participants", "attendees", "speakers", "present", "topic", "subject", "keywords", "tags"),
    *("meeting", "session", "recording", "audio", "transcript", "transcriber", "corpus", "dataset"),
    *("note", "notes", "todo", "summary", "agenda", "comment", "comments", "status", "type"),
    *("project", "output", "input", "config", "settings", "diarization"),
    *("call", "sync", "interview", "episode", "podcast", "minutes", "generated", "sha", "checksum"),
    *("warning", "error", "info", "debug", "reminder", "usage", "example", "region", "device"),
    "by",
}
_BOILERPLATE = re.compile(
    r"transcribed by (https?://)?otter\.ai/?"
    r"|(?-i:[^\W\da-z_][^\s:]*+ ){1,5}(started|stopped) transcription"
    r"|(meeting|transcription) ended after \d[\d:]++\W*+"
    r"|(?-i:[A-Z ]{4,30}: .* - WATCH)(:.*)?"
    r"|\W*+page \d++( ?(of|/) ?\d++)?\W*+"
    r"|this editable transcript was computer generated.*"
    r"|\W*+(?-i:E)nd of (transcript|recording|interview|call|audio)\W*+",
    re.IGNORECASE,
)
_NO_SPEECH = re.compile(r"\d{1,4}([-./])\d\d?\1\d{2,4}\b[\d\s,:.APMTZapm+-]*|\w++://\S*+")
"""A date or a web address."""
_ROLES = {"model", "provider", "system", "author", "owner"}
"""These speak in some dialogues, and have a single word as their value in settings."""


def is_the_end(line: str) -> bool:
    return bool(_BOILERPLATE.fullmatch(line)) and "end" in line.lower()


def is_boilerplate(line: str) -> bool:
    """Whether a line is one that Otter, Teams, Meet, Fathom or a typist puts around the speech."""
    return _BOILERPLATE.fullmatch(line) is not None


def is_heading(name: str, value: str) -> bool:
    """Whether a label is what a header or a settings file has, rather than a speaker.

    >>> [is_heading(name, "2 March") for name in ("Date", "createdAt", "Alice", "Speaker 1")]
    [True, True, False, False]
    >>> is_heading("Provider", "acme"), is_heading("Provider", "Any pain?")
    (True, False)
    """
    words = _WORDS.findall(name[-60:])
    last = words[-1].lower() if words else ""
    if _NO_SPEECH.fullmatch(value[:200]):
        return True
    return last in _HEADINGS or (last in _ROLES and bool(re.fullmatch(r"\S*\w", value)))
