"""The settings of a score, as one frozen value, and the signature that names them."""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from whosaid import text
from whosaid.metrics import METRICS, SETTINGS, tcpwer, timeline
from whosaid.metrics.setting import Values, one_of
from whosaid.model.problems import UsageError, redact, unknown
from whosaid.model.terms import NUMBERS, TERM_RATE, TermList
from whosaid.text import language
from whosaid.text.language import Said
from whosaid.text.sessions import Rules

RULES = 1
"""Raise this when a change to the scoring rules can change a figure."""

UNITS = ("word", "char")

_ON_WORDS = tuple(name for name, metric in METRICS.items() if metric.words)

MOVES = {"normalizer": _ON_WORDS, "unit": _ON_WORDS, "terms": (TERM_RATE,)} | {
    name: tuple(key for key, metric in METRICS.items() if setting in metric.settings)
    for name, setting in SETTINGS.items()
}
"""The metrics that depend on each setting."""

_ALWAYS_SIGNED = ("tcp_collar", "der_collar", "skip_overlap", "max_gap", "bridge_only_silence")
"""Any other setting of a metric is signed only when it is not at its default, so that adding one
leaves every stored signature as it is."""


class Protocol(NamedTuple):
    settings: dict[str, Any]
    metrics: tuple[str, ...]
    """The headline, then those that are reported beside it."""
    corpora: tuple[str, ...] = ()
    """The corpora over which the challenge takes its mean."""
    by_session: bool = False
    """Whether its figure is the mean of the sessions' rates, and not the pooled rate."""
    meeting: str | None = None
    """A pattern for the meeting in a session's id, if its devices share one reference."""
    separator: str | None = None
    """What its files have between one speaker's words and the next one's."""
    languages: tuple[str, ...] = ()
    """Folders whose name goes before a file's in the id of its session."""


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
    "notsofar": Protocol(
        {"normalizer": "chime8", "tcp_collar": 5.0},
        ("tcpwer", "tcorcwer"),
        by_session=True,
        meeting=r"MTG_\d+",
    ),
    "mlc-slm": Protocol(
        {"normalizer": "mlc-slm", "unit": "word", "tcp_collar": 5.0},
        ("tcpwer",),
        languages=(
            *("American", "Australian", "British", "Filipino", "Indian", "French", "German"),
            *("Italian", "Japanese", "Korean", "Portuguese", "Russian", "Spanish", "Thai"),
            "Vietnamese",
        ),
    ),
    "alimeeting": Protocol({"normalizer": "alimeeting", "unit": "char"}, ("cpwer",), separator="$"),
    "dscore": Protocol({"der_rules": "dscore", "der_collar": 0.0}, ("der", "jer")),
}

NO_PROTOCOL = Protocol({}, ("cpwer", "wer"))


@dataclass(frozen=True)
class Settings:
    """Build one with `Settings.of`, which checks the values and applies the protocol."""

    protocol: str | None = None
    normalizer: str | Callable[..., Any] = text.DEFAULT
    language: str | None = None
    replacements: text.Replacements = ()
    metrics: tuple[str, ...] = ()
    """Empty for the defaults, which depend on the input: see `metrics_for`."""
    unit: str = "word"
    values: Values = field(default_factory=dict, hash=False)
    """Those of the metrics' own settings that were given."""
    extras: tuple[str, ...] = ()
    """Metrics that a command adds to the defaults."""
    replacements_file: str | None = None
    terms: TermList | None = None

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
        if TERM_RATE in checked.get("metrics", ()):
            checked.setdefault("terms", TermList())
        protocol = PROTOCOLS.get(checked.get("protocol", ""))
        settings = cls().changed(**((protocol.settings if protocol else {}) | checked))
        _ = settings.signature  # Fixed now, before a normalizer of the user's gathers any state.
        return settings

    def changed(self, **values: Any) -> "Settings":
        """A copy with other values, which are not checked."""
        declared = {name: values.pop(name) for name in SETTINGS if name in values}
        return replace(self, values={**self.values, **declared}, **values)

    @property
    def conventions(self) -> Protocol:
        """The protocol's, or those that hold without one."""
        return PROTOCOLS[self.protocol] if self.protocol else NO_PROTOCOL

    def rules_for(self, sessions: Iterable[Said], sample: Iterable[Said] = ()) -> Rules:
        """How to normalize some sessions, given a sample of their whole corpus."""
        chosen = []
        if self.normalizer == text.AUTO:
            given = self.language and language.of_name(self.language)
            usual = given or language.of_corpus(sample)
            chosen = [given or language.of_session(*session, usual) for session in sessions]
        return Rules(self.normalizer, self.replacements, chosen)

    def signature_with(self, chosen: Mapping[str, int]) -> str:
        """The signature of a score, which names what `auto` chose: see `language.tally`."""
        if not chosen:
            return self.signature
        described = text.describe(self.normalizer, self.replacements, chosen)
        return f"normalizer:{described}|{self.signature.partition('|')[2]}"

    @cached_property
    def signature(self) -> str:
        """Everything that can change a figure. `signed_for` gives one metric's part of it."""
        gap = timeline.MAX_GAP.among(self.values)
        in_silence = "-in-silence" * timeline.ONLY_SILENCE.among(self.values)
        given = self.language and language.of_name(self.language)
        chosen = {given: 0} if given else None
        parts = {
            "normalizer": text.describe(self.normalizer, self.replacements, chosen),
            "unit": self.unit,
            "tcp_collar": _signed(tcpwer.COLLAR.among(self.values)),
            "der_collar": _signed(timeline.COLLAR.among(self.values)),
            "overlap": "skipped" if timeline.SKIP_OVERLAP.among(self.values) else "scored",
            "max_gap": ("auto" if gap is None else _signed(gap)) + in_silence,
        }
        for name, value in sorted(self.values.items()):
            if name not in _ALWAYS_SIGNED and value != SETTINGS[name].default:
                parts[name] = _signed(value)
        if self.terms and self.terms.text:
            parts["terms"] = self.terms.signed
        return "|".join(f"{name}:{value}" for name, value in (parts | {"rules": RULES}).items())

    def metrics_for(self, *, words: bool, times: bool) -> tuple[str, ...]:
        """The metrics to compute, the headline first, for input that has words or times."""
        usual = self.conventions.metrics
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
        if self.terms and words and TERM_RATE not in chosen:
            chosen.append(TERM_RATE)
        return tuple(chosen)

    def as_dict(self) -> dict[str, Any]:
        """The settings in plain values, for the record of a run."""
        plain = {
            name: SETTINGS[name].among(self.values) if name in SETTINGS else getattr(self, name)
            for name in NAMES
        }
        plain |= {name: "unbounded" for name in SETTINGS if plain[name] == math.inf}
        if not isinstance(self.normalizer, str):
            plain["normalizer"] = text.describe(self.normalizer)
        plain["terms"] = self.terms and (self.terms.file if self.terms.text else NUMBERS)
        return plain | {"replacements": self.replacements_file}


