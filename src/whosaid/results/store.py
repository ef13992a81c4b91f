"""The Parquet store: `OUTPUT/<table>/*.parquet`, to which runs only ever add files.

An attempt writes its detail tables under its own name, then commits by creating
`corpora/<run_id>.parquet`. Detail rows count only if their attempt is in `corpora`.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from whosaid import files
from whosaid.model.problems import InputError, OutputError
from whosaid.results.run import Run, file_name
from whosaid.results.schema import ADDED_TABLES, STAMP, TABLES, Block, arrow_schema, arrow_table
from whosaid.results.tables import Results

GROUP_ROWS = 32_768
"""Rows are written this many at a time, which bounds the memory that it takes."""

Attempt = tuple[str, str]
"""A run's id and the attempt that finished it."""


def refuse_finished(output: str, run_id: str) -> None:
    if _is_finished(output, run_id):
        raise OutputError(f'the run "{run_id}" has already finished; give another --run-id', output)


def refuse_unwritable(output: str) -> None:
    """Find out before the work, by writing an empty file where no dashboard reads."""
    probe = f"{_scratch(output)}/{os.urandom(8).hex()}"
    try:
        files.write_bytes(probe, b"", replace=False)
    except OutputError as error:
        raise OutputError(f"cannot be written: {error.problem.cause}", output) from None
    with suppress(Exception):  # A bucket may allow adding files and nothing else.
        fs, path = files.locate(probe)
        fs.rm_file(path)
    for table in TABLES if files.is_local(output) else ():
        folder = os.path.join(files.local_path(output), table)
        if os.path.lexists(folder) and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise OutputError("is not a folder that can be written", folder)


def write(output: str, run: Run, blocks: Iterable[Block]) -> None:
    """Store a run. No file is ever replaced, so a second call for one attempt does no harm."""
    writers = {table: _Writer(table) for table in TABLES}
    for block in blocks:
        writers[block.table].add(block)

    def create(table: str, name: str) -> bool:
        url, data = _url(output, table, name), writers.pop(table).finish()
        return files.write_bytes(url, data, replace=False, scratch=_scratch(output))

    for table in TABLES:
        if table != "corpora":
            create(table, f"{file_name(run.id)}.{run.attempt}")
    if not create("corpora", file_name(run.id)) and _attempt_of(output, run.id) != run.attempt:
        raise OutputError(f'another attempt finished the run "{run.id}" first', output)


def is_committed(output: str, run: Run) -> bool:
    """Whether this very attempt has finished."""
    return _is_finished(output, run.id) and _attempt_of(output, run.id) == run.attempt


def staging(output: str, run: Run) -> str:
    """A folder for an attempt's unfinished rows, where no reader of the tables looks."""
    return f"{_scratch(output)}/{run.attempt}"


def clear_staging(output: str, run: Run) -> None:
    with suppress(Exception):  # There may be none, and a bucket may allow no deleting.
        fs, path = files.locate(staging(output, run))
        fs.rm(path, recursive=True)


class _Writer:
    """One table's Parquet file. Only the last few rows are held as they came."""

    def __init__(self, table: str) -> None:
        self._table, self._buffer = table, pa.BufferOutputStream()
        self._waiting: list[Block] = []
        self._rows = 0
        self._writer: pq.ParquetWriter | None = None

    def add(self, block: Block) -> None:
        self._waiting.append(block)
        self._rows += block.size
        if self._rows >= GROUP_ROWS:
            self._flush()

    def finish(self) -> bytes:
        self._flush().close()
        return bytes(self._buffer.getvalue())

    def _flush(self) -> pq.ParquetWriter:
        # A history is many small files, so these options are those that open fastest.
        self._writer = self._writer or pq.ParquetWriter(
            self._buffer,
            arrow_schema(self._table),
            compression="snappy",
            use_dictionary=self._rows > 1000,
            write_statistics=["run_id", "run_at", "corpus", "system"],
            store_schema=False,
            write_page_checksum=True,
        )
        if self._rows:
            self._writer.write_table(arrow_table(self._table, self._waiting))
        self._waiting, self._rows = [], 0
        return self._writer


def read_run(output: str, run_id: str) -> Results:
    """One run's tables. Each is read when it is asked for, a few rows at a time."""
    attempt, name = _attempt_of(output, run_id), _stored_name(output, run_id)
    names = dict.fromkeys(TABLES, f"{name}.{attempt}") | {"corpora": name}
    return Results({table: _Stored(table, _url(output, table, names[table])) for table in TABLES})


