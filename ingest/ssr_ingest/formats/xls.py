"""Parse .xls workbooks with calamine, which also parses .ods workbooks."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from functools import partial
from pathlib import Path

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ssr_ingest.formats.sheets import Sheet
from ssr_ingest.formats.table import NumberedRow, format_cell
from ssr_ingest.formats.workbook import iter_workbook_rows


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the rows of the sheets that `iter_workbook_rows` selects."""
    with CalamineWorkbook.from_path(path) as workbook:
        worksheets = [
            metadata
            for metadata in workbook.sheets_metadata
            if metadata.typ == SheetTypeEnum.WorkSheet
        ]
        sheets = [
            Sheet(
                position,
                metadata.name,
                metadata.visible == SheetVisibleEnum.Visible,
                partial(_iter_cells, workbook, metadata.name),
            )
            for position, metadata in enumerate(worksheets, 1)
        ]
        yield from iter_workbook_rows(path, sheets, expected_columns)


def _iter_cells(workbook: CalamineWorkbook, sheet_name: str) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=False)
    if sheet.start is None:
        return
    # calamine yields the blank rows above the data, but not the blank columns to its left.
    _, first_column_index = sheet.start
    for row in sheet.iter_rows(preserve_errors=True):
        yield [""] * first_column_index + [_format_sheet_cell(value) for value in row]


def _format_sheet_cell(value: object) -> str:
    """Format `value` as the same cell of an .xlsx file is formatted."""
    if isinstance(value, CellError):
        return value.value
    if type(value) is date:
        value = datetime.combine(value, time())
    return format_cell(value)
