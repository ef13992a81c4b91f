"""What the gate is asked, and what it answers."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from whosaid.results.changes import Blame
from whosaid.results.slice_changes import SliceBlame
from whosaid.results.term_history import TermBlame

MAX_INCREASE = 0.005
MAX_SPEAKER_INCREASE = 0.1
MAX_CATEGORY_INCREASE = 0.05


@dataclass(frozen=True)
class Limits:
    """An increase that is given is fixed. One left as None widens with the system's own spread."""

    max_increase: float | None = None
    max_speaker_increase: float | None = None
    max_missing: int = 0
    max_age: timedelta | None = None
    max_term_increase: float | None = None


@dataclass(frozen=True)
class Measure:
    """One figure beside its baseline, both over the unchanged sessions that they share."""

    corpus: str
    system: str
    metric: str
    rate: float
    baseline_run: str
    baseline: float
    increase: float
    limit: float
    passed: bool
    sessions: int
    blame: list[Blame]
    causes: dict[str, float]
    """The increase in parts, such as wrong words and wrong speaker, where the metric has any."""
    baseline_runs: int
    """The baseline is the mean of this many runs, of which `baseline_run` is the last."""
    spread: float
    """The standard deviation from night to night that the limit allows for, or 0."""
    last_passed_run: str
    first_failed_run: str | None
    category: str | None = None
    """If the figure is that of one category of terms."""
    terms: list[TermBlame] = field(default_factory=list)
    slices: list[SliceBlame] = field(default_factory=list)
    """If it fails: the user's slices in which the errors rose most since the run that passed."""
    all_sessions: int = 0
    """Those of this run, of which `sessions` are behind the figures."""


@dataclass(frozen=True)
class Finding:
    severity: Literal["failure", "note"]
    kind: str
    corpus: str | None
    system: str | None
    cause: str


@dataclass(frozen=True)
class Verdict:
    passed: bool
    run_id: str
    run_at: datetime
    measures: list[Measure]
    findings: list[Finding]
    tags: dict[str, dict[str, str]]
    """Of this run, and of those that the measures name."""

    @property
    def failing(self) -> set[tuple[str | None, str | None]]:
        """Each corpus and system that fails, for whatever reason."""
        worse = [(one.corpus, one.system) for one in self.measures if not one.passed]
        return {*worse, *((f.corpus, f.system) for f in self.findings if f.severity == "failure")}

    @property
    def acceptable(self) -> list[tuple[str, str]]:
        """Each corpus and system with a failure that accepting would end."""
        failed: list[Measure | Finding] = [one for one in self.measures if not one.passed]
        failed += [one for one in self.findings if one.kind in _ACCEPTABLE]
        return list(dict.fromkeys((str(one.corpus), str(one.system)) for one in failed))


_ACCEPTABLE = ("vanished", "not_comparable", "no_figure")
