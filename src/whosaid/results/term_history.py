"""The stored terms, and one category of them as if it had been the whole list."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from whosaid.model.terms import TERM_RATE
from whosaid.results import changes
from whosaid.results.history import KEPT_RUNS, History, Key
from whosaid.results.schema import Row

MOST_NAMED = 5

_NONE = {"ref_terms": 0, "term_errors": 0, TERM_RATE: None}


@dataclass(frozen=True)
class TermBlame:
    """A term that was missed more often. `before` is the mean over the baseline's runs."""

    term: str
    said: int
    before: float
    after: int


class TermTables:
    """Each run's files are read once for all of its systems."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._categories = cache(self._read_categories)
        self._sessions = lru_cache(KEPT_RUNS)(self._read_sessions)

    def categories(self, score: Row) -> dict[str, Row]:
        """For each category that the reference has, the score with that category's counts."""
        own = self._categories(score["run_id"]).get((score["corpus"], score["system"]), [])
        return {row["category"]: score | row for row in own if row["ref_terms"]}

    def sessions(self, score: Row) -> list[Row]:
        return self._sessions(score["run_id"]).get((score["corpus"], score["system"]), [])

    def worse(
        self, earlier: Sequence[Row], score: Row, pairs: changes.Paired, category: str | None
    ) -> list[TermBlame]:
        """The listed terms that lost the most on the paired sessions."""

        def rows(night: Row) -> list[Row]:
            kept = pairs.keys() & changes.heard(self.history, night, TERM_RATE).keys()
            own = (r for r in self.sessions(night) if r["term"] and r["session"] in kept)
            # A term of two categories has a row in each.
            once = {(r["session"], r["term"]): r for r in own if category in (None, r["category"])}
            return list(once.values())

        said, after, before = Counter[str](), Counter[str](), dict[str, float]()
        for row in rows(score):
            said[row["term"]] += row["ref_terms"]
            after[row["term"]] += row["term_errors"]
        for row in (row for night in earlier for row in rows(night)):
            share = row["term_errors"] / len(pairs[row["session"]][0])
            before[row["term"]] = before.get(row["term"], 0.0) + share
        found = [TermBlame(term, said[term], before.get(term, 0.0), after[term]) for term in said]
        found.sort(key=lambda one: (one.before - one.after, one.said, one.term))
        return [one for one in found[:MOST_NAMED] if one.after > one.before + 1e-9]

    def _read_categories(self, run_id: str) -> dict[Key, list[Row]]:
        table = self.history.table("terms", run_id)
        totals = table.filter(table["term"].is_null())
        return _by_score(totals.select(["corpus", "system", "category", *_NONE]).to_pylist())

    def _read_sessions(self, run_id: str) -> dict[Key, list[Row]]:
        columns = ["corpus", "system", "session", "category", "term", "ref_terms", "term_errors"]
        return _by_score(self.history.table("session_terms", run_id).select(columns).to_pylist())


@dataclass(frozen=True)
class CategoryHistory(History):
    """A history in which the sessions' counts of terms are those of one category."""

    tables: TermTables
    category: str

    def sessions_of(self, score: Row, metric: str) -> dict[str, Row]:
        whole = self.tables.history.sessions_of(score, metric)
        found = {id: row | _NONE for id, row in whole.items()}
        for row in self.tables.sessions(score):
            if row["category"] == self.category:
                for name in ("ref_terms", "term_errors"):
                    found[row["session"]][name] += row[name]
        return found

    def digests(self, score: Row) -> dict[str, str]:
        return self.tables.history.digests(score)


def _by_score(rows: Sequence[Row]) -> dict[Key, list[Row]]:
    found: dict[Key, list[Row]] = {}
    for row in rows:
        found.setdefault((row["corpus"], row["system"]), []).append(row)
    return found
