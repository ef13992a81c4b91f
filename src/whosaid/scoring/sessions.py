"""One input's sessions as they would be scored, for callers that do not score them."""

from whosaid.model.problems import Problem
from whosaid.model.segments import Segment
from whosaid.scoring import gathering, matching, reading
from whosaid.scoring.plan import Source


def read_sessions(
    location: str, format: str | None = None, session_pattern: str | None = None
) -> tuple[dict[str, list[Segment]], list[Problem]]:
    """Each session's segments in spoken order, and what was skipped or repaired."""
    inputs = reading.list_inputs(Source(location, format, session_pattern), location)
    read = [reading.read(input, is_reference=False) for input in inputs]
    contents = [one for one, _, _ in read]
    problems = [problem for _, _, found in read for problem in found]
    problems += [problem for _, problem in matching.strays(contents, expected=())]
    parts = {one.file: found for one, found, _ in read}
    sessions = {}
    for id, holders in matching.index(contents).items():
        sessions[id], found = gathering.in_order([parts[one.file][id] for one in holders])
        problems += found
    return sessions, problems
