"""Accepting a change: choosing what it covers, and storing that with the results."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from whosaid.model.problems import UsageError, unknown
from whosaid.results import acceptances
from whosaid.results.acceptances import Acceptance
from whosaid.results.gate import check
from whosaid.results.history import History, Key
from whosaid.results.verdict import Limits, Verdict


class Accepted(NamedTuple):
    url: str
    keys: list[Key]
    verdict: Verdict
    """What the gate said of them before."""


def accept(
    history: History,
    systems: Sequence[str] | None,
    *,
    corpora: Sequence[str] = (),
    run: str | None = None,
) -> Accepted:
    """Start these systems' history anew at a run, by default the latest. None means all."""
    verdict = check(history, Limits(), run=run)
    scores = history.runs[verdict.run_id]
    keys = list(dict.fromkeys([*scores, *verdict.acceptable]))
    for at, (noun, names) in enumerate((("corpus", corpora), ("system", systems or ()))):
        known = dict.fromkeys(key[at] for key in keys)
        for name in names:
            if name not in known:
                raise UsageError(unknown(noun, name, known))
        keys = [key for key in keys if key[at] in names or not names]
    keys = [key for key in keys if key not in scores or scores[key]["status"] == "ok"]
    if not keys:
        raise UsageError(f"the run {verdict.run_id} has no such score to accept; mend the failure")

    # Scores that pass keep their history, unless none fails: the user's limits may be stricter.
    if not corpora or systems is None:
        failing = set(verdict.acceptable) & set(keys)
        narrowed = {system for _, system in (keys if failing and systems is None else failing)}
        keys = [key for key in keys if key in failing or key[1] not in narrowed]
    url = acceptances.write(history.url, [Acceptance(verdict.run_id, *key) for key in keys])
    measures = [one for one in verdict.measures if (one.corpus, one.system) in keys]
    findings = [
        one
        for one in verdict.findings
        if (one.corpus, one.system) in keys and one.kind != "missing_sessions"
    ]
    return Accepted(url, keys, replace(verdict, measures=measures, findings=findings))
