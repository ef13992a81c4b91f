"""One side's sessions, each with the files that hold it.

Two recordings stay apart though they share an id, and a file for each speaker makes one session.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid import files
from whosaid.model.problems import InputError
from whosaid.scoring import ids
from whosaid.scoring.summaries import FileSummary, PartSummary

_PIECE = re.compile(r"(?:part|pt|chunk|seg|segment|clip|split|page|utt|take)[ _-]?\d+", re.I)


class Holding(NamedTuple):
    """What one file has of a session, under the id that it has there."""

    file: FileSummary
    id: str

    @property
    def part(self) -> PartSummary:
        return self.file.parts[self.id]

    @property
    def path(self) -> ids.Path:
        folders = self.file.folders
        return tuple(self.id.split("/")) if folders is None else (*folders, self.id)


Sessions = dict[str, list[Holding]]


def index(summaries: Iterable[FileSummary]) -> Sessions:
    """Sessions by id. An id that stands in several folders takes their names: "mon/call"."""
    by_id: Sessions = {}
    for file in sorted(summaries, key=lambda summary: summary.file):
        for id in file.parts:
            name = id.rpartition("/")[2] if file.folders is None else id
            by_id.setdefault(name, []).append(Holding(file, id))
    sessions: Sessions = {}
    for id, holdings in by_id.items():
        paths = {holding.path for holding in holdings} if holdings[1:] else ()
        if len(paths) < 2:
            sessions[id] = holdings
            continue
        shared = min(ids.shared_length(paths), min(map(len, paths)) - 1)
        # Where every file has one name, as in "call-1/out.json", the folders alone are the ids.
        nameless = len(by_id) == 1 and all(h.file.stem and h.path[shared + 1 :] for h in holdings)
        for holding in holdings:
            name = "/".join(holding.path[shared : -1 if nameless else None])
            sessions.setdefault(name, []).append(holding)
    return sessions


def paths(sessions: Sessions) -> dict[str, ids.Path]:
    return {id: holdings[0].path for id, holdings in sessions.items()}


def could_join(sessions: Sessions) -> bool:
    """Whether `joined` may change anything, so that the other side's ids are worth a look."""
    return any(_is_one_voice(holdings) or "/" in id for id, holdings in sessions.items())


def joined(sessions: Sessions, unmatched: Iterable[str], others: Collection[str]) -> Sessions:
    """Make one session of the unmatched ids that the other side shows to be one recording."""
    known = {ids.fold(short): short for short in ids.without_shared_ending(others).values()}
    known |= {ids.fold(id): id for id in others}
    groups: dict[str, dict[str, str]] = {}
    for id in unmatched:
        first = sessions[id][0]
        if first.file.stem is None and id != first.id and first.file.folders is not None:
            # The id is written in files of several folders. Merging checks that their times agree.
            options = (
                [(first.id, "")] if first.part.has_times or first.part.speakers[1:] == () else []
            )
        elif _is_one_voice(sessions[id]):
            options = [(cut, id[len(cut) + 1 :]) for cut in ids.beginnings(id)]
            options += [(folder, first.id) for folder in first.path[-2:-1]]
        else:
            continue
        for session, ending in options:
            if ids.fold(session) in known:
                if not ending or _names_a_speaker(ending):
                    groups.setdefault(session, {})[id] = ending
                break
    usual = {ending for group in groups.values() if len(group) > 1 for ending in group.values()}
    sessions = dict(sessions)
    for session, group in groups.items():
        if session not in sessions and usual.issuperset(group.values()):
            sessions[session] = [holding for id in group for holding in sessions.pop(id)]
    return sessions


def speakers_of_files(parts: Mapping[str, PartSummary]) -> dict[str, str]:
    """A speaker's name for each file of a session, if their labels would make two people one.

    >>> silent = PartSummary(True, False, (), 0, None, None)
    >>> speakers_of_files({"c1_doctor.txt": silent, "c1_patient.txt": silent})
    {'c1_doctor.txt': 'doctor', 'c1_patient.txt': 'patient'}
    >>> speakers_of_files({"c1_part1.txt": silent, "c1_part2.txt": silent})
    {}
    """
    labels = [part.speakers for part in parts.values()]
    if any(one[1:] for one in labels) or len(set(labels)) == len(labels):
        return {}
    names = _distinct_words(list(parts))
    spans = sorted((p.start, p.end or 0.0) for p in parts.values() if p.start is not None)
    interleaved = any(b[0] < a[1] for a, b in pairwise(spans))
    if all(map(_PIECE.fullmatch, names)):
        return {}
    if not all(map(_names_a_speaker, names)) and not spans and not any(labels):
        cause = (
            f"and {list(parts)[1]} hold one session without speakers or times, and may be its "
            "speakers or its parts; end the files' names in the speaker's name, or in part1, part2"
        )
        raise InputError(cause, next(iter(parts)))
    return dict(zip(parts, names, strict=True)) if interleaved or not any(labels) else {}


def check_kinds(sessions: Sessions) -> None:
    """Refuse a session that two files would each give whole."""
    for id, holdings in sessions.items():
        for first, second in pairwise(holdings):
            if first.part.has_words != second.part.has_words:
                with_words, first = (first, second) if first.part.has_words else (second, first)
                cause = f"has the session {id} without words, and {with_words.file.file} with them"
            elif first.file.format != second.file.format or (
                first.file.stem
                and first.file.stem == second.file.stem
                and first.path == second.path
            ):
                cause = f"stands for the session {id}, as does {second.file.file}"
            else:
                continue
            raise InputError(f"{cause}; choose one kind of file with a glob", first.file.file)


def _is_one_voice(holdings: Sequence[Holding]) -> bool:
    """Whether a session is one file, named by it, with at most one label."""
    return not holdings[1:] and bool(holdings[0].file.stem) and not holdings[0].part.speakers[1:]


def _names_a_speaker(ending: str) -> bool:
    return any(map(str.isalpha, ending)) and not _PIECE.fullmatch(ending)


def _distinct_words(urls: Sequence[str]) -> list[str]:
    """Each file's path without the words with which all of them begin and end."""
    paths = [f"{os.path.dirname(url)}/{files.stem(url)}" for url in urls]
    words = [re.findall(r"[^\W\d_]+[ _-]?\d+|[^\W_]+", path) for path in paths]
    head = ids.shared_length(words)
    tail = ids.shared_length([one[head:][::-1] for one in words])
    return ["_".join(one[head : len(one) - tail]) or one[-1] for one in words]
