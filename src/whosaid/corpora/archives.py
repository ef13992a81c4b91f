"""Fetching and unpacking the zip and tar archives in which annotations are published."""

import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.request import urlopen

from whosaid.files import explained
from whosaid.model import limits
from whosaid.model.problems import InputError, OutputError

SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
TIMEOUT = 60
"""Seconds of silence from a server before giving up."""


def unpack(archive: Path, folder: Path) -> None:
    """Copy out the XML and JSON files. No link is made and nothing lands outside the folder."""
    room = limits.FILE_BYTES
    with explained(str(archive)):
        for name, size, content in _members(archive):
            path = PurePosixPath(name.replace("\\", "/"))
            if path.suffix not in (".xml", ".json"):
                continue
            target = folder / path
            if not target.resolve().is_relative_to(folder.resolve()):
                raise InputError(f'has a file outside its own folder: "{name}"', str(archive))
            if (room := room - size) < 0:
                cause = f"has annotations over the limit of {limits.FILE_BYTES >> 20} MiB unpacked"
                raise InputError(cause, str(archive))
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(content, file)


def download(url: str, target: Path) -> None:
    """Save an archive. It gets its name only when whole, so a failure can simply be retried."""
    partial = target.with_name(f"{target.name}.part")
    with explained(str(target), OutputError):
        target.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("wb")
    try:
        with explained(url):
            with file, urlopen(url, timeout=TIMEOUT) as response:
                shutil.copyfileobj(response, file)
                if getattr(response, "length", 0):
                    raise EOFError
            for _ in _members(partial):
                pass
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """The name, size and content of each regular file."""
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, member.size, content
            # A compressed stream's checksum is at its very end, where tarfile never goes.
            while tar.fileobj.read(2**20):
                pass
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    with zipped.open(entry) as content:
                        yield entry.filename, entry.file_size, content
    else:
        raise ValueError("is not a whole zip or tar archive")
