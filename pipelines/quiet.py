"""Keeping Beam out of the user's way: no log lines, no tracebacks, no needless imports."""

import gc
import logging
import re
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whosaid.model.problems import WhosaidError

# Beam imports each of these if it is installed. A local run uses none, and they are most of
# the time that the import takes.
_UNUSED: tuple[str, ...] = ("apache_beam.io.gcp.bigquery", "azure", "boto3", "bson", "hdfs")
_UNUSED += ("apitools", "google.api_core", "google.auth", "google.cloud", "pandas")
_OURS = re.compile(r"whosaid\.problems\.\w+Error: (.*?)(?: \[while running .*)?$", re.MULTILINE)


class _Hiding:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in _UNUSED:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def import_beam_for_local_run() -> None:
    """A program that merely calls `main` may want the whole of Beam later, so it gets that."""
    if "apache_beam" in sys.modules or "whosaid" not in Path(sys.argv[0]).parts[-2:]:
        return
    sys.meta_path.insert(0, finder := _Hiding())
    gc.disable()
    try:
        import apache_beam  # noqa: F401
        import pyarrow

        pyarrow.array([])  # Its first array looks for pandas too.
    finally:
        # What was imported lasts, so neither the run nor the exit need look for garbage in it.
        gc.freeze()
        gc.enable()
        sys.meta_path.remove(finder)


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
    for link in chain:
        annotated = " [while running " in str(link)
        if isinstance(link, KeyboardInterrupt | WhosaidError) and not annotated:
            return link
    # From another process only the text comes back.
    if ours := _OURS.search("\n".join(traceback.format_exception_only(error))):
        return WhosaidError(ours[1])
    lines = f"{type(error).__name__}: {error}".strip(": \n").splitlines()
    ends = dict.fromkeys((lines[0], lines[-1]))  # A traceback lies between them.
    return WhosaidError(f"the pipeline failed: {' '.join(ends)}")
