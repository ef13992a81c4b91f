"""One input's sessions as they would be scored, for callers that do not score them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whosaid.model.problems import Problem
from whosaid.model.segments import Segment
from whosaid.model.speech import Speech
from whosaid.scoring import gathering, holdings, ids, reading, strays
from whosaid.scoring.plan import Source


class Understood(NamedTuple):
    sessions: dict[str, list[Segment]]
    """Each session's segments in spoken order."""
    files: list[reading.Reading]
    """Those that hold a session."""
    problems: list[Problem]


def read_sessions(source: Source) -> Understood:
    inputs = reading.list_inputs(source, source.location or "")
    read = {input.file.url: reading.read(input, is_reference=False) for input in inputs}
    kept, problems = strays.sort_out([one.summary for one in read.values()], [])
    problems += [problem for one in read.values() for problem in one.problems]
    index = holdings.index(kept)
    segments = {
        id: read[held[0].file.file].parts[held[0].id].segments for id, held in index.items()
    }
    index = holdings.joined(index, index, _conversations(segments))
    holdings.check_kinds(index)
    sessions = {}
    for session, held in index.items():
        parts = [read[summary.file].parts[id] for summary, id in held]
        sessions[session], found = gathering.in_order(parts)
        problems += found
    return Understood(sessions, [read[one.file] for one in kept if one.parts], problems)


def _conversations(sessions: Mapping[str, Sequence[Segment]]) -> list[str]:
    """The ids' beginnings, if their times show the ids to be speakers who take turns.

    In scoring, the other side's ids show that. Here there is no other side.
    """
    groups: dict[str, list[Sequence[Segment]]] = {}
    for id, segments in sessions.items():
        groups.setdefault(next(ids.beginnings(id), ""), []).append(segments)
    verdicts = [_take_turns(group) for group in groups.values() if group[1:]]
    return list(groups) if sum(verdicts) > 0.8 * len(verdicts) else []


def _take_turns(group: Sequence[Sequence[Segment]]) -> bool:
    """Whether each speaks mostly while the others pause, from about start to end."""
    own = [_spoken(segments) for segments in group]
    together, end = _spoken([segment for segments in group for segment in segments])
    overlap = sum(seconds for seconds, _ in own) - together
    return all(overlap < 0.35 * seconds and last > 0.7 * end for seconds, last in own)


def _spoken(segments: Sequence[Segment]) -> tuple[float, float]:
    """The seconds in which anyone speaks, and the last of them."""
    spans = Speech.of(segments).spans
    _, start, end = spans._replace(speaker=0 * spans.speaker).merged(1.0)
    return float((end - start).sum()), float(end.max(initial=0.0))
