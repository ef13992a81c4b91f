"""`whosaid.show`: where one or two systems go wrong, word by word."""

import os
from dataclasses import replace
from typing import Any

from whosaid.api.evaluate import plan, warn
from whosaid.metrics.alignment.scope import align
from whosaid.metrics.comparison import Comparison
from whosaid.model.problems import InputError, UsageError, unknown
from whosaid.report.alignment.view import View, view_of
from whosaid.results.schema import Row
from whosaid.results.tables import Results
from whosaid.scoring import flow
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings


def show(
    reference: object,
    hypothesis: object,
    other: object = None,
    *,
    session: str | None = None,
    speaker: str | None = None,
    **options: Any,
) -> View:
    """A session's or a person's errors word by word; with neither named, a corpus's worst places.

    With `other`, it shows where two hypotheses differ. The options are those of `evaluate`.

    >>> print(show({"A": "did it ship"}, {"1": "did it slip"}))  # doctest: +ELLIPSIS
    S...
    A  (1)
      ref did it ship
      hyp did it slip
                 S
    ...
    """
    given = [hypothesis] if other is None else [hypothesis, other]
    names = ["hypothesis"] if other is None else ["first", "second"]
    hypotheses: object = dict(zip(names, given, strict=True))
    if all(isinstance(one, str | os.PathLike) for one in given) and hypothesis != other:
        hypotheses = given
    view, problems = look_into(*plan(reference, hypotheses, options), session, speaker)
    warn(problems)
    return view


def look_into(
    corpus: Corpus, settings: Settings, session: str | None, speaker: str | None
) -> tuple[View, list[Row]]:
    """The view, and the rows of `problems` for what it covers."""
    if len(corpus.systems) > 2:
        raise UsageError(f"show takes one hypothesis or two, not {len(corpus.systems)}")
    settings = replace(settings, metrics=("cpwer", "breakdown"))
    elements = flow.gathered(corpus, settings)
    if session is not None:
        known = sorted({str(e.session) for e in elements if not flow.rides_along(e)})
        if known and session not in known:
            raise UsageError(unknown("session", session, known))
        elements = [e for e in elements if e.session in (None, session)]

    groups = list(flow.joined(elements, settings))
    rows = flow.scored(groups, settings)
    for row in rows["problems"]:
        if row["severity"] == "error":
            raise InputError(row["cause"], row["file"], row["line"])
    comparisons = {
        (str(hyp.session), str(hyp.system)): Comparison(
            ref.value.streams, hyp.value.streams, settings
        )
        for ref, hyp in (group for group in groups if len(group) == 2)
    }
    results = Results(rows)
    systems = [row["system"] for row in results.rows("corpora")]
    alignment = align(comparisons, systems, rows["sessions"], rows["speakers"], speaker)
    return view_of(alignment, results), rows["problems"]
