"""Telling the transcripts in a folder from the notes, settings and licences beside them."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from whosaid.model.problems import InputError, Problem
from whosaid.scoring import holdings, ids
from whosaid.scoring.summaries import FileSummary

ABOUT_THE_FOLDER = re.compile(r"readme([._ -].*)?|licen[cs]e|copying|changelog|notice", re.I)
"""Names that usually belong to no recording."""


def are_possible(summaries: Sequence[FileSummary]) -> bool:
    """Whether `sort_out` needs to know what the other side has."""
    return bool(_doubtful(summaries))


def sort_out(
    summaries: Sequence[FileSummary], others: Sequence[dict[str, ids.Path]]
) -> tuple[list[FileSummary], list[Problem]]:
    """The transcripts, and a line for each file that is skipped.

    A doubtful file is a transcript if it gives a session that the other side has and that no
    surer file gives. If such a file cannot be read, that is an error. With no other side, any
    new session will do.
    """
    doubtful = _doubtful(summaries)
    if not doubtful:
        return list(summaries), []
    kept = [one for one in summaries if one.file not in doubtful]
    sure = holdings.paths(holdings.index(kept))
    kinds = {_extension(one) for one in kept}
    named = {one.file: one for one in summaries if one.file in doubtful}
    claims = {id: file for file, one in named.items() for id in one.parts or [one.stem or ""]}
    ours = {id: (*(named[file].folders or ()), id) for id, file in claims.items()} | sure
    wanted = {id for theirs in others for id in _shared(ours, theirs)}
    if not others:
        wanted = {id for one in named.values() if not _is_about(one) for id in one.parts}
    wanted -= sure.keys()
    problems = []
    for file, one in sorted(named.items()):
        needed = not wanted.isdisjoint(one.parts or [one.stem])
        if ABOUT_THE_FOLDER.fullmatch(one.stem or ""):
            if needed and one.parts and (not kinds or _extension(one) in kinds):
                kept.append(one)
            else:
                cause = "is skipped: a file of this name is a session only if both sides have it"
                problems.append(Problem("note", "stray_file", cause, file))
        elif one.unknown and (needed or all(other.unknown for other in summaries)):
            raise InputError(one.unknown.cause, file, one.unknown.line)
        elif needed:
            kept.append(one)
        else:
            why = one.unknown.cause if one.unknown else "is unlike the transcripts beside it"
            cause = f"is skipped: it {why.partition(';')[0]}"
            problems.append(Problem("warning", "stray_file", cause, file))
    return kept, problems


def _doubtful(summaries: Sequence[FileSummary]) -> set[str]:
    """Unknown files, and loose ones unless theirs is the usual format here."""
    odd = {one.file for one in summaries if one.unknown or (one.loose and _is_about(one))}
    read = [one for one in summaries if one.parts and one.file not in odd]
    if not any(one.loose for one in read):
        return odd
    sessions: Counter[tuple[str | None, str]] = Counter()
    for one in read:
        sessions[one.format, _extension(one)] += len(one.parts)
    firm = [sessions[one.format, _extension(one)] for one in read if not one.loose]
    most, stems = max(sessions.values()), {one.stem for one in read}
    for one in read:
        count = sessions[one.format, _extension(one)]
        labels = [label for part in one.parts.values() for label in part.speakers]
        # As in {"call-1": "billing"}, which says something about each session.
        about_sessions = labels and stems.issuperset(labels) and one.stem not in labels
        if one.loose and (about_sessions or count < most or (firm and count <= max(firm))):
            odd.add(one.file)
    return odd


def _is_about(one: FileSummary) -> bool:
    return ABOUT_THE_FOLDER.fullmatch(one.stem or "") is not None


def _shared(ours: dict[str, ids.Path], theirs: dict[str, ids.Path]) -> set[str]:
    """Our ids that the other side has, whichever side adds an ending."""
    return {*ids.pair(ours, theirs).values(), *ids.pair(theirs, ours)}


def _extension(one: FileSummary) -> str:
    return posixpath.splitext(one.file.partition("::")[0].removesuffix(".gz"))[1].lower()
