"""What a file's name says: its session, its kind, its folders."""

import hashlib
import os
import re

from whosaid.files.locations import without_query
from whosaid.model.problems import redact, storable

MEDIA = "aac|aiff?|avi|flac|m4a|mkv|mov|mp3|mp4|ogg|opus|pcm|sph|wav|webm|wma"
PACKED = "gz|bz2|xz|lzma|zst|zip"
_TRANSCRIPT = "csv|ctm|jsonl?|md|ndjson|nlp|parquet|rttm|seglst|srt|stm|textgrid|tsv|txt|vtt"
_OFFICE = "docx|xlsx"
_EXTENSIONS = re.compile(rf"(?<=.)(\.({MEDIA}|{PACKED}|{_TRANSCRIPT}|{_OFFICE}))+$", re.IGNORECASE)
_MEDIA_NAME = re.compile(rf"\w\.({MEDIA})(\?\S*)?$", re.IGNORECASE)
_OTHER_EXTENSION = re.compile(r"(?<=.)\.[A-Za-z]{1,5}$")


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


def without_secrets(url: str) -> str:
    """A URL that can be stored as an id. A hash keeps apart those that differ in what is removed.

    >>> without_secrets("https://me:secret@host/a.wav?signature=abc")
    'https://host/a.wav?586438516752'
    >>> without_secrets("https://host/watch?v=abc")  # Only the query says which recording it is.
    'https://host/watch?v=abc'
    """
    path, mark, query = url.partition("?")
    if query and ("&" in query or _EXTENSIONS.search(path)):
        query = hashlib.sha256(storable(query).encode()).hexdigest()[:12]
    return redact(path) + mark + query


def name_of(url: str) -> str:
    return _path_of(url).rpartition("/")[2]


def beside(url: str, name: str) -> str:
    """Another file of the same folder."""
    path = _path_of(url)
    return url[: path.rfind("/") + 1] + name + url[len(path) :]


def folders(url: str) -> list[str]:
    return _path_of(url).split("/")[:-1]


def _path_of(url: str) -> str:
    inner = url.partition("::")[0] if url.startswith(("zip://", "tar://")) else url
    return without_query(inner).replace(os.sep, "/")
