"""Finding, reading and writing files, local or at any fsspec URL."""

import errno
import glob
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from whosaid.model import limits
from whosaid.model.problems import InputError, OutputError, WhosaidError

_MEDIA = "aac|aiff?|avi|flac|m4a|mkv|mov|mp3|mp4|ogg|opus|pcm|sph|wav|webm|wma"
_PACKED = "gz|bz2|xz|lzma|zst|zip"
_TRANSCRIPT = "csv|ctm|jsonl?|md|ndjson|nlp|parquet|rttm|seglst|srt|stm|textgrid|tsv|txt|vtt"
_OFFICE = "docx|xlsx"
_EXTENSIONS = re.compile(
    rf"(?<=.)(\.({_MEDIA}|{_PACKED}|{_TRANSCRIPT}|{_OFFICE}))+$", re.IGNORECASE
)
_MEDIA_NAME = re.compile(rf"\w\.({_MEDIA})(\?\S*)?$", re.IGNORECASE)
_OTHER_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z]{1,5}$")
_STRAY = re.compile(
    r"(^|/)(\.|~\$|__MACOSX/|__pycache__/)|~$"
    r"|(^|/)(thumbs\.db|desktop\.ini|_success)$"
    rf"|\.({_MEDIA}|png|jpe?g|gif|pdf|log|py|sh|ipynb|toml|ya?ml|bak|tmp|part|crc|md5)$",
    re.IGNORECASE,
)

_WEB = ("http://", "https://")
_UNCHAINED = re.compile(r"(s3a?|gs|gcs|az|abfss?|https?|memory)://")
_NO_LINKS = {errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EMLINK}

CLIENTS = {"s3": "s3fs", "s3a": "s3fs", "gs": "gcsfs", "gcs": "gcsfs"}
CLIENTS |= {"http": "aiohttp", "https": "aiohttp"}
"""The package through which fsspec reaches each kind of URL."""

_folder = ContextVar("folder", default="")


class File(NamedTuple):
    url: str
    size: int = 0
    named: bool = True
    """Whether the user named this very file, rather than its folder or a glob."""


def is_url(location: str) -> bool:
    return "://" in location


def is_local(location: str) -> bool:
    return not is_url(location) or location.startswith("file://")


def local_path(location: str) -> str:
    return os.path.expanduser(location.removeprefix("file://"))


def locate(location: str) -> tuple[Any, str]:
    """The fsspec file system of a location, and its path there."""
    import logging

    import fsspec

    if is_local(location):
        fs = fsspec.filesystem("file")
        return fs, os.path.abspath(local_path(location)).replace(os.sep, "/")
    client = CLIENTS.get(location.partition("://")[0])
    if client in ("s3fs", "gcsfs") and re.match(r"\w+://[^/]*[:@]", location):
        # The client would quote them as a bad bucket name.
        raise ValueError("a bucket's URL takes no credentials; put them in the environment")
    options = {}
    if client == "gcsfs":
        # It logs a traceback for each error that it also raises.
        if not logging.getLogger(client).handlers:
            logging.getLogger(client).addHandler(logging.NullHandler())
        if os.environ.get("STORAGE_EMULATOR_HOST"):
            options["token"] = "anon"  # As Google's own clients do: no search for credentials.
    # fsspec reads "::" as a chain of file systems, but in a bucket it is part of a name.
    hidden = location.replace("::", "\ue000") if _UNCHAINED.match(location) else location
    try:
        fs, path = fsspec.url_to_fs(hidden, **options)
    except ImportError:
        if client is None:
            raise
        raise ImportError(f"needs the package {client}: pip install {client}") from None
    return fs, path.replace("\ue000", "::")


def stem(url: str) -> str:
    """A file's name without its extensions. Other dotted parts may tell sessions apart.

    >>> stem("calls/2027.01.02.wav.json.gz")
    '2027.01.02'
    """
    name = name_of(url)
    return without_extensions(name) if _EXTENSIONS.search(name) else _OTHER_EXTENSION.sub("", name)


def is_media(name: str) -> bool:
    return _MEDIA_NAME.search(name) is not None


def without_extensions(name: str) -> str:
    """A name without the extensions of audio, transcripts and compression."""
    return _EXTENSIONS.sub("", name)


