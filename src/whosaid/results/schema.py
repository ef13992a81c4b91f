"""The tables' columns. A later version may add columns, and never changes or removes one."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from whosaid.metrics import METRICS, RATES
from whosaid.model.terms import TERM_COUNTS, TERM_RATE

if TYPE_CHECKING:
    import pyarrow as pa

FORMAT_VERSION = 1

Row = dict[str, Any]
Columns = dict[str, list[Any]]


def _of(kind: type, *names: str) -> dict[str, type]:
    return dict.fromkeys(names, kind)


_WORDS = _of(int, "ref_words", "hyp_words")

COUNTS = (
    _of(int, "sessions", "missing_sessions")
    | _of(int, "ref_speakers", "hyp_speakers", "speaker_count_difference")
    | _WORDS
    | _of(int, "unlabelled_words")
    | {name: kind for metric in METRICS.values() for name, kind in metric.counts.items()}
)
"""The figures that add up over sessions."""

_FIGURES = COUNTS | _of(float, *RATES)
SESSION_MEANS = {name: f"{name}_session_mean" for name, metric in METRICS.items() if metric.rate}
"""For each rate, the column of its mean over the sessions that have it."""
STAMP = _of(str, "run_id", "attempt") | {"run_at": datetime, "format_version": int}
"""The columns that name the run, in every table."""
_SCORE = STAMP | _of(str, "corpus", "system", "signature", "reference_digest")
SPEAKER_COUNTS = _WORDS | {
    name: int for metric in METRICS.values() for name in metric.speaker_counts
}
_SPEAKER_RATES = {name: float for name, sums in RATES.items() if SPEAKER_COUNTS.keys() >= {*sums}}
_ERRORS = _WORDS | METRICS["cpwer"].counts | {"cp_attribution_errors": int, "cpwer": float}
_TERMS = _of(str, "category", "term") | _of(int, *TERM_COUNTS) | {TERM_RATE: float}

TABLES: dict[str, dict[str, type]] = {
    "corpora": _SCORE
    | _of(str, "status", "headline", "hypothesis_digest")
    | _FIGURES
    | _of(float, *SESSION_MEANS.values())
    | _of(str, "reference_path", "hypothesis_path", "input_options", "protocol", "settings")
    | {"tags": str},
    "sessions": _SCORE
    | _of(str, "session", "group", "normalizer")
    | {"missing": bool}
    | _FIGURES
    | {"session_digest": str},
    "speakers": _SCORE
    | _of(str, "session", "ref_speaker", "hyp_speaker", "mapped_by")
    | _ERRORS
    | SPEAKER_COUNTS
    | _SPEAKER_RATES,
    "slices": _SCORE | _of(str, "slicing", "slice") | _ERRORS | _FIGURES | {"source": str},
    "roster": _SCORE
    | _of(str, "session", "ref_speaker", "hyp_speaker", "relation")
    | {"words": int},
    "terms": _SCORE | _TERMS,
    "session_terms": _SCORE | {"session": str} | _TERMS,
    "problems": STAMP
    | _of(str, "corpus", "system", "session", "severity", "kind", "file")
    | {"line": int, "cause": str},
    "runs": STAMP
    | _of(str, "version", "signature", "protocol", "settings", "tags", "runner")
    | {"duration": float},
}
ADDED_TABLES = ("terms", "session_terms")
"""Older runs have no file of these."""


class Block(NamedTuple):
    """Some rows of one table. Without `columns` it is one row. A column that it lacks is null."""

    table: str
    shared: Row
    """The values that are the same in all of its rows."""
    columns: Mapping[str, Sequence[Any]] = {}

    @property
    def size(self) -> int:
        return max(map(len, self.columns.values()), default=1)

    def rows(self) -> Iterator[Row]:
        blank = dict.fromkeys(TABLES[self.table]) | self.shared
        for values in zip(*self.columns.values(), strict=True) if self.columns else [()]:
            row = blank.copy()
            row.update(zip(self.columns, values, strict=True))
            yield row


def arrow_table(table: str, blocks: Sequence[Block]) -> "pa.Table":
    import pyarrow as pa

    given = {name for block in blocks for name in (*block.shared, *block.columns)}
    if unknown := given - TABLES[table].keys():
        raise KeyError(f"{table} has no column {', '.join(sorted(unknown))}")
    schema, sizes = arrow_schema(table), [block.size for block in blocks]
    block_of_row = pa.array(list(chain(*map(repeat, range(len(sizes)), sizes))), pa.int32())

    def column(name: str, kind: "pa.DataType") -> "pa.Array":
        shared = [block.shared.get(name) for block in blocks]
        if not any(name in block.columns for block in blocks):
            return pa.array(shared, kind).take(block_of_row)
        values: list[Any] = []
        for block, value, size in zip(blocks, shared, sizes, strict=True):
            values += block.columns.get(name, [value] * size)
        return pa.array(values, kind)

    return pa.Table.from_arrays([column(f.name, f.type) for f in schema], schema=schema)


def arrow_schema(table: str) -> "pa.Schema":
    import pyarrow as pa

    types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        datetime: pa.timestamp("us", "UTC"),
    }
    return pa.schema([(name, types[kind]) for name, kind in TABLES[table].items()])
