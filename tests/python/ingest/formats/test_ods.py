from zipfile import ZipFile

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS

NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)
# LibreOffice fills a formatted sheet with repeated blank cells.
BLANK_ROWS = (
    '<table:table-row table:number-rows-repeated="1048000">'
    '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
)


def format_row(*texts, row_count=1, column_count=1):
    cells = "".join(
        f'<table:table-cell office:value-type="string" table:number-columns-repeated='
        f'"{column_count}"><text:p>{text}</text:p></table:table-cell>'
        for text in texts
    )
    return f'<table:table-row table:number-rows-repeated="{row_count}">{cells}</table:table-row>'


def write_ods(directory, rows):
    path = directory / "export.ods"
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {NAMESPACES}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def test_repeated_rows_load_and_trailing_blank_cells_are_ignored(survey):
    rows = format_row("Score", "Why") + format_row("4", "Tidy", row_count=2) + BLANK_ROWS
    path = write_ods(survey.directory, rows)
    assert survey.load_export(path, FIRST_LOAD_FLAGS) == [(4, "Tidy"), (4, "Tidy")]


@pytest.mark.parametrize(
    ("rows", "unit"),
    [
        (format_row("a", row_count=1_000_000, column_count=1000), "cells"),
        (format_row("a" * 5000, row_count=1_000_000), "characters"),
        (format_row('<text:s text:c="2000000000"/>'), "characters"),
    ],
    ids=["cells", "text", "spaces"],
)
def test_repeat_counts_over_a_limit_are_rejected(survey, rows, unit):
    path = write_ods(survey.directory, rows)
    survey.expect_validation_error(path, FIRST_LOAD_FLAGS, match=f"limit of [0-9,]+ {unit}")
