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

_ANYONE = re.compile(r"(?:speaker|spkr?|channel|unknown|default)?[ _-]?[a-z]?\d*", re.I)
"""A label that a tool gives to whoever is there."""
_DOCUMENT = re.compile(r".*(?:transcript|summary|notes|translation|raw|clean|final|text)", re.I)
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
    for file in _without_last_folders(sorted(summaries, key=lambda summary: summary.file)):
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


def _without_last_folders(summaries: list[FileSummary]) -> list[FileSummary]:
    """In "mon/hyp/call" and "tue/hyp/call", the folder "hyp" tells nothing apart."""
    folders = {summary.folders[::-1] for summary in summaries if summary.folders}
    shared = ids.shared_length(folders) if len(folders) > 1 else 0
    return [
        s._replace(folders=s.folders[:-shared]) if shared and s.folders else s for s in summaries
    ]


def paths(sessions: Sessions) -> dict[str, ids.Path]:
    return {id: holdings[0].path for id, holdings in sessions.items()}


def could_join(sessions: Sessions) -> bool:
    """Whether `joined` may change anything, so that the other side's ids are worth a look."""
    return any(_is_one_voice(holdings) or "/" in id for id, holdings in sessions.items())


def joined(sessions: Sessions, unmatched: Iterable[str], others: Collection[str]) -> Sessions:
    """Make one session of the unmatched ids that the other side shows to be one recording."""
    known = set(map(ids.fold, (*others, *ids.without_shared_ending(others).values())))
    groups: dict[str, dict[str, str]] = {}
    unconfirmed: dict[str, dict[str, str]] = {}
    for id in unmatched:
        if options := _wholes(id, sessions[id]):
            confirmed = [option for option in options if ids.fold(option[0]) in known]
            session, ending = (confirmed or options)[0]
            if _names_a_speaker(ending) or (confirmed and not ending):
                (groups if confirmed else unconfirmed).setdefault(session, {})[id] = ending
    usual = {ending for group in groups.values() if len(group) > 1 for ending in group.values()}
    if any(usual):  # That is how this side names its files, also where the other lacks a session.
        groups |= unconfirmed
    sessions = dict(sessions)
    for session, group in groups.items():
        if session not in sessions and (len(group) > 1 or (any(usual) and all(group.values()))):
            sessions[session] = [holding for id in group for holding in sessions.pop(id)]
    return sessions


def _wholes(id: str, holdings: Sequence[Holding]) -> list[tuple[str, str]]:
    """The sessions that an id may be a part of, each with the ending that names the part."""
    first = holdings[0]
    if first.file.stem is None and id != first.id and first.file.folders is not None:
        # The id is written in files of several folders. Merging checks that their times agree.
        return [(first.id, "")] if first.part.has_times or not first.part.speakers[1:] else []
    if not _is_one_voice(holdings):
        return []
    cuts = [(cut, id[len(cut) + 1 :]) for cut in ids.beginnings(id)]
    return cuts + [(folder, first.id) for folder in first.path[-2:-1]]


def speakers_of_files(parts: Mapping[str, PartSummary], session: str | None) -> dict[str, str]:
    """A speaker's name for each file of a session, if their labels would make two people one.

    `session` is the id that the files themselves give, if they do.

    >>> silent = PartSummary(True, False, (), 0, None, None)
    >>> speakers_of_files({"c1_doctor.txt": silent, "c1_patient.txt": silent}, None)
    {'c1_doctor.txt': 'doctor', 'c1_patient.txt': 'patient'}
    >>> speakers_of_files({"c1_part1.txt": silent, "c1_part2.txt": silent}, None)
    {}
    """
    labels = [part.speakers for part in parts.values()]
    if any(one[1:] for one in labels) or len(set(labels)) == len(labels):
        return {}
    names = _distinct_words(list(parts))
    if all(map(_PIECE.fullmatch, names)):
        return {}
    spans = sorted((p.start, p.end or 0.0) for p in parts.values() if p.start is not None)
    named = all(map(_names_a_speaker, names))
    if not any(later[0] < earlier[1] for earlier, later in pairwise(spans)):
        # Files that are not named after their session are a corpus's shards.
        shards = session is not None and not all(session in file for file in parts)
        if (shards and (spans or any(labels))) or (spans and not named):
            return {}
        if shards or not (
            named and all(_ANYONE.fullmatch(label) for one in labels for label in one)
        ):
            cause = (
                f"and {list(parts)[1]} may be one session's speakers or its parts; give their "
                "speakers different labels, or end the files' names in part1, part2. If they are "
                "two recordings, give each its own id"
            )
            raise InputError(cause, next(iter(parts)))
    return dict(zip(parts, names, strict=True))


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
    is_other = _PIECE.fullmatch(ending) or _DOCUMENT.fullmatch(ending)
    return any(map(str.isalpha, ending)) and not is_other


def _distinct_words(urls: Sequence[str]) -> list[str]:
    """Each file's path without the words with which all of them begin and end."""
    paths = [f"{os.path.dirname(url)}/{files.stem(url)}" for url in urls]
    words = [re.findall(r"[^\W\d_]+[ _-]?\d+|[^\W_]+", path) for path in paths]
    head = ids.shared_length(words)
    tail = ids.shared_length([one[head:][::-1] for one in words])
    return ["_".join(one[head : len(one) - tail]) or one[-1] for one in words]
