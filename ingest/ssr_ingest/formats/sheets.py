"""A worksheet of a workbook in any format, and row numbers that are unique across sheets."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ssr_ingest.formats import limits
from ssr_ingest.formats.table import (
    MAX_HEADER_SEARCH_ROWS,
    NumberedRow,
)

# Row 5 of the third sheet is numbered 3,000,005. The limits keep the number within 32 bits.
SHEET_ROW_STRIDE = 1_000_000
MAX_SHEETS = 2_000


class SheetRowNumber(int):
    """A row number that is unique in its workbook. In an f-string, it names the row and sheet."""

    sheet_name: str

    def __format__(self, format_spec: str) -> str:
        if format_spec:
            return super().__format__(format_spec)
        return f"{self % SHEET_ROW_STRIDE} of sheet {self.sheet_name!r}"


@dataclass(frozen=True, eq=False)
class Sheet:
    # Counted from 1.
    position: int
    name: str
    is_visible: bool
    # Returns the cells of every row from the first, including blank rows.
    iter_cells: Callable[[], Iterable[list[str]]]

    def iter_rows(self) -> Iterator[NumberedRow]:
        """Yield each row, padding a non-blank row to the widest row so far."""
        width = 0
        for row_number, cells in enumerate(self.iter_cells(), 1):
            trim_row(cells)
            width = max(width, len(cells))
            yield row_number, pad_row(cells, width) if cells else cells

    def create_row_number(self, row_number: int) -> SheetRowNumber:
        unique_number = SheetRowNumber(self.position * SHEET_ROW_STRIDE + row_number)
        unique_number.sheet_name = self.name
        return unique_number

    @cached_property
    def leading_rows(self) -> list[NumberedRow]:
        """The non-blank rows that may be the header. Empty only if the sheet is empty."""
        rows = (row for row in islice(self.iter_rows(), limits.MAX_ROWS) if row[1])
        return list(islice(rows, MAX_HEADER_SEARCH_ROWS))


def trim_row(cells: list[str]) -> list[str]:
    """Remove the trailing empty cells from `cells` in place, and return it."""
    while cells and not cells[-1]:
        cells.pop()
    return cells


def pad_row(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
