"""Replies that hold no transcript: errors, jobs that are still running, acknowledgements."""

import re
from collections.abc import Mapping
from typing import Any

from whosaid.formats.document import Document, UnfinishedError
from whosaid.formats.providers import dig
from whosaid.formats.rows import plain
from whosaid.model.problems import quoted, redact

_FAILED = {"error", "failed", "rejected", "deleted", "expired", "cancelled", "canceled"}
_RUNNING = {"queued", "processing", "inprogress", "running", "notstarted", "pending"}
_DONE = {"completed", "done", "succeeded", "transcribed"}
_ERRORS = ("errmsg", "error", "failurereason", "failuredetail", "failure", "errors", "errorcode")
_TALK = re.compile("err|fail|message|msg|detail|reason|warning|prompt|name|description|config")
_WORDS = re.compile("text|transcript|transcription|words?")
_IDS = {"id", "requestid", "transcriptid", "transcriptionid", "transcriptionjobname", "self"}
_ACKNOWLEDGEMENT = {*_IDS, "message", "resulturl", "event", "payload", "name", "status"}
_ERROR_KEY = re.compile(
    r"(?:err(?:or)?|status|failure|fault)?(?:code|status|reason|message|msg|details?|description"
    r"|type|title|name|string|id)?|requestid|traceid|timestamp|path|success"
)
_HTTP_ERROR = re.compile(
    r"(?:(?:HTTP\S*|Error|ERROR)\W+){0,2}[45]\d\d\W+(?:Unauthorized|Forbidden|Not Found|Bad Request"
    r"|Too Many Requests|Payment Required|Internal Server Error|Bad Gateway|Service Unavailable"
    r"|Gateway Time|Request Time|(?:Client|Server) Error)"
)
_REFUSAL = re.compile(r"(?i)invalid|incorrect|unauthori[sz]ed|denied|forbidden|expired|error")
_KEY = re.compile(r"(?i)\b(?:key|token|credentials?|secret|bearer)\b")
_TOKEN = re.compile(r"(?<![\w*-])(?=[\w*-]*\d)(?=[\w*-]*[A-Za-z])[\w*-]{20,}", re.ASCII)
"""What nobody says aloud."""


def check(document: Document, reply: Any) -> None:
    """Raise `UnfinishedError` if a reply says that its job failed or has not finished."""
    fields = _fields(reply)
    status = plain(_status(fields))
    reason = next(filter(None, (_reason(fields.get(key)) for key in _ERRORS)), None)
    if status in _FAILED or (reason and status not in _DONE):
        raise failed(document, _reason(fields.get("message")) or reason)
    if status in _RUNNING or fields.get("done") is False:
        raise UnfinishedError(f"the job has not finished ({status or 'running'})", document.name)


def check_unknown(document: Document) -> None:
    """Raise `UnfinishedError` if JSON that no reader knows is a service's reply about a job."""
    reply = document.json
    if _has_content(reply):
        return  # It may be a finished job of a provider that whosaid does not know.
    reply = dig(reply, "TranscriptionJob") or dig(reply, "job") or reply
    check(document, dig(reply, "properties"))
    check(document, reply)
    fields = _fields(reply)
    if "detail" in fields or ("message" in fields and {"statuscode", "code"} & fields.keys()):
        raise failed(document, _reason(fields.get("detail") or fields.get("message")))
    if {*_IDS, "payload"} & fields.keys() and (
        fields.keys() <= _ACKNOWLEDGEMENT or plain(_status(fields)) in _DONE
    ):
        cause = "is a reply about a job, not its transcript; save the job's result"
        raise UnfinishedError(cause, document.name)


def check_loose(document: Document) -> None:
    """Raise `UnfinishedError` for an error that would pass for text, or for speakers' texts."""
    keys = _fields(document.json).keys()
    is_error = keys and all(map(_ERROR_KEY.fullmatch, keys)) and any(map(_TALK.search, keys))
    text = document.text.strip()
    names_a_key = all(pattern.search(text) for pattern in (_REFUSAL, _KEY, _TOKEN))
    if is_error or names_a_key or _HTTP_ERROR.match(text):
        raise failed(document, text)


def failed(document: Document, reason: str | None) -> UnfinishedError:
    said = " ".join(redact((reason or "")[:5000]).split())
    because = quoted(said, 300) if said else "no reason was given"
    return UnfinishedError(f"the job failed: {because}", document.name)


def _has_content(value: Any, key: str = "") -> bool:
    """Whether any text of several words stands under a key that is not for messages."""
    if isinstance(value, Mapping):
        return any(
            _has_content(inner, plain(name))
            for name, inner in value.items()
            if not _TALK.search(plain(name))
        )
    if isinstance(value, list):
        return len(value) > 5 or any(_has_content(inner, key) for inner in value)
    return isinstance(value, str) and (
        value.count(" ") > 1 or (bool(value) and _WORDS.fullmatch(key) is not None)
    )


def _fields(reply: Any) -> dict[str, Any]:
    items = reply.items() if isinstance(reply, Mapping) else ()
    return {plain(key): value for key, value in items if value is not None}


def _status(fields: dict[str, Any]) -> str:
    status = fields.get("status") or fields.get("transcriptionjobstatus")
    status = getattr(status, "value", status)  # An SDK's enum.
    return status if isinstance(status, str) else ""


def _reason(error: Any) -> str | None:
    error = dig(error, 0) or error
    reason = dig(error, "message") or dig(error, "msg") or dig(error, "code") or error
    return str(reason) if reason and isinstance(reason, str | int) else None
