"""The tables of terms: by category after a ranking, and term by term in `show`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.term_error_rate.instead import Instead, written_instead
from whosaid.model.problems import some
from whosaid.model.terms import NUMBERS, TERM_RATE
from whosaid.report.figures import count
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row
from whosaid.results.tables import Results

MOST_CATEGORIES = 6
MOST_TERMS = 20


def category_tables(results: Results) -> list[Table]:
    """For each corpus that was scored with terms, a row for each system."""
    scores = [row for row in results.rows("corpora") if row["ref_terms"] is not None]
    return list(by_category(scores, results.each_row("terms"))) if scores else []


def by_category(
    scores: Iterable[Row], terms: Iterable[Row], limit: int | None = MOST_CATEGORIES
) -> Iterator[Table]:
    """From rows of `corpora` and of `terms`."""
    scored = [row for row in scores if row["ref_terms"] is not None]
    totals = [row for row in terms if row["term"] is None and row["ref_terms"]]
    for corpus in dict.fromkeys(row["corpus"] for row in scored):
        own = [row for row in scored if row["corpus"] == corpus]
        yield _categories(own, [row for row in totals if row["corpus"] == corpus], limit)


def _categories(scores: list[Row], totals: Sequence[Row], limit: int | None) -> Table:
    scores.sort(key=lambda row: row[TERM_RATE] or 0)
    rates = {(row["system"], row["category"]): row[TERM_RATE] for row in totals}
    sizes = {row["category"]: row["ref_terms"] for row in totals}
    errors = Counter[str]()
    for row in totals:
        errors[row["category"]] += row["term_errors"]
    # Numbers come last, and the other categories by the errors that they hold.
    names = sorted(sizes, key=lambda name: (name == NUMBERS, -errors[name], name))
    shown = names if limit is None or len(names) <= limit else [*names[: limit - 1], names[-1]]
    counts = {"invented": "terms_invented", "wrong speaker": "terms_wrong_speaker"}
    counts = {k: name for k, name in counts.items() if any(r[name] is not None for r in scores)}
    rows = [
        [
            row["system"],
            *(percent(rates.get((row["system"], name))) for name in shown),
            *(_number(row[name]) for name in counts.values()),
        ]
        for row in scores
    ]
    notes = []
    if sizes:
        notes.append("said: " + ", ".join(f"{name} {sizes[name]:,}" for name in shown))
    if rest := [name for name in names if name not in shown]:
        notes.append(f"the table terms also has {some(rest)}")
    if not scores[0]["ref_terms"]:
        notes.append("caution: the reference has none of the terms, so there is no term error rate")
    if any(row["terms_wrong_speaker"] is None for row in scores):
        notes.append("wrong speakers are counted only where both sides have speaker labels")
    title = f"{scores[0]['corpus']}: terms missed, by category"
    return Table(title, ["system", *shown, *counts], rows, notes, 1)


def worst_terms(scores: Sequence[Row], terms: Iterable[Row]) -> list[Table]:
    """How often each of one corpus's systems missed the terms that are missed most."""
    own = [row for row in terms if row["corpus"] == scores[0]["corpus"] and row["term"]]
    missed = {(row["term"], row["system"]): row["term_errors"] for row in own}
    said, errors = {row["term"]: row["ref_terms"] for row in own}, Counter[str]()
    for (term, _), number in sorted(missed.items()):
        errors[term] += number
    systems = [row["system"] for row in scores if row["ref_terms"] is not None]
    rows = [
        [term, _number(said[term]), *(_number(missed.get((term, one))) for one in systems)]
        for term, _ in (+errors).most_common(MOST_TERMS)
    ]
    return (
        [Table("The terms that are missed most", ["term", "said", *systems], rows)] if rows else []
    )


def show_tables(
    results: Results,
    comparisons: Mapping[tuple[str, str], Comparison],
    limit: int | None = MOST_TERMS,
) -> list[Table]:
    """The categories, then each system's worst terms. `comparisons` is by session and system."""
    rows, tables = results.rows("terms"), category_tables(results)
    for system in (row["system"] for row in results.rows("corpora")):
        instead = written_instead(one for key, one in comparisons.items() if key[1] == system)
        own = [row for row in rows if row["system"] == system]
        tables.append(_missed(system, own, instead, limit))
    return tables


def _missed(system: str, rows: Sequence[Row], instead: Instead, limit: int | None) -> Table:
    listed: dict[str, list[Row]] = {}
    for row in rows:
        if row["term"] and (
            row["term_errors"] or row["terms_invented"] or row["terms_wrong_speaker"]
        ):
            listed.setdefault(row["term"], []).append(row)
    worst = sorted(
        listed.values(), key=lambda own: (-own[0]["term_errors"], -own[0]["terms_invented"])
    )
    shown = worst[:limit]
    if None in instead:
        shown += [[row] for row in rows if (row["category"], row["term"]) == (NUMBERS, None)]
    counts = {"said": "ref_terms", "missed": "term_errors", "invented": "terms_invented"}
    if any(row["terms_wrong_speaker"] is not None for row in rows):
        counts["wrong speaker"] = "terms_wrong_speaker"
    lines = [
        [
            own[0]["term"] or "(any number)",
            ", ".join(row["category"] for row in own),
            *(_number(own[0][name]) for name in counts.values()),
            _written(instead.get(own[0]["term"], Counter()), with_said=not own[0]["term"]),
        ]
        for own in shown
    ]
    more = len(worst) - len(worst[:limit])
    notes = [f"and {count(more, 'more term')}"] * bool(more)
    header = ["term", "category", *counts, "written instead"]
    return Table(f"Terms that {system} got wrong", header, lines, notes)


def _written(found: Counter[tuple[str, str]], *, with_said: bool) -> str:
    texts = Counter[str]()
    for (said, written), times in found.items():
        texts[f"{said} > " * with_said + (written or "(nothing)")] += times
    return some(text + f" ({times})" * (times > 1) for text, times in texts.most_common())


def _number(value: int | None) -> str:
    return "-" if value is None else f"{value:,}"
