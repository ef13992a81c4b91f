"""Following one system on one corpus from night to night. Only a night that passes is kept."""

from collections.abc import Iterator
from itertools import pairwise

from whosaid.metrics import METRICS, RATES
from whosaid.model.problems import some
from whosaid.model.terms import TERM_RATE
from whosaid.results import changes
from whosaid.results.baseline import (
    ALLOWED,
    RECOVERED,
    SPREAD_NIGHTS,
    Baseline,
    Held,
    does_not_vary,
    repeats,
)
from whosaid.results.history import History, differences, other_settings
from whosaid.results.schema import Row
from whosaid.results.term_history import TermTables
from whosaid.results.term_watch import TermWatch, Watched
from whosaid.results.verdict import MAX_INCREASE, MAX_SPEAKER_INCREASE, Finding, Limits, Measure

SPEAKERS = "speaker_count_error"


class Watch:
    """`metric` is watched in place of the headlines, and `pinned` stands for the best score."""

    def __init__(
        self,
        history: History,
        limits: Limits,
        metric: str | None,
        pinned: Row | None,
        terms: TermTables | None = None,
    ) -> None:
        self.history, self.limits, self.metric, self.pinned = history, limits, metric, pinned
        self._terms = TermWatch(terms or TermTables(history), limits, pinned)
        self.passed: list[Row] = []
        self._baselines: dict[str, Baseline] = {}
        self._headlines: dict[str, None] = {}
        self._failing: dict[str, str] = {}
        """For each metric that is too high, the run in which it first was."""
        self._repeated = False
        if pinned and pinned["status"] == "ok":
            self._keep(pinned)

    def restart(self) -> None:
        """Forget the scores, but not that the system does not vary: its limit must not widen."""
        recent = self.passed[-SPREAD_NIGHTS - 1 :]
        self._repeated = does_not_vary([repeats(*two) for two in pairwise(recent)])
        for kept in (self.passed, self._baselines, self._headlines, self._failing):
            kept.clear()
        self._terms.restart()

    def follow(self, score: Row) -> None:
        """Take in an earlier night."""
        if score["status"] != "ok" or score is self.pinned:
            return
        held, findings = self._judge(score)
        for name, one in held.items():
            if _passes(one):
                self._failing.pop(name, None)
            else:
                self._failing.setdefault(name, score["run_id"])
        if all(map(_passes, held.values())) and all(one.severity == "note" for one in findings):
            self._failing.clear()
            self._keep(score)

    def judge(self, score: Row) -> list[Measure | Finding]:
        held, findings = self._judge(score)
        terms = self._terms.watched(score)
        measures = [
            self._measure(name, one, terms.get(name) or Watched(None, score, self._baselines[name]))
            for name, one in held.items()
        ]
        return [*(one for one in measures if one.category is None or not one.passed), *findings]

    def _keep(self, score: Row) -> None:
        self.passed.append(score)
        self._headlines[score["headline"]] = None
        self._terms.keep(score, repeated=self._repeated)
        for name, baseline in self._baselines.items():
            if _has(score, name):
                baseline.add(score)

    def _baseline(self, name: str) -> Baseline:
        if name not in self._baselines:
            self._baselines[name] = Baseline(self.history, name, self._repeated)
            for score in self.passed:
                if _has(score, name):
                    self._baselines[name].add(score)
        return self._baselines[name]

    def _judge(self, score: Row) -> tuple[dict[str, Held], list[Finding]]:
        wanted = self.metric or score["headline"]
        findings = []
        if score.get(wanted) is None:
            findings.append(failure(score, "no_figure", f"has no {wanted} in this run"))
        if not self.passed:
            if self.pinned:
                why = f"the run {self.pinned['run_id']} could not score it"
                findings.append(_not_comparable(score, why))
            return {}, findings

        held = {}
        findings += self._lost(score)
        findings += self._edits(score)
        # A former headline stays watched, or a system could escape by losing its speakers.
        for name in dict.fromkeys([self.metric] if self.metric else [*self._headlines, wanted]):
            if _has(score, name):
                found = self._hold(score, name)
                if isinstance(found, Held):
                    held[name] = found
                elif found and found not in findings:
                    findings.append(found)
        # A reference without speakers gives no speaker count error, which is nobody's fault.
        if held and isinstance(found := self._hold(score, SPEAKERS), Held):
            held[SPEAKERS] = found
        if score.get("ref_terms") is not None:
            noise, is_headline = self._noise(score), wanted == TERM_RATE
            held.update(self._terms.hold(score, noise, self._failing, is_headline=is_headline))
        if wanted != TERM_RATE and (news := self._terms.news(self.passed[-1], score)):
            findings.append(note(score, "other_terms", news))
        return held, findings

    def _noise(self, score: Row) -> float:
        """The variance of the system's word errors from night to night, for each word."""
        for name in (score["headline"], "cpwer", "wer", TERM_RATE):
            total = RATES[name][1]
            if METRICS[name].words and score.get(name) is not None and self._baseline(name).nights:
                return float(self._baseline(name).deviation(score) ** 2 * score[total])
        return 0.0

    def _lost(self, score: Row) -> Iterator[Finding]:
        last = self.passed[-1]
        for name in self._headlines:
            # A system that stops sending words is scored by DER, and its DER may well be fine.
            if score.get(name) is None and name != (self.metric or score["headline"]):
                yield failure(score, "no_figure", f"no longer has {name}, its headline")
        fell_back = not self.metric and score["headline"] == "wer" != last["headline"]
        if fell_back and score["hyp_speakers"] < last["hyp_speakers"]:
            yield failure(score, "no_figure", "no longer tells speakers apart")

    def _edits(self, score: Row) -> Iterator[Finding]:
        last = self.passed[-1]
        edits = changes.edits(self.history, last, score)
        if edits is None:
            why = f"the run {last['run_id']} differs in {differences(last, score, SPEAKERS)[-1]}"
            yield _not_comparable(score, f"{why}, and one of them has no digests of its sessions")
            return
        for verb, ids in edits._asdict().items():
            if ids:
                cause = f"sessions of the reference or its UEM were {verb} since the run "
                cause += f"{last['run_id']}: {some(ids)}"
                if verb == "added":
                    yield note(score, "added_sessions", cause)
                else:
                    yield failure(score, "not_comparable", cause)

    def _hold(self, score: Row, name: str) -> Held | Finding | None:
        """None if the reference is what keeps the figure from being compared."""
        baseline, last = self._baseline(name), self.passed[-1]
        if not baseline.nights:
            return _not_comparable(score, f"the run {last['run_id']} has no {name}")
        last = baseline.nights[-1]
        if unlike := other_settings(last, score, name):
            why = f"the run {last['run_id']} differs in {' and '.join(unlike)}"
            return _not_comparable(score, why)

        of_speakers = name == SPEAKERS
        given = self.limits.max_speaker_increase if of_speakers else self.limits.max_increase
        usual = MAX_SPEAKER_INCREASE if of_speakers else MAX_INCREASE
        limit = usual if given is None else given
        strict = baseline.strictly(score, limit, self.pinned)
        if strict is None:
            edits = changes.edits(self.history, last, score)
            if edits is None or edits.edited or edits.removed:
                return None
            cause = f"has no scored session in common with the run {last['run_id']}"
            return failure(score, "not_comparable", cause)
        if given is not None:
            return strict
        # A second figure must not double the false alarms.
        allowed = (RECOVERED if name in self._failing else ALLOWED) + of_speakers
        return baseline.leniently(strict, score, allowed, self.pinned)

    def _measure(self, name: str, held: Held, watched: Watched) -> Measure:
        category, score, baseline = watched
        sides = baseline.history, held.nights, score, baseline.metric, baseline.added
        change, passed = changes.change(*sides, by_cause=True), _passes(held)
        assert change is not None
        pairs = {} if passed else changes.pair(*sides)
        of_terms = pairs and baseline.metric == TERM_RATE
        return Measure(
            corpus=score["corpus"],
            system=score["system"],
            metric=baseline.metric,
            rate=change.after,
            baseline_run=held.nights[-1]["run_id"],
            baseline=change.before,
            increase=change.increase,
            limit=held.limit,
            passed=passed,
            sessions=change.sessions,
            blame=changes.most_to_blame(pairs, baseline.metric),
            causes=change.causes,
            baseline_runs=len(held.nights),
            spread=held.spread,
            last_passed_run=self.passed[-1]["run_id"],
            first_failed_run=None if passed else self._failing.get(name, score["run_id"]),
            category=category,
            all_sessions=score["sessions"],
            terms=self._terms.tables.worse(held.nights, score, pairs, category) if of_terms else [],
        )


def _has(score: Row, metric: str) -> bool:
    # One session without speakers voids the corpus's speaker count error, but not the others'.
    return score.get(metric) is not None or (metric == SPEAKERS and score["ref_speakers"] > 0)


def _passes(held: Held) -> bool:
    return held.excess <= 1e-12  # Exactly the limit passes, whatever the rounding.


def _not_comparable(score: Row, why: str) -> Finding:
    return failure(score, "not_comparable", f"has no comparable history: {why}")


def failure(score: Row, kind: str, cause: str) -> Finding:
    return Finding("failure", kind, score["corpus"], score["system"], cause)


def note(score: Row, kind: str, cause: str) -> Finding:
    return Finding("note", kind, score["corpus"], score["system"], cause)
