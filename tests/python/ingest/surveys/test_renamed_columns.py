"""A renamed column is suggested by its wording or its cells, and never by its position."""

from itertools import permutations

import pytest

from ssr_ingest.errors import SsrError

FIRST_EXPORT = "Response ID,Rate the course,Why did you pick that number? / a,4,Clear slides"
FLAGS = "--text 3 --reference 2 --question course --family quality"
AMBIGUOUS_COLUMNS = [
    ("Please rate this course", "2"),
    ("Why did you enrol?", "Career change"),
    ("Explain your answer", "Too much homework"),
]


def make_export(columns):
    headers, cells = zip(*columns, strict=True)
    return [["Response ID", *headers], ["b", *cells]]


@pytest.mark.parametrize("columns", list(permutations(AMBIGUOUS_COLUMNS)))
def test_ambiguous_rename_is_a_placeholder_in_any_column_order(survey, columns):
    survey.load_export(FIRST_EXPORT, FLAGS)
    fixes = survey.expect_validation_error(make_export(columns), match="lacks columns")
    with pytest.raises(SsrError, match="no column named 'COURSE_TEXT_COLUMN'"):
        survey.apply_suggested_fix(fixes)


def test_ambiguous_rename_lists_its_candidates(survey):
    survey.load_export(FIRST_EXPORT, FLAGS)
    expected = r"one of these:\n +3  Why did you enrol\?\n +4  Explain your answer\n"
    survey.expect_validation_error(make_export(AMBIGUOUS_COLUMNS), match=expected)


@pytest.mark.parametrize("selector", ["4", "'Explain your answer'"])
def test_suggested_command_loads_once_its_placeholder_is_replaced(survey, selector):
    survey.load_export(FIRST_EXPORT, FLAGS)
    fixes = survey.expect_validation_error(make_export(AMBIGUOUS_COLUMNS), match="lacks columns")
    (arguments,) = fixes.values()
    rows = survey.run_command(arguments.replace("COURSE_TEXT_COLUMN", selector))
    assert rows == [(4, "Clear slides"), (2, "Too much homework")]


def test_similar_wording_is_suggested_although_another_column_follows_the_rating(survey):
    survey.load_export(FIRST_EXPORT, FLAGS)
    columns = [("What made you pick this number?", "Too fast"), *AMBIGUOUS_COLUMNS[:2]]
    fixes = survey.expect_validation_error(make_export(columns), match="lacks columns")
    assert survey.apply_suggested_fix(fixes)[1] == (2, "Too fast")


def test_one_candidate_for_two_questions_is_assigned_to_neither(survey):
    survey.load_export("ID,Food,Staff / 1,Hot soup,Kind host", "--text 2 --text 3 --family quality")
    survey.expect_validation_error(
        "ID,Remarks / 2,Slow waiter",
        match="'Food' is now FOOD_TEXT_COLUMN and 'Staff' is now STAFF_",
    )
