"""A file's bytes and text."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from whosaid.files.locations import (
    WEB,
    explained,
    is_local,
    local_path,
    locate,
    without_query,
)
from whosaid.files.names import PACKED
from whosaid.model import limits
from whosaid.model.problems import InputError

_folder = ContextVar("folder", default="")


def read_bytes(url: str) -> bytes:
    """A file's content, unpacked if its name says that it is compressed."""
    chunks, size = [], 0
    with explained(url), _open(url) as stream:
        while chunk := stream.read(2**22):
            chunks.append(chunk)
            size += len(chunk)
            if size > limits.FILE_BYTES:
                limit = limits.FILE_BYTES >> 20
                raise InputError(f"is over the limit of {limit} MiB unpacked; split it", url)
    return b"".join(chunks)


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


@contextmanager
def _open(url: str) -> Iterator[Any]:
    location = os.path.join(_folder.get(), local_path(url)) if is_local(url) else url
    packed = re.search(rf"\.(?!zip)({PACKED})($|::)", without_query(url), re.IGNORECASE)
    if is_local(url) and not packed:
        with open(location, "rb") as stream:  # Unlike fsspec, it reads pipes and needs no import.
            yield stream
        return
    from fsspec.utils import infer_compression

    fs, path = locate(location)
    # Any size saves fsspec a HEAD request, which a signed URL does not allow.
    streamed = {"block_size": 0, "size": 1} if url.startswith(WEB) else {}
    # Not zip, of which fsspec would give the first member alone.
    compression = infer_compression(without_query(path)) if packed else None
    with fs.open(path, "rb", compression=compression, **streamed) as stream:
        yield stream
