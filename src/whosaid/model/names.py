"""When two speakers' labels are the same name, and which labels are no name at all."""

import re
import unicodedata
from functools import lru_cache

_GENERIC = re.compile(
    r"(?:speaker|spkr?|sp|channel|chan|ch|track|voice|talker|person|participant|guest|cluster"
    r"|unknown|unknownspeaker|unk|uu|none|default|left|right|sprecher|locuteur|hablante|orador"
    r"|说话人|发言人|話者|화자)?(?:[a-z]?\d*|\d+[a-z])"
)


def name_of(label: str | None, session: str) -> str:
    """A label without its case, its spacing, and its session's id before it.

    >>> [name_of(label, "call1") for label in ("Dr. Lee", "dr_lee", "call1-DrLee", None)]
    ['drlee', 'drlee', 'drlee', '']
    """
    if label and label.startswith(session) and label[len(session) :][:1] in tuple("_-./: "):
        return _folded(label[len(session) + 1 :] or label)
    return _folded(label) if label else ""


def is_real(name: str) -> bool:
    """Whether a name says who someone is, and does not only tell them from the others.

    >>> [is_real(name_of(one, "m")) for one in ("Doctor", "MEE068", "Speaker 1", "A", "spk_0")]
    [True, True, False, False, False]
    """
    return not _GENERIC.fullmatch(name) and any(map(str.isalpha, name))


@lru_cache(maxsize=4096)
def _folded(label: str) -> str:
    return re.sub(r"[\s_.:-]+", "", unicodedata.normalize("NFKC", label).casefold()) or label
