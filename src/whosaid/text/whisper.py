"""`whisper`: the English normalizer of the whisper-normalizer package."""

import re

from whisper_normalizer.english import EnglishTextNormalizer

from whosaid.text.cache import Cache
from whosaid.text.custom import guarded
from whosaid.text.tags import without_asides, without_tags

_whisper = EnglishTextNormalizer()
_IGNORED = getattr(_whisper, "ignore_patterns", "(?!)")  # No public name: a release may drop it.
_UNPAIRED = str.maketrans("[<(", "{{{")


def _normalize(text: str) -> str:
    """Its first steps are done here, to the same effect, since its own take quadratic time."""
    text = without_asides(without_tags(text.lower())).translate(_UNPAIRED)
    text = re.sub(r"\s{3,}", "  ", re.sub(_IGNORED, "", text))
    return str(_whisper(text))


# The package raises on a few texts, such as a number of thousands of digits.
normalize = Cache(guarded(_normalize, "whisper")).__getitem__
