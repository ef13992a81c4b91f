"""From a file, a folder, an archive or a glob to files. fsspec does the listing and matching."""

import glob
import os
import re
from typing import Any, NamedTuple

from whosaid.files.locations import (
    UNCHAINED,
    WEB,
    explained,
    is_local,
    is_url,
    local_path,
    locate,
)
from whosaid.files.names import MEDIA
from whosaid.model.problems import InputError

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
        with explained(location):  # An archive is a folder.
            whole = location if is_url(location) else os.path.abspath(local_path(location))
            locate(f"zip://::{whole}")
        return find(f"zip://*::{whole}")
    if os.path.exists(location) and not os.path.isdir(location):
        return [File(location, os.path.getsize(location))]
    with explained(location):
        fs, path = locate(location)
        fs.invalidate_cache()
        if fs.isfile(path):
            return [File(location, fs.size(path))]
        if fs.isdir(path):
            base, found = path, fs.find(path, detail=True)
        else:
            base, found = _glob_base(fs, path), {}
            pattern = glob.escape(base) + path.removeprefix(base)
            for name, info in fs.glob(pattern, detail=True).items():
                found |= fs.find(name, detail=True) if info["type"] == "directory" else {name: info}
        files = [
            File(_as_given(fs, name, location), info["size"] or 0, named=False)
            for name, info in sorted(found.items())
            if not name.endswith("/") and not _STRAY.search(name.removeprefix(base))
        ]
    if not files:
        cause = "holds no transcript file" if found or fs.isdir(path) else "no such file or folder"
        raise InputError(cause, location)
    return files


def exists(url: str) -> bool:
    with explained(url):
        fs, path = locate(url)
        return bool(fs.isfile(path))


def _glob_base(fs: Any, path: str) -> str:
    """The folders before a glob's pattern. One that exists is no pattern, even as "a [1]"."""
    base = ""
    for folder in path.split("/")[:-1]:
        if re.search(r"[*?\[]", folder) and not fs.isdir(base + folder):
            break
        base += f"{folder}/"
    return base


def _as_given(fs: Any, name: str, location: str) -> str:
    """Write a listed path in the form of the location: relative, absolute or a URL."""
    if not is_url(location):
        return name if os.path.isabs(os.path.expanduser(location)) else os.path.relpath(name)
    chained = not (is_local(location) or UNCHAINED.match(location))
    outer, link, inner = location.partition("::") if chained else (location, "", "")
    if host := re.match(r"(s?ftp|ssh|smb|hdfs|webhdfs)://[^/]*", outer):
        return host[0] + name  # These file systems list paths without their host.
    return str(fs.unstrip_protocol(name)) + link + inner
