"""The ranked tables that end `score` and `run`, each with its own cautions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, groupby

from whosaid.metrics import METRICS
from whosaid.report.breakdown import roster_lines
from whosaid.report.figures import count, figure, mean_title
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row
from whosaid.results.tables import Results

FEW_WORDS = 1_000
"""Below this, one word moves a rate by over a tenth of a point."""

SOME_WORDS = 20
"""Fewer say nothing of whether two transcripts are of the same speech."""

_CAUTIONS = {
    "undiarized": "undiarized: one speaker label",
    "no_wer": "no WER: no order across speakers",
    "no_cpwer": "no cpWER: the reference has no speakers",
    "other_length": "another length of time than the reference",
}
"""The kinds of problem that a ranking shows beside a system."""

_SPEAKERS = "speaker_count_error"

_SHORT_TITLES = {"substituted": "sub", "deleted": "del", "inserted": "ins"}


def rankings(results: Results) -> list[Table]:
    by_corpus: dict[str, list[Row]] = {}
    for row in results.rows("corpora"):
        by_corpus.setdefault(row["corpus"], []).append(row)
    problems = [row for row in results.each_row("problems") if row["kind"] in _CAUTIONS]
    tables = [
        _ranking(corpus, rows, [row for row in problems if row["corpus"] == corpus])
        for corpus, rows in by_corpus.items()
    ]
    tables += _means(results)
    signatures = [f"signature: {rows[0]['signature']}" for rows in by_corpus.values()]
    noted = dict(enumerate(signatures)) if len({*signatures}) > 1 else {-1: signatures[0]}
    for at, signature in noted.items():
        tables[at] = tables[at]._replace(notes=[*tables[at].notes, signature])
    return [*roster_lines(results), *tables]


def cautions(row: Row, problems: Sequence[Row] = ()) -> list[str]:
    """Why one row of `corpora` should not be taken at face value, given its corpus's problems."""
    if row["status"] != "ok":
        return ["failed: could not be scored"]
    found = []
    if row["missing_sessions"]:
        found.append(f"{row['missing_sessions']} of {count(row['sessions'], 'session')} missing")
    if unlabelled := row["unlabelled_words"]:
        everything = unlabelled == row["hyp_words"]
        some = f"{count(unlabelled, 'word')} with no speaker label"
        found.append("no speaker labels" if everything else some)
    kinds = {problem["kind"] for problem in problems if problem["system"] == row["system"]}
    if "no speaker labels" in found:
        kinds.discard("undiarized")
    return [*found, *(text for kind, text in _CAUTIONS.items() if kind in kinds), *_mismatch(row)]


def _mismatch(row: Row) -> list[str]:
    """The likely cause, if the two sides can hardly be the same speech."""
    said, written = row["ref_words"] or 0, row["hyp_words"] or 0
    if max(said, written) < SOME_WORDS or 2 * row["missing_sessions"] >= row["sessions"]:
        return []
    if written > 1.7 * said:
        return [f"{count(written, 'word')}: is speech repeated, or the reference an excerpt?"]
    if written < 0.5 * said:
        return [f"only {count(written, 'word')}: is it cut off, or the wrong column?"]
    errors = [row[name] for name in ("wer_errors", "cp_errors") if row[name] is not None]
    if errors and min(errors) > 0.85 * said:
        return ["nearly all wrong: is it another recording, language or column?"]
    if errors and (row["tcp_errors"] or 0) > max(0.9 * said, 2 * max(errors)):
        return ["right words at wrong times: do both sides count from one start?"]
    return []


def _ranking(corpus: str, rows: Sequence[Row], problems: Sequence[Row]) -> Table:
    scored = [row for row in rows if row["status"] == "ok"]
    headlines = sorted({row["headline"] for row in scored}, key=list(METRICS).index)
    shown = [name for name in METRICS if any(row.get(name) is not None for row in scored)]
    columns: dict[str, Callable[[Row], str]] = {}
    for name in dict.fromkeys(headlines + shown):
        columns |= figure_columns(name, scored)
    if scored:
        columns["speaker count error"] = lambda row: figure(_SPEAKERS, row[_SPEAKERS])

    lines = []
    for headline in headlines:  # Systems without words are ranked apart, by DER.
        rivals = [row for row in scored if row["headline"] == headline]
        rates = sorted(row[headline] for row in rivals if row[headline] is not None)
        for row in sorted(rivals, key=lambda row: (row[headline] is None, row[headline])):
            rank = "-" if row[headline] is None else str(rates.index(row[headline]) + 1)
            figures = [cell(row) for cell in columns.values()]
            lines.append([rank, row["system"], *figures, "; ".join(cautions(row, problems))])
    for row in rows:
        if row["status"] != "ok":
            lines.append(["-", row["system"], *["-"] * len(columns), *cautions(row)])
    header = ["#", "system", *columns, "cautions" if any(line[-1] for line in lines) else ""]

    title, notes = corpus, []
    if scored:
        title += f": {count(scored[0]['sessions'], 'session')}"
    if words := [row["ref_words"] for row in scored if row["ref_words"] is not None]:
        unit = "character" if "|unit:char|" in scored[0]["signature"] else "word"
        title += f", {count(words[0], f'reference {unit}')}"
        if words[0] < FEW_WORDS:
            notes.append(f"caution: very few {unit}s, so small differences mean little")
    if len(headlines) > 1:
        notes.append("caution: systems without words are ranked apart, by DER")
    return Table(title, header, lines, notes)


def figure_columns(name: str, rows: Sequence[Row]) -> dict[str, Callable[[Row], str]]:
    """A metric's column and those of its parts: each title, and how to show a row."""
    metric = METRICS[name]
    assert metric.rate is not None
    total = metric.rate[1]

    def share(part: str) -> Callable[[Row], str]:
        return lambda row: percent(
            row[part] / row[total] if row[part] is not None and row[total] else None
        )

    # Of the most telling split, which comes first, one part is enough beside the other.
    splits = [list(split.items()) for split in metric.parts]
    shown = [*chain(*splits[-1:]), *(split[-1] for split in splits[:-1])]
    parts = {metric.title: metric.rate[0]} | {
        _SHORT_TITLES.get(title, title): part
        for title, part in shown
        if any(row[part] is not None for row in rows)
    }
    return {title: share(part) for title, part in parts.items()}


def _means(results: Results) -> Iterator[Table]:
    for metric, group in groupby(results.means, lambda mean: mean.metric):
        means = list(group)
        if len(means[0].corpora) < 2:
            continue
        rates = [mean.rate for mean in means]
        lines = [
            ["-" if rate is None else str(rates.index(rate) + 1), mean.system, percent(rate)]
            for mean, rate in zip(means, rates, strict=True)
        ]
        title = mean_title(means[0].corpora, means[0].partial, means[0].differing)
        corpora = dict.fromkeys(name for mean in results.means for name in mean.corpora)
        others = [name for name in corpora if name not in means[0].corpora]
        notes = [f"left out, as ranked by another metric: {', '.join(others)}"] if others else []
        yield Table(title, ["#", "system", METRICS[metric].title], lines, notes)
