"""Parse SPSS and Stata files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyreadstat

from ssr_ingest.formats import limits
from ssr_ingest.formats.table import USER_MISSING, NumberedRow, format_cell


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the variable names as row 0, then each case.

    A value with a label becomes `code - label`. A user-missing value becomes USER_MISSING and not
    an empty cell, so that it is counted among the missing codes.
    """
    _, metadata = _read_file(path, metadataonly=True)
    limits.validate_shape(path, metadata.number_rows or 0, metadata.number_columns)
    # The metadata may omit the row count. One row past the limit is enough to reject the file.
    row_limit = min(limits.MAX_ROWS, limits.MAX_CELLS // metadata.number_columns) + 1
    is_spss = _is_spss(path)
    # Latin-1 preserves every byte, so an invalid one cannot abort the read.
    encoding_options = {"encoding": "latin1"} if is_spss else {}
    columns, _ = _read_file(path, row_limit=row_limit, **encoding_options)

    def format_value(column_name: str, value: Any) -> str:
        if isinstance(value, str) and is_spss:
            value = value.encode("latin1").decode(metadata.file_encoding or "utf-8", "replace")
        if value in metadata.missing_user_values.get(column_name, []) or any(
            type(value) is type(bounds["lo"]) and bounds["lo"] <= value <= bounds["hi"]
            for bounds in metadata.missing_ranges.get(column_name, [])
        ):
            return USER_MISSING
        label = format_cell(metadata.variable_value_labels.get(column_name, {}).get(value))
        code = format_cell(value)
        return f"{code} - {label}" if label and label != code else code

    yield 0, metadata.column_names
    for row_number, values in enumerate(zip(*columns.values(), strict=True), 1):
        named_values = zip(metadata.column_names, values, strict=True)
        yield row_number, [format_value(name, value) for name, value in named_values]


def read_variable_labels(path: Path) -> list[str]:
    """Return each variable's label, in column order. A missing label is an empty string."""
    _, metadata = _read_file(path, metadataonly=True)
    return [format_cell(label) for label in metadata.column_labels]


def _is_spss(path: Path) -> bool:
    return path.suffix.lower() == ".sav"


def _read_file(path: Path, **options: object) -> Any:
    """Return pyreadstat's pair of the values by column name and the file's metadata."""
    read: Any = pyreadstat.read_sav if _is_spss(path) else pyreadstat.read_dta
    return read(path, output_format="dict", user_missing=True, **options)
