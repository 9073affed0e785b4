"""A two-point rating is read as two points of a longer scale only if the user declares one."""

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.ratings import RatingParser


def make_export(*ratings, prefix="r"):
    rows = [[f"{prefix}{index}", cell, f"Text {index}"] for index, cell in enumerate(ratings)]
    return [["Response ID", "Score", "Why"], *rows]


def fetch_scale_and_ratings(survey):
    ratings = [rating for (rating,) in survey.fetch_rows("reference_rating")]
    return survey.definition.active_questions[0].scale, ratings


@pytest.mark.parametrize(
    "labels",
    ["Good|Bad", "YES|no", "👍🏽|👎", "thumbs_up|thumbs_down", "Helpful|Not helpful", "Ja|Nein"],
)
def test_two_opposite_labels_define_a_two_point_scale(survey, labels):
    survey.load_export(make_export(*labels.split("|"), "N/A"), FIRST_LOAD_FLAGS)
    assert fetch_scale_and_ratings(survey) == ((1, 2), [2, 1, None])


@pytest.mark.parametrize("labels", ["1 - Yes|2 - No", "1 - Thumbs up|2 - Thumbs down"])
def test_numbered_labels_set_the_direction_of_a_two_point_scale(survey, labels):
    survey.load_export(make_export(*labels.split("|")), FIRST_LOAD_FLAGS)
    (question,) = survey.definition.questions
    assert (question.scale, question.reversed) == ((1, 2), True)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["good", "bad", "unrated"], ((1, 2), [2, 1, None])),
        (["Agree", "Disagree", "Pending"], ((1, 2), [2, 1, None])),
        (["Easy", "Difficult"], ((1, 2), [2, 1])),
        (["Bad"], ((1, 2), [1])),
        (["Yes"], ((1, 2), [2])),
        (["1", "0"], ((0, 1), [1, 0])),
        (["1", "-1"], ((1, 2), [2, 1])),
        (["2", "1"] * 15, ((1, 2), [2, 1] * 15)),
    ],
)
def test_first_suggested_fix_loads_two_points(survey, cells, expected):
    fixes = survey.expect_validation_error(make_export(*cells), FIRST_LOAD_FLAGS, match="2-point")
    survey.apply_suggested_fix(fixes)
    assert fetch_scale_and_ratings(survey) == expected


def test_error_names_the_value_that_is_neither_point(survey):
    export = make_export("good", "bad", "unrated")
    survey.expect_validation_error(export, FIRST_LOAD_FLAGS, match="Score is 'unrated'")


def test_missing_code_does_not_make_the_scale_longer(survey):
    survey.load_export(
        make_export("good", "bad", "unrated"), f"{FIRST_LOAD_FLAGS} --missing unrated"
    )
    assert fetch_scale_and_ratings(survey) == ((1, 2), [2, 1, None])


def test_two_labels_and_a_midpoint_are_not_read_on_the_default_scale(survey):
    export = make_export("Good", "Neutral", "Bad")
    survey.expect_validation_error(export, FIRST_LOAD_FLAGS, match="--levels")


def test_declared_scale_reads_the_labels_as_its_inner_points(survey):
    survey.load_export(make_export("Good", "Bad"), f"{FIRST_LOAD_FLAGS} --scale 1-5")
    assert fetch_scale_and_ratings(survey) == ((1, 5), [4, 2])


def test_later_export_may_use_only_two_labels_of_a_stored_scale(survey):
    survey.load_export(make_export("Very bad", "Very good"), FIRST_LOAD_FLAGS)
    survey.load_export(make_export("Good", "Bad", prefix="s"))
    assert fetch_scale_and_ratings(survey) == ((1, 5), [1, 5, 4, 2])


def test_change_from_five_numbers_to_two_labels_creates_a_version(survey):
    survey.load_export(make_export("5"), FIRST_LOAD_FLAGS)
    fixes = survey.expect_validation_error(make_export("Good", "Bad", prefix="s"), match="2-point")
    survey.apply_suggested_fix(fixes)
    assert [question.scale for question in survey.definition.questions] == [(1, 5), (1, 2)]


def test_parser_rejects_two_point_labels_on_an_unlabelled_longer_scale():
    with pytest.raises(ValueError, match="not clearly one point"):
        RatingParser(["Good", "Bad"], Scale(1, 5))("Bad")
