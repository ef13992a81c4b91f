"""What `score` and `run` print: the rankings with their cautions, then a little detail."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from whosaid.metrics import METRICS
from whosaid.report.breakdown import roster_summary
from whosaid.report.cautions import (
    FEW_WORDS,
    by_corpus,
    has_speakers,
    overlap_notes,
    with_best_labels,
)
from whosaid.report.comparison import gap_summary, interval, lacks
from whosaid.report.escapes import printable
from whosaid.report.figures import count, figure, mean_title, unproved_notes
from whosaid.report.own_slices import slice_tables
from whosaid.report.table import WIDTH, Table, percent
from whosaid.report.tags import tag_columns
from whosaid.report.terms import category_tables
from whosaid.results.pooling import official
from whosaid.results.schema import Row
from whosaid.results.tables import Results

if TYPE_CHECKING:  # The score of one system starts sooner without it.
    from whosaid.results.comparison import Ranking

Cells = dict[str, Callable[[Row], str]]
"""Some columns: each one's title, and its cell for a row of `corpora`."""

_SPEAKERS = "speaker_count_error"

_OF_SPEAKERS = ("cpWER", "wrong speaker")

_SHORT_TITLES = {"substituted": "sub", "deleted": "del", "inserted": "ins"}


def rankings(results: Results, tested: Sequence[Ranking] = ()) -> list[Table]:
    """The answer, then the detail: the mean across corpora, each corpus, and what lies behind.

    `tested` adds the intervals and the verdicts.
    """
    overall = [one for one in tested if one.corpus is None]
    tables, signatures = [*_means(results, overall), *gap_summary(overall)], {}
    parts: list[Table] = []
    for rows, doubts in by_corpus(results):
        own = [one for one in tested if one.corpus == rows[0]["corpus"]]
        first, *second = _ranking(rows, doubts, own)
        tables += [first, *gap_summary(own)]
        parts += second
        signatures[len(tables) - 1] = f"signature: {rows[0]['signature']}"
    systems = {row["system"] for row in results.each_row("corpora")}
    details = [
        *category_tables(results),
        *slice_tables(results.each_row("corpora"), results.each_row("slices")),
        *parts,
        *roster_summary(results),
    ]
    tables += [table._replace(names=systems) for table in details]
    if len({*signatures.values()}) == 1:
        signatures = {-1: signatures.popitem()[1]}
    for at, signature in signatures.items():
        tables[at] = tables[at]._replace(notes=[*tables[at].notes, signature])
    return tables


def _facts(rows: Sequence[Row]) -> Cells:
    """The columns that follow the figures in a corpus's ranking."""
    figures, _ = _figures([row for row in rows if row["status"] == "ok"], ())
    return tag_columns(rows, taken=["#", "system", "95% interval", "cautions", *figures])


def ranked(rows: Sequence[Row]) -> Iterator[tuple[int | None, Row]]:
    """One corpus's rows, best first, with their ranks. Each headline metric is ranked apart."""
    scored = [row for row in rows if row["status"] == "ok"]
    for headline in _headlines(scored):
        rivals = [row for row in scored if row["headline"] == headline]
        by = official(headline, rows[0].get("protocol"))
        rates = sorted(row[by] for row in rivals if row[by] is not None)
        for row in sorted(rivals, key=lambda row: (row[by] is None, row[by])):
            yield None if row[by] is None else rates.index(row[by]) + 1, row
    yield from ((None, row) for row in rows if row["status"] != "ok")


def _headlines(scored: Sequence[Row]) -> list[str]:
    return sorted({row["headline"] for row in scored}, key=list(METRICS).index)


def _ranking(
    rows: Sequence[Row], doubts: Mapping[str, list[str]], tested: Sequence[Ranking]
) -> list[Table]:
    """One table if all fits. Otherwise the metrics' parts move to a second, then the cautions."""
    scored = [row for row in rows if row["status"] == "ok"]
    order = list(ranked(rows))
    ranks = {row["system"]: str(rank or "-") for rank, row in order}
    keys: Cells = {"#": lambda row: ranks[row["system"]], "system": itemgetter("system")}
    figures, parts = _figures(scored, tested)
    beside: Cells = {"cautions": lambda row: "; ".join(doubts[row["system"]])}
    beside = beside if any(doubts.values()) else {}
    title, notes, facts = _title(rows[0]["corpus"], scored), _notes(scored), _facts(rows)
    notes += lacks(tested)

    def table(columns: Cells, notes: Sequence[str] = ()) -> Table:
        lines = [[cell(row) for cell in (keys | columns).values()] for _, row in order]
        return Table(title, [*keys, *columns], lines, notes, len(keys))

    whole = table(figures | facts | beside, notes)
    if whole.width <= WIDTH:
        return [whole]
    rates = {name: cell for name, cell in figures.items() if name not in parts}
    first = table(rates | facts | beside, notes)
    if first.width > WIDTH and beside:
        marks, explained = _caution_notes(doubts)
        first = table(marks | rates | facts, [*explained, *notes])
        first = first._replace(keys=len(keys | marks))
    if not parts:
        return [first]
    of = " and ".join(f"{metric}'s" for metric in dict.fromkeys(parts.values()))
    second = table({name: figures[name] for name in parts})
    return [first, second._replace(title=f"{rows[0]['corpus']}: {of} errors by kind")]


