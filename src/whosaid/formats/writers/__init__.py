"""Writers: from sessions of segments to the bytes of a file that other tools read."""

import io
import re
from collections.abc import Callable

from whosaid.formats.writers import lhotse, nist, seglst
from whosaid.formats.writers.output import Output, Sessions
from whosaid.model.problems import OutputError, Problem, UsageError, unknown

WRITERS: dict[str, Callable[[Sessions, Output], bytes]] = {
    "lhotse": lhotse.write,
    "seglst": seglst.write,
    "stm": nist.write_stm,
    "rttm": nist.write_rttm,
}

_PACKED = re.compile(r"\.(gz|bz2|xz|lzma|zst)$", re.IGNORECASE)
_BY_EXTENSION = {
    "jsonl": "lhotse",
    "json": "seglst",
    "seglst": "seglst",
    "stm": "stm",
    "rttm": "rttm",
}


def choose(name: str, format: str | None = None) -> str:
    """The format to write: the one asked for, or else the one that the file's name implies.

    >>> choose("calls.jsonl.gz"), choose("calls.seglst.json"), choose("calls.txt", "stm")
    ('lhotse', 'seglst', 'stm')
    """
    if format is not None and format not in WRITERS:
        raise UsageError(unknown("output format", format, WRITERS))
    chosen = format or _BY_EXTENSION.get(_extension(name))
    if chosen is None:
        advice = "end it in .jsonl (Lhotse), .json (SegLST), .stm or .rttm, or give --to"
        raise UsageError(f"the name does not say which format to write; {advice}", name)
    return chosen


def write(sessions: Sessions, name: str, format: str | None = None) -> tuple[bytes, list[Problem]]:
    """A file's content, compressed as its name says, and what was changed to fit the format.

    >>> from whosaid.model.segments import Segment
    >>> write({"call": [Segment("A", "hello", 0.0, 1.5)]}, "call.stm")
    (b'call 1 A 0.000 1.500 hello\\n', [])
    """
    output = Output(name, _extension(name), [])
    return _compressed(WRITERS[choose(name, format)](sessions, output), name), output.problems


def _compressed(data: bytes, name: str) -> bytes:
    from fsspec.compression import compr
    from fsspec.utils import infer_compression

    compression = infer_compression(name)
    if compression is None and _PACKED.search(name):
        raise OutputError("this compression is not installed; end the name in .gz", name)
    if not _PACKED.search(name):
        return data
    buffer = _Buffer()
    with compr[compression](buffer, mode="wb") as stream:
        stream.write(data)
    return buffer.getvalue()


class _Buffer(io.BytesIO):
    def close(self) -> None:
        """Some compressors close what they write to, which would discard it."""


def _extension(name: str) -> str:
    return _PACKED.sub("", name.lower()).rpartition(".")[2]
