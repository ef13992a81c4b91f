"""The log of a chat with a language model, in which prompts and tools have roles but no voice."""

from collections.abc import Collection

from whosaid.formats.document import Document
from whosaid.model.segments import Segment

_MODELS = {"assistant", "model"}
_SILENT = {"system", "developer", "tool", "function"}


def spoken(
    document: Document, segments: list[Segment], speakers: Collection[str | None]
) -> list[Segment]:
    """The segments without those of the silent roles.

    Beside the user alone, `system` is the one who answers; and a turn that lasts was heard.
    """
    if not 1 < len(speakers) < 10:
        return segments
    roles = {(speaker or "").lower() for speaker in speakers}
    if not (roles & _MODELS and roles & _SILENT and roles <= {"user", *_MODELS, *_SILENT}):
        return segments
    kept = []
    for segment in segments:
        if (segment.speaker or "").lower() in _SILENT and segment.end in (None, segment.start):
            document.leave_out("a chat's prompts and tools", len((segment.text or "").split()))
        else:
            kept.append(segment)
    if len(kept) < len(segments):
        document.note("chat_roles", "a chat's prompts and tools are no speech, and were left out")
    return kept
