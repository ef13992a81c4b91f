"""One reference for a meeting that several devices recorded, each of which is a session."""

import re
from collections.abc import Iterable, Sequence

from whosaid.scoring import holdings
from whosaid.scoring.holdings import Sessions
from whosaid.scoring.summaries import FileSummary


def for_each_device(
    reference: Sessions, systems: Iterable[Sequence[FileSummary]], pattern: str
) -> Sessions:
    """A meeting's reference under every id that a system has for it.

    `pattern` finds the meeting in an id. A reference whose ids name the devices stays as it is, and
    so does a meeting that no system has, which is then missing.
    """
    devices: dict[str, set[str]] = {}
    for system in systems:
        for id in holdings.index(system):
            if found := re.search(pattern, id):
                devices.setdefault(found[0], set()).add(id)
    sessions: Sessions = {}
    for id, held in reference.items():
        names = (id, *held[0].path[-2:-1]) if held[0].file.stem else (id,)
        meeting = next((name for name in names if name in devices), None)
        sessions |= dict.fromkeys(sorted(devices[meeting]) if meeting else [id], held)
    return sessions
