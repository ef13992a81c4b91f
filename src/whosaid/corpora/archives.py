"""Fetching and unpacking the zip and tar archives in which annotations are published."""

import shutil
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from whosaid.files import explained
from whosaid.model import limits
from whosaid.model.problems import InputError, OutputError

SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
TIMEOUT = 60
"""Seconds of silence from a server before giving up."""


def download(url: str, target: Path) -> None:
    """Save an archive. It gets its name only if it unpacks, so a failure can simply be retried."""
    partial = target.with_name(f"{target.name}.part")
    with explained(str(target), OutputError):
        target.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("wb")
    try:
        with explained(url), TemporaryDirectory() as scratch:
            with file, urlopen(url, timeout=TIMEOUT) as response:
                shutil.copyfileobj(response, file)
                if getattr(response, "length", 0):  # Bytes that were announced and never came.
                    raise EOFError
            unpack(partial, Path(scratch), url)
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def unpack(archive: Path, folder: Path, shown_as: str | None = None) -> None:
    """Extract the XML and JSON files. No link is made and nothing lands outside the folder."""
    room, shown = limits.FILE_BYTES, shown_as or str(archive)

    def is_wanted(name: str, size: int) -> bool:
        nonlocal room
        if not name.endswith((".xml", ".json")):
            return False
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise InputError(f'has a file outside its own folder: "{name}"', shown)
        if (room := room - size) < 0:
            limit = limits.FILE_BYTES >> 20
            raise InputError(f"has annotations over the limit of {limit} MiB unpacked", shown)
        return True

    with explained(shown):
        if tarfile.is_tarfile(archive):
            with tarfile.open(archive) as tar:
                tar.extraction_filter = getattr(tarfile, "data_filter", None)  # New in 3.11.4.
                for member in tar:
                    if member.isfile() and is_wanted(member.name, member.size):
                        tar.extract(member, folder, set_attrs=False)
                # A compressed stream's checksum is at its very end, where tarfile never goes.
                while tar.fileobj.read(2**20):
                    pass
        elif zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                for entry in zipped.infolist():
                    entry.filename = entry.filename.replace("\\", "/")  # As Windows may write it.
                    if is_wanted(entry.filename, entry.file_size):
                        zipped.extract(entry, folder)
        else:
            raise InputError("is not a whole zip or tar archive", shown)
