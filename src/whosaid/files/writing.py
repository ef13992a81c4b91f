"""Writing a file so that it appears whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from whosaid.files.locations import (
    WEB,
    explained,
    is_local,
    local_path,
    locate,
)
from whosaid.model.problems import OutputError

_NO_LINKS = {errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EMLINK}


def write_bytes(url: str, data: bytes, *, replace: bool = True, scratch: str = "") -> bool:
    """Write a file that appears whole or not at all. False if it exists and may not be replaced.

    A local file is first written in `scratch`, on the same disk; by default, beside its place.
    """
    with explained(url, OutputError):
        if is_local(url):
            return _write_local(local_path(url), data, replace, local_path(scratch))
        if url.startswith(WEB):
            raise OutputError("cannot be written: http and https are for reading", url)
        fs, path = locate(url)
        if not replace:
            fs.invalidate_cache()
            if fs.exists(path):  # Some stores ignore the condition below.
                return False
        try:
            fs.pipe_file(path, data, mode="overwrite" if replace else "create")
        except FileExistsError:
            if replace:
                raise
            return False
        return True


def _write_local(path: str, data: bytes, replace: bool, scratch: str) -> bool:
    if replace and os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:  # Such as /dev/stdout, which a rename would destroy.
            device.write(data)
        return True
    path = os.path.realpath(path) if os.path.islink(path) else path
    folder = os.path.dirname(path) or "."
    for needed in (folder, scratch or folder):
        if os.path.isfile(needed):
            raise OutputError("is a file, where a folder is needed", needed)
        os.makedirs(needed, exist_ok=True)
    temporary = os.path.join(scratch or folder, f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        (os.replace if replace else _rename_if_free)(temporary, path)
    except FileExistsError:
        return False
    finally:
        with suppress(OSError):
            os.unlink(temporary)
    # So that after a power cut a later file never stands without this one. Not every disk can.
    with suppress(OSError), _opened(folder) as descriptor:
        os.fsync(descriptor)
    return True


def _rename_if_free(temporary: str, path: str) -> None:
    """Give a file a name, or raise FileExistsError if the name is taken."""
    if os.name == "nt":
        return os.rename(temporary, path)
    try:
        return os.link(temporary, path)
    except OSError as error:
        if error.errno not in _NO_LINKS:
            raise
    import fcntl

    # exFAT, SMB and mounted buckets have no hard links. This lock ends with its process.
    with _opened(os.path.dirname(path) or ".") as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        if os.path.lexists(path):
            raise FileExistsError(path)
        return os.rename(temporary, path)


@contextmanager
def _opened(folder: str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
