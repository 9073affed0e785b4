import pytest

from helpers.support import QUESTIONS, fetch_current_rows, load_test_batch, make_responses
from ssr_ingest.errors import SsrError


def test_invalid_recorded_rating_is_stored_as_null_with_a_status(warehouse, tmp_path):
    rating_cells = ["4.0", "", "0", "0.8", "I cannot rate this"]
    ratings = [
        {"response_id": response_id, "model": "m", "rating": cell}
        for response_id, cell in enumerate(rating_cells, 1)
    ]
    responses = make_responses(*"abcde")
    load_test_batch(
        warehouse, tmp_path, questions=QUESTIONS, responses=responses, llm_ratings=ratings
    )
    rows = fetch_current_rows(warehouse, "recorded_ratings")
    assert [(row["status"], row["rating"]) for row in rows] == [
        ("rated", 4),
        ("missing", None),
        ("off_scale", None),
        ("unreadable", None),
        ("unreadable", None),
    ]


def test_similarities_with_a_missing_point_are_rejected(warehouse, tmp_path):
    rows = [
        {"response_id": 1, "embedding_model": "m", "similarity": 0.5, "point": point}
        for point in (1, 2, 4, 5)
    ]
    with pytest.raises(SsrError, match=r"similarities\.csv, row 2.*points"):
        load_test_batch(
            warehouse,
            tmp_path,
            questions=QUESTIONS,
            responses=make_responses("x"),
            similarities=rows,
        )
