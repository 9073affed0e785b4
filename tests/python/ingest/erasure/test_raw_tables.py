"""Erase a batch, a respondent or a survey from the raw tables."""

import pytest

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from ssr_ingest.erasure.raw_tables import erase_batch, erase_respondent, erase_survey
from ssr_ingest.errors import SsrError


def fetch_current_texts(warehouse):
    return sorted(row["text"] for row in fetch_current_rows(warehouse, "responses"))


@pytest.fixture(autouse=True)
def loaded_batches(warehouse, tmp_path):
    """Batch 2 corrects response 1 of batch 1. Batch 3 belongs to another survey."""
    load_test_batch(
        warehouse, tmp_path / "a", questions=QUESTIONS, responses=make_responses("first", "other")
    )
    load_test_batch(
        warehouse, tmp_path / "b", responses=make_responses("corrected", "other", "new")
    )
    load_test_batch(
        warehouse,
        tmp_path / "c",
        "kept",
        questions=QUESTIONS,
        responses=make_responses("elsewhere"),
    )


def test_erasing_a_batch_reverts_its_corrections(warehouse):
    erase_batch(warehouse, 2)
    assert fetch_current_texts(warehouse) == ["elsewhere", "first", "other"]


def test_erased_respondent_has_no_stored_version_after_a_later_batch(warehouse, tmp_path):
    assert erase_respondent(warehouse, "s", "1") == 1
    ratings = [{"response_id": number, "model": "judge", "rating": 3} for number in (1, 2)]
    responses = make_responses("back again", "other", "new", "newest")
    load_test_batch(warehouse, tmp_path / "d", responses=responses, llm_ratings=ratings)
    rated_ids = [row["response_id"] for row in fetch_current_rows(warehouse, "recorded_ratings")]
    assert rated_ids == ["2"]
    all_versions = warehouse.sql("select text from raw.responses order by 1").fetchall()
    assert all_versions == [("elsewhere",), ("new",), ("newest",), ("other",)]


def test_unknown_respondent_is_rejected_and_erases_nothing(warehouse):
    with pytest.raises(SsrError, match="no respondent"):
        erase_respondent(warehouse, "s", "' or true --")
    assert fetch_current_texts(warehouse) == ["corrected", "elsewhere", "new", "other"]


def test_erasing_a_survey_keeps_other_surveys(warehouse):
    erase_survey(warehouse, "s")
    assert fetch_current_texts(warehouse) == ["elsewhere"]
