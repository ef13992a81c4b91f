"""Standard output and error that take any text, and do not stop a command when they fail."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from whosaid.model.problems import OutputError, ReaderGoneError

_PLAIN_BARS = str.maketrans("█▒░", "#+.")


class Stream:
    """Keeps its first failure for later, so that a run still writes its files."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or _Closed()
        self._failure: OSError | None = None
        self.encode_as(self._stream.encoding)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def encode_as(self, encoding: str) -> None:
        """What the encoding lacks is spelled out, so that no two names look alike."""
        if isinstance(self._stream, io.TextIOWrapper):
            self._stream.reconfigure(encoding=encoding, errors="whosaid")

    def write(self, text: str) -> int:
        with self._keeping_failure():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._keeping_failure():
            self._stream.flush()

    def finish(self) -> None:
        """Raise if some of the text did not arrive."""
        self.flush()
        if failure := self._failure:
            # Windows calls a broken pipe an invalid argument.
            is_broken = failure.errno == errno.EPIPE
            is_broken |= os.name == "nt" and failure.errno == errno.EINVAL
            kind = ReaderGoneError if is_broken else OutputError
            raise kind(f"the standard output cannot be written: {failure.strerror}")

    @contextmanager
    def _keeping_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failure = self._failure or error
            if not isinstance(self._stream, _Closed):
                # Or Python would flush what is left when it exits, and fail again.
                with open(os.devnull, "wb") as nowhere:
                    os.dup2(nowhere.fileno(), self._stream.fileno())


class _Closed(io.StringIO):
    def write(self, text: str) -> int:
        raise OSError(errno.EBADF, "it is closed")


@contextmanager
def guarded() -> Iterator[Stream]:
    """Put a `Stream` in place of each, and give the standard output's."""
    codecs.register_error("whosaid", _spell_out)
    for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        # Or the next file to be opened would get its number, and with it /dev/stdout's bytes.
        if stream is None and (spare := os.open(os.devnull, os.O_RDONLY)) != descriptor:
            os.close(spare)
    out, err = Stream(sys.stdout), Stream(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield out
        finally:
            out.flush()
            err.flush()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN_BARS)
    return text.encode("ascii", "backslashreplace").decode(), error.end
