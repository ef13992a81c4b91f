"""What a command says while it works: retries, a job's states and its workers' errors.

--verbose adds the libraries' logs, but not their debugging, which holds requests' signatures.
"""

import logging
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from whosaid.model.problems import redact, reported
from whosaid.report.escapes import printable

_DATAFLOW = "apache_beam.runners.dataflow.dataflow_runner"
_STATES = ("Job %s is in state %s", "Job state changed to %s")
"""Beam tells of a job's progress only in its logs: Dataflow's words, and a job server's."""

_HOLD_UPS = ("apache_beam.internal.gcp.auth", "apache_beam.utils.retry")
"""Beam goes on without credentials, and retries for many minutes, with only a warning here."""

_SERVICE = re.compile(r".*?: JOB_MESSAGE_\w+: ")


@contextmanager
def shown(verbose: bool) -> Iterator[None]:
    root = logging.root
    level, handlers = root.level, root.handlers[:]
    root.handlers[:] = [_Terminal(verbose)]  # Beam adds a handler of its own only if there is none.
    root.setLevel(logging.INFO)
    try:
        yield
    finally:
        root.handlers[:] = handlers
        root.setLevel(level)


def show_in_worker() -> None:
    """A worker that was spawned, not forked, starts without a handler."""
    logging.basicConfig(handlers=[_Terminal(verbose=False)])


class _Terminal(logging.Handler):
    def __init__(self, verbose: bool) -> None:
        super().__init__(logging.INFO)
        self._verbose, self._stream, self._said = verbose, sys.stderr, set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if self._verbose:
            lines = f"{record.levelname.lower()}: {record.name}: {_text(record)}".splitlines()
        elif (news := _news(record)) and (record.msg in _STATES or news not in self._said):
            self._said.add(news)  # A runner tries a failing step several times.
            lines = [news]
        else:
            return
        for line in lines:
            print(f"whosaid: {printable(redact(line))}", file=self._stream, flush=True)


def _news(record: logging.LogRecord) -> str | None:
    """The one line that a record is worth without --verbose, if any."""
    if record.name == "whosaid":
        return "warning: " * (record.levelno >= logging.WARNING) + _text(record)
    if record.msg in _STATES:
        state = _text(record).split()[-1].removeprefix("JOB_STATE_")
        return None if state == "STOPPED" else f"the job's state is {state}"  # Not yet started.
    if record.name in _HOLD_UPS and record.levelno >= logging.WARNING:
        return "warning: " + _text(record).partition("\n")[0]
    text, is_relayed = _text(record), record.funcName == "read_messages"
    if record.name == _DATAFLOW and (prefix := _SERVICE.match(text)):
        text, is_relayed = text[prefix.end() :], True
    if is_relayed and record.levelno >= logging.WARNING and text.strip():
        lines = text.strip().splitlines()
        is_traceback = "Traceback" in text
        return f"the runner reports: {reported(text) or lines[-1 if is_traceback else 0]}"
    return None


def _text(record: logging.LogRecord) -> str:
    """Without whole objects: Beam logs the job with all its options, and they may hold keys."""
    given = record.args if isinstance(record.args, tuple) else (record.args,) * bool(record.args)
    plain = tuple(a if isinstance(a, str | int | float | Exception) else "..." for a in given)
    try:
        text = str(record.msg) % plain if plain else str(record.msg)
    except (TypeError, ValueError):
        text = str(record.msg)
    if record.exc_info and record.exc_info[1]:
        text += "\n" + "".join(traceback.format_exception(record.exc_info[1]))
    return text