def signed_for(signature: str, metric: str) -> dict[str, str]:
    """The parts of a signature that can change one metric's figures.

    >>> signed_for(Settings.of(der_collar=0.25).signature, "cpwer")
    {'normalizer': 'auto-1', 'unit': 'word', 'rules': '1'}
    """
    moves = MOVES | {"overlap": MOVES["skip_overlap"]}
    parts = (part.partition(":") for part in signature.split("|"))
    # A part that only a later version knows may change anything.
    return {
        name: text.applied(value) if name == "normalizer" else value
        for name, _, value in parts
        if metric in moves.get(name, (metric,))
    }


def differing(signatures: Iterable[str], metric: str) -> list[str]:
    """The names of the parts that matter to a metric and are not the same in all signatures."""
    signed = [signed_for(signature, metric) for signature in dict.fromkeys(signatures)]
    names = dict.fromkeys(name for parts in signed for name in parts)
    return [name for name in names if len({parts.get(name) for parts in signed}) > 1]


def overridden(general: Mapping[str, Any], specific: Mapping[str, Any]) -> dict[str, Any]:
    """A corpus's settings over the job's. The corpus's protocol stands over the job's values too.

    >>> overridden({"normalizer": "basic", "unit": "char"}, {"protocol": "chime8"})
    {'unit': 'char', 'protocol': 'chime8'}
    """
    protocol = PROTOCOLS.get(str(specific.get("protocol")).strip().lower())
    taken = {*protocol.settings, "metrics"} if protocol else set()
    return {name: value for name, value in general.items() if name not in taken} | dict(specific)


def _signed(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value).replace("|", "%7C")


def _normalizer(name: str, value: Any) -> Any:
    if isinstance(value, str) and value.strip().lower() in text.NAMES:
        return value.strip().lower()
    if isinstance(value, str) and ":" not in value:
        raise UsageError(unknown(name, value, text.NAMES))
    text.load(value)
    return value


def _language(name: str, value: Any) -> str:
    if not isinstance(value, str) or not language.of_name(value):
        raise UsageError(
            f'{name} must be an ISO 639 code or an English name, such as "de", "pt-BR" or '
            f'"German", not {str(value)[:40]!r}; leave it out to have it told from the reference'
        )
    return value.strip()


def _replacements(name: str, value: Any) -> text.Replacements:
    if isinstance(value, dict) and all(isinstance(x, str) for pair in value.items() for x in pair):
        return tuple(value.items())
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name} must be the name of a file")
    from whosaid.text import replacements

    return replacements.read(os.fspath(value))


def _terms(name: str, value: Any) -> TermList:
    if isinstance(value, str) and value == NUMBERS:
        return TermList()
    from whosaid.formats import terms

    if not isinstance(value, str | os.PathLike):
        return terms.of_values(value)
    if not os.fspath(value):
        raise UsageError(f'{name} must be the name of a file, or "{NUMBERS}"')
    return terms.read(os.fspath(value))


def _metrics(name: str, value: Any) -> tuple[str, ...]:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(listed, list | tuple) or not listed:
        raise UsageError(f"{name} must list one or more of {', '.join(METRICS)}")
    return tuple(dict.fromkeys(one_of(METRICS)("metric", metric) for metric in listed))


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "protocol": one_of(PROTOCOLS),
    "normalizer": _normalizer,
    "language": _language,
    "replacements": _replacements,
    "terms": _terms,
    "metrics": _metrics,
    "unit": one_of(UNITS),
    **{name: setting.check for name, setting in SETTINGS.items()},
}
NAMES = tuple(_CHECKS)
"""The settings that users give, under the same names in every interface."""
