import pytest

from helpers.response_files import RESPONSES_CSV, parse_responses_csv
from ssr_ingest.errors import SsrError


@pytest.fixture(scope="module")
def columns():
    return parse_responses_csv(RESPONSES_CSV)


def test_response_id_keeps_leading_zeros(columns):
    assert columns["response_id"] == ["007", "008"]


def test_text_that_equals_a_null_marker_stays_text(columns):
    assert columns["text"][1] == "None"


def test_empty_reference_rating_is_none(columns):
    assert columns["reference_rating"] == [4, None]


@pytest.mark.parametrize(
    ("row", "expected_message"),
    [
        ("9,q1,fine,7,1", "reference_rating is '7', outside the question's scale of 1 to 5"),
        ("9,q1,fine,3.5,1", "not a whole number"),
        ("9,q2,fine,3,1", "question_id is 'q2', but the survey's questions are q1"),
        (",q1,fine,3,1", "response_id is empty"),
        ("007,q1,other,3,1", "duplicate of row 2"),
        ('9,q1,fine,3,"1,234"', "ambiguous"),
        ("9,q1,fine,3,-1", "negative"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_value_error_names_the_row_and_cause(row, expected_message):
    with pytest.raises(SsrError, match=r"responses\.csv, row 4") as raised:
        parse_responses_csv(RESPONSES_CSV + row)
    assert expected_message in str(raised.value)


def test_missing_column_error_names_the_column():
    with pytest.raises(SsrError, match="no text column"):
        parse_responses_csv("response_id,question_id,answer\n1,q1,fine\n")
