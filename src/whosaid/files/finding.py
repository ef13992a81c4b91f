"""From a file, a folder, an archive or a glob to files.

fsspec's `isfile`, `glob` and `walk` take any error for an absence, so a store's hiccup would leave
sessions out. Only the calls that raise are used here.
"""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from whosaid.files.failures import retried
from whosaid.files.locations import UNCHAINED, WEB, is_local, is_url, local_path, locate
from whosaid.files.names import MEDIA
from whosaid.files.reading import read_bytes
from whosaid.model.problems import InputError

Info = dict[str, Any]
"""fsspec's account of a file or a folder."""

_MAGIC = re.compile(r"[*?\[]")
_STRAY_FOLDER = re.compile(r"\.|lost\+found$")
_STRAY = re.compile(
    r"(^|/)(\.|~\$|__MACOSX/|__pycache__/)|~$"
    r"|(^|/)(thumbs\.db|desktop\.ini|_success)$"
    rf"|\.({MEDIA}|png|jpe?g|gif|pdf|log|py|sh|ipynb|toml|ya?ml|bak|tmp|part|crc|md5)$",
    re.IGNORECASE,
)


class File(NamedTuple):
    url: str
    size: int = 0
    named: bool = True
    """Whether the user named this very file, rather than its folder or a glob."""


def find(location: str) -> list[File]:
    """The files that a file name, a folder or a glob stands for, by name, without stray ones."""
    if location.startswith(WEB):
        return [File(location)]  # Nothing can be listed, and "?" starts a query.
    if location.lower().endswith(".zip") and not re.search(r"[*?]|::", location):
        whole = location if is_url(location) else os.path.abspath(local_path(location))
        retried(location, lambda: locate(f"zip://::{whole}"))  # An archive is a folder.
        return find(f"zip://*::{whole}")
    if os.path.exists(location) and not os.path.isdir(location):
        return [File(location, os.path.getsize(location))]
    return retried(location, lambda: _find(location))


def exists(url: str) -> bool:
    """Whether there is such a file."""
    if url.startswith(WEB):
        try:
            return read_bytes(url) is not None
        except InputError:
            return False

    def look() -> bool:
        fs, path = locate(url)
        fs.invalidate_cache()
        return _info(fs, path).get("type") == "file"

    return retried(url, look)


def _find(location: str) -> list[File]:
    fs, path = locate(location)
    fs.invalidate_cache()
    info = _info(fs, path)
    if info and info["type"] != "directory":
        return [File(location, info["size"] or 0)]
    base, pattern = (path, []) if info else _split(fs, path)
    found = {one["name"]: one["size"] for one in _matching(fs, base, pattern)}
    files = [
        File(_as_given(fs, name, location), size or 0, named=False)
        for name, size in sorted(found.items())
        if not name.endswith("/") and not _STRAY.search(name.removeprefix(base))
    ]
    if files:
        return files
    raise InputError("holds no transcript file", location) if found or info else FileNotFoundError


def _info(fs: Any, path: str) -> Info:
    try:
        return dict(fs.info(path))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError:
        if os.name == "nt" and "file" in fs.protocol and _MAGIC.search(path):
            return {}  # Windows calls a name with * invalid, not absent.
        raise


def _split(fs: Any, path: str) -> tuple[str, list[str]]:
    """A glob's first folders, and its pattern. A folder that exists is none, even as "a [1]"."""
    base, parts = "", path.split("/")
    while parts[1:] and (not _MAGIC.search(parts[0]) or _info(fs, base + parts[0])):
        base += f"{parts.pop(0)}/"
    if not any(map(_MAGIC.search, parts)):
        raise FileNotFoundError(path)
    if any("**" in part and part != "**" for part in parts):
        raise InputError("has ** beside other characters; write it as a folder, **/*.json", path)
    return base, parts


def _matching(fs: Any, folder: str, pattern: Sequence[str]) -> Iterator[Info]:
    """The files that a pattern's parts name, and all in the folders that they name."""
    if not pattern and {"s3", "gs"} & {*fs.protocol}:  # One listing, however deep.
        yield from fs.find(folder, detail=True).values()
        return
    first, *rest = pattern or ["*"]
    if first == "**":
        yield from _matching(fs, folder, rest)
    try:
        listed = fs.ls(folder, detail=True)
    except (FileNotFoundError, NotADirectoryError):
        return
    except PermissionError:
        if "file" not in fs.protocol:
            raise
        raise InputError("is a folder that may not be read", folder) from None
    for one in listed:
        name = one["name"].rstrip("/")
        last = name.rpartition("/")[2]
        if name == folder.rstrip("/") or not (last == first or fnmatchcase(last, first)):
            continue
        # As in a shell, a pattern leads through a link to a folder. `**` could go in circles.
        is_followed = pattern and first != "**" and one.get("islink") and os.path.isdir(name)
        if one["type"] != "directory" and not is_followed:
            yield from [] if rest else [one]
        elif last != first and _STRAY_FOLDER.match(last):
            continue
        elif first != "**":
            yield from _matching(fs, name, rest)
        elif rest:
            yield from _matching(fs, name, pattern)


def _as_given(fs: Any, name: str, location: str) -> str:
    """Write a listed path in the form of the location: relative, absolute or a URL."""
    if not is_url(location):
        return name if os.path.isabs(os.path.expanduser(location)) else os.path.relpath(name)
    chained = not (is_local(location) or UNCHAINED.match(location))
    outer, link, inner = location.partition("::") if chained else (location, "", "")
    if host := re.match(r"(s?ftp|ssh|smb|hdfs|webhdfs)://[^/]*", outer):
        return host[0] + name  # These file systems list paths without their host.
    return str(fs.unstrip_protocol(name)) + link + inner
