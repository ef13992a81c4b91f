"""`whosaid.sweep`: the same transcripts under one changed setting at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from whosaid.api.evaluate import Results, results_of, warn
from whosaid.api.options import OPTIONS, Options, plan, with_keywords
from whosaid.report.sweep import tables
from whosaid.results.schema import Row
from whosaid.scoring import flow
from whosaid.scoring.counting import Pair
from whosaid.scoring.plan import Corpus
from whosaid.settings import MOVES, Settings

VALUES: dict[str, tuple[Any, ...]] = {
    "max_gap": (0.25, 0.5, 1.0, 2.0, 3.0, 5.0, math.inf),
    "der_collar": (0.0, 0.25, 0.5),
    "skip_overlap": (False, True),
    "tcp_collar": (1.0, 2.5, 5.0, 10.0),
    "normalizer": ("none", "basic", "auto", "english", "english-verbatim", "whisper", "chime8"),
}


@dataclass(frozen=True, repr=False)
class Sweep:
    given: Results
    """The results under the settings as given."""
    rows: list[Row]
    """Rows of `corpora`, each with the `setting` that was changed, its `value`, and all settings.

    Those under the settings as given come first, with None for `setting`.
    """

    def __repr__(self) -> str:
        return "\n\n".join(table.as_text() for table in tables(self.rows))

    def _repr_html_(self) -> str:
        return "\n".join(table.as_html() for table in tables(self.rows))


@with_keywords(OPTIONS)
def sweep(reference: object, hypotheses: object, **options: Unpack[Options]) -> Sweep:
    """Score as `evaluate` does, with DER beside cpWER, then again as each setting varies."""
    swept = sweep_corpus(*plan(reference, hypotheses, options))
    warn(swept.given.rows("problems"))
    return swept


def sweep_corpus(corpus: Corpus, settings: Settings) -> Sweep:
    settings = replace(settings, extras=("der",))
    transcripts = list(flow.gathered(corpus, settings))
    pairs = list(flow.paired(transcripts, settings))
    given = results_of(pairs, settings)
    scored = [row for row in given.rows("corpora") if row["status"] == "ok"]
    rows = [_about(None, settings) | row for row in scored]
    for name, values in VALUES.items():
        metrics = MOVES[name]
        if not any(row.get(metric) is not None for row in scored for metric in metrics):
            continue
        for value in values:
            changed = settings.changed(**{name: value})
            again = flow.paired(transcripts, changed) if name == "normalizer" else pairs
            found = results_of(_asking_for(metrics, again), changed).rows("corpora")
            moved = {row["system"]: row for row in found if row["status"] == "ok"}
            for row in scored:
                if new := moved.get(row["system"]):
                    figures = {k: v for k, v in new.items() if v is not None or k in metrics}
                    figures |= {k: row[k] for k in ("run_id", "attempt", "run_at", "headline")}
                    rows.append(_about(name, changed) | row | figures)
    return Sweep(given, rows)


def _asking_for(metrics: Sequence[str], pairs: Iterable[Pair]) -> Iterator[Pair]:
    """The pairs with only those of their metrics that need computing again."""
    for pair in pairs:
        batch = pair.own.batch
        wanted = tuple(name for name in batch.metrics if name in metrics)
        yield replace(
            pair, own=replace(pair.own, batch=replace(batch, metrics=wanted, slicings=()))
        )


def _about(setting: str | None, settings: Settings) -> Row:
    values = settings.as_dict()
    changed = {"setting": setting, "value": values[setting] if setting else None}
    return changed | {name: values[name] for name in VALUES}
