"""Step 2: decide, from the files' contents, which hypothesis belongs to which session."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from whosaid.metrics import METRICS
from whosaid.model.problems import InputError, Problem, some
from whosaid.scoring.reading import Contents
from whosaid.settings import Settings

Sessions = dict[str, list[Contents]]
"""The files that hold each session id."""

Remark = tuple[str | None, Problem]
"""A problem, and the session that it concerns."""


class Match(NamedTuple):
    sessions: dict[str, str]
    """From a hypothesis's session id to the reference's."""
    scored: Sessions
    remarks: list[Remark]


def index(contents: Iterable[Contents]) -> Sessions:
    """One side's sessions. Files that would score the same words twice are an error."""
    sessions: Sessions = {}
    by_stem: dict[str, str] = {}
    for one in sorted(contents, key=lambda one: one.file):
        for id in one.sessions:
            sessions.setdefault(id, []).append(one)
        if one.sessions and one.stem and by_stem.setdefault(one.stem, one.file) != one.file:
            cause = (
                f"stands for the session {one.stem}, as does {by_stem[one.stem]}; choose one kind "
                "of file with a glob, or take ids from the folders with session_pattern"
            )
            raise InputError(cause, one.file)
    for id, holders in sessions.items():
        kinds = {one.sessions[id].words: one.file for one in holders}
        if len(kinds) > 1:
            cause = f"has the session {id} without words, and {kinds[True]} has it with words"
            raise InputError(f"{cause}; choose one kind of file with a glob", kinds[False])
    return sessions


def reference_sessions(
    contents: Sequence[Contents], hypotheses: Iterable[Contents], location: str
) -> tuple[Sessions, list[Remark]]:
    sessions = index(contents)
    remarks = strays(contents, {id for one in hypotheses for id in one.sessions} - sessions.keys())
    if not sessions:
        raise InputError("the reference is empty: it has no session to score", location)
    return sessions, remarks


def match(reference: Sessions, contents: Sequence[Contents], location: str) -> Match:
    hypothesis = index(contents)
    found = {id: session for id in hypothesis if (session := _session_of(id, reference))}
    one_file = sum(not one.unknown for one in contents) == 1  # Failed jobs count as files.
    if not found and one_file and len(reference) == len(hypothesis) == 1:
        (id, theirs), (session, ours) = *hypothesis.items(), *reference.items()
        if theirs[0].stem or ours[0].stem:
            found[id] = session
    missing = reference.keys() - found.values()
    remarks = strays(contents, expected=missing)
    if hypothesis and not found:
        cause = (
            f"none of its sessions ({some(hypothesis)}) is in the reference ({some(reference)}); "
            "rename them, or map the ids with session_pattern"
        )
        raise InputError(cause, location)

    claimed: dict[str, str] = {}
    for id, holders in hypothesis.items():
        file = holders[0].file
        if id not in found:
            cause = f"the session {id} is not in the reference, so it is not scored"
            remarks.append((id, Problem("warning", "extra_session", cause, file)))
        elif claimed.setdefault(session := found[id], id) != id:
            cause = (
                f"both {claimed[session]} and {id} match the session {session}; keep one, "
                "or merge them with session_pattern"
            )
            raise InputError(cause, file)
        elif id != session:
            cause = f"{id} is scored as the session {session}"
            remarks.append((session, Problem("note", "matched_id", cause, file)))
    for session in sorted(missing):
        cause = f"the session {session} is missing, so all of it counts as deleted"
        remarks.append((session, Problem("warning", "missing_session", cause, location)))
    return Match(found, {id: hypothesis[id] for id in found}, remarks)


def choose_metrics(settings: Settings, sides: Sequence[Sessions]) -> tuple[str, ...]:
    """The metrics for a reference and a hypothesis. One that they cannot support is an error."""
    wordless, untimed = None, None
    for sessions in sides:
        parts = [(one.file, one.sessions[id]) for id, ones in sessions.items() for one in ones]
        if parts and not any(offers.words for _, offers in parts):
            wordless = wordless or parts[0][0]
        untimed = untimed or next((file for file, offers in parts if not offers.times), None)
    metrics = settings.metrics_for(words=not wordless, times=not untimed)
    for metric in map(METRICS.__getitem__, metrics):
        if metric.words and wordless:
            raise InputError(f"has no words, which {metric.title} needs", wordless)
        if metric.times and untimed:
            why = "" if settings.metrics or not wordless else f", and {wordless} has no words"
            raise InputError(f"lacks start and end times, which {metric.title} needs{why}", untimed)
    return metrics


def _session_of(id: str, sessions: Collection[str]) -> str | None:
    """The session with this id, or the longest one that is this id without a suffix.

    >>> _session_of("S02_U06.CH1", {"S0", "S02", "S02_U06"})
    'S02_U06'
    """
    cuts = [len(id), *(at for at in reversed(range(len(id))) if id[at] in "_.-")]
    return next((id[:cut] for cut in cuts if id[:cut] in sessions), None)


def strays(contents: Sequence[Contents], expected: Collection[str]) -> list[Remark]:
    """Skip files in no known format, unless one is named for a missing session, or all are such."""
    hopeless = all(one.unknown for one in contents)
    remarks: list[Remark] = []
    for one in sorted(contents, key=lambda one: one.file):
        if one.unknown is None:
            continue
        if hopeless or _session_of(one.stem or "", expected):
            raise InputError(one.unknown.cause, one.file, one.unknown.line)
        cause = f"is skipped: it {one.unknown.cause.partition('; whosaid reads')[0]}"
        remarks.append((None, Problem("warning", "stray_file", cause, one.file)))
    return remarks
