"""`whosaid.show`: where systems go wrong, word by word, or where the reference may."""

import os
import sys
from dataclasses import replace
from functools import cache
from typing import Unpack

from whosaid.api.evaluate import raise_first_error, results_of, warn
from whosaid.api.options import OPTIONS, Options, plan, with_keywords
from whosaid.metrics.alignment.mistakes import FEWEST_SYSTEMS
from whosaid.metrics.alignment.scope import Comparisons, align
from whosaid.model.problems import UsageError, unknown
from whosaid.report.alignment.mistakes import MOST_MISTAKES, mistakes_view
from whosaid.report.alignment.tables import MOST_ROWS
from whosaid.report.alignment.view import View, view_of
from whosaid.report.terms import MOST_TERMS, show_tables
from whosaid.results.schema import Row
from whosaid.results.tables import Results
from whosaid.scoring import flow, listing
from whosaid.scoring.batches import Matched
from whosaid.scoring.gathering import gather
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings


@with_keywords(OPTIONS)
def show(
    reference: object,
    hypothesis: object,
    other: object = None,
    *more: object,
    session: str | None = None,
    speaker: str | None = None,
    top: int | None = None,
    **options: Unpack[Options],
) -> View:
    """A session's or a person's errors word by word; with neither named, a corpus's worst places.

    With `other`, it shows where two hypotheses differ; with `more`, where they all agree against
    the reference. `top` is the length of the lists. The options are those of `evaluate`.

    >>> print(show({"A": "did it ship"}, {"1": "did it slip"}))  # doctest: +ELLIPSIS
    S...
    A  (1)
      ref did it ship
      hyp did it slip
                 S
    ...
    """
    given = [hypothesis, *([] if other is None else [other]), *more]
    names = {1: ["hypothesis"], 2: ["first", "second"]}.get(len(given))
    hypotheses: object = dict(zip(names or range(1, len(given) + 1), given, strict=True))
    if all(isinstance(one, str | os.PathLike) for one in given) and len({*given}) == len(given):
        hypotheses = given
    view, problems = look_into(*plan(reference, hypotheses, options), session, speaker, top)
    warn(problems)
    return view


def look_into(
    corpus: Corpus, settings: Settings, session: str | None, speaker: str | None, top: int | None
) -> tuple[View, list[Row]]:
    """The view, and the rows of `problems` for what it covers."""
    if top is not None and not (isinstance(top, int) and top > 0):
        raise UsageError("top must be a whole number, 1 or more")
    systems, read = list(corpus.systems), flow.read_sides(listing.bundles(corpus))
    many = len(systems) >= FEWEST_SYSTEMS
    metrics = ["cpwer"] if many else ["cpwer", "breakdown"]
    if not (many or speaker) and _ranked_by_wer(flow.batched(read, settings)):
        metrics = ["wer"]
    settings = replace(settings, metrics=tuple(metrics))

    @cache
    def by_session() -> dict[str | None, list[Matched]]:
        """Words are laid out for one session at a time, so each gets a batch to itself."""
        batches: dict[str | None, list[Matched]] = {}
        for one in flow.batched(read, settings, least_batches=sys.maxsize):
            batches.setdefault(next(iter(one.batch.sessions), None), []).append(one)
        return batches

    def of_session(id: str) -> View:
        return view(*_scored(by_session()[id], settings), None)

    def view(results: Results, comparisons: Comparisons, speaker: str | None) -> View:
        if many:
            return mistakes_view(comparisons, results, speaker, top or MOST_MISTAKES)
        rows = results.rows("sessions"), results.rows("speakers")
        alignment = align(comparisons, systems, *rows, speaker, metrics[0])
        made = view_of(alignment, results, of_session, top or MOST_ROWS)
        if speaker is None and settings.terms:
            terms = show_tables(results, comparisons, top or MOST_TERMS)
            made = replace(made, tables=[*made.tables, *terms])
        return made

    if session is not None:
        known = sorted(filter(None, by_session()))
        if known and session not in known:
            raise UsageError(unknown("session", session, known))
        batches = [*by_session()[None], *by_session().get(session, ())]
    else:
        batches = flow.batched(read, settings, sys.maxsize if speaker and not many else 1)
    results, comparisons = _scored(batches, settings)
    problems = [
        row
        for row in results.each_row("problems")
        if not session or row["session"] in (None, session)
        if row["kind"] != "undiarized" or "breakdown" in metrics
    ]
    raise_first_error(problems)
    return view(results, comparisons, speaker), problems


def _ranked_by_wer(batches: list[Matched]) -> bool:
    own = [one.batch for one in batches if one.batch.headline]
    return bool(own) and all(one.headline == "wer" and "wer" in one.metrics for one in own)


def _scored(batches: list[Matched], settings: Settings) -> tuple[Results, Comparisons]:
    pairs = list(flow.paired(map(gather, batches), settings))
    comparisons = {
        (pair.own.batch.sessions[0], str(pair.own.batch.side.system)): comparison
        for pair in pairs
        if (comparison := pair.comparison(settings))
    }
    return results_of(pairs, settings), comparisons
