"""Write CSV files that are safe to open in a spreadsheet."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def escape_formula[T](value: T) -> T | str:
    """Prefix an apostrophe to a string that a spreadsheet would evaluate as a formula.

    `clean_cell` removes the apostrophe when the file is read again.
    """
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_PREFIXES) else value


def write_csv(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Write `rows` to `path` atomically. The header is the union of the rows' keys."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.partial")
    column_names = list(dict.fromkeys(name for row in rows for name in row))
    with temporary_path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape_formula, column_names))
        writer.writerows([escape_formula(row.get(name)) for name in column_names] for row in rows)
    temporary_path.replace(path)
