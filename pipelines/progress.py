"""A line of progress, shown only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CLEAR = "\r\x1b[K"


@contextmanager
def shown() -> Iterator[Callable[[str], None]]:
    if not sys.stderr.isatty():
        yield lambda line: None
        return
    began = time.monotonic()

    def show(line: str) -> None:
        print(f"{_CLEAR}{line} ({time.monotonic() - began:.0f} s)", end="", file=sys.stderr)
        sys.stderr.flush()

    try:
        yield show
    finally:
        print(_CLEAR, end="", file=sys.stderr, flush=True)
