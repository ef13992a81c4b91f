"""What identifies one attempt at a run."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from whosaid import __version__
from whosaid.model.problems import UsageError, redact
from whosaid.results.schema import FORMAT_VERSION, Block
from whosaid.settings import Settings

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def file_name(run_id: str) -> str:
    """A run's id as a name that Windows allows. No id has ~ or @, so no two get one name.

    >>> file_name("2027-01-02T03:00"), file_name("aux.1")
    ('2027-01-02T03~00', '@aux.1')
    """
    return "@" * bool(_DEVICE.match(run_id)) + run_id.replace(":", "~")


@dataclass(frozen=True)
class Run:
    id: str
    attempt: str
    at: datetime
    runner: str
    tags: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def start(
        cls, id: str | None = None, runner: str = "library", tags: Mapping[str, str] | None = None
    ) -> "Run":
        at, attempt = datetime.now(UTC), os.urandom(6).hex()
        # The id names files, so it must be safe in a path, a URL and a glob.
        if id is not None and not re.fullmatch(r"[A-Za-z0-9][\w.:+=-]{0,119}", id, re.ASCII):
            rule = "a letter or digit, then up to 119 letters, digits or any of . _ - : + ="
            raise UsageError(f'the run id "{id}" must be {rule}')
        if id in ("latest", "previous"):
            raise UsageError(f'the run id "{id}" already stands for another run; choose another')
        return cls(id or f"{at:%Y%m%dT%H%M%SZ}-{attempt[:6]}", attempt, at, runner, tags or {})

    def stamped(self, blocks: Iterable[Block], settings: Settings) -> Iterator[Block]:
        """The blocks as this run's, and after them its own row."""
        stamp = {
            "run_id": self.id,
            "attempt": self.attempt,
            "run_at": self.at,
            "format_version": FORMAT_VERSION,
        }
        for block in blocks:
            yield block._replace(shared=block.shared | stamp)
        about = {
            "version": __version__,
            "signature": settings.signature,
            "protocol": settings.protocol,
            "settings": json.dumps(settings.as_dict()),
            "tags": json.dumps({name: redact(value) for name, value in self.tags.items()}),
            "runner": self.runner,
            "duration": (datetime.now(UTC) - self.at).total_seconds(),
        }
        yield Block("runs", stamp | about)
