"""Keeping Beam out of the user's way: no log lines and no tracebacks."""

import gc
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from whosaid.model.problems import WhosaidError, reported


def import_beam() -> None:
    """With the garbage collector paused, which shortens both the import and the exit."""
    if "apache_beam" in sys.modules or not gc.isenabled():
        return
    gc.disable()
    try:
        import apache_beam  # noqa: F401
    finally:
        gc.freeze()  # What was imported lasts, so nothing need look for garbage in it.
        gc.enable()


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Silence Beam's logs, and take what went wrong out of the errors that it wraps around it."""
    level, handlers = logging.root.manager.disable, list(logging.root.handlers)
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise _cause(error) from None
    finally:
        logging.disable(level)
        logging.root.handlers[:] = handlers  # Beam adds one for stderr.


def _cause(error: BaseException) -> BaseException:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    if any(isinstance(link, KeyboardInterrupt) for link in chain):
        return KeyboardInterrupt()
    if ours := reported(str(error)):
        return ours
    if isinstance(error, WhosaidError):
        return error
    lines = f"{type(error).__name__}: {error}".strip(": \n").splitlines()
    ends = dict.fromkeys((lines[0], lines[-1]))  # A runner's own account lies between them.
    return WhosaidError(f"the pipeline failed: {' '.join(ends)}")
