"""Following one system's terms beside its headline: all of them together, and each category."""

import math
from collections.abc import Container, Iterator
from statistics import fmean
from typing import NamedTuple

from whosaid.model.terms import TERM_RATE
from whosaid.results.baseline import ALLOWED, RECOVERED, USUAL_NIGHTS, Baseline, Held
from whosaid.results.history import other_settings
from whosaid.results.schema import Row
from whosaid.results.term_history import CategoryHistory, TermTables
from whosaid.results.verdict import MAX_CATEGORY_INCREASE, MAX_INCREASE, Limits
from whosaid.settings import signed_for

# Terms are few, and a few errors may show no spread by luck. So a system whose other words vary
# is taken to vary in its terms as a count of chance events does. The tests simulate these two.
HARDER = 20
"""Up to so many times as often as the other words do."""
FEW_ERRORS = 12
"""More errors than this show their own spread."""


class Watched(NamedTuple):
    """One figure of the terms, and the score with its counts in place of the whole list's."""

    category: str | None
    score: Row
    baseline: Baseline


class TermWatch:
    """Each list has a history of its own, which begins with the first night that has it."""

    def __init__(self, tables: TermTables, limits: Limits, pinned: Row | None) -> None:
        self.tables, self._limits, self._pinned = tables, limits, pinned
        self._baselines: dict[tuple[object, str | None], Baseline] = {}

    def restart(self) -> None:
        self._baselines.clear()

    def keep(self, score: Row, *, repeated: bool) -> None:
        for category, own in self._figures(score).items():
            key = _settings(score), category
            if key not in self._baselines:
                history = self.tables.history
                if category is not None:
                    history = CategoryHistory(history.url, history.runs, self.tables, category)
                self._baselines[key] = Baseline(history, TERM_RATE, repeated)
            self._baselines[key].add(own)

    def watched(self, score: Row) -> dict[str, Watched]:
        """The figures that have a history, each under a name of its own."""
        return {
            TERM_RATE + f"/{category}" * (category is not None): Watched(category, own, baseline)
            for category, own in self._figures(score).items()
            if (baseline := self._baselines.get((_settings(score), category)))
            # The only category is the whole list over again.
            and (category is None or _counts(own) != _counts(score))
        }

    def hold(
        self, score: Row, noise: float, failing: Container[str], *, is_headline: bool
    ) -> Iterator[tuple[str, Held]]:
        """`noise` is the variance of the system's errors from night to night, for each word."""
        limits, watched = self._limits, self.watched(score)
        given = limits.max_term_increase
        if given is None and is_headline:
            given = limits.max_increase
        # A limit that is meant for the headline may be too tight for so few words.
        usual = max(MAX_INCREASE, limits.max_increase or 0) if given is None else given
        for name, (category, own, baseline) in watched.items():
            # More figures must not multiply the false alarms.
            allowed = (RECOVERED if name in failing else ALLOWED) + (
                category is not None or not is_headline
            )
            limit = usual
            if category is not None:
                allowed = math.sqrt(allowed**2 + 2 * math.log(len(watched)))
                limit = max(usual, MAX_CATEGORY_INCREASE, 1 / own["ref_terms"])
            pinned = self._pinned
            if pinned and not other_settings(pinned, score, TERM_RATE):
                pinned = self._figures(pinned).get(category)
            else:
                pinned = None
            strict = baseline.strictly(own, limit, pinned)
            if strict and (given is None or category is not None):
                errors = fmean(night["term_errors"] for night in baseline.nights[-USUAL_NIGHTS:])
                least = math.sqrt(min(errors + 1, FEW_ERRORS, HARDER * noise * own["ref_terms"]))
                yield (
                    name,
                    baseline.leniently(strict, own, allowed, pinned, least / own["ref_terms"]),
                )
            elif strict:
                yield name, strict

    def news(self, last: Row, score: Row) -> str | None:
        """Why the terms of a score are not held against those of the last one that passed."""
        if score.get(TERM_RATE) is None:
            lost = last.get(TERM_RATE) is not None
            return f"has no term error rate, as the run {last['run_id']} had" if lost else None
        if (_settings(score), None) in self._baselines:
            return None
        if last.get(TERM_RATE) is None:
            return "has no earlier term error rate to compare with"
        unlike = " and ".join(other_settings(last, score, TERM_RATE))
        return (
            f"the history of its terms starts again: the run {last['run_id']} differs in {unlike}"
        )

    def _figures(self, score: Row) -> dict[str | None, Row]:
        found: dict[str | None, Row] = {} if score.get(TERM_RATE) is None else {None: score}
        if score.get("ref_terms") is not None:
            found.update(self.tables.categories(score).items())
        return found


def _settings(score: Row) -> object:
    return tuple(signed_for(score["signature"], TERM_RATE).items())


def _counts(score: Row) -> tuple[int, int]:
    return score["term_errors"], score["ref_terms"]
