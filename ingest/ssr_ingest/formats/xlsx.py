"""Parse .xlsx and .xlsm workbooks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.cell import Cell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from ssr_ingest.formats import limits
from ssr_ingest.formats.sheets import Sheet
from ssr_ingest.formats.table import NumberedRow, format_cell
from ssr_ingest.formats.workbook import iter_workbook_rows


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the rows of the sheets that `iter_workbook_rows` selects."""
    limits.validate_zip_size(path)
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        sheets = [
            Sheet(
                position, sheet.title, sheet.sheet_state == "visible", partial(_iter_cells, sheet)
            )
            for position, sheet in enumerate(workbook.worksheets, 1)
        ]
        yield from iter_workbook_rows(path, sheets, expected_columns)


def _iter_cells(sheet: Worksheet) -> Iterator[list[str]]:
    # A sheet's declared dimensions are often wrong.
    sheet.reset_dimensions()
    for row in sheet.iter_rows():
        yield [_format_sheet_cell(cell) for cell in row]


def _format_sheet_cell(cell: Cell) -> str:
    value = cell.value
    if isinstance(value, str):
        return format_cell(unescape(value))
    # An id such as 007 is stored as 7, with the number format "000".
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return format_cell(value).zfill(len(cell.number_format))
    return format_cell(value)
