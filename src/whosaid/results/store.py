"""The Parquet store: `OUTPUT/<table>/*.parquet`, to which runs only ever add files.

An attempt writes its detail tables under its own name, then commits by creating
`corpora/<run_id>.parquet`. Detail rows count only if their attempt is in `corpora`.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from whosaid import files
from whosaid.model.problems import InputError, OutputError
from whosaid.results.run import Run
from whosaid.results.schema import TABLES, arrow_schema
from whosaid.results.tables import Results

Attempt = tuple[str, str]
"""A run's id and the attempt that finished it."""


def refuse_finished(output: str, run_id: str) -> None:
    with files.explained(output, OutputError):
        fs, path = files.locate(_url(output, "corpora", run_id))
        fs.invalidate_cache()
        finished = fs.exists(path)
    if finished:
        raise OutputError(f'the run "{run_id}" has already finished; give another --run-id', output)


def refuse_unwritable(output: str) -> None:
    """Find out before the work, by writing an empty file where no dashboard reads."""
    probe = f"{_scratch(output)}/{os.urandom(8).hex()}"
    try:
        files.write_bytes(probe, b"")
    except OutputError as error:
        raise OutputError(f"cannot be written: {error.problem.cause}", output) from None
    with suppress(Exception):  # A bucket may allow adding files and nothing else.
        fs, path = files.locate(probe)
        fs.rm_file(path)
    for table in TABLES if files.is_local(output) else ():
        folder = os.path.join(files.local_path(output), table)
        if os.path.lexists(folder) and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise OutputError("is not a folder that can be written", folder)


def write(output: str, run: Run, results: Results) -> None:
    write_tables(output, run, results.table)


def write_tables(output: str, run: Run, tables: Callable[[str], pa.Table]) -> None:
    """Store a run. No file is ever replaced, so a second call for one attempt does no harm."""

    def create(table: str, name: str) -> bool:
        url, data = _url(output, table, name), _as_parquet(tables(table))
        return files.write_bytes(url, data, replace=False, scratch=_scratch(output))

    for table in TABLES:
        if table != "corpora":
            create(table, f"{run.id}.{run.attempt}")
    if not create("corpora", run.id) and _attempt_of(output, run.id) != run.attempt:
        raise OutputError(f'another attempt finished the run "{run.id}" first', output)


def read_run(output: str, run_id: str, tables: Iterable[str] = TABLES) -> Results:
    attempt = [(run_id, _attempt_of(output, run_id))]
    return Results({table: read(output, table, attempt).to_pylist() for table in tables})


def read(output: str, table: str, attempts: Iterable[Attempt] | None = None) -> pa.Table:
    """A table over every finished run, or over some, with today's columns."""
    if attempts is None and table == "corpora":
        names = _run_ids(output)
    else:
        if attempts is None:
            commits = [_url(output, "corpora", id) for id in _run_ids(output)]
            attempts = finished(_read_files(commits, "corpora", ("run_id", "attempt", "run_at")))
        names = [id if table == "corpora" else f"{id}.{attempt}" for id, attempt in attempts]
    return _read_files([_url(output, table, name) for name in names], table)


def finished(corpora: pa.Table) -> list[Attempt]:
    """The runs in a `corpora` table, oldest first."""
    times = corpora["run_at"].cast(pa.int64())  # As datetimes they would import pandas.
    columns = (column.to_pylist() for column in (times, corpora["run_id"], corpora["attempt"]))
    return [(id, attempt) for _, id, attempt in sorted(set(zip(*columns, strict=True)))]


def _as_parquet(table: pa.Table) -> bytes:
    """A history is many small files, so these options are those that open fastest."""
    buffer = pa.BufferOutputStream()
    pq.write_table(
        table,
        buffer,
        compression="snappy",
        use_dictionary=len(table) > 1000,
        write_statistics=["run_id", "run_at", "corpus", "system"],
        store_schema=False,
        write_page_checksum=True,
    )
    return bytes(buffer.getvalue())


def _run_ids(output: str) -> list[str]:
    with files.explained(output):
        fs, folder = files.locate(f"{output.rstrip('/')}/corpora")
        fs.invalidate_cache()
        try:
            listed = fs.ls(folder, detail=False)
        except FileNotFoundError:
            return []
    found = [name.rpartition("/")[2] for name in sorted(listed) if name.endswith(".parquet")]
    return [name.removesuffix(".parquet") for name in found if not name.startswith(".")]


def _read_files(urls: Sequence[str], table: str, only: Sequence[str] | None = None) -> pa.Table:
    whole = arrow_schema(table)
    schema = pa.schema(map(whole.field, only)) if only else whole

    def fetch(url: str) -> bytes:
        with files.explained(url):
            fs, path = files.locate(url)
            return bytes(fs.cat_file(path))

    def decode(url: str, data: bytes) -> pa.Table:
        try:
            options = {"pre_buffer": False, "page_checksum_verification": True}
            file = pq.ParquetFile(pa.BufferReader(data), **options)
            return _as_today(file.read(only, use_threads=False), schema)
        except (pa.ArrowException, OSError, ValueError):
            cause = "is damaged, or is not one of whosaid's tables; restore it or remove its run"
            raise InputError(cause, url) from None

    # Threads hide a bucket's latency, but on a disk they would only take turns.
    with ThreadPoolExecutor(1 if all(map(files.is_local, urls)) else 16) as threads:
        contents = list(threads.map(fetch, urls))
    with ThreadPoolExecutor(2) as threads:
        parts = list(threads.map(decode, urls, contents))
    return pa.concat_tables(parts).combine_chunks() if parts else schema.empty_table()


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


def _attempt_of(output: str, run_id: str) -> str:
    url = _url(output, "corpora", run_id)
    attempts = finished(_read_files([url], "corpora", ("run_id", "attempt", "run_at")))
    return attempts[0][1] if attempts else ""


def _url(output: str, table: str, name: str) -> str:
    return f"{output.rstrip('/')}/{table}/{name}.parquet"


def _scratch(output: str) -> str:
    return f"{output.rstrip('/')}/.scratch"
