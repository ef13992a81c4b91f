"""Local paths and fsspec URLs, and their errors as one line."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from whosaid.model.problems import DeniedError, InputError, OutputError, WhosaidError, quoted

WEB = ("http://", "https://")
UNCHAINED = re.compile(r"(s3a?|gs|gcs|az|abfss?|https?|memory)://")
CLIENTS = {"s3": "s3fs", "s3a": "s3fs", "gs": "gcsfs", "gcs": "gcsfs"}
CLIENTS |= {"http": "aiohttp", "https": "aiohttp"}
"""The package through which fsspec reaches each kind of URL."""


class Bucket(NamedTuple):
    kind: str
    """Either "s3" or "gs"."""
    name: str

    @property
    def url(self) -> str:
        return f"{self.kind}://{self.name}"


def bucket_of(location: str) -> Bucket | None:
    """The bucket that holds a location, or the archive that holds it."""
    found = re.match(r"(?:(?:zip|tar)://.*?::)?(?:(s3)a?|gc?s)://([^/]+)", location)
    return Bucket(found[1] or "gs", found[2]) if found else None


def is_url(location: str) -> bool:
    return "://" in location


def is_local(location: str) -> bool:
    return not is_url(location) or location.startswith("file://")


def local_path(location: str) -> str:
    if os.name == "nt":
        location = re.sub(r"^file:///(?=[A-Za-z]:)", "", location)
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
        cause = "a bucket's URL takes no credentials; put them in the environment"
        raise InputError(cause, location)
    options = {}
    if client == "gcsfs":
        # It logs a traceback for each error that it also raises.
        if not logging.getLogger(client).handlers:
            logging.getLogger(client).addHandler(logging.NullHandler())
        if os.environ.get("STORAGE_EMULATOR_HOST"):
            options["token"] = "anon"  # As Google's own clients do: no search for credentials.
    # fsspec reads "::" as a chain of file systems, but in a bucket it is part of a name.
    hidden = location.replace("::", "\ue000") if UNCHAINED.match(location) else location
    try:
        fs, path = fsspec.url_to_fs(hidden, **options)
    except ImportError:
        if client is None:
            raise
        raise DeniedError(f"needs the package {client}: pip install {client}", location) from None
    return fs, path.replace("\ue000", "::")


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
        # A library may repeat what it could not parse.
        said = quoted(str(error) or type(error).__name__, 300)
        verb = "written" if error_type is OutputError else "read"
        cause = getattr(error, "strerror", None) or f"cannot be {verb}: {said}"
        if url.startswith(WEB) and (status := getattr(error, "status", None)):
            from http.client import responses

            cause = f"the server answered {status} {responses.get(status, '')}"
        raise error_type(" ".join(cause.split()), url) from None


def without_query(url: str) -> str:
    return url.partition("?")[0] if url.startswith(WEB) else url