def _figures(scored: Sequence[Row], tested: Sequence[Ranking]) -> tuple[Cells, dict[str, str]]:
    """The columns of figures, the headline's first, and for each part the metric that it is of."""
    shown = [name for name in METRICS if any(row.get(name) is not None for row in scored)]
    names = list(dict.fromkeys(_headlines(scored) + shown))
    columns: Cells = {}
    parts: dict[str, str] = {}
    for name in names:
        if (column := official(name, scored[0].get("protocol"))) != name:
            columns[f"mean {METRICS[name].title}"] = partial(_rate, column)
    for name in names:
        # Of parts with the same titles, only the first metric's are shown.
        own = {k: cell for k, cell in figure_columns(name, scored).items() if k not in columns}
        parts |= dict.fromkeys(list(own)[1:], METRICS[name].title)
        columns |= own
    if names and (intervals := _intervals(names[0], tested)):
        headline, *others = columns.items()
        bounds: Cells = {"95% interval": lambda row: intervals.get(row["system"], "-")}
        columns = dict([headline, *bounds.items(), *others])
    if not any(map(has_speakers, scored)):
        if names[:1] == ["wer"]:  # cpWER is then WER over again, and its parts are WER's.
            columns = {k: cell for k, cell in columns.items() if k not in _OF_SPEAKERS}
            parts = {k: "WER" if of == "cpWER" else of for k, of in parts.items() if k in columns}
    elif any(row[_SPEAKERS] is not None for row in scored):
        columns["speaker count error"] = lambda row: figure(_SPEAKERS, row[_SPEAKERS])
    return columns, parts


def _intervals(metric: str, tested: Sequence[Ranking]) -> dict[str, str]:
    return {
        one.name: interval(ranking.metric, one)
        for ranking in tested
        if ranking.metric == metric
        for one in ranking.systems
        if one.low is not None
    }


def _caution_notes(doubts: Mapping[str, list[str]]) -> tuple[Cells, list[str]]:
    """The cautions as notes, and a column that marks the systems which they single out."""
    systems: dict[str, list[str]] = {}
    for system, own in doubts.items():
        for caution in own:
            systems.setdefault(caution, []).append(system)
    shared = [caution for caution, names in systems.items() if len(names) == len(doubts)]
    notes = [f"! {', '.join(names)}: {c}" for c, names in systems.items() if c not in shared]
    marks: Cells = {"": lambda row: "!" * (len(doubts[row["system"]]) > len(shared))}
    whom = "caution" + ", for every system" * (len(doubts) > 1)
    return marks if notes else {}, [*notes, *(f"{whom}: {caution}" for caution in shared)]


def _size(scored: Sequence[Row]) -> tuple[int, str] | None:
    """The length of the reference and its unit, if words were scored."""
    words = [row["ref_words"] for row in scored if row["ref_words"] is not None]
    if not words:
        return None
    return words[0], "character" if "|unit:char|" in scored[0]["signature"] else "word"


def _title(corpus: str, scored: Sequence[Row]) -> str:
    title = f"{corpus}: {count(scored[0]['sessions'], 'session')}" if scored else corpus
    size = _size(scored)
    return f"{title}, {count(size[0], f'reference {size[1]}')}" if size else title


def _notes(scored: Sequence[Row]) -> list[str]:
    headlines, size, notes = _headlines(scored), _size(scored), []
    if size and size[0] < FEW_WORDS:
        notes.append(f"caution: very few {size[1]}s, so small differences mean little")
    if len(headlines) > 1:
        notes.append("caution: systems without words are ranked apart, by DER")
    if any(official(name, scored[0].get("protocol")) != name for name in headlines):
        notes.append("note: ranked by the mean over sessions, as in the challenge")
    notes += [f"{printable(r['system'])}: {line}" for r in scored for line in with_best_labels(r)]
    return notes + overlap_notes(scored)


def _rate(column: str, row: Row) -> str:
    return percent(row[column])


def figure_columns(name: str, rows: Sequence[Row]) -> Cells:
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


def _means(results: Results, tested: Sequence[Ranking]) -> Iterator[Table]:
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
        others = [name for name in corpora if name not in means[0].corpora + means[0].repeats]
        notes = [f"left out, as ranked by another metric: {', '.join(others)}"] if others else []
        if means[0].repeats:
            notes.append(f"left out, as the same recordings again: {', '.join(means[0].repeats)}")
        notes += unproved_notes([mean.system for mean in means if not mean.proved])
        header = ["#", "system", METRICS[metric].title]
        own = [ranking for ranking in tested if ranking.metric == metric]
        if intervals := _intervals(metric, own):
            header.append("95% interval")
            lines = [[*line, intervals.get(line[1], "-")] for line in lines]
        yield Table(title, header, lines, notes + lacks(own), 2)
