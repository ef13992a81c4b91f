"""Telling the transcripts in a folder from the notes, settings and licences beside them."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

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
    kinds, names = {_extension(one) for one in kept}, {one.stem for one in kept}
    numbered = bool(kept) and all(map(_is_numbered, kept))
    lacking: set[str] = set()
    in_parts: set[str] = set()
    for theirs in others:
        short = {id: ids.fold(name) for id, name in ids.without_shared_ending(theirs).items()}
        shared = {*ids.pair(sure, theirs), *ids.pair(theirs, sure).values()}
        for id in theirs.keys() - ids.same(sure, theirs).keys():
            (in_parts if id in shared else lacking).update((ids.fold(id), short[id]))
        # Their ids may end in a speaker's name.
        lacking.update(ids.fold(next(ids.beginnings(id), id)) for id in theirs.keys() - shared)

    def is_needed(one: FileSummary) -> bool:
        own = list(one.parts or [one.stem or ""])
        if one.parts and _stands_out(one, numbered) and _extension(one) not in kinds:
            return False  # Both sides may have their own info.json.
        if not others:
            return bool(one.parts) and not _is_about(one) and sure.keys().isdisjoint(own)
        own += [cut for id in own for cut in ids.beginnings(id)]
        own += [folder for folder in (one.folders or ())[-1:] if one.stem in names or not kept]
        # Beside a file for one speaker, one of the same kind may be the other speaker's.
        wanted = lacking | in_parts if one.unknown and _extension(one) in kinds else lacking
        return not wanted.isdisjoint(map(ids.fold, own))

    problems = []
    for one in sorted((one for one in summaries if one.file in doubtful), key=attrgetter("file")):
        file, needed = one.file, is_needed(one)
        if _is_about(one):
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
    numbered = sum(map(_is_numbered, read)) > len(read) / 2
    for one in read:
        count = sessions[one.format, _extension(one)]
        labels = [label for part in one.parts.values() for label in part.speakers]
        # As in {"call-1": "billing"}, which says something about each session.
        about_sessions = labels and stems.issuperset(labels) and one.stem not in labels
        if one.loose and (
            about_sessions
            or _stands_out(one, numbered)
            or count < most
            or (firm and count <= max(firm))
        ):
            odd.add(one.file)
    return odd


def _is_numbered(one: FileSummary) -> bool:
    return any(map(str.isdigit, "".join(one.parts) or one.stem or ""))


def _stands_out(one: FileSummary, others_are_numbered: bool) -> bool:
    """As `notes` does among `call-1` and `call-2`."""
    return others_are_numbered and not _is_numbered(one)


def _is_about(one: FileSummary) -> bool:
    return ABOUT_THE_FOLDER.fullmatch(one.stem or "") is not None


def _extension(one: FileSummary) -> str:
    return posixpath.splitext(one.file.partition("::")[0].removesuffix(".gz"))[1].lower()
