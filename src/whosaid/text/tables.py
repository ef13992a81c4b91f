"""What the normalizers take from other packages, and whether it is still what the tests pin."""

import hashlib
import zlib
from importlib.util import find_spec
from pathlib import Path

SPELLINGS = ("whisper_normalizer", "normalizers/english.json")
WORD_LIST = ("symspellpy", "frequency_dictionary_en_*.txt")

# Normalizer -> the digest of its sources when its version was set, and those sources.
_PINNED = {
    "english": ("ed8cefc8", [SPELLINGS, WORD_LIST]),
    "english-verbatim": ("38b4b96a", [SPELLINGS]),
    "chime8": ("38b4b96a", [SPELLINGS]),
    "whisper": (
        "6272017e",
        [SPELLINGS, ("whisper_normalizer", "english.py"), ("whisper_normalizer", "basic.py")],
    ),
    "chinese": (
        "912b5c54",
        [("opencc", "**/TS*.ocd2"), ("cn2an", "cn2an.py"), ("cn2an", "an2cn.py")],
    ),
}


def files(package: str, pattern: str) -> list[Path]:
    """A package's files, found without the cost of importing it."""
    spec = find_spec(package)
    folders = (spec and spec.submodule_search_locations) or ()
    return sorted(path for folder in folders for path in Path(folder).glob(pattern))


def changed(normalizer: str) -> str:
    """What a signature gains if an upgrade has changed a normalizer's sources; else nothing."""
    if normalizer not in _PINNED:
        return ""
    pinned, sources = _PINNED[normalizer]
    found = digest([checksum for source in sources for checksum in _checksums(*source)])
    return "" if found == pinned else f"+tables-{found}"


def _checksums(package: str, pattern: str) -> list[int] | list[str]:
    if found := files(package, pattern):
        return [zlib.crc32(path.read_bytes()) for path in found]
    from importlib.metadata import version

    return [version(package)]  # It has moved the file, so any later release may change it.


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
