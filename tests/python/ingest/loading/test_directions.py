"""Validate the direction of a batch's reference ratings in the transaction that loads it."""

import pytest

from helpers.support import QUESTIONS, fetch_current_rows, write_batch
from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.loading.directions import MIN_SAMPLE_SIZE, validate_directions
from ssr_ingest.storage.database import get_revision, open_transaction

# The first character of a text is its predicted rating, which is the reverse of its reference.
RESPONSES = [
    {
        "response_id": f"r{index}",
        "question_id": "q1",
        "text": f"{index % 5 + 1} stars",
        "reference_rating": 5 - index % 5,
    }
    for index in range(15)
]
EXPORT_ROWS = [
    ["Response ID", "Score", "Why"],
    *([row["response_id"], row["reference_rating"], row["text"]] for row in RESPONSES),
]


def predict_ratings(check):
    return [int(response["text"][0]) for response in check.responses]


def validate_last_load(survey):
    check = survey.load_result.direction_check
    validate_directions(survey.connection, check, predict_ratings(check))


def test_rejected_batch_directory_stores_nothing(warehouse, tmp_path):
    batch = find_batch(write_batch(tmp_path, questions=QUESTIONS, responses=RESPONSES), "s")

    def load_and_validate():
        with open_transaction(warehouse):
            check = load_batch(warehouse, batch).direction_check
            validate_directions(warehouse, check, predict_ratings(check))

    with pytest.raises(SsrError, match="`reversed` column has true"):
        load_and_validate()
    assert (fetch_current_rows(warehouse, "responses"), get_revision(warehouse)) == ([], 0)


def test_sample_below_the_minimum_size_is_not_checked(survey):
    survey.load_export(EXPORT_ROWS[:MIN_SAMPLE_SIZE], FIRST_LOAD_FLAGS)
    assert survey.load_result.direction_check is None


def test_confirmed_direction_is_stored_in_the_definition(survey):
    survey.load_export(EXPORT_ROWS, f"{FIRST_LOAD_FLAGS} --reversed no")
    validate_last_load(survey)
    assert not survey.definition.questions[0].is_direction_checked
    assert survey.notes.count("is_direction_checked: false") == 1


def test_suggested_fixes_keep_a_column_position_argument(survey):
    survey.load_export(EXPORT_ROWS, "--text 3 --reference Score --family satisfaction")
    with pytest.raises(SsrError, match="run against their texts") as error:
        validate_last_load(survey)
    assert str(error.value).count("--text") == str(error.value).count("--text 3") == 3


def test_load_that_changes_nothing_rolls_back_the_enclosing_transaction(survey):
    path = survey.write_export(EXPORT_ROWS)
    survey.load_export(path, FIRST_LOAD_FLAGS)
    query = "from raw.export_rows, raw.warehouse order by all"
    expected = survey.connection.sql(query).fetchall()
    with open_transaction(survey.connection):
        survey.load_export(path, FIRST_LOAD_FLAGS)
    assert survey.load_result is None
    assert survey.connection.sql(query).fetchall() == expected
