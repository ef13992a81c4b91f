"""Normalizers: what is done to both sides' text before their words are compared."""

import functools
import importlib
from collections.abc import Callable, Mapping
from typing import Any

from whosaid.model.problems import UsageError, unknown
from whosaid.text import language, tables

Normalizer = Callable[[str], str]
Replacements = tuple[tuple[str, str], ...]

AUTO = DEFAULT = "auto"

# Name -> module, function, version. Raise a version whenever any text's output changes.
_BUILT_IN = {
    AUTO: ("", "", 1),
    "english": (".english", "normalize", 2),
    "english-verbatim": (".english", "verbatim", 2),
    "none": ("", "unchanged", 1),
    "basic": (".basic", "normalize", 1),
    "chime6": (".chime6", "chime6", 1),
    "chime7": (".chime6", "chime7", 1),
    "chime8": (".chime8", "normalize", 1),
    "mlc-slm": (".mlc_slm", "normalize", 1),
    "alimeeting": (".alimeeting", "normalize", 1),
    "whisper": (".whisper", "normalize", 1),
}
NAMES = tuple(_BUILT_IN)

# What `auto` may choose beside `english`. Users reach these through `language`.
_BUILT_IN |= {
    "general": (".general", "normalize", 2),
    "turkish": (".general", "turkish", 2),
    "korean": (".general", "korean", 2),
    "chinese": (".chinese", "normalize", 2),
}
ENGLISH = ("english", "english-verbatim")
FITTED = (*ENGLISH, "chinese")
"""Under these, a hypothesis is also respelled by its reference: see `fitting`."""


def unchanged(text: str) -> str:
    return text


def load(normalizer: str | Callable[..., Any], replacements: Replacements = ()) -> Normalizer:
    """The function for a name, a "package.module:attribute" or any callable from text to text.

    It sees one text, so `auto` chooses by that text, and nothing is respelled by a reference.

    >>> load("basic")("Well, OK."), load("auto")("Um, I I see."), load("auto")("Er kommt um zehn.")
    ('well ok', 'i see', 'er kommt um zehn')
    """
    if normalizer == AUTO:
        return lambda text: load(language.of_text(text), replacements)(text)
    if isinstance(normalizer, str):
        return _named(normalizer, replacements)
    from whosaid.text import custom

    return _replacing(custom.guarded(_function(normalizer)), replacements)


def before_fitting(name: str) -> Normalizer:
    """One of `FITTED` without its last steps, which `fitting` takes with the session in view."""
    if name != "english":
        return load(name)
    from whosaid.text.english import with_repeats

    return with_repeats


def joins_turns(normalizer: str | Callable[..., Any], replacements: Replacements) -> bool:
    """Whether single words are joined turn by turn, even in a session with longer segments.

    The challenges' scorers do not do so, and `none` and `basic` have no rule to gain from it.
    """
    if normalizer in ("none", "basic"):
        return bool(replacements)
    return normalizer in (AUTO, *ENGLISH) or normalizer not in NAMES


def describe(
    normalizer: str | Callable[..., Any],
    replacements: Replacements = (),
    chosen: Mapping[str, int] | None = None,
) -> str:
    """The normalizer's part of a signature. `chosen` is what `language.tally` gives for `auto`.

    >>> describe("basic"), describe("auto"), describe("auto", chosen={"english": 7})
    ('basic-1', 'auto-1', 'auto(english-2)')
    """
    if normalizer == AUTO and chosen:
        name = "+".join(map(_versioned, sorted(chosen)))
        if len(chosen) > 1:
            name += f"+sessions-{tables.digest(sorted(chosen.items()))}"
    elif isinstance(normalizer, str) and normalizer in _BUILT_IN:
        name = _versioned(normalizer)
    else:
        from whosaid.text import custom

        name = custom.describe(_function(normalizer))
    if replacements:
        name += f"+replacements-{tables.digest(sorted(set(replacements)))}"
    return f"{AUTO}({name})" if normalizer == AUTO and chosen else name


def applied(described: str) -> str:
    """The rules that a description names, whether `auto` or the user chose them.

    >>> applied("auto(english-2)"), applied("english-2")
    ('english-2', 'english-2')
    """
    return described[len(AUTO) + 1 : -1] if described.startswith(f"{AUTO}(") else described


@functools.cache
def _versioned(name: str) -> str:
    return f"{name}-{_BUILT_IN[name][2]}{tables.changed(name)}"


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
    from whosaid.text.equivalences import replacer

    replace = replacer(normalize, replacements)
    return lambda text: replace(normalize(text))
