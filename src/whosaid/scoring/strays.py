"""Telling the transcripts in a folder from the notes, settings and licences beside them."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter

from whosaid.model.problems import InputError, Problem
from whosaid.scoring import holdings, ids
from whosaid.scoring.summaries import FileSummary

ABOUT_THE_FOLDER = re.compile(r"readme([._ -].*)?|licen[cs]e|copying|changelog|notice", re.I)
"""Names that usually belong to no recording."""

_ADVICE = re.compile(r';(?=[^"]*+(?:"[^"]*+"[^"]*+)*+\Z).*', re.DOTALL)
"""All from the first semicolon that is not in a quotation."""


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
    is_needed = _need(kept, others)
    problems = []
    for one in sorted((one for one in summaries if one.file in doubtful), key=attrgetter("file")):
        needed = is_needed(one)
        if needed and one.parts:
            kept.append(one)
        elif _is_about(one):
            cause = "is skipped: a file of this name is a session only if both sides have it"
            problems.append(Problem("note", "stray_file", cause, one.file))
        elif one.unknown and (needed or all(other.unknown for other in summaries)):
            raise InputError(one.unknown.cause, one.file, one.unknown.line)
        else:
            why = one.unknown.cause if one.unknown else "is unlike the transcripts beside it"
            cause = f"is skipped: it {_ADVICE.sub('', why)}"
            problems.append(Problem("warning", "stray_file", cause, one.file))
    return kept, problems


def _need(
    sure: Sequence[FileSummary], others: Sequence[dict[str, ids.Path]]
) -> Callable[[FileSummary], bool]:
    """A test of whether a doubtful file stands for a session that the sure ones do not give."""
    ours = holdings.paths(holdings.index(sure))
    extensions, stems = set(map(_extension, sure)), {one.stem for one in sure}
    numbered = all(map(_is_numbered, sure))
    lacking, in_parts = _not_covered(ours, others)

    def is_needed(one: FileSummary) -> bool:
        own = list(one.parts or [one.stem or ""])
        looks_alike = not sure or _extension(one) in extensions
        if not looks_alike and (_is_about(one) or (numbered and not _is_numbered(one))):
            return False  # Both sides may have their own README.md or info.json.
        if not others:
            return bool(one.parts) and not _is_about(one) and ours.keys().isdisjoint(own)
        own += [cut for id in own for cut in ids.beginnings(id)]
        own += [folder for folder in (one.folders or ())[-1:] if one.stem in stems or not sure]
        # Beside a file for one speaker, one of the same kind may be the other speaker's.
        wanted = lacking | in_parts if one.unknown and looks_alike else lacking
        return not wanted.isdisjoint(map(ids.fold, own))

    return is_needed


def _not_covered(
    ours: dict[str, ids.Path], others: Sequence[dict[str, ids.Path]]
) -> tuple[set[str], set[str]]:
    """The other side's ids that ours lack, and those that ours have only with an ending."""
    lacking: set[str] = set()
    in_parts: set[str] = set()
    for theirs in others:
        short = ids.without_shared_ending(theirs)
        shared = {*ids.pair(ours, theirs), *ids.pair(theirs, ours).values()}
        for id in theirs.keys() - ids.same(ours, theirs).keys():
            if id in shared:
                in_parts.update((id, short[id]))
            else:  # It may end in a speaker's name.
                lacking.update((id, short[id], next(ids.beginnings(id), id)))
    return set(map(ids.fold, lacking)), set(map(ids.fold, in_parts))


def _doubtful(summaries: Sequence[FileSummary]) -> set[str]:
    """Unknown files, and loose ones unless theirs is the usual format here."""
    odd = {one.file for one in summaries if one.unknown or (one.loose and _is_about(one))}
    read = [one for one in summaries if one.parts and one.file not in odd]
    if not any(one.loose for one in read):
        return odd
    sessions: Counter[tuple[str | None, str]] = Counter()
    for one in read:
        sessions[one.format, _extension(one)] += len(one.parts)
    firm = {(one.format, _extension(one)) for one in read if not one.loose}
    most, most_firm = max(sessions.values()), max(map(sessions.__getitem__, firm), default=0)
    stems = {one.stem for one in read}
    numbered = sum(map(_is_numbered, read)) > len(read) / 2
    for one in filter(attrgetter("loose"), read):
        count = sessions[one.format, _extension(one)]
        labels = [label for part in one.parts.values() for label in part.speakers]
        # As in {"call-1": "billing"}, which says something about each session.
        about_sessions = labels and stems.issuperset(labels) and one.stem not in labels
        stands_out = numbered and not _is_numbered(one)  # As `notes` does beside `call-1`.
        if about_sessions or stands_out or count < most or count <= most_firm:
            odd.add(one.file)
    return odd


def _is_numbered(one: FileSummary) -> bool:
    return any(map(str.isdigit, "".join(one.parts) or one.stem or ""))


def _is_about(one: FileSummary) -> bool:
    return ABOUT_THE_FOLDER.fullmatch(one.stem or "") is not None


def _extension(one: FileSummary) -> str:
    return posixpath.splitext(one.file.partition("::")[0].removesuffix(".gz"))[1].lower()
