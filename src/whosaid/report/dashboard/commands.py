"""The `whosaid show` command that opens a stored score, safe to paste into a shell."""

import json
import re
import shlex

from whosaid.report.escapes import printable
from whosaid.results.schema import Row
from whosaid.settings import NAMES, Settings


def show(score: Row, run: Row) -> str | None:
    """The command for a row of `corpora`. None without words, or without their files."""
    if not (score["reference_path"] and score["hypothesis_path"]) or score["ref_words"] is None:
        return None
    stored = json.loads(score["settings"] or run["settings"])  # Older rows have only the run's.
    stored.pop("metrics", None)  # `show` always aligns by cpWER.
    implied = Settings.of(protocol=stored.get("protocol")).as_dict()
    # The normalizer is always named, so that the command outlives a change of the default.
    implied |= {"protocol": None, "normalizer": None}
    options = {
        name: stored[name] for name in NAMES if stored.get(name, implied[name]) != implied[name]
    }
    options |= json.loads(score["input_options"] or "{}")
    # A table that corpora share may have no row for this one, and a session needs no slices.
    options = {k: v for k, v in options.items() if k not in ("metadata", "slice_by")}
    # A job's files are often named after the corpus, which `show` would take for the system.
    name = f"{score['system']}=" if re.fullmatch(r"\w[\w.+-]*", score["system"]) else ""
    paths = _path(score["reference_path"]), name + _path(score["hypothesis_path"])
    return " ".join(["whosaid show", *paths, *(option(*item) for item in options.items())])


def option(name: str, value: object) -> str:
    """Joined by "=", which lets the value begin with a dash.

    >>> print(option("session", "-it's"), option("skip_overlap", True))
    --session='-it'"'"'s' --skip-overlap
    """
    flag = f"--{name.replace('_', '-')}"
    return flag if value is True else f"{flag}={_quote(str(value))}"


def _path(path: str) -> str:
    """A relative path must not be read as an option, a home folder or NAME=PATH."""
    return _quote(f"./{path}" if re.match(r"[-~]|[^/]*=", path) else path)


def _quote(text: str) -> str:
    r"""Control characters are spelled out, since a terminal would obey them when pasted.

    >>> print(_quote("a\tb"))
    $'a\x09b'
    """
    if printable(text) == text:
        return shlex.quote(text)
    plain = (chr(b) if chr(b).isalnum() and b < 128 else f"\\x{b:02x}" for b in text.encode())
    return f"$'{''.join(plain)}'"
