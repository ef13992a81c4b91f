"""The settings of a score, as one frozen value, and the signature that names them."""

import math
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from whosaid import text
from whosaid.metrics import METRICS, ON_SPEECH
from whosaid.model.problems import UsageError, redact, unknown

RULES = 1
"""Raise this when a change to the scoring rules can change a figure."""

UNITS = ("word", "char")

MOVES = {
    "normalizer": tuple(name for name, metric in METRICS.items() if metric.words),
    "tcp_collar": ("tcpwer",),
} | dict.fromkeys(("max_gap", "der_collar", "skip_overlap"), ON_SPEECH)
"""The metrics that depend on each setting."""


class Protocol(NamedTuple):
    settings: dict[str, Any]
    metrics: tuple[str, ...]
    """The headline, then those that are reported beside it."""
    corpora: tuple[str, ...] = ()
    """The corpora over which the challenge takes its mean."""


PROTOCOLS = {
    "chime6": Protocol({"normalizer": "chime6", "der_collar": 0.0}, ("cpwer", "der", "jer")),
    "chime7": Protocol(
        {"normalizer": "chime7", "der_collar": 0.25},
        ("dawer", "cpwer", "der", "jer"),
        ("chime6", "dipco", "mixer6"),
    ),
    "chime8": Protocol(
        {"normalizer": "chime8", "tcp_collar": 5.0},
        ("tcpwer", "cpwer"),
        ("chime6", "dipco", "mixer6", "notsofar"),
    ),
}


@dataclass(frozen=True)
class Settings:
    """Build one with `Settings.of`, which checks the values and applies the protocol."""

    protocol: str | None = None
    normalizer: str | Callable[..., Any] = text.DEFAULT
    replacements: text.Replacements = ()
    metrics: tuple[str, ...] = ()
    """Empty for the defaults, which depend on the input: see `metrics_for`."""
    unit: str = "word"
    tcp_collar: float = 5.0
    der_collar: float = 0.0
    skip_overlap: bool = False
    max_gap: float | None = None
    bridge_only_silence: bool = False
    extras: tuple[str, ...] = ()
    """Metrics that a command adds to the defaults."""
    replacements_file: str | None = None

    @classmethod
    def of(cls, **given: Any) -> "Settings":
        """Settings from what a user gave. None means not given.

        >>> Settings.of(protocol="chime7", der_collar=0).signature
        'normalizer:chime7-1|unit:word|tcp_collar:5|der_collar:0|overlap:scored|max_gap:auto|rules:1'
        """
        checked = {}
        for name, value in given.items():
            if name not in _CHECKS:
                raise UsageError(unknown("setting", name, _CHECKS))
            if value is not None:
                checked[name] = _CHECKS[name](name, value)
        if isinstance(file := given.get("replacements"), str | os.PathLike):
            checked["replacements_file"] = redact(os.fspath(file))
        protocol = PROTOCOLS.get(checked.get("protocol", ""))
        settings = cls(**((protocol.settings if protocol else {}) | checked))
        _ = settings.signature  # Fixed now, before a normalizer of the user's gathers any state.
        return settings

    @property
    def normalize(self) -> text.Normalizer:
        return text.load(self.normalizer, self.replacements)

    @cached_property
    def signature(self) -> str:
        """Everything that can change a figure: scores are comparable if theirs are equal."""
        gap = "auto" if self.max_gap is None else f"{self.max_gap:.12g}"
        parts = {
            "normalizer": text.describe(self.normalizer, self.replacements),
            "unit": self.unit,
            "tcp_collar": f"{self.tcp_collar:.12g}",
            "der_collar": f"{self.der_collar:.12g}",
            "overlap": "skipped" if self.skip_overlap else "scored",
            "max_gap": gap + ("-in-silence" if self.bridge_only_silence else ""),
            "rules": RULES,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())

    def metrics_for(self, *, words: bool, times: bool) -> tuple[str, ...]:
        """The metrics to compute, the headline first, for input that has words or times."""
        usual = PROTOCOLS[self.protocol].metrics if self.protocol else ("cpwer", "wer")
        if self.metrics:
            rank = {usual[0]: -1 if self.protocol else 0, "breakdown": 1}
            chosen = sorted(self.metrics, key=lambda name: rank.get(name, 0))
        elif not words:
            chosen = ["der", "jer"]
        else:
            beside = dict.fromkeys(usual[1:] + self.extras)
            chosen = [usual[0], *(name for name in beside if times or not METRICS[name].times)]
        if "breakdown" in chosen and "cpwer" not in chosen:
            chosen.insert(-1, "cpwer")
        return tuple(chosen)

    def as_dict(self) -> dict[str, Any]:
        """The settings in plain values, for the record of a run."""
        plain = {name: getattr(self, name) for name in NAMES}
        if not isinstance(self.normalizer, str):
            plain["normalizer"] = text.describe(self.normalizer)
        if self.max_gap == math.inf:
            plain["max_gap"] = "unbounded"
        return plain | {"replacements": self.replacements_file}


def _one_of(known: Iterable[str]) -> Callable[[str, Any], str]:
    def check(name: str, value: Any) -> str:
        chosen = str(value).strip().lower()
        if chosen not in known:
            raise UsageError(unknown(name, str(value), known))
        return chosen

    return check


def _normalizer(name: str, value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() in text.NAMES:
        return value.strip().lower()
    text.load(value)
    return value


def _replacements(name: str, value: Any) -> text.Replacements:
    if isinstance(value, dict) and all(isinstance(x, str) for pair in value.items() for x in pair):
        return tuple(value.items())
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name} must be the name of a file")
    from whosaid.text import replacements

    return replacements.read(os.fspath(value))


def _metrics(name: str, value: Any) -> tuple[str, ...]:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not listed:
        raise UsageError(f"{name} must list one or more of {', '.join(METRICS)}")
    return tuple(dict.fromkeys(_one_of(METRICS)("metric", metric) for metric in listed))


def _seconds(name: str, value: Any) -> float:
    try:
        seconds = float({"unbounded": "inf"}.get(str(value), str(value)))
    except ValueError:
        seconds = math.nan
    if not (0 <= seconds < 1e9 or (seconds == math.inf and name == "max_gap")):
        raise UsageError(f'{name} must be a number of seconds, 0 or more, not "{value}"')
    return abs(seconds)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f'{name} must be true or false, without quotes, not "{value}"')
    return value


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "protocol": _one_of(PROTOCOLS),
    "normalizer": _normalizer,
    "replacements": _replacements,
    "metrics": _metrics,
    "unit": _one_of(UNITS),
    "tcp_collar": _seconds,
    "der_collar": _seconds,
    "skip_overlap": _switch,
    "max_gap": _seconds,
    "bridge_only_silence": _switch,
}
NAMES = tuple(_CHECKS)
"""The settings that users give, under the same names in every interface."""