def name_of(url: str) -> str:
    return _path_of(url).rpartition("/")[2]


def beside(url: str, name: str) -> str:
    """Another file of the same folder."""
    path = _path_of(url)
    return url[: path.rfind("/") + 1] + name + url[len(path) :]


def exists(url: str) -> bool:
    with explained(url):
        fs, path = locate(url)
        return bool(fs.isfile(path))


def folders(url: str) -> list[str]:
    return _path_of(url).split("/")[:-1]


def _path_of(url: str) -> str:
    inner = url.partition("::")[0] if url.startswith(("zip://", "tar://")) else url
    return _without_query(inner).replace(os.sep, "/")


def find(location: str) -> list[File]:
    """The files that a file name, a folder or a glob stands for, by name, without stray ones."""
    if location.startswith(_WEB):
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


@contextmanager
def _open(url: str) -> Iterator[Any]:
    location = os.path.join(_folder.get(), local_path(url)) if is_local(url) else url
    packed = re.search(rf"\.(?!zip)({_PACKED})($|::)", _without_query(url), re.IGNORECASE)
    if is_local(url) and not packed:
        with open(location, "rb") as stream:  # Unlike fsspec, it reads pipes and needs no import.
            yield stream
        return
    from fsspec.utils import infer_compression

    fs, path = locate(location)
    # Any size saves fsspec a HEAD request, which a signed URL does not allow.
    streamed = {"block_size": 0, "size": 1} if url.startswith(_WEB) else {}
    # Not zip, of which fsspec would give the first member alone.
    compression = infer_compression(_without_query(path)) if packed else None
    with fs.open(path, "rb", compression=compression, **streamed) as stream:
        yield stream


@contextmanager
def starting_at(folder: str) -> Iterator[None]:
    """Have `read_bytes` start relative names at a folder, in this thread only."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def write_bytes(url: str, data: bytes, *, replace: bool = True, scratch: str = "") -> bool:
    """Write a file that appears whole or not at all. False if it exists and may not be replaced.

    A local file is first written in `scratch`, on the same disk; by default, beside its place.
    """
    with explained(url, OutputError):
        if is_local(url):
            return _write_local(local_path(url), data, replace, local_path(scratch))
        if url.startswith(_WEB):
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


def decode(data: bytes, file: str) -> str:
    """Text from UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text; save it again as UTF-8", file, line) from None


def read_text(url: str) -> str:
    return decode(read_bytes(url), url)


@contextmanager
def explained(url: str, error_type: type[WhosaidError] = InputError) -> Iterator[None]:
    """Turn whatever a file system or a decompressor raises into one line that names the file."""
    try:
        yield
    except WhosaidError:
        raise
    except FileNotFoundError:
        raise error_type("no such file or folder", url) from None
    except EOFError:
        raise error_type("is cut off: the compressed data ends early", url) from None
    except Exception as error:  # Each store's client has exception types of its own.
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        if url.startswith(_WEB) and (status := getattr(error, "status", None)):
            from http.client import responses

            cause = f"the server answered {status} {responses.get(status, '')}"
        raise error_type(" ".join(cause.split()), url) from None


def _glob_base(fs: Any, path: str) -> str:
    """The folders before a glob's pattern. One that exists is no pattern, even as "a [1]"."""
    base = ""
    for folder in path.split("/")[:-1]:
        if re.search(r"[*?\[]", folder) and not fs.isdir(base + folder):
            break
        base += f"{folder}/"
    return base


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


def _without_query(url: str) -> str:
    return url.partition("?")[0] if url.startswith(_WEB) else url


def _as_given(fs: Any, name: str, location: str) -> str:
    """Write a listed path in the form of the location: relative, absolute or a URL."""
    if not is_url(location):
        return name if os.path.isabs(os.path.expanduser(location)) else os.path.relpath(name)
    chained = not (is_local(location) or _UNCHAINED.match(location))
    outer, link, inner = location.partition("::") if chained else (location, "", "")
    if host := re.match(r"(s?ftp|ssh|smb|hdfs|webhdfs)://[^/]*", outer):
        return host[0] + name  # These file systems list paths without their host.
    return str(fs.unstrip_protocol(name)) + link + inner
