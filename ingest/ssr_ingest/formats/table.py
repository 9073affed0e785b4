"""A table of strings that keeps each row's number in the source file, for error messages."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from ssr_ingest.errors import SsrError

# A row's number in the source file, and its cells.
type NumberedRow = tuple[int, list[str]]

MAX_HEADER_SEARCH_ROWS = 50
MAX_LISTED_NAMES = 40
USER_MISSING = "(user-missing)"
SURROGATES_PATTERN = re.compile(r"[\ud800-\udfff]+")


def clean_cell(cell: str) -> str:
    """Normalize `cell` to NFC, trim it, and remove the apostrophe that escapes a formula.

    An unpaired surrogate, which UTF-8 cannot encode, becomes U+FFFD.
    """
    if not cell.isascii():
        cell = SURROGATES_PATTERN.sub(_decode_surrogates, cell)
        cell = unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ")
    cell = cell.strip()
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _decode_surrogates(match: re.Match[str]) -> str:
    return match[0].encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def format_names(names: Sequence[str]) -> str:
    """Quote and join up to MAX_LISTED_NAMES of `names`, for a message."""
    text = ", ".join(repr(name) for name in names[:MAX_LISTED_NAMES])
    omitted_count = len(names) - MAX_LISTED_NAMES
    return f"{text} and {omitted_count:,} more" if omitted_count > 0 else text


def format_cell(value: object) -> str:
    """Convert a typed `value` to the string that a CSV file would contain."""
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        if value.is_integer():
            value = int(value)
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, bool | dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else clean_cell(str(value).replace("\r\n", "\n"))


def normalize_column_name(header: str) -> str:
    """Convert `header` to snake case: `Response ID` and `responseId` become `response_id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", header))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


@dataclass(frozen=True)
class Table:
    """The data rows of one file. `rows` and `row_numbers` are parallel lists."""

    path: Path
    header: list[str]
    row_numbers: list[int]
    rows: list[list[str]]
    # The header's cells before normalization.
    raw_header: Sequence[str] = ()

    def make_row_error(self, index: int, message: str) -> SsrError:
        """Create an error that names the file and the source row number of `rows[index]`."""
        return SsrError(f"{self.path}, row {self.row_numbers[index]}: {message}")

    def select_rows(self, indexes: Sequence[int]) -> Table:
        """Return a table of the rows at `indexes`, without `raw_header`."""
        row_numbers = [self.row_numbers[index] for index in indexes]
        return Table(self.path, self.header, row_numbers, [self.rows[index] for index in indexes])

    def get_cells(self, name: str) -> list[str]:
        """Return the cells of the column `name`, or empty strings if there is no such column."""
        if name not in self.header:
            return [""] * len(self.rows)
        column_index = self.header.index(name)
        return [row[column_index] for row in self.rows]

    def parse_column[T](
        self, name: str, parse: Callable[..., T], *context: Sequence[Hashable]
    ) -> list[T]:
        """Apply `parse_cells` to the cells of the column `name`."""
        return self.parse_cells(name, self.get_cells(name), parse, *context)

    def parse_cells[T](
        self, name: str, cells: list[str], parse: Callable[..., T], *context: Sequence[Hashable]
    ) -> list[T]:
        """Call `parse` with each cell, followed by that row's value from each of `context`.

        Results are memoized. A ValueError becomes an SsrError that names the row and `name`.
        """
        cached_parse = cache(parse)
        values: list[T] = []
        try:
            for arguments in zip(cells, *context, strict=True):
                values.append(cached_parse(*arguments))
        except ValueError as error:
            raise self.make_row_error(len(values), f"{name} {error}") from None
        return values

    def find_distinct_indexes(self, keys: Iterable[Hashable], key_description: str) -> list[int]:
        """Return the index of the first row with each key. `keys` has one element per row.

        An identical duplicate row is skipped. One with different cells raises SsrError.
        """
        first_indexes: dict[Hashable, int] = {}
        for index, key in enumerate(keys):
            first_index = first_indexes.setdefault(key, index)
            if self.rows[first_index] != self.rows[index]:
                raise self.make_row_error(
                    index,
                    f"{key_description} {key!r} is a duplicate of row "
                    f"{self.row_numbers[first_index]}, with different values. Keep one of the two.",
                )
        return list(first_indexes.values())


def find_header(
    rows: Iterable[NumberedRow], expected_columns: Sequence[str]
) -> tuple[int, list[str]]:
    """Return the index and normalized names of the row with the most `expected_columns`.

    Only the first MAX_HEADER_SEARCH_ROWS rows are searched, and the earliest wins a tie.
    """
    candidates = [
        [normalize_column_name(cell) for cell in cells]
        for _, cells in islice(rows, MAX_HEADER_SEARCH_ROWS)
    ]
    if not candidates:
        return 0, []
    match_counts = [len(set(expected_columns) & set(names)) for names in candidates]
    header_index = match_counts.index(max(match_counts))
    return header_index, candidates[header_index]


def count_matching_columns(rows: Iterable[NumberedRow], expected_columns: Sequence[str]) -> int:
    """Return how many of `expected_columns` the header of `rows` contains."""
    _, header = find_header(rows, expected_columns)
    return len(set(expected_columns) & set(header))


def build_table(path: Path, rows: list[NumberedRow], required_columns: Sequence[str]) -> Table:
    """Find and validate the header in `rows`, and build a Table from the rows below it."""
    if not rows:
        raise SsrError(f"{path} is empty. It needs the columns {', '.join(required_columns)}.")
    header_index, header = find_header(rows, required_columns)
    location = f"{path}, row {rows[header_index][0]}"
    if missing_columns := [name for name in required_columns if name not in header]:
        raise SsrError(
            f"{location}: the header has no {' or '.join(missing_columns)} column. "
            f"It needs {', '.join(required_columns)}."
        )
    if duplicates := [name for name, count in Counter(header).items() if name and count > 1]:
        raise SsrError(f"{location}: two columns are named {duplicates[0]}.")

    min_cell_count = max(header.index(name) for name in required_columns) + 1
    return build_table_with_header(path, header, rows[header_index:], 1, min_cell_count)


def build_table_with_header(
    path: Path,
    header: list[str],
    rows: list[NumberedRow],
    header_row_count: int,
    min_cell_count: int,
) -> Table:
    """Build a Table from `rows`, whose first `header_row_count` rows are header rows.

    Each data row needs at least `min_cell_count` cells, and no value after the last named column.
    Rows are padded or trimmed in place to the length of `header`.
    """
    # Concatenated files repeat their header rows.
    header_rows = [cells for _, cells in rows[:header_row_count]] if len(header) > 1 else []
    data_rows = [row for row in rows[header_row_count:] if row[1] not in header_rows]
    table = Table(
        path,
        header,
        row_numbers=[number for number, _ in data_rows],
        rows=[cells for _, cells in data_rows],
        raw_header=rows[0][1] if rows else (),
    )
    header_width = max(index for index, name in enumerate(header) if name) + 1
    row_widths = {len(cells) for cells in table.rows}
    has_uniform_rows = len(table.rows) > 1 and len(row_widths) == 1
    if has_uniform_rows and all(any(cells[header_width:]) for cells in table.rows):
        raise SsrError(
            f"{path}: the header is short. It names {header_width} columns, and every row has "
            f"{row_widths.pop()}. Add the missing column names to the header."
        )
    for index, cells in enumerate(table.rows):
        if len(cells) < min_cell_count or any(cells[header_width:]):
            raise table.make_row_error(
                index,
                f"{len(cells)} cells under a header of {header_width}. "
                "A value that contains the delimiter must be in double quotes.",
            )
        cells[:] = cells[: len(header)] + [""] * (len(header) - len(cells))
    return table
