"""Write a published mart or a query's result to a file."""

import csv
from pathlib import Path

from duckdb import DuckDBPyRelation

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.csv_output import escape_formula
from ssr_ingest.storage.database import Connection

# Excel's limits. The row limit excludes the header.
MAX_XLSX_ROWS = 1_048_575
MAX_XLSX_CELL_CHARACTERS = 32_767


def export_result(marts: Connection, mart_or_query: str, output_path: Path) -> None:
    """Write a mart, or a query's result, in the format given by the suffix of `output_path`."""
    writers = {".csv": _write_csv, ".parquet": _write_parquet, ".xlsx": _write_xlsx}
    write_relation = writers.get(output_path.suffix.lower())
    if write_relation is None:
        raise SsrError(f"{output_path} must end in .csv, .parquet or .xlsx.")
    output_path.parent.mkdir(parents=True, exist_ok=True)
    is_mart_name = mart_or_query.isidentifier()
    relation = marts.table(mart_or_query) if is_mart_name else marts.sql(mart_or_query)
    write_relation(relation, output_path)


def _write_parquet(relation: DuckDBPyRelation, output_path: Path) -> None:
    relation.write_parquet(str(output_path))


def _write_csv(relation: DuckDBPyRelation, output_path: Path) -> None:
    with output_path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape_formula, relation.columns))
        for record_batch in relation.to_arrow_reader(10_000):
            rows = zip(*(column.to_pylist() for column in record_batch.columns), strict=True)
            writer.writerows(map(escape_formula, row) for row in rows)


def _write_xlsx(relation: DuckDBPyRelation, output_path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    rows = relation.limit(MAX_XLSX_ROWS + 1).fetchall()
    has_oversized_cell = any(
        isinstance(value, str) and len(value) > MAX_XLSX_CELL_CHARACTERS
        for row in rows
        for value in row
    )
    if len(rows) > MAX_XLSX_ROWS or has_oversized_cell:
        raise SsrError(
            f"The result exceeds the .xlsx limit of {MAX_XLSX_ROWS:,} rows or "
            f"{MAX_XLSX_CELL_CHARACTERS:,} characters per cell. Use .parquet."
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("export")

    def build_cell(value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", str(value))
        cell = WriteOnlyCell(sheet, text)
        # Otherwise an answer that starts with = would be stored as a formula.
        cell.data_type = "s"
        return cell

    for row in [relation.columns, *rows]:
        sheet.append([build_cell(value) for value in row])
    workbook.save(output_path)
