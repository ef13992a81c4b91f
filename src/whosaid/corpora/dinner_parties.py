"""What CHiME-6 and DiPCo share: dinner parties, transcribed in one JSON file a session."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lhotse import SupervisionSegment
from lhotse.utils import add_durations

from whosaid import formats
from whosaid.corpora.manifest import manifest_lines
from whosaid.corpora.search import find_below, single_copy
from whosaid.files import explained, read_bytes
from whosaid.formats.document import Document
from whosaid.formats.rows import plain

SAMPLING_RATE = 16_000


def find_sessions(splits: Mapping[str, Sequence[str]], folder: Path) -> dict[str, Path]:
    known = {session for sessions in splits.values() for session in sessions}
    files = [path for path in find_below(folder, "S??.json") if path.stem in known]
    # CHiME-8's `devices` and `transcriptions_scoring`, and hypotheses, have the same file names.
    files = [path for path in files if "transcriptions" in path.relative_to(folder).parts] or [
        path for path in files if path.parent in (folder, *map(folder.joinpath, splits))
    ]
    sessions = sorted({path.stem for path in files})
    return {
        session: single_copy([path for path in files if path.stem == session])
        for session in sessions
    }


def open_transcription(path: Path) -> Document:
    document = Document(str(path), read_bytes(str(path)))
    document.takes_options = False
    if not document.rows:
        raise document.error("is not a JSON list of utterances")
    return document


def has_times_by_device(document: Document) -> bool:
    first = document.rows[0]
    return any(plain(name) == "starttime" and isinstance(first[name], dict) for name in first)


def supervision_lines(session: str, document: Document, channels: int) -> str:
    supervisions = []
    for index, segment in enumerate(formats.read(document, "seglst")):
        if segment.start is None or segment.end is None or segment.text is None:
            cause = "the utterance lacks its start_time, end_time or words"
            raise document.error(cause, document.line_of_row(index))
        duration = add_durations(segment.end, -segment.start, sampling_rate=SAMPLING_RATE)
        labels = dict(segment.labels or {})
        gender = labels.pop("gender", None)
        supervision = SupervisionSegment(
            id=f"{session}-{index}",
            recording_id=session,
            start=segment.start,
            # Lhotse allows no supervision without duration, and its words must still count.
            duration=max(duration, 1 / SAMPLING_RATE),
            channel=list(range(channels)),
            text=segment.text,
            language="English",
            speaker=segment.speaker,
            gender=gender,
            custom=labels or None,
        )
        supervisions.append(supervision)
    with explained(document.name):
        return manifest_lines(supervisions)
