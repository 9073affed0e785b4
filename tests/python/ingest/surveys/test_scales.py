"""A question's scale is derived from its first export, and later exports must match it."""

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS, parse_suggested_fixes
from ssr_ingest.errors import SsrError

HEADER = "Response ID,Score,Why"
REVERSED_EXPORT = f"{HEADER} / a,1 - Very easy,Simple / b,5 - Very difficult,Hard"


def test_end_labels_determine_the_direction(survey):
    survey.load_export(REVERSED_EXPORT, FIRST_LOAD_FLAGS)
    assert survey.definition.questions[0].reversed
    assert "reversed: true" in survey.notes


def test_later_export_with_fewer_labels_leaves_the_definition_unchanged(survey):
    survey.load_export(REVERSED_EXPORT, FIRST_LOAD_FLAGS)
    original_definition = survey.definition
    rows = survey.load_export(f"{HEADER} / c,2 - Easy,Fine / d,3,Hm")
    assert rows[2:] == [(2, "Fine"), (3, "Hm")]
    assert survey.definition == original_definition


def test_inner_labels_alone_determine_the_direction(survey):
    survey.load_export(f"{HEADER} / a,2 - Satisfied,Fine / b,3 - Neutral,Hm", FIRST_LOAD_FLAGS)
    assert survey.definition.questions[0].reversed


def test_dont_know_is_not_the_top_point_of_the_scale(survey):
    survey.load_export(
        f"{HEADER} / a,1 - Poor,x / b,4 - Excellent,y / c,5 - Don't know,z", FIRST_LOAD_FLAGS
    )
    assert survey.load_export(f"{HEADER} / d,5,w") == [(1, "x"), (4, "y"), (None, "z"), (None, "w")]
    assert survey.definition.questions[0].scale == (1, 4)


def test_direction_in_the_header_is_stored_and_enforced(survey):
    survey.load_export(
        [["Why", "Score (1 = excellent; 5 = poor)"], ["Fine", 2]],
        "--text 1 --reference 2 --family quality",
    )
    assert survey.definition.questions[0].reversed

    rename_fixes = survey.expect_validation_error(
        [["Why", "Score (1 = poor; 5 = excellent)"], ["Super", 5]], match="lacks columns"
    )
    with pytest.raises(SsrError, match="as 1, which is 5") as raised:
        survey.apply_suggested_fix(rename_fixes)
    survey.apply_suggested_fix(parse_suggested_fixes(raised.value))
    directions = [(question.id, question.reversed) for question in survey.definition.questions]
    assert directions == [("why", True), ("why_v2", False)]


def test_moving_an_unnumbered_label_to_another_point_creates_a_version(survey):
    survey.load_export(
        f"{HEADER} / a,Very satisfied,x / b,Satisfied,y / c,Very dissatisfied,z", FIRST_LOAD_FLAGS
    )
    levels = "'Not at all|A little|Somewhat|Very satisfied|Extremely satisfied'"
    survey.load_export(f"{HEADER} / d,Very satisfied,w", f"--text Why --levels {levels}")
    rows = survey.fetch_rows("question_id, reference_rating, text")
    assert rows[::3] == [("why", 5, "x"), ("why_v2", 4, "w")]


@pytest.mark.parametrize("levels", ["7|1|12|3|4", "A1|A2|A3|A4|A5"])
def test_choice_codes_are_accepted_only_when_listed_in_levels(survey, levels):
    low_code, *_, high_code = levels.split("|")
    export = f"Score,Why / {high_code},Nice / {low_code},Cold"
    fixes = survey.expect_validation_error(export, FIRST_LOAD_FLAGS, match="Score is")
    assert "--levels" in str(fixes)

    rows = survey.load_export(export, f"{FIRST_LOAD_FLAGS} --levels {levels}")
    assert rows == [(5, "Nice"), (1, "Cold")]
    survey.expect_validation_error("Score,Why / 9,Hm", match="Score is '9'")
