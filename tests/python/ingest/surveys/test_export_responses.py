"""An export's cells are converted to stored responses."""

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.ratings import RatingParser

HEADER = "Response ID,Score,Why"


def test_late_row_gets_the_question_version_in_use_at_its_date(survey):
    survey.load_export(f"Date,{HEADER} / 2026-01-20,a,5,x", FIRST_LOAD_FLAGS)
    survey.load_export(f"Date,{HEADER} / 2026-02-20,b,7,y", "--text Why --scale 1-7")
    survey.load_export(f"Date,{HEADER} / 2026-01-05,c,5,z / 2026-02-21,d,5,w")
    assert survey.fetch_rows("question_id") == [("why",), ("why_v2",), ("why",), ("why_v2",)]


def test_suggested_fix_treats_an_unknown_label_as_missing(survey):
    fixes = survey.expect_validation_error(
        "Score,Why / 4,Nice / Never tried it,Hm", FIRST_LOAD_FLAGS, match="not clearly"
    )
    assert survey.apply_suggested_fix(fixes) == [(4, "Nice"), (None, "Hm")]


@pytest.mark.parametrize(
    ("cells", "scale_max", "expected"),
    [
        (["4", "4.0", "4,0", "4 - Agree", "Agree (4)", "Strongly agree"], 5, [4, 4, 4, 4, 4, 5]),
        (["-99", "-1", "N/A", "No opinion", "Don't know", "99", "9 - Refused"], 5, [None] * 7),
        (["Extremely likely - 10", "1 - 1 star", "9 - 9"], 10, [10, 1, 9]),
        (["3 - Not sure", "5 - Don't know", "Don't know / Not applicable"], 5, [3, None, None]),
        (["Very easy", "Neither easy nor difficult", "Somewhat difficult"], 5, [5, 3, 2]),
        (["Strongly agree", "9", "strongly disagree"], 10, [10, 9, 1]),
        (["Neither agree nor disagree", "Somewhat agree", "Agree"], 7, [4, 5, 6]),
    ],
)
def test_rating_is_parsed_from_a_number_a_label_or_both(cells, scale_max, expected):
    parser = RatingParser(cells, Scale(1, scale_max))
    assert [parser(cell) for cell in cells] == expected


@pytest.mark.parametrize(
    ("cell", "expected_message"), [("9", "does not fit"), ("Good", "not clearly one point")]
)
def test_out_of_range_or_ambiguous_rating_is_rejected(cell, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        RatingParser([cell], Scale(1, 5))(cell)
