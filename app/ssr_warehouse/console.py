"""Print results to stdout and progress messages to stderr.

Respondents' text is untrusted, so terminal control characters and spreadsheet formulas are escaped.
"""

import csv
import json
import re
import sys
from collections.abc import Mapping, Sequence

from ssr_ingest.formats.csv_output import escape_formula

# C0 and C1 control characters other than newline, and Unicode bidirectional controls.
CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_control_characters(text: str) -> str:
    """Replace each control character in `text` with its Python escape sequence."""
    return CONTROL_CHARACTER_PATTERN.sub(
        lambda match: match[0].encode("unicode_escape").decode(), text
    )


def log_info(message: str) -> None:
    """Print `message` to stderr."""
    print(escape_control_characters(message), file=sys.stderr)


def print_output(text: str) -> None:
    """Print `text` to stdout."""
    print(escape_control_characters(text))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def print_csv(column_names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print CSV with formulas escaped. Control characters are escaped only on a terminal."""
    is_terminal = sys.stdout.isatty()

    def escape_cell(value: object) -> object:
        if is_terminal and isinstance(value, str):
            value = escape_control_characters(value)
        return escape_formula(value)

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows(map(escape_cell, row) for row in [column_names, *rows])


def print_records(records: Sequence[Mapping[str, object]]) -> None:
    """Print `records` as a table with their keys as headers, or nothing if there are none."""
    if records:
        print_table(list(records[0]), [list(record.values()) for record in records])


def print_table(column_names: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print a plain-text table with numeric columns aligned right."""
    from tabulate import tabulate

    alignments = [
        "right" if any(isinstance(value, int | float) for value in column) else "left"
        for column in zip(*rows, strict=True)
    ]
    cells = [[_format_cell(value) for value in row] for row in rows]
    print_output(tabulate(cells, column_names, disable_numparse=True, colalign=alignments))


def _format_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        rounds_to_zero = 0 < abs(value) < 0.0005
        return f"{value:.2e}" if rounds_to_zero else f"{value:.3f}"
    return escape_control_characters(str(value)).replace("\n", "\\n")
