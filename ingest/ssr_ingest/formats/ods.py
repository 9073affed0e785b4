"""Parse OpenDocument spreadsheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.parsers.expat import ParserCreate
from zipfile import ZipFile

from ssr_ingest.formats import limits, xls
from ssr_ingest.formats.table import NumberedRow


def read_rows(path: Path, expected_columns: Sequence[str]) -> Iterator[NumberedRow]:
    """Yield the rows of the selected sheets, if the workbook is within the size limits."""
    limits.validate_zip_size(path)
    counter = _ExpandedSizeCounter(path)
    parser = ParserCreate()
    parser.StartElementHandler = counter.start_element
    parser.EndElementHandler = counter.end_element
    parser.CharacterDataHandler = counter.count_text
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return xls.read_rows(path, expected_columns)


@dataclass
class _ExpandedSizeCounter:
    """Raises SsrError if the sheets exceed a limit once their repeat counts are expanded.

    One element can stand for a million rows, and calamine expands them all on opening the file.
    """

    path: Path
    # The number of the current element's last row and column, and its repeat counts.
    row_number: int = 0
    column_number: int = 0
    row_repeat_count: int = 1
    column_repeat_count: int = 1
    # The extent of the current sheet's values. A sheet usually ends in repeated blank cells.
    height: int = 0
    width: int = 0
    previous_cell_count: int = 0
    character_count: int = 0

    def start_element(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table-row":
            self.row_repeat_count = int(attributes.get("table:number-rows-repeated", 1))
            self.row_number += self.row_repeat_count
            self.column_number = 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self.column_repeat_count = int(attributes.get("table:number-columns-repeated", 1))
            self.column_number += self.column_repeat_count
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._extend_sheet()
                self.count_text(attributes.get("office:string-value", ""))
        elif name == "text:s":
            self._count_characters(int(attributes.get("text:c", 1)))

    def end_element(self, name: str) -> None:
        if name == "table:table-row":
            self.row_repeat_count = 1
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self.column_repeat_count = 1
        elif name == "table:table":
            self.previous_cell_count += self.height * self.width
            self.row_number = self.height = self.width = 0

    def count_text(self, text: str) -> None:
        self._count_characters(len(text))

    def _count_characters(self, count: int) -> None:
        self.character_count += count * self.row_repeat_count * self.column_repeat_count
        limit = limits.MAX_UNCOMPRESSED_BYTES
        limits.validate_limit(self.path, self.character_count, limit, "characters")

    def _extend_sheet(self) -> None:
        self.height, self.width = self.row_number, max(self.width, self.column_number)
        limits.validate_shape(self.path, self.height, self.width)
        cell_count = self.previous_cell_count + self.height * self.width
        limits.validate_limit(self.path, cell_count, limits.MAX_CELLS, "cells")
