"""Finding, reading and writing files, local or at any fsspec URL."""

from whosaid.files.failures import check_bucket, no_credentials, retried
from whosaid.files.finding import File, exists, find
from whosaid.files.locations import CLIENTS, explained, is_local, is_url, local_path, locate
from whosaid.files.names import (
    beside,
    folders,
    is_media,
    name_of,
    stem,
    without_extensions,
    without_secrets,
)
from whosaid.files.reading import decode, read_bytes, read_text, starting_at
from whosaid.files.writing import write_bytes

__all__ = [
    "CLIENTS",
    "File",
    "beside",
    "check_bucket",
    "decode",
    "exists",
    "explained",
    "find",
    "folders",
    "is_local",
    "is_media",
    "is_url",
    "local_path",
    "locate",
    "name_of",
    "no_credentials",
    "read_bytes",
    "read_text",
    "retried",
    "starting_at",
    "stem",
    "without_extensions",
    "without_secrets",
    "write_bytes",
]
