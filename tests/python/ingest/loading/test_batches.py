import pytest

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import get_revision


def fetch_texts(warehouse):
    return sorted(row["text"] for row in fetch_current_rows(warehouse, "responses"))


@pytest.fixture
def correction_result(warehouse, tmp_path):
    """Load batch "a", then a batch that changes one of its texts, and return the second result."""
    responses = make_responses("old", "same")
    load_test_batch(warehouse, tmp_path / "a", questions=QUESTIONS, responses=responses)
    return load_test_batch(warehouse, tmp_path / "b", responses=make_responses("new", "same"))


def test_correction_counts_only_the_changed_response(correction_result):
    assert (correction_result.response_count, correction_result.changed_count) == (2, 1)


@pytest.mark.usefixtures("correction_result")
def test_reloading_a_batch_does_not_revert_a_later_correction(warehouse, tmp_path):
    revision = get_revision(warehouse)
    assert load_test_batch(warehouse, tmp_path / "a") is None
    assert fetch_texts(warehouse) == ["new", "same"]
    assert get_revision(warehouse) == revision


def test_file_reverted_to_earlier_content_is_loaded_again(warehouse, tmp_path):
    for text in ("first", "second", "first"):
        load_test_batch(warehouse, tmp_path, questions=QUESTIONS, responses=make_responses(text))
        assert fetch_texts(warehouse) == [text]


def test_two_surveys_may_use_the_same_ids(warehouse, tmp_path):
    for survey_id in ("north", "south"):
        load_test_batch(
            warehouse, tmp_path, survey_id, questions=QUESTIONS, responses=make_responses("fine")
        )
    assert fetch_texts(warehouse) == ["fine", "fine"]


def test_error_in_the_last_file_rolls_back_the_whole_batch(warehouse, tmp_path):
    ratings = [{"response_id": "nobody", "model": "m", "rating": 3}]
    with pytest.raises(SsrError, match=r"llm_ratings\.csv, row 2.*'nobody'"):
        load_test_batch(
            warehouse,
            tmp_path,
            questions=QUESTIONS,
            responses=make_responses("x"),
            llm_ratings=ratings,
        )
    assert fetch_current_rows(warehouse, "questions") == []
    assert fetch_texts(warehouse) == []
    assert get_revision(warehouse) == 0


def test_new_survey_requires_a_questions_file(warehouse, tmp_path):
    with pytest.raises(SsrError, match=r"no questions\.csv"):
        load_test_batch(warehouse, tmp_path, responses=make_responses("fine"))


def test_new_scale_must_contain_the_stored_reference_ratings(warehouse, tmp_path):
    responses = make_responses("x", reference_rating=5)
    load_test_batch(warehouse, tmp_path / "a", questions=QUESTIONS, responses=responses)
    rescaled_question = QUESTIONS[0] | {"scale_min": 0, "scale_max": 4}
    with pytest.raises(SsrError, match="leaves out the reference rating 5"):
        load_test_batch(warehouse, tmp_path / "b", questions=[rescaled_question])
