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


_GROUPS, _MACHINES = {"participants", "attendees", "speakers"}, {"audio", "recording", "device"}
"""These head a field, and are also how typists name a group or a machine that speaks."""
_TALK = re.compile(
    r"[?!]\W*+$|\b(?:i|me|my|we|our|you|your|let's|please|thanks?|yes|yeah|okay|ok|sure|hello|hi"
    r"|(?:good)?bye|good (?:morning|afternoon|evening)|mm-hmm|uh-huh)\b(?![-/])",
    re.IGNORECASE,
)
_NOTICE = re.compile(r"transcri|generated|copyright|©|confidential|://|www\.|\w@\w", re.IGNORECASE)


def sounds_spoken(text: str) -> bool:
    """Whether a text asks, answers or addresses someone, as titles and fields do not.

    >>> sounds_spoken("thank you"), sounds_spoken("Weekly call")
    (True, False)
    """
    return _TALK.search(text[:500]) is not None


def is_notice(text: str) -> bool:
    """Whether a text is about the document, though it may address the reader.

    >>> is_notice("Please check this transcript for errors."), is_notice("Okay, I am back.")
    (True, False)
    """
    return _NOTICE.search(text[:500]) is not None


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
    if not words[1:] and (
        (last in _GROUPS and _is_sentence(value)) or (last in _MACHINES and sounds_spoken(value))
    ):
        return False
    return last in _HEADINGS or (last in _ROLES and bool(re.fullmatch(r"\S*\w", value)))


def _is_sentence(value: str) -> bool:
    """Unlike a list of people, such as "Ana, Bo and me"."""
    if value.endswith(("?", "!")):
        return True
    first = value.replace(",", " ").partition(" ")[0]
    if re.search(r",| and | & ", value):
        return sounds_spoken(first) and first.lower() not in ("me", "i", "you")
    return sounds_spoken(value) or (value.endswith(".") and not re.search(r"[\d(]| [A-Z]", value))
