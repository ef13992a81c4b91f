"""An STM's alternatives, `{ it's / it is / @ }`, and its optional words, `(uh)`."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from whosaid.model.segments import Choices

MOST_READINGS = 64
"""Of one pair of braces, with those nested in it."""

_ALTERNATIVES = re.compile(r"\{[^{}]*/|\}\s*+/")
_OPTIONAL = re.compile(r"(?<!\S)\([^\s()]++\)(?!\S)")
_TOKEN = re.compile(r"[{}/]|[^\s{}/]+")
_DEEPEST = 20


def parse(text: str) -> Choices | None:
    """None if there is one way to read the text. Malformed braces raise ValueError.

    >>> parse("{ it's / it is / @ } so (uh) and/or {NOISE}")
    [["it's", 'it is', ''], ['so'], ['(uh)', 'uh', None], ['and/or {NOISE}']]
    """
    choices: Choices = []
    done = 0
    for start, end in _braces(text) if _ALTERNATIVES.search(text) else ():
        if "/" in text[start:end]:  # Otherwise it is a tag.
            choices += _with_optional(text[done:start])
            choices.append([*_readings(iter(_TOKEN.findall(text, start + 1, end)))])
            done = end
    choices += _with_optional(text[done:])
    return choices if done or any(options[1:] for options in choices) else None


def _braces(text: str) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for brace in re.finditer("[{}]", text):
        start = start if depth else brace.start()
        depth += 1 if brace[0] == "{" else -1
        if depth > _DEEPEST:
            raise ValueError(f"alternatives are nested over the limit of {_DEEPEST} levels")
        if depth < 0:
            raise ValueError("a } closes no {; alternatives are written `{ a / b }`")
        if not depth:
            yield start, brace.end()
    if depth:
        raise ValueError("a { is not closed; alternatives are written `{ a / b }`")


def _readings(tokens: Iterator[str]) -> list[str]:
    """What may be said up to the closing brace."""
    readings: list[str] = []
    parts: list[list[str]] = []
    for token in tokens:
        if token == "{":
            parts.append(_readings(tokens))
        elif token not in ("/", "}"):
            is_optional = _OPTIONAL.fullmatch(token)
            parts.append([token[1:-1], ""] if is_optional else ["" if token == "@" else token])
        else:
            if len(readings) + prod(map(len, parts)) > MOST_READINGS:
                raise ValueError(f"one pair of braces has over {MOST_READINGS} readings, the limit")
            readings += [" ".join(filter(None, words)) for words in product(*parts)]
            parts = []
            if token == "}":
                break
    return readings


def _with_optional(text: str) -> Choices:
    choices: Choices = []
    done = 0
    for word in _OPTIONAL.finditer(text):
        choices += [[text[done : word.start()].strip()], [word[0], word[0][1:-1], None]]
        done = word.end()
    choices.append([text[done:].strip()])
    return [options for options in choices if options != [""]]
