"""An export with one row per answer is recognised, and pivoted to one row per submission."""

import random

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.surveys.definition import SurveyDefinition
from ssr_ingest.surveys.export_file import open_export
from ssr_ingest.surveys.flags import LoadOptions

HEADER = ["Guest", "Question", "Answer"]
LONG_FLAGS = f"--long 'Guest|Question|Answer' {FIRST_LOAD_FLAGS}"
RESPONSES = [(5, "A quiet room"), (2, "No hot water"), (4, "Good coffee here")]


def build_rows(header=HEADER):
    rows = [header]
    for index, (rating, text) in enumerate(RESPONSES):
        rows += [[f"g{index}", "Score", rating], [f"g{index}", "Why", text]]
    return rows


def open_rows(survey, rows):
    options = LoadOptions(long="Guest|Question|Answer")
    return open_export(survey.write_export(rows), SurveyDefinition(survey="s"), options, [])


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        ["response_id", "question_text", "answer_value"],
        ["id", "variable", "value"],
        ["Teilnehmer", "Frage", "Eingabe"],
    ],
)
@pytest.mark.parametrize("flags", ["", "--text 3 --family satisfaction", FIRST_LOAD_FLAGS])
def test_long_file_is_rejected_with_a_command_that_separates_its_questions(survey, header, flags):
    fixes = survey.expect_validation_error(build_rows(header), flags, match="one row per answer")
    assert survey.run_command(fixes["For example"].replace("FAMILY", "satisfaction")) == RESPONSES


def test_wording_is_preferred_to_a_question_code_and_a_person_to_a_time(survey):
    rows = [["Date", "Question ID", *HEADER]]
    rows += [[f"2027-01-0{row[0][1]}", row[1][0], *row] for row in build_rows()[1:]]
    survey.expect_validation_error(rows, match=r"--long 'Guest\|Question\|Answer'")


@pytest.mark.parametrize("flags", ["--long none", "--keep Question"])
def test_detection_can_be_overridden(survey, flags):
    assert len(survey.load_export(build_rows(), f"--text Answer --family none {flags}")) == 6


def test_file_with_one_question_per_person_is_not_long(survey):
    rows = [HEADER, *([f"g{index}", f"Room {index % 2}?", "Fine"] for index in range(6))]
    assert len(survey.load_export(rows, "--text Answer --family satisfaction")) == 6


def test_later_file_needs_no_flags(survey):
    survey.load_export(build_rows(), f"--long '1|2|3' {FIRST_LOAD_FLAGS}")
    rows = [*build_rows(), ["g3", "why", "Thin walls"], ["g3", "Score", 1]]
    assert survey.load_export(rows) == [*RESPONSES, (1, "Thin walls")]


def test_key_that_is_not_a_row_id_is_the_respondent(survey):
    survey.load_export(build_rows(), LONG_FLAGS)
    assert survey.fetch_rows("respondent_id") == [("g0",), ("g1",), ("g2",)]


def test_wide_file_for_a_long_survey_is_rejected_with_a_fix(survey):
    survey.load_export(build_rows(), LONG_FLAGS)
    rows = [["Guest", "Score", "Why"], *([f"g{i}", *row] for i, row in enumerate(RESPONSES))]
    fixes = survey.expect_validation_error(rows, match="one row per answer")
    assert survey.apply_suggested_fix(fixes) == RESPONSES


def test_second_submission_of_a_person_is_rejected_with_a_further_key(survey):
    rows = (
        "Guest,Stay,Question,Answer / g0,May,Score,1 / g0,May,Why,Cold room / "
        "g0,June,Score,5 / g0,June,Why,Warm room"
    )
    fixes = survey.expect_validation_error(rows, LONG_FLAGS, match="rows 2 and 4 both answer")
    assert survey.apply_suggested_fix(fixes, "Stay") == [(1, "Cold room"), (5, "Warm room")]


def test_every_key_is_part_of_the_row_id(survey):
    header = "Respondent ID,Stay,Question,Answer"
    flags = f"--long '1|2|3|4' {FIRST_LOAD_FLAGS}"
    survey.load_export(f"{header} / g0,May,Score,1 / g0,May,Why,Cold room", flags)
    survey.load_export(f"{header} / g0,June,Score,5 / g0,June,Why,Warm room")
    assert survey.fetch_rows("response_id") == [("g0/May",), ("g0/June",)]


def test_two_texts_for_one_question_are_rejected(survey):
    rows = [*build_rows(), ["g0", "Why", "Another remark"]]
    survey.expect_validation_error(rows, LONG_FLAGS, match="rows 3 and 8 both answer 'Why'")


def test_rows_of_a_multiple_choice_question_become_one_cell(survey):
    choices = [("g0", "Spa"), ("g0", "Bar"), ("g1", "Spa"), ("g2", "Bar")]
    export = open_rows(survey, build_rows() + [[key, "Used", value] for key, value in choices])
    assert export.get_cells(export.find_column("Used")) == ['["Bar", "Spa"]', "Spa", "Bar"]


def test_other_columns_are_merged_pivoted_or_dropped(survey):
    export = open_rows(
        survey,
        "Guest,Answer ID,Timestamp,Floor,Stars,Question,Answer / "
        "g0,1,2027-01-04 10:00:09,2,5,Bed,Soft / g0,2,2027-01-04 10:00:01,,1,Bath,Dirty / "
        "g1,3,2027-01-05 08:00:00,3,2,Bed,Hard",
    )
    assert dict(zip(export.table.header, export.table.rows[0], strict=True)) == {
        "Guest": "g0",
        "Timestamp": "2027-01-04 10:00:01",
        "Floor": "2",
        "Bed - Stars": "5",
        "Bed": "Soft",
        "Bath - Stars": "1",
        "Bath": "Dirty",
    }


def test_filter_applies_to_a_pivoted_question(survey):
    assert survey.load_export(build_rows(), f"{LONG_FLAGS} --where Score!=2") == RESPONSES[::2]


@pytest.mark.parametrize(
    ("extra_rows", "argument", "message"),
    [
        ([["", "Why", "Fine"]], "1|2|3", "row 8: Guest is empty"),
        ([["g4", "", "Fine"]], "1|2|3", "row 8: Question is empty"),
        ([], "1|2", "Name three columns"),
        ([], "1|2|2", "names a column twice"),
        ([["g4", f"Q{index}", "x"] for index in range(5001)], "1|2|3", "limit of 5,000 columns"),
    ],
)
def test_invalid_long_file_is_rejected(survey, extra_rows, argument, message):
    flags = f"--long '{argument}' {FIRST_LOAD_FLAGS}"
    survey.expect_validation_error(build_rows() + extra_rows, flags, match=message)


@pytest.mark.parametrize("seed", range(10))
def test_pivot_recovers_shuffled_answers_and_accounts_for_every_row(survey, seed):
    generator = random.Random(seed)
    answers = {
        (f"g{generator.randrange(8)}", f"Q{generator.randrange(4)}"): f"text {index}"
        for index in range(20)
    }
    rows = [[*key, answer] for key, answer in answers.items()]
    rows += generator.sample(rows, 2)
    generator.shuffle(rows)
    export = open_rows(survey, [HEADER, *rows])
    assert answers == {
        (row[0], question): cell
        for row in export.table.rows
        for question, cell in zip(export.table.header[1:], row[1:], strict=True)
        if cell
    }
    assert len(export.table.rows) + export.exclusions["merged"] == len(rows)
