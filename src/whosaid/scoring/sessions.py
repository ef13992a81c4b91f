"""One input's sessions as they would be scored, for callers that do not score them."""

from typing import NamedTuple

from whosaid.model.problems import Problem
from whosaid.model.segments import Segment
from whosaid.scoring import gathering, holdings, reading, strays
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
    holdings.check_kinds(index)
    sessions = {}
    for session, held in index.items():
        parts = [read[summary.file].parts[id] for summary, id in held]
        sessions[session], found = gathering.in_order(parts)
        problems += found
    return Understood(sessions, [read[one.file] for one in kept if one.parts], problems)
