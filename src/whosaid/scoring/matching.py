"""Decide, from the files' summaries, which hypothesis belongs to which session."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whosaid.model.problems import InputError, Problem, some
from whosaid.scoring import devices, holdings, ids, strays
from whosaid.scoring.holdings import Sessions
from whosaid.scoring.summaries import FileSummary
from whosaid.scoring.support import Support, support_of

Routes = dict[str, dict[str, tuple[str, ...]]]
"""For each file, the sessions that each of its ids is scored as. The other ids are not scored.

Only a reference that several devices share has more than one.
"""

Remark = tuple[str | None, Problem]
"""A problem, and the session that it concerns."""


class Reference(NamedTuple):
    sessions: Sessions
    routes: Routes
    remarks: list[Remark]


class Match(NamedTuple):
    routes: Routes
    support: Support
    remarks: list[Remark]


def settle_reference(
    summaries: Sequence[FileSummary], systems: Iterable[Sequence[FileSummary]], location: str
) -> Reference:
    """The reference's sessions. `systems` is consumed only if their ids can settle a doubt."""
    others: list[dict[str, ids.Path]] = []
    sessions = holdings.index(summaries)
    if strays.are_possible(summaries) or holdings.could_join(sessions):
        for system in systems:
            theirs = holdings.paths(holdings.index(system))
            if not any(theirs.keys() == known.keys() for known in others):
                others.append(theirs)
    kept, skipped = strays.sort_out(summaries, others)
    if skipped:
        sessions = holdings.index(kept)
    if not sessions:
        raise InputError("the reference is empty: it has no session to score", location)
    if others:
        ours = holdings.paths(sessions)
        matched = {id for theirs in others for id in ids.same(ours, theirs).values()}
        for theirs in others:
            unmatched = [id for id in ours if id in sessions and id not in matched]
            sessions = holdings.joined(sessions, unmatched, theirs)
    holdings.check_kinds(sessions)
    return Reference(sessions, _routes(sessions), [(None, problem) for problem in skipped])


def shared_by_devices(
    reference: Reference, systems: Iterable[Sequence[FileSummary]], pattern: str
) -> Reference:
    sessions = devices.for_each_device(reference.sessions, systems, pattern)
    return Reference(sessions, _routes(sessions), reference.remarks)


def match(reference: Sessions, summaries: Sequence[FileSummary], location: str) -> Match:
    """One system's files against the reference's sessions."""
    ours = holdings.paths(reference)
    kept, skipped = strays.sort_out(summaries, [ours])
    hypothesis = holdings.index(kept)
    found = ids.same(ours, holdings.paths(hypothesis))
    if len(found) < len(hypothesis):
        unmatched = [id for id in hypothesis if id not in found]
        hypothesis = holdings.joined(hypothesis, unmatched, ours)
        found = ids.pair(ours, holdings.paths(hypothesis))
    holdings.check_kinds({id: hypothesis[id] for id in found})

    one_file = len(summaries) - len(skipped) == 1  # Failed jobs count as files.
    if not found and one_file and len(reference) == len(hypothesis) == 1:
        (id, theirs), (session, known) = *hypothesis.items(), *reference.items()
        if theirs[0].file.stem or known[0].file.stem:
            found[id] = session
    if hypothesis and not found:
        cause = (
            f"none of its sessions ({some(hypothesis)}) is in the reference ({some(reference)}); "
            "rename them, or map the ids with session_pattern"
        )
        labels = {
            name for summary in kept for part in summary.parts.values() for name in part.speakers
        }
        if labels and labels <= reference.keys():
            cause = (
                "has the names of sessions as its speakers; for {id: text}, set format to `table`"
            )
        raise InputError(cause, location)

    remarks: list[Remark] = [(None, problem) for problem in skipped]
    claimed: dict[str, str] = {}
    for id, held in hypothesis.items():
        file = held[0].file.file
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
    missing = sorted(reference.keys() - claimed.keys())
    if missing or len(found) < len(hypothesis):
        extra = [id for id in hypothesis if id not in found]
        _refuse_near_misses(missing, hypothesis, location)
        _refuse_near_misses(reference, extra, location)
    for session in missing:
        cause = f"the session {session} is missing, so all of it counts as deleted"
        remarks.append((session, Problem("warning", "missing_session", cause, location)))
    scored = {session: hypothesis[id] for session, id in claimed.items()}
    return Match(_routes(scored), support_of(reference, scored, location), remarks)


def _refuse_near_misses(sessions: Iterable[str], given: Iterable[str], location: str) -> None:
    """An id is neither missing nor extra if it is all but the same as two on the other side."""
    names = {ids.fold(id).rpartition("/")[2]: id for id in sessions}
    for id in given:
        session = names.get(ids.fold(id).rpartition("/")[2])
        if session and ("/" not in id or "/" not in session):
            cause = (
                f"{id} may be the session {session}, but another id is as near; "
                "give both sides the same ids and folders, or map them with session_pattern"
            )
            raise InputError(cause, location)


def _routes(sessions: Sessions) -> Routes:
    routes: Routes = {}
    for session, held in sessions.items():
        for summary, id in held:
            own = routes.setdefault(summary.file, {})
            own[id] = (*own[id], session) if id in own else (session,)
    return routes
