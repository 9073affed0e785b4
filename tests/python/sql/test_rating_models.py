"""The row-level models, on the real embedding model."""

import numpy as np
import pytest

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    load_test_batch,
    make_responses,
)

SCALES = [(0, 1), (1, 3), (1, 4), (-2, 2), (1, 6), (1, 7), (1, 8), (1, 9), (1, 10), (0, 10)]


def get_column(ratings, column="expected_rating", **filters):
    return [row[column] for row in ratings if filters.items() <= row.items()]


@pytest.mark.parametrize("family", ["satisfaction", "nps"])
def test_every_scale_orders_answers_and_a_reversed_one_mirrors(warehouse, build, tmp_path, family):
    questions = [
        {
            "question_id": f"{low}/{high}/{is_reversed}",
            "text": "?",
            "family": family,
            "scale_min": low,
            "scale_max": high,
            "reversed": is_reversed,
        }
        for low, high in SCALES
        for is_reversed in (False, True)
    ]
    responses = [
        row
        for question in questions
        for row in make_responses(
            NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT, question_id=question["question_id"]
        )
    ]
    load_test_batch(warehouse, tmp_path, questions=questions, responses=responses)
    ratings = build("fct_ratings")
    for rater in ("default", "paper"):
        for low, high in SCALES:
            forward, backward = (
                np.array(
                    get_column(ratings, rater_id=rater, question_id=f"{low}/{high}/{is_reversed}")
                )
                for is_reversed in (False, True)
            )
            assert low <= forward[0] < (low + high) / 2 < forward[2] <= high
            assert high - low == 1 or forward[0] < forward[1] < forward[2]
            assert backward == pytest.approx(low + high - forward, abs=1e-3)
    for row in build("int_anchor_prototypes_built"):
        (prototypes,) = row["prototype_sets"]
        assert len(set(map(tuple, prototypes))) == len(prototypes)


def test_a_custom_scale_is_rated_between_its_labels(warehouse, build, tmp_path):
    questions = [
        {"question_id": "q1", "text": "?", "low_label": "Very cold", "high_label": "Very hot"}
    ]
    responses = make_responses("Freezing cold, I was shivering.", "Boiling hot, I was sweating.")
    load_test_batch(warehouse, tmp_path, questions=questions, responses=responses)
    cold, hot = get_column(build("fct_ratings"), rater_id="default")
    assert cold < 3 < hot
    assert build("dim_questions")[0]["resolved_by"] == "interpolation"


def test_custom_anchors_replace_the_built_in_ones_for_their_survey(warehouse, build, tmp_path):
    anchors = [
        {"family": "satisfaction", "point": point, "text": text}
        for point, text in enumerate([POSITIVE_TEXT, NEUTRAL_TEXT, NEGATIVE_TEXT], 1)
    ]
    tables = {"questions": QUESTIONS, "responses": make_responses(POSITIVE_TEXT)}
    load_test_batch(warehouse, tmp_path / "a", "custom", anchors=anchors, **tables)
    load_test_batch(warehouse, tmp_path / "b", "standard", **tables)
    ratings = build("fct_ratings")
    for rater in ("default", "paper"):
        assert get_column(ratings, "rating", rater_id=rater) == [1, 5]


def test_raters_are_defined_by_settings_alone(warehouse, build, tmp_path):
    load_test_batch(
        warehouse,
        tmp_path,
        questions=QUESTIONS,
        responses=make_responses(NEGATIVE_TEXT, POSITIVE_TEXT, ""),
    )
    raters = [
        {"rater_id": "maier", "mapping": "proportional"},
        {"rater_id": "z", "normalization": "z_score", "temperature": 0.3, "anchor_sets": ["plain"]},
        {"rater_id": "context", "with_question": True, "mode": "asymmetric"},
        {"rater_id": "typo", "anchor_sets": "no_such_set"},
    ]
    ratings = build("fct_ratings", raters=raters)
    for rater in ("maier", "z", "context"):
        negative, positive, empty = get_column(ratings, rater_id=rater)
        assert negative < positive
        assert empty is None
    assert get_column(ratings, "status", rater_id="typo") == [*["no_anchors"] * 2, "empty_text"]


def test_recorded_results_become_outdated_when_their_text_is_corrected(warehouse, build, tmp_path):
    load_test_batch(
        warehouse,
        tmp_path / "a",
        questions=QUESTIONS,
        responses=make_responses(NEGATIVE_TEXT),
        llm_ratings=[{"response_id": 1, "model": "llm", "rating": 1}],
        similarities=[
            {"response_id": 1, "embedding_model": "vec", "point": point, "similarity": 1 / point}
            for point in range(1, 6)
        ],
    )
    load_test_batch(warehouse, tmp_path / "b", responses=make_responses(POSITIVE_TEXT))
    results = {row["rater_id"]: (row["status"], row["rating"]) for row in build("fct_ratings")}
    assert results["recorded:llm"] == results["recorded:vec"] == ("outdated", None)
    assert results["paper"] == ("rated", 5)
