"""SurveyMonkey's two header rows are found without its id columns, and a title row is reported."""

import pytest

from ssr_ingest.formats.read_context import open_read_context
from ssr_ingest.surveys.layouts import read_export

QUESTION_ROWS = [
    ["Rate the library", "", "Rooms used", "", "", "", "Other remarks"],
    ["Response", "Why?", "Study", "Music", "Print", "Games", "Open-Ended Response"],
    ["4", "Quiet desks", "Study", "", "", "", "Open later"],
]


@pytest.mark.parametrize("column_count", [6, 7], ids=["closed_questions", "open_question"])
@pytest.mark.parametrize("blank_count", [0, 1, 3])
def test_two_header_rows_are_found_if_id_columns_are_blank_or_deleted(
    survey, blank_count, column_count
):
    path = survey.write_export([[""] * blank_count + row[:column_count] for row in QUESTION_ROWS])
    names = [column.name for column in read_export(path).columns if column.name]
    assert names[:3] == ["Rate the library", "Rate the library Why?", "Rooms used Study"]


@pytest.mark.parametrize(
    "content",
    [",Spring report / ,Response,Score / ,Quiet desks,4", "Spring report / Response,Score / Hm,4"],
)
def test_title_above_a_column_named_response_is_not_a_header_row(survey, content):
    assert read_export(survey.write_export(content)).tool is None


def test_rows_above_the_header_are_reported(survey):
    notes = []
    with open_read_context((), notes):
        read_export(survey.write_export("Spring report / Score,Why,Room / 4,Quiet,Study"))
    assert notes == ["The header is in row 2. The rows above it are not loaded."]
