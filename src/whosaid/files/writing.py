"""Writing a file so that it appears whole or not at all."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module

from whosaid.files.failures import retried, status_of
from whosaid.files.locations import WEB, bucket_of, explained, is_local, local_path, locate
from whosaid.model.problems import OutputError, ReaderGoneError

_CONDITIONAL = {"s3": {"s3fs": "2024.12", "botocore": "1.35.2"}, "gs": {"gcsfs": "2024.12"}}
"""The releases that brought conditional writes."""

_NO_LINKS = {errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EMLINK}


def write_bytes(url: str, data: bytes, *, replace: bool = True, scratch: str = "") -> bool:
    """Write a file that appears whole or not at all. False if it exists and may not be replaced.

    A local file is first written in `scratch`, on the same disk; by default, beside its place.
    """
    if url.startswith(WEB):
        raise OutputError("cannot be written: http and https are for reading", url)
    if not is_local(url):
        return retried(url, lambda: _write_remote(url, data, replace), OutputError)
    path = local_path(url)
    descriptor = _descriptor(path)
    if not replace or (descriptor is None and (os.path.isfile(path) or not os.path.exists(path))):
        write = partial(_write_local, path, data, replace, local_path(scratch))
        return retried(url, write, OutputError)
    # A rename would destroy a pipe or a device, and erase the file behind `/dev/stdout >> FILE`.
    with explained(url, OutputError):
        try:
            with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
                stream.write(data)
        except BrokenPipeError:
            raise ReaderGoneError("is a pipe that nobody reads any more", url) from None
    return True


def _descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout or /dev/fd/3 stands for, through any links."""
    for _ in range(40):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        own = rf"/dev/fd|/proc/{os.getpid()}(/task/\d+)?/fd"
        if name.isdecimal() and re.fullmatch(own, folder):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _write_remote(url: str, data: bytes, replace: bool) -> bool:
    fs, path = locate(url)
    if not replace:
        _require_conditions(url)
        fs.invalidate_cache()
        if fs.exists(path):  # Some stores ignore the condition below.
            return False
    try:
        fs.pipe_file(path, data, mode="overwrite" if replace else "create")
    except OSError as error:
        if replace or not (isinstance(error, FileExistsError) or status_of(error) == 412):
            raise
        return False
    return True


def _require_conditions(url: str) -> None:
    """An older client overlooks the condition, and two runs could then commit one id."""
    from packaging.version import Version

    bucket = bucket_of(url)
    for package, least in _CONDITIONAL[bucket.kind].items() if bucket else ():
        version = import_module(package).__version__
        if Version(version) < Version(least):
            cause = f"{package} {version} cannot write a file only if it is absent"
            raise OutputError(f"{cause}; upgrade it to {least} or later", url)


def _write_local(path: str, data: bytes, replace: bool, scratch: str) -> bool:
    path = os.path.realpath(path) if os.path.islink(path) else path
    folder = os.path.dirname(path) or "."
    for needed in (folder, scratch or folder):
        if os.path.isfile(needed):
            raise OutputError("is a file, where a folder is needed", needed)
        os.makedirs(needed, exist_ok=True)
    temporary = os.path.join(scratch or folder, f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as stream:
            with suppress(OSError):  # A private file stays private. There may be none yet.
                os.chmod(temporary, os.stat(path).st_mode & 0o777)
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