@dataclass(frozen=True)
class _Stored:
    table: str
    url: str

    def __iter__(self) -> Iterator[Block]:
        if self.table in ADDED_TABLES and not files.exists(self.url):
            return
        data = _fetch(self.url)
        with _refusing_damage(self.url):
            for rows in _opened(data).iter_batches(GROUP_ROWS // 4, use_threads=False):
                known = [name for name in rows.column_names if name in TABLES[self.table]]
                shared = {name: rows[name][0].as_py() for name in known if name in STAMP}
                columns = {name: rows[name].to_pylist() for name in known if name not in STAMP}
                yield Block(self.table, shared, columns)


def read(output: str, table: str, attempts: Iterable[Attempt] | None = None) -> pa.Table:
    """A table over every finished run, or over some, with today's columns."""
    if attempts is None and table == "corpora":
        names = _commits(output)
    else:
        if attempts is None:
            commits = [_url(output, "corpora", name) for name in _commits(output)]
            attempts = finished(_read_files(commits, "corpora", ("run_id", "attempt", "run_at")))
        stored = [(_stored_name(output, id), attempt) for id, attempt in attempts]
        names = [name if table == "corpora" else f"{name}.{attempt}" for name, attempt in stored]
    urls = [_url(output, table, name) for name in names]
    return _read_files(list(filter(files.exists, urls)) if table in ADDED_TABLES else urls, table)


def finished(corpora: pa.Table) -> list[Attempt]:
    """The runs in a `corpora` table, oldest first."""
    times = corpora["run_at"].cast(pa.int64())  # As datetimes they would import pandas.
    columns = (column.to_pylist() for column in (times, corpora["run_id"], corpora["attempt"]))
    return [(id, attempt) for _, id, attempt in sorted(set(zip(*columns, strict=True)))]


def _commits(output: str) -> list[str]:
    return names_in(output, "corpora", ".parquet")


def names_in(output: str, subfolder: str, suffix: str) -> list[str]:
    """The files of one kind in a folder of the results, without their suffix."""

    def list_folder() -> list[str]:
        fs, folder = files.locate(f"{output.rstrip('/')}/{subfolder}")
        fs.invalidate_cache()
        try:
            return list(fs.ls(folder, detail=False))
        except FileNotFoundError:
            files.check_bucket(output)
            return []

    listed = files.retried(output, list_folder)
    found = [name.rpartition("/")[2] for name in sorted(listed) if name.endswith(suffix)]
    return [name.removesuffix(suffix) for name in found if not name.startswith(".")]


def _read_files(urls: Sequence[str], table: str, only: Sequence[str] | None = None) -> pa.Table:
    whole = arrow_schema(table)
    schema = pa.schema(map(whole.field, only)) if only else whole

    def decode(url: str, data: bytes) -> pa.Table:
        with _refusing_damage(url):
            return _as_today(_opened(data).read(only, use_threads=False), schema)

    # Threads hide a bucket's latency, but on a disk they would only take turns.
    with ThreadPoolExecutor(1 if all(map(files.is_local, urls)) else 16) as threads:
        contents = list(threads.map(_fetch, urls))
    with ThreadPoolExecutor(2) as threads:
        parts = list(threads.map(decode, urls, contents))
    return pa.concat_tables(parts).combine_chunks() if parts else schema.empty_table()


def _fetch(url: str) -> bytes:
    def fetch() -> bytes:
        fs, path = files.locate(url)
        return bytes(fs.cat_file(path))

    return files.retried(url, fetch)


def _opened(data: bytes) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(data), pre_buffer=False, page_checksum_verification=True)


@contextmanager
def _refusing_damage(url: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError):
        cause = "is damaged, or is not one of whosaid's tables; restore it or remove its run"
        raise InputError(cause, url) from None


def _as_today(stored: pa.Table, schema: pa.Schema) -> pa.Table:
    """Columns that an older file lacks become null; those of a newer one are left out."""
    if stored.schema.equals(schema):
        return stored
    columns = dict(zip(stored.column_names, stored.columns, strict=True))
    if not {"run_id", "attempt", "run_at"} <= columns.keys():
        raise ValueError("no run")
    today = [
        columns[f.name] if f.name in columns else pa.nulls(len(stored), f.type) for f in schema
    ]
    return pa.Table.from_arrays(today, schema=schema)


def _is_finished(output: str, run_id: str) -> bool:
    return files.exists(_url(output, "corpora", _stored_name(output, run_id)))


def _stored_name(output: str, run_id: str) -> str:
    """Earlier releases named a run's files by its id, even where Windows could not."""
    name = file_name(run_id)
    return run_id if name != run_id and files.exists(_url(output, "corpora", run_id)) else name


def _attempt_of(output: str, run_id: str) -> str:
    url = _url(output, "corpora", _stored_name(output, run_id))
    attempts = finished(_read_files([url], "corpora", ("run_id", "attempt", "run_at")))
    return attempts[0][1] if attempts else ""


def _url(output: str, table: str, name: str) -> str:
    return f"{output.rstrip('/')}/{table}/{name}.parquet"


def _scratch(output: str) -> str:
    return f"{output.rstrip('/')}/.scratch"
