"""Normalizers: what is done to both sides' text before their words are compared."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from whosaid.model.problems import UsageError, unknown
from whosaid.text.language import english_doubt

__all__ = ["DEFAULT", "NAMES", "Normalizer", "describe", "english_doubt", "load", "unchanged"]

Normalizer = Callable[[str], str]
Replacements = tuple[tuple[str, str], ...]

# Name -> module, function, version. Raise a version whenever any text's output changes.
_BUILT_IN = {
    "none": ("", "unchanged", 1),
    "english": (".english", "normalize", 1),
    "basic": (".basic", "normalize", 1),
    "chime6": (".chime6", "chime6", 1),
    "chime7": (".chime6", "chime7", 1),
    "chime8": (".chime8", "normalize", 1),
    "mlc-slm": (".mlc_slm", "normalize", 1),
    "alimeeting": (".alimeeting", "normalize", 1),
    "whisper": (".whisper", "normalize", 1),
}
NAMES = tuple(_BUILT_IN)
DEFAULT = "english"


def unchanged(text: str) -> str:
    return text


def load(normalizer: str | Callable[..., Any], replacements: Replacements = ()) -> Normalizer:
    """The function for a name, a "package.module:attribute" or any callable from text to text.

    >>> load("basic")("Well, OK.")
    'well ok'
    """
    if isinstance(normalizer, str):
        return _named(normalizer, replacements)
    from whosaid.text import custom

    return _replacing(custom.guarded(_function(normalizer)), replacements)


def describe(normalizer: str | Callable[..., Any], replacements: Replacements = ()) -> str:
    """The normalizer's part of a signature.

    >>> describe("basic")
    'basic-1'
    """
    if isinstance(normalizer, str) and normalizer in _BUILT_IN:
        name = f"{normalizer}-{_BUILT_IN[normalizer][2]}"
        if not replacements:
            return name
    from whosaid.text import custom

    if normalizer not in NAMES:
        name = custom.describe(_function(normalizer))
    if replacements:
        name += f"+replacements-{custom.digest(sorted(set(replacements)))}"
    return name


@functools.lru_cache(maxsize=32)
def _named(name: str, replacements: Replacements) -> Normalizer:
    if name not in _BUILT_IN:
        return load(_function(name), replacements)
    module, function, _ = _BUILT_IN[name]
    normalize = getattr(importlib.import_module(__name__ + module), function)
    return _replacing(normalize, replacements)


def _function(normalizer: object) -> Callable[..., Any]:
    if isinstance(normalizer, str) and ":" in normalizer:
        from whosaid.text import custom

        return custom.imported(normalizer)
    if not callable(normalizer):
        raise UsageError(unknown("normalizer", str(normalizer), NAMES))
    return normalizer() if isinstance(normalizer, type) else normalizer


def _replacing(normalize: Normalizer, replacements: Replacements) -> Normalizer:
    if not replacements:
        return normalize
    from whosaid.text.equivalences import with_replacements

    return with_replacements(normalize, replacements)
