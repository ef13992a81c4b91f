"""Finding annotations under a folder that may be theirs, the corpus's or its parent."""

from collections.abc import Sequence
from pathlib import Path

from whosaid.model.problems import InputError

DEPTH = 4
"""Folders from a corpus's parent to its files: CHiME6/transcriptions/transcriptions/dev."""


def find_below(folder: Path, pattern: str) -> list[Path]:
    """Matches at any depth to `DEPTH`. Unlike `**`, this follows links, as to a shared disk."""
    found = (path for depth in range(DEPTH + 1) for path in folder.glob("*/" * depth + pattern))
    return sorted(path for path in found if not _hidden(path.relative_to(folder)))


def single_copy(copies: Sequence[Path]) -> Path:
    """The file that all the paths lead to. Two copies may differ, so they are an error."""
    for other in copies[1:]:
        if not other.samefile(copies[0]):
            raise InputError(f"is also at {other}; give the folder of just one", str(copies[0]))
    return copies[0]


def _hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)
