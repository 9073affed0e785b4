"""Input size limits. Parsing stops as soon as a file exceeds one."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZipFile

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.table import NumberedRow

MAX_FILE_BYTES = 500_000_000
# Applies to a compressed file whose uncompressed size exceeds RATIO_EXEMPT_BYTES.
MAX_COMPRESSION_RATIO = 100
RATIO_EXEMPT_BYTES = 20_000_000
MAX_UNCOMPRESSED_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
MAX_CELL_CHARACTERS = 100_000


def validate_limit(location: Path | str, count: int, limit: int, unit: str) -> None:
    """Raise SsrError if `count` exceeds `limit`. `location` and `unit` appear in the message."""
    if count > limit:
        raise SsrError(f"{location} has {count:,} {unit}, over the limit of {limit:,} {unit}.")


def validate_shape(path: Path, row_count: int, column_count: int) -> None:
    """Raise SsrError if a table has too many rows, columns or cells."""
    validate_limit(path, row_count, MAX_ROWS, "rows")
    validate_limit(path, column_count, MAX_COLUMNS, "columns")
    validate_limit(path, row_count * column_count, MAX_CELLS, "cells")


def validate_uncompressed_size(path: Path, byte_count: int) -> None:
    """Raise SsrError if `byte_count` is too large, absolutely or relative to the file's size."""
    ratio_limit = max(RATIO_EXEMPT_BYTES, MAX_COMPRESSION_RATIO * path.stat().st_size)
    limit = min(ratio_limit, MAX_UNCOMPRESSED_BYTES)
    validate_limit(path, byte_count, limit, "bytes when unpacked")


def validate_zip_size(path: Path) -> None:
    """Apply `validate_uncompressed_size` to all members of the zip file at `path`."""
    with ZipFile(path) as archive:
        validate_uncompressed_size(path, sum(member.file_size for member in archive.infolist()))


def iter_validated_rows(path: Path, rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    """Yield `rows`, raising SsrError at the first one that takes the table over a limit.

    A short row counts as the widest row so far, because it will be padded to that width.
    """
    row_count = column_count = character_count = 0
    for total_row_count, (row_number, cells) in enumerate(rows, 1):
        lengths = [*map(len, cells)]
        if any(lengths):
            row_count += 1
        column_count = max(column_count, len(cells))
        character_count += sum(lengths)
        validate_limit(path, total_row_count, MAX_ROWS, "rows")
        validate_shape(path, row_count, column_count)
        validate_limit(path, character_count, MAX_UNCOMPRESSED_BYTES, "characters")
        if (max_length := max(lengths, default=0)) > MAX_CELL_CHARACTERS:
            location = f"{path}, row {row_number}: a cell"
            validate_limit(location, max_length, MAX_CELL_CHARACTERS, "characters")
        yield row_number, cells
