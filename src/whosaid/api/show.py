"""`whosaid.show`: where one or two systems go wrong, word by word."""

import os
import sys
from dataclasses import replace
from typing import Unpack

from whosaid.api.evaluate import raise_first_error, results_of, warn
from whosaid.api.options import OPTIONS, Options, plan, with_keywords
from whosaid.metrics.alignment.scope import align
from whosaid.model.problems import UsageError, unknown
from whosaid.report.alignment.view import View, view_of
from whosaid.report.terms import show_tables
from whosaid.results.schema import Row
from whosaid.results.tables import Results
from whosaid.scoring import flow, listing
from whosaid.scoring.batching import Matched
from whosaid.scoring.counting import Pair
from whosaid.scoring.gathering import gather
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings


@with_keywords([name for name in OPTIONS if name != "metrics"])
def show(
    reference: object,
    hypothesis: object,
    other: object = None,
    *,
    session: str | None = None,
    speaker: str | None = None,
    **options: Unpack[Options],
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
    # An alignment is of one session, so each gets a batch to itself.
    batches = flow.matched(listing.bundles(corpus), settings, least_batches=sys.maxsize)
    if session is not None:
        batches = _of_session(batches, session)
    pairs = list(flow.paired(map(gather, batches), settings))
    results = results_of(pairs, settings)
    problems = [
        row
        for row in results.each_row("problems")
        if not session or row["session"] in (None, session)
    ]
    raise_first_error(problems)
    return _view(pairs, results, list(corpus.systems), settings, speaker), problems


def _view(
    pairs: list[Pair], results: Results, systems: list[str], settings: Settings, speaker: str | None
) -> View:
    by_session: dict[str, list[Pair]] = {}
    for pair in pairs:
        for id in pair.own.batch.sessions:
            by_session.setdefault(id, []).append(pair)

    def of_session(id: str) -> View:
        return _view(by_session[id], results_of(by_session[id], settings), systems, settings, None)

    comparisons = {
        (pair.own.batch.sessions[0], str(pair.own.batch.side.system)): comparison
        for pair in pairs
        if (comparison := pair.comparison(settings))
    }
    rows = results.rows("sessions"), results.rows("speakers")
    view = view_of(align(comparisons, systems, *rows, speaker), results, of_session)
    if speaker is None and settings.terms:
        view = replace(view, tables=[*view.tables, *show_tables(results, comparisons)])
    return view


def _of_session(batches: list[Matched], session: str) -> list[Matched]:
    known = sorted({id for one in batches for id in one.batch.sessions})
    if known and session not in known:
        raise UsageError(unknown("session", session, known))
    return [one for one in batches if all(id == session for id in one.batch.sessions)]
