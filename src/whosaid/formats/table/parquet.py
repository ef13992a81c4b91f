"""The columns of a Parquet file, within the limit on unpacked size."""

from collections.abc import Iterator
from typing import Any

from whosaid.files import explained
from whosaid.formats import headers, load
from whosaid.formats.document import Document
from whosaid.formats.table import records
from whosaid.formats.table.column import Column, Table, expect_table
from whosaid.model import limits

ROW_BYTES = 128
"""What a row counts towards the limit, beside its text: a million equal rows pack into nothing."""


def header(document: Document) -> list[str]:
    with explained(document.name):
        return list(_open(document).schema_arrow.names)


def read(document: Document) -> Table:
    with explained(document.name):
        names = [name for field in _open(document).schema_arrow for name in _wanted(field)]
        size = 0
        for part in _sizes(document, names):
            size += part
            if size > limits.FILE_BYTES:
                limit = limits.FILE_BYTES >> 20
                raise document.error(f"is over the limit of {limit} MiB unpacked; split it")
        document.expect(load.BYTE, len(document.data) + size // 2)
        metadata = _open(document).metadata
        expect_table(document, metadata.num_rows, len(names))
        document.expect(load.ROW, metadata.num_rows)
        table = _open(document).read(names, use_threads=False).flatten()
        columns = [Column(name, table[name].to_pylist()) for name in table.column_names]
    return records.with_lists_unrolled(document, Table(columns))


def _wanted(field: Any, parent: str = "") -> Iterator[str]:
    """A field's path, or those of its parts. Audio and other bulk is not read."""
    from pyarrow import types

    kind = field.type
    if types.is_struct(kind) and not parent:
        for inner in kind:
            yield from _wanted(inner, f"{field.name}.")
    elif kind.num_fields:
        if not parent and headers.fields([field.name]):
            yield field.name
    elif not (types.is_binary(kind) or types.is_large_binary(kind)):
        yield parent + field.name


def _open(document: Document, **options: Any) -> Any:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(document.data), **options)


def _sizes(document: Document, names: list[str]) -> Iterator[int]:
    """The parts of the unpacked size, each known before it is unpacked."""
    import pyarrow.compute

    metadata = _open(document).metadata
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    inside = tuple(f"{name}." for name in names)
    chunks = [chunk for chunk in chunks if f"{chunk.path_in_schema}.".startswith(inside)]
    document.expect(load.CELL, sum(chunk.num_values for chunk in chunks))
    yield ROW_BYTES * sum(group.num_rows for group in groups)
    yield sum(chunk.total_uncompressed_size + 8 * chunk.num_values for chunk in chunks)
    # A text that is stored once may stand in any number of rows.
    for name in {chunk.path_in_schema for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type}:
        coded = all(chunk.has_dictionary_page for chunk in chunks if chunk.path_in_schema == name)
        file = _open(document, read_dictionary=[name] if coded else None)
        for batch in file.iter_batches(2**16 if coded else 64, columns=[name], use_threads=False):
            column = batch.column(0)
            while column.type.num_fields:
                column = column.field(0) if hasattr(column, "field") else column.flatten()
            if hasattr(column, "dictionary"):
                lengths = pyarrow.compute.binary_length(column.dictionary).take(column.indices)
                yield pyarrow.compute.sum(lengths).as_py() or 0
            else:
                yield column.nbytes
