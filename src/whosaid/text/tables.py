"""What the normalizers take from other packages, and whether it is still what the tests pin."""

import hashlib
import zlib
from importlib.util import find_spec
from pathlib import Path

from whosaid.model.problems import UsageError

SPELLINGS = ("whisper_normalizer", "normalizers/english.json")
WORD_LIST = ("symspellpy", "frequency_dictionary_en_82_765.txt")

TURN_RULE = 2
"""The version of how single words are joined into turns, for digests that carry no other."""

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


def file(package: str, name: str) -> Path:
    if not (found := files(package, name)):
        raise UsageError(
            f"the package {package} lacks its file {name}; install whosaid again, to get a "
            "version of it that has"
        )
    return found[0]


def changed(normalizer: str) -> str:
    """What a signature gains if an upgrade has changed a normalizer's sources; else nothing."""
    if normalizer not in _PINNED:
        return ""
    pinned, sources = _PINNED[normalizer]
    found = digest([zlib.crc32(path.read_bytes()) for source in sources for path in files(*source)])
    return "" if found == pinned else f"+tables-{found}"


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
