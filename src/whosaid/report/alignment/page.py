"""A view as one HTML page: speakers side by side, along the conversation."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from whosaid.metrics.alignment.passages import Passage
from whosaid.metrics.alignment.turns import Turn
from whosaid.metrics.alignment.words import AlignedWord
from whosaid.report import templates
from whosaid.report.alignment.positions import clock, passage_start

if TYPE_CHECKING:
    from whosaid.report.alignment.view import View

COLUMNS = 6
"""With more speakers, the quietest share the last column. The style sheet knows it too."""
BARS = 120


class Bar(NamedTuple):
    """The errors in one stretch of the conversation. Heights are from 0 to 1, for each system."""

    passage: Passage
    errors: list[float]
    attribution_errors: list[float]


def render(view: "View") -> str:
    style, script = (templates.source(f"alignment/page.{kind}") for kind in ("css", "js"))
    sessions = [row[0] for row in view.index.rows] if view.index else []
    addresses = [quote(id, safe="", errors="surrogatepass") + "/" for id in sessions]
    template = templates.environment("alignment").get_template("page.html")
    return template.render(
        view=view,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; style-src {templates.policy_hash(style)}; "
            f"script-src {templates.policy_hash(script)}; "
            "media-src blob:; base-uri 'none'; form-action 'none'"
        ),
        addresses=addresses,
        sessions=map(view.of_session, sessions) if view.of_session else (),
        bars_of=_bars,
        columns_of=_columns,
        rows=_rows,
        runs=_runs,
        clock=clock,
        passage_start=passage_start,
    )


def _columns(passages: Sequence[Passage]) -> tuple[list[str], dict[str, int]]:
    """The columns' headings, and each name's column."""
    sizes: Counter[str] = Counter()
    for passage in passages:
        for turn in passage.turns:
            sizes[turn.name] += turn.ref_words
    names = [name for name, _ in sizes.most_common()]
    column = {name: min(at, COLUMNS - 1) for at, name in enumerate(names)}
    if len(names) > COLUMNS:
        names[COLUMNS - 1 :] = [f"{len(names) - COLUMNS + 1:,} others"]
    return names, column


def _rows(turns: Sequence[Turn], column: Mapping[str, int]) -> list[list[Turn]]:
    """Turns that are spoken at once share a row."""
    rows: list[list[Turn]] = []
    for turn in turns:
        if rows and all(
            turn.start < other.end and column[turn.name] != column[other.name] for other in rows[-1]
        ):
            rows[-1].append(turn)
        else:
            rows.append([turn])
    return rows


def _runs(words: Sequence[AlignedWord]) -> Iterator[tuple[str, str, str, str]]:
    """Neighbours of one kind as one piece: its kind, the other speaker, and both sides' words."""
    runs = groupby(words, lambda word: (word.kind, word.other, not word.said, not word.written))
    for (kind, other, *_), group in runs:
        _, said, written, *_ = zip(*group, strict=True)
        yield kind, other, " ".join(said).strip(), " ".join(written).strip()


def _bars(passages: Sequence[Passage]) -> list[Bar]:
    size = max(math.ceil(len(passages) / BARS), 1)
    groups = [passages[at : at + size] for at in range(0, len(passages), size)]
    errors = [list(map(sum, zip(*(p.errors for p in g), strict=True))) for g in groups]
    blamed = [list(map(sum, zip(*(p.attribution_errors for p in g), strict=True))) for g in groups]
    top = max(map(max, errors), default=0) or 1
    return [
        Bar(group[0], [n / top for n in wrong], [n / top for n in part])
        for group, wrong, part in zip(groups, errors, blamed, strict=True)
    ]
