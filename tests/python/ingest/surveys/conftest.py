import json

import openpyxl
import pandas as pd
import pytest

from helpers.survey_loader import format_csv

# The separator and encoding that `write_table` uses for each suffix.
DELIMITED_FORMATS = {".csv": (",", "utf-8"), ".tsv": ("\t", "utf-16"), ".txt": (";", "cp1252")}


@pytest.fixture
def write_table(tmp_path):
    """Return a function that writes rows, header first, in the format of a file name's suffix."""

    def write_rows(name, rows):
        path = tmp_path / name
        header, *data_rows = rows
        if path.suffix == ".xlsx":
            workbook = openpyxl.Workbook()
            # Spreadsheets often have a title row and blank rows.
            for row in [["Spring wave"], [], *rows[:2], [], *rows[2:]]:
                workbook.active.append(row)
            workbook.save(path)
        elif path.suffix == ".parquet":
            pd.DataFrame(data_rows, columns=header).to_parquet(path)
        elif path.suffix == ".jsonl":
            records = [dict(zip(header, row, strict=True)) for row in data_rows]
            path.write_text("\n".join(map(json.dumps, records)))
        else:
            separator, encoding = DELIMITED_FORMATS[path.suffix]
            path.write_bytes(format_csv(rows, separator).encode(encoding, "replace"))
        return path

    return write_rows


@pytest.fixture
def fetch_attributes(survey):
    """Return a function that fetches the attributes of each response of `survey`."""
    return lambda: [json.loads(attributes) for (attributes,) in survey.fetch_rows("attributes")]


@pytest.fixture
def export_rows():
    """A small export with personal data, a missing code, non-ASCII text and a multiline cell."""
    return [
        ["ID", "Name", "Email", "Score", "Why?"],
        ["007", "Ada Byrne", "ada@example.org", "4", "Café was “fine”; £5"],
        ["008", "Bo Lind", "bo@example.org", "-99", "None"],
        ["009", "Cy Oke", "cy@example.org", "1", "Cold,\nand late"],
    ]


@pytest.fixture
def expected_responses():
    """The response id, reference rating and text of each of `export_rows`."""
    return [("007", 4, "Café was “fine”; £5"), ("008", None, "None"), ("009", 1, "Cold,\nand late")]
