import json

import openpyxl
import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS

HEADER = ["ID", "Score", "Why"]
SPRING = [HEADER, ["a", 5, "Bright rooms"]]
SUMMER = [HEADER, ["b", 2, "Too hot"], ["c", 4, "Nice pool"]]
SPRING_ROWS = [(5, "Bright rooms")]
SUMMER_ROWS = [(2, "Too hot"), (4, "Nice pool")]


@pytest.fixture
def write_workbook(tmp_path):
    def write_sheets(hidden_name=None, **rows_by_name):
        workbook = openpyxl.Workbook(write_only=True)
        for name, rows in rows_by_name.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name == hidden_name else "visible"
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "stays.xlsx")
        return tmp_path / "stays.xlsx"

    return write_sheets


@pytest.mark.parametrize(
    "summer",
    [
        pytest.param(SUMMER, id="same_layout"),
        pytest.param([["Why guests came"], [], *SUMMER], id="title"),
        pytest.param([row[::-1] for row in SUMMER], id="reordered_columns"),
        pytest.param([[None, *row] for row in SUMMER], id="blank_first_column"),
        pytest.param([["id", "SCORE", "Why?"], *SUMMER[1:]], id="respelled_header"),
    ],
)
@pytest.mark.parametrize("flags", [FIRST_LOAD_FLAGS, "--text 3 --reference 2 --family ease"])
def test_sheets_that_share_a_header_are_read_together(survey, write_workbook, summer, flags):
    path = write_workbook(Spring=SPRING, Summer=summer)
    assert survey.load_export(path, flags) == SPRING_ROWS + SUMMER_ROWS


def test_every_row_of_a_repeated_qualtrics_header_is_dropped(survey, write_workbook):
    header = [["ResponseId", "Q1", "Q2"], HEADER, ['{"ImportId":"x"}'] * 3]
    path = write_workbook(Spring=header + SPRING[1:], Summer=header + SUMMER[1:])
    assert survey.load_export(path, FIRST_LOAD_FLAGS) == SPRING_ROWS + SUMMER_ROWS


def test_row_numbers_are_unique_across_sheets(survey, write_workbook):
    survey.load_export(write_workbook(Spring=SPRING, Summer=SUMMER), FIRST_LOAD_FLAGS)
    assert survey.fetch_rows("source_row") == [(1_000_002,), (2_000_002,), (2_000_003,)]


def test_only_sheet_that_is_read_keeps_its_row_numbers(survey, write_workbook):
    survey.load_export(write_workbook(About=[["Draft"]], Summer=SUMMER), FIRST_LOAD_FLAGS)
    assert survey.fetch_rows("source_row") == [(2,), (3,)]


def test_error_names_the_sheet_and_its_row(survey, write_workbook):
    path = write_workbook(Spring=SPRING, Summer=[*SUMMER, ["d", 42, "Odd"]])
    survey.expect_validation_error(path, FIRST_LOAD_FLAGS, match="row 4 of sheet 'Summer'")


def test_one_note_names_every_sheet_that_is_hidden_or_not_empty(survey, write_workbook):
    totals = [["Mean", "Count"], [3, 2], [4, 1], [5, 1]]
    path = write_workbook("Old", Summer=SUMMER, Old=SPRING, Totals=totals, Blank=[])
    survey.load_export(path, FIRST_LOAD_FLAGS)
    assert [note for note in survey.load_result.notes if "sheet" in note] == [
        "stays.xlsx: sheets read: 'Summer'. Not read: 'Old' (hidden); 'Totals' (different header). "
        "To select sheets, pass --sheet."
    ]


def test_sheet_that_copies_rows_of_another_is_not_read(survey, write_workbook):
    summer, all_rows = ([row[1:] for row in rows] for rows in (SUMMER, SPRING + SUMMER[1:]))
    path = write_workbook(Summer=summer, All=all_rows)
    assert survey.load_export(path, FIRST_LOAD_FLAGS) == SPRING_ROWS + SUMMER_ROWS


def test_sheet_option_selects_even_a_hidden_sheet(survey, write_workbook):
    path = write_workbook("Spring", Summer=SUMMER, Spring=SPRING)
    assert survey.load_export(path, f"{FIRST_LOAD_FLAGS} --sheet spring") == SPRING_ROWS


def test_unknown_sheet_error_lists_the_choices(survey, write_workbook):
    path = write_workbook(Spring=SPRING, Summer=SUMMER)
    survey.expect_validation_error(
        path, f"{FIRST_LOAD_FLAGS} --sheet Fall", match="named 'Fall'.*'Spring', 'Summer'"
    )


def test_named_sheets_with_different_headers_are_rejected(survey, write_workbook):
    path = write_workbook(Spring=SPRING, Totals=[["Mean", "Count"], [3, 2]])
    survey.expect_validation_error(
        path, f"{FIRST_LOAD_FLAGS} --sheet Spring --sheet Totals", match="differs from .* 'Totals'"
    )


def test_segment_is_never_backfilled_from_another_sheet(survey, write_workbook):
    header = [*HEADER, "Wing"]
    path = write_workbook(
        Spring=[header, ["a", 5, "Bright", "East"]], Summer=[header, ["b", 2, "Hot", "West"]]
    )
    survey.load_export(path, f"{FIRST_LOAD_FLAGS} --sheet Spring")
    survey.load_export(path, "--sheet Summer --keep Wing")
    attributes = dict(survey.fetch_rows("text, attributes"))
    assert "West" not in json.loads(attributes["Bright"]).values()


def test_escaped_surrogates_are_paired_or_replaced(survey, write_workbook):
    path = write_workbook(Spring=[HEADER, ["a", 5, "Fun _xD83C__xDF89_ _xD83C_"]])
    assert survey.load_export(path, FIRST_LOAD_FLAGS) == [(5, "Fun 🎉 \N{REPLACEMENT CHARACTER}")]
