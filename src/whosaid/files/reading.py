"""A file's bytes and text."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO

from whosaid.files.downloading import check_size, download
from whosaid.files.failures import retried
from whosaid.files.locations import is_local, local_path, without_query
from whosaid.files.names import PACKED
from whosaid.model.problems import InputError

_GZIP = b"\x1f\x8b\x08"
_folder = ContextVar("folder", default="")


def read_bytes(url: str) -> bytes:
    """A file's content, unpacked if its name or its content encoding says that it is packed."""
    return retried(url, lambda: _read(url))


def read_text(url: str) -> str:
    return decode(read_bytes(url), url)


def decode(data: bytes, file: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text; save it again as UTF-8", file, line) from None


@contextmanager
def starting_at(folder: str) -> Iterator[None]:
    """Have `read_bytes` start relative names at a folder, in this thread only."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def _read(url: str) -> bytes:
    # Not zip, of which fsspec would give the first member alone.
    packed = re.search(rf"\.(?!zip)({PACKED})($|::)", without_query(url), re.IGNORECASE)
    ending = packed[1].lower() if packed else None
    if is_local(url):
        # Unlike fsspec, `open` reads pipes and needs no import.
        with open(os.path.join(_folder.get(), local_path(url)), "rb") as stream:
            return _unpacked(stream, ending, url)
    data = download(url)
    # A content encoding is gzip that the name does not tell of. On a .gz it may be a second
    # layer, or the only one, which a server may have taken off.
    for _ in range(1 + (ending == "gz")):
        data = _unpacked(io.BytesIO(data), "gz", url) if data.startswith(_GZIP) else data
    return data if ending in (None, "gz") else _unpacked(io.BytesIO(data), ending, url)


def _unpacked(stream: IO[bytes], ending: str | None, url: str) -> bytes:
    if ending:
        from fsspec.compression import compr
        from fsspec.utils import compressions

        stream = compr[compressions.get(ending)](stream, mode="rb")
    chunks, size = [], 0
    while chunk := stream.read(2**22):
        chunks.append(chunk)
        check_size(size := size + len(chunk), url)
    return b"".join(chunks)
