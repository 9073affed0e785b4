from pathlib import Path

import pytest

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.registry import read_rows

# The sheets May, June, Draft (hidden) and Empty. Each table starts at the cell B2.
WORKBOOK_PATH = Path(__file__).parents[2] / "fixtures" / "two_months.xls"


def test_visible_sheets_have_the_cells_and_positions_of_an_xlsx_file():
    assert read_rows(WORKBOOK_PATH, ["why"]) == [
        (1_000_002, ["", "ID", "Score", "Why", "Date"]),
        (1_000_003, ["", "k1", "5", "Crème was fresh", "2025-05-01 00:00:00"]),
        (2_000_003, ["", "k2", "2", "Cold soup", "2025-06-02 09:30:00"]),
    ]


@pytest.mark.parametrize("byte_count", [0, 100, 600, 1500, 3000, 5000])
def test_truncated_file_is_rejected(tmp_path, byte_count):
    path = tmp_path / "cut.xls"
    path.write_bytes(WORKBOOK_PATH.read_bytes()[:byte_count])
    with pytest.raises(SsrError, match="damaged"):
        read_rows(path, [])
