"""The finished runs in a results folder, and what keeps two scores from being compared."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from whosaid.metrics import RATES
from whosaid.model.problems import InputError, UsageError, some, unknown
from whosaid.model.terms import TERM_RATE
from whosaid.results.causes import SPLITS
from whosaid.results.schema import Row
from whosaid.settings import differing, signed_for

if TYPE_CHECKING:
    import pyarrow as pa

_EPOCH = datetime.fromtimestamp(0, UTC)

KEPT_RUNS = 64

Key = tuple[str, str]
"""A corpus and a system."""


@dataclass(frozen=True)
class History:
    url: str
    runs: dict[str, dict[Key, Row]]
    """Each run's rows of `corpora`, oldest run first."""

    @classmethod
    def read(cls, url: str) -> "History":
        from whosaid.results import store  # Not at the top: `score` compares without pyarrow.

        corpora = store.read(url, "corpora")
        if not corpora.num_rows:
            cause = "holds no finished run; give the output folder of `whosaid run`"
            raise InputError(cause, url)
        runs: dict[str, dict[Key, Row]] = {id: {} for id, _ in store.finished(corpora)}
        # Asked for datetimes, pyarrow would spend half a second importing pandas.
        times = corpora["run_at"].cast("int64").to_pylist()
        for row, at in zip(corpora.drop_columns("run_at").to_pylist(), times, strict=True):
            row["run_at"] = _EPOCH + timedelta(microseconds=at)
            runs[row["run_id"]][row["corpus"], row["system"]] = row
        return cls(url, runs)

    def find(self, name: str) -> str:
        """The id of the run that a user named: by its id, or as `latest` or `previous`."""
        ids = list(reversed(self.runs))
        aliases = dict(zip(("latest", "previous"), ids, strict=False))
        if name in self.runs or name in aliases:
            return name if name in self.runs else aliases[name]
        raise UsageError(f'there is no finished run "{name}"; the newest are {some(ids)}', self.url)

    def stamp(self, run_id: str) -> Row:
        """Any one of a run's rows, for the columns that all of them share."""
        return next(iter(self.runs[run_id].values()))

    def table(self, table: str, run_id: str) -> "pa.Table":
        """One run's rows of a table, without `run_at`."""
        from whosaid.results import store

        attempt = run_id, self.stamp(run_id)["attempt"]
        return store.read(self.url, table, [attempt]).drop_columns("run_at")

    def sessions(self, run_id: str, metrics: Iterable[str]) -> dict[Key, dict[str, Row]]:
        """A run's sessions by name, with the counts behind some metrics and their causes."""
        counts: set[str] = set()
        for metric in metrics:
            counts.update(RATES[metric], *(split.values() for split in SPLITS.get(metric, ())))
        columns = ["corpus", "system", "session", "session_digest", "group", "missing", *counts]
        found: dict[Key, dict[str, Row]] = {}
        for row in self.table("sessions", run_id).select(columns).to_pylist():
            found.setdefault((row["corpus"], row["system"]), {})[row["session"]] = row
        return found

    def sessions_of(self, score: Row, metric: str) -> dict[str, Row]:
        """The same for one row of `corpora`. The runs that were last asked for stay in memory."""
        metrics = frozenset((metric, score["headline"], "speaker_count_error"))
        return self._kept(score["run_id"], metrics).get((score["corpus"], score["system"]), {})

    def digests(self, score: Row) -> dict[str, str]:
        """The digest of each session of a score's reference, if any run has recorded them."""
        key = score["corpus"], score["reference_digest"]
        if key not in self._digests:
            # Version 0.1.0 stored none, but a later run on the same reference has them.
            newest = self._newest[key]
            rows = self.sessions_of(newest, newest["headline"]).items()
            self._digests[key] = {id: r["session_digest"] for id, r in rows if r["session_digest"]}
        return self._digests[key]

    def tags(self, run_ids: Sequence[str]) -> dict[str, dict[str, str]]:
        from whosaid.results import store

        runs = store.read(self.url, "runs", [(id, self.stamp(id)["attempt"]) for id in run_ids])
        rows = runs.select(["run_id", "tags"]).to_pylist()
        return {row["run_id"]: json.loads(row["tags"] or "{}") for row in rows}

    @cached_property
    def _kept(self) -> Callable[[str, frozenset[str]], dict[Key, dict[str, Row]]]:
        return lru_cache(KEPT_RUNS)(self.sessions)

    @cached_property
    def _digests(self) -> dict[tuple[str, str], dict[str, str]]:
        return {}

    @cached_property
    def _newest(self) -> dict[tuple[str, str], Row]:
        """The last score on each version of each corpus's reference."""
        rows = (row for run in self.runs.values() for row in run.values() if row["status"] == "ok")
        return {(row["corpus"], row["reference_digest"]): row for row in rows}


def rate_name(name: str) -> str:
    """The column of the rate that a user named.

    >>> rate_name("DA-WER")
    'dawer'
    """
    plain = name.strip().lower().replace("-", "")
    plain = TERM_RATE if plain in ("terms", "termerrorrate") else plain
    if plain not in RATES:
        raise UsageError(unknown("metric", name, RATES))
    return plain


def differences(old: Row, new: Row, metric: str) -> list[str]:
    """Why two scores of a metric cannot be compared; nothing if they can.

    >>> old = {"signature": "normalizer:basic-1|unit:word", "reference_digest": "5e"}
    >>> new = {"signature": "normalizer:none|unit:word", "reference_digest": "5e"}
    >>> differences(old, new, "cpwer"), differences(old, new, "der")
    (['normalizer (basic-1, then none)'], [])
    """
    found = other_settings(old, new, metric)
    if old["reference_digest"] != new["reference_digest"]:
        digests = f"digest {old['reference_digest']}, then {new['reference_digest']}"
        found.append(f"the reference or its UEM ({digests})")
    return found


def other_settings(old: Row, new: Row, metric: str) -> list[str]:
    """Those of the differences that are not in the reference."""
    if old["signature"] == new["signature"]:
        return []
    before, after = (signed_for(row["signature"], metric) for row in (old, new))
    return [
        f"{name} ({before.get(name, 'unset')}, then {after.get(name, 'unset')})"
        for name in differing((old["signature"], new["signature"]), metric)
    ]
