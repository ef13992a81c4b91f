"""A callable's code and data as plain values, which are the same in every process.

A pickle will not do: it holds an importable function's name and not its code, and it orders a set
differently in each process. Signatures hold a digest of these values, so their shape must stay.
"""

import copyreg
import sys
import types
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from whosaid.text.cache import Cache

_MAX_DEPTH = 40
# Their functions count by name, so that upgrading them keeps a signature.
_LIBRARIES = {"jiwer", "whosaid", *sys.stdlib_module_names}
_PLAIN_MEMBERS = (types.FunctionType, staticmethod, classmethod, str, int, dict, list, tuple, set)


def fingerprint(function: object) -> object:
    """A callable's code, parameters, closure and the globals that it reads.

    >>> fingerprint(lambda text: text.lower()) == fingerprint(lambda other: other.lower())
    True
    """
    return _Walk(_package(function)).plain(function, 0)


class _Walk:
    """One pass over all that a callable can reach."""

    def __init__(self, own_package: str) -> None:
        self.own_package = own_package
        self.seen: dict[int, tuple[int, object]] = {}  # Holding an object keeps its id its own.

    def plain(self, value: Any, depth: int) -> object:
        depth += 1
        if value is None or isinstance(value, str | bytes | int | float):
            return value
        if depth > _MAX_DEPTH:
            return None
        if isinstance(value, set | frozenset):
            return sorted(ascii(self.plain(item, depth)) for item in value)
        if isinstance(value, tuple):
            return [self.plain(item, depth) for item in value]
        if isinstance(value, types.ModuleType):
            return value.__name__
        if isinstance(value, type) and self.is_library(value):
            return _package(value), value.__qualname__
        if id(value) in self.seen:
            return "seen", self.seen[id(value)][0]
        self.seen[id(value)] = len(self.seen), value
        return self.plain(self.parts(value, depth), depth)

    def parts(self, value: Any, depth: int) -> object:
        match value:
            case list():
                return tuple(value)
            case Cache():
                return value.rule
            case dict():
                return tuple(value.items())
            case types.CodeType():
                return value.co_code, value.co_consts, value.co_names
            case types.FunctionType():
                closure = self.variables(_closure(value), depth)
                given = closure, value.__defaults__, value.__kwdefaults__
                if self.is_library(value):
                    return value.__module__, value.__qualname__, given
                return value.__code__, given, self.variables(self.globals_of(value), depth)
            case types.MethodType():
                return value.__func__, value.__self__
            case types.BuiltinFunctionType():
                return value.__name__, value.__self__
            case property():
                return value.fget
            case type():
                return value.__bases__, tuple(filter(_is_own_member, vars(value).items()))
        if hasattr(value, "__wrapped__"):
            return value.__wrapped__
        if _package(value) == "logging":
            return None
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            state: Any = reduce(value) if reduce else value.__reduce_ex__(2)
        except Exception:  # A lock, an open file, a compiled model.
            return type(value)
        if len(state) > 2 and isinstance(state[2], dict):
            return *state[:2], self.variables(state[2], depth)
        return state

    def variables(self, values: Mapping[str, object], depth: int) -> str:
        kept = (name for name in values if name[:2] != "__" and not _is_cache(name, values[name]))
        return ascii([(name, self.plain(values[name], depth)) for name in sorted(kept)])

    def globals_of(self, function: types.FunctionType) -> dict[str, object]:
        """The globals that a function names, and what it names in the user's own modules."""
        names, codes = set[str](), [function.__code__]
        for code in codes:
            names.update(code.co_names)
            codes += [const for const in code.co_consts if isinstance(const, types.CodeType)]

        def named_in(scope: Mapping[str, object], path: list[str]) -> dict[str, object]:
            found = {}
            for name in names.intersection(scope).difference(path[1:]):  # Imports may be circular.
                value = found[".".join([*path, name])] = scope[name]
                if isinstance(value, types.ModuleType) and not self.is_library(value):
                    found |= named_in(vars(value), [*path, name])
            return found

        return named_in(function.__globals__, [])

    def is_library(self, value: object) -> bool:
        package = _package(value)
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        installed = "site-packages" in file or "dist-packages" in file
        return package in _LIBRARIES or (installed and package != self.own_package)


def _package(value: object) -> str:
    module = value.__name__ if isinstance(value, types.ModuleType) else None
    return str(module or getattr(value, "__module__", "")).partition(".")[0]


def _closure(function: types.FunctionType) -> dict[str, object]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # Not assigned yet.
            found[name] = cell.cell_contents
    return found


def _is_cache(name: str, value: object) -> bool:
    """What a function has remembered so far is no part of what it does."""
    return "cache" in name.lower() and not callable(value)


def _is_own_member(member: tuple[str, object]) -> bool:
    """Whether it is a part of the class, and not where it was defined or Python's bookkeeping."""
    name, value = member
    if name.startswith(("__", "_abc_")):
        return isinstance(value, _PLAIN_MEMBERS) and name not in ("__module__", "__firstlineno__")
    return not _is_cache(name, value)
