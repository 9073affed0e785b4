"""Flags on a later load correct or extend the survey's definition."""

import pytest

from helpers.support import QUESTIONS, load_test_batch, make_responses
from helpers.survey_loader import FIRST_LOAD_FLAGS

HEADER = "Response ID,Score,Why"


@pytest.mark.parametrize(
    ("new_cell", "expected_rating", "expected_reversed"),
    [("9", 9, False), ("1 - Very satisfied", 1, True), ("1 - Excellent", 1, True)],
)
def test_changed_scale_creates_a_version_for_new_rows_only(
    survey, new_cell, expected_rating, expected_reversed
):
    survey.load_export(
        f"{HEADER} / a,5 - Very satisfied,Great / b,1 - Very dissatisfied,Bad", FIRST_LOAD_FLAGS
    )
    fixes = survey.expect_validation_error(
        f"{HEADER} / a,5,Great / b,1,Bad / c,{new_cell},Superb", match="Score "
    )
    survey.apply_suggested_fix(fixes, "new version")
    assert survey.fetch_rows("question_id, reference_rating, text") == [
        ("why", 5, "Great"),
        ("why", 1, "Bad"),
        ("why_v2", expected_rating, "Superb"),
    ]
    assert survey.definition.active_questions[0].reversed == expected_reversed


def test_new_scale_for_a_loaded_file_corrects_its_question(survey):
    path = survey.write_export(f"{HEADER} / a,5,Fine")
    survey.load_export(path, FIRST_LOAD_FLAGS)
    survey.load_export(path, f"{FIRST_LOAD_FLAGS} --scale 1-7")
    scales = [(question.id, question.scale) for question in survey.definition.questions]
    assert scales == [("why", (1, 7))]


def test_new_text_column_for_a_loaded_file_adds_a_question(survey, export_rows):
    survey.load_export(export_rows, "--text 5 --reference 4 --family satisfaction")
    later_rows = [*export_rows, ["010", "Di", "", "5", "Lovely"]]
    path = survey.write_export([row[::-1] for row in later_rows])
    survey.load_export(path)
    assert len(survey.load_export(path, "--text Name --family satisfaction")) == 8


def test_column_position_is_rejected_after_the_layout_changes(survey):
    flags = "--text 2 --family quality"
    survey.load_export("Response ID,Why / a,Fine", flags)
    fixes = survey.expect_validation_error(
        "Response ID,Phone,Why / b,555,Cold", flags, match="is now 'Phone'"
    )
    assert survey.apply_suggested_fix(fixes) == [(None, "Fine"), (None, "Cold")]


def test_export_can_add_responses_to_a_question_from_a_batch(survey, tmp_path):
    load_test_batch(
        survey.connection,
        tmp_path / "first",
        questions=QUESTIONS,
        responses=make_responses("Synthetic"),
    )
    survey.load_export(f"{HEADER} / a,4,Real", "--text Why --reference Score --question q1")
    load_test_batch(
        survey.connection, tmp_path / "second", responses=make_responses("Also synthetic", start=2)
    )
    assert set(survey.fetch_rows("question_id")) == {("q1",)}
    assert [question.wording for question in survey.definition.questions] == [QUESTIONS[0]["text"]]
