"""Keeping Beam out of the user's way: a quick import, and errors of one line."""

import gc
import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from whosaid import files
from whosaid.model.problems import WhosaidError, chain_of, reported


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
    """Take what went wrong out of the errors that Beam wraps around it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        logging.getLogger(__name__).info("the pipeline failed", exc_info=True)
        raise _cause(error) from None


def _cause(error: BaseException) -> BaseException:
    chain = chain_of(error)
    if any(isinstance(link, KeyboardInterrupt) for link in chain):
        return KeyboardInterrupt()
    if ours := reported(str(error)):
        return ours
    if isinstance(error, WhosaidError):
        return error
    if any(type(link).__name__ == "DefaultCredentialsError" for link in chain):
        return WhosaidError(files.no_credentials("gs"))
    lines = f"{type(error).__name__}: {error}".strip(": \n").splitlines()
    ends = dict.fromkeys((lines[0], lines[-1]))  # A runner's own account lies between them.
    return WhosaidError(f"the pipeline failed: {' '.join(ends)}")
