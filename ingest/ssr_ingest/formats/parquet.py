"""Parse Parquet files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ssr_ingest.formats import limits
from ssr_ingest.formats.table import NumberedRow, format_cell

RECORD_BATCH_ROWS = 1024


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the column names as row 1, then each record."""
    with pq.ParquetFile(path) as file:
        metadata = file.metadata
        limits.validate_shape(path, metadata.num_rows, metadata.num_columns)
        row_groups = map(metadata.row_group, range(metadata.num_row_groups))
        limits.validate_uncompressed_size(path, sum(group.total_byte_size for group in row_groups))
        _validate_decoded_size(path)
        column_names = _flatten_structs(file.schema_arrow.empty_table()).column_names
        yield 1, [format_cell(name) for name in column_names]
        row_number = 1
        for record_batch in file.iter_batches(RECORD_BATCH_ROWS):
            table = _flatten_structs(pa.Table.from_batches([record_batch]))
            columns = [column.to_pylist() for column in table.columns]
            for values in zip(*columns, strict=True):
                row_number += 1
                yield row_number, [format_cell(value) for value in values]


def _flatten_structs(table: pa.Table) -> pa.Table:
    """Replace each struct column, at any depth, with its fields under dotted names."""
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _validate_decoded_size(path: Path) -> None:
    """Raise SsrError if the decoded values would exceed MAX_UNCOMPRESSED_BYTES.

    Dictionary encoding stores a repeated value once, so the metadata understates the size.
    Strings are read as dictionaries, which allows measuring them without materializing them.
    """
    schema = pq.read_metadata(path).schema
    string_columns = [column.path for column in schema if column.physical_type == "BYTE_ARRAY"]
    byte_count = 0
    with pq.ParquetFile(path, read_dictionary=string_columns) as file:
        for record_batch in file.iter_batches(RECORD_BATCH_ROWS):
            byte_count += sum(map(_count_decoded_bytes, record_batch.columns))
            limits.validate_limit(
                path, byte_count, limits.MAX_UNCOMPRESSED_BYTES, "bytes when unpacked"
            )


def _count_decoded_bytes(array: pa.Array) -> int:
    if pa.types.is_dictionary(array.type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_count_decoded_bytes, array.flatten()))
    if pa.types.is_nested(array.type):
        return _count_decoded_bytes(array.values)
    return int(array.nbytes)
