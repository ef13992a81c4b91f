"""The columns of a Parquet file, within the limit on unpacked size."""

from collections.abc import Iterator
from typing import Any

from whosaid.files import explained
from whosaid.formats.columns import Column
from whosaid.formats.document import Document
from whosaid.model import limits

ROW_BYTES = 128
"""What a row counts towards the limit, beside its text: a million equal rows pack into nothing."""


def header(document: Document) -> list[str]:
    """The names of the columns of single values. Lists and records are not read."""
    with explained(document.name):
        return [field.name for field in _open(document).schema_arrow if not field.type.num_fields]


def read(document: Document, chosen: dict[str, Column]) -> dict[str, list[Any]]:
    every_name = header(document)
    names = {field: every_name[column.position] for field, column in chosen.items()}
    values: dict[str, list[Any]] = {field: [] for field in names}
    with explained(document.name):
        size = 0
        for part in _sizes(document, list(names.values())):
            size += part
            if size > limits.FILE_BYTES:
                limit = limits.FILE_BYTES >> 20
                raise document.error(f"is over the limit of {limit} MiB unpacked; split it")
        for batch in _open(document).iter_batches(columns=list(names.values()), use_threads=False):
            for field, name in names.items():
                values[field] += batch[name].to_pylist()
    return values


def _open(document: Document, **options: Any) -> Any:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(pyarrow.BufferReader(document.data), **options)


def _sizes(document: Document, names: list[str]) -> Iterator[int]:
    """The parts of the unpacked size, each known before it is unpacked."""
    import pyarrow.compute

    metadata = _open(document).metadata
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema in names]
    yield ROW_BYTES * sum(group.num_rows for group in groups)
    yield sum(chunk.total_uncompressed_size for chunk in chunks)
    # A text that is stored once may stand in any number of rows.
    for name in {chunk.path_in_schema for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type}:
        coded = all(chunk.has_dictionary_page for chunk in chunks if chunk.path_in_schema == name)
        file = _open(document, read_dictionary=[name] if coded else None)
        for batch in file.iter_batches(2**16 if coded else 64, columns=[name], use_threads=False):
            column = batch[name]
            if hasattr(column, "dictionary"):
                lengths = pyarrow.compute.binary_length(column.dictionary).take(column.indices)
                yield pyarrow.compute.sum(lengths).as_py() or 0
            else:
                yield column.nbytes
