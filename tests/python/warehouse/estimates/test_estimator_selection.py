import numpy as np
import pytest

from helpers.simulated_questions import (
    build_estimator,
    compute_overall_row,
    draw_true_ratings,
    mask_first_rows,
)

TRUE_RATINGS = draw_true_ratings(400)
TRUE_MEAN = 1 + TRUE_RATINGS.mean()


def test_no_labels_select_text_only_with_a_note_on_bias():
    row = compute_overall_row(build_estimator(TRUE_RATINGS))
    assert row["estimator"] == "text_only"
    assert "usual bias" in row["note"]


def test_random_labels_select_ppi():
    row = compute_overall_row(build_estimator(TRUE_RATINGS, mask_first_rows(100, 400)))
    assert row["estimator"] == "ppi"
    assert row["ci_low"] <= TRUE_MEAN <= row["ci_high"]


@pytest.mark.parametrize("labelled_points", [[0], [0, 4]], ids=["lowest_point", "both_endpoints"])
def test_labels_with_selection_bias_select_text_only(labelled_points):
    row = compute_overall_row(build_estimator(TRUE_RATINGS, np.isin(TRUE_RATINGS, labelled_points)))
    assert row["estimator"] == "text_only"
    assert "not a random sample" in row["note"]


def test_complete_labels_select_labels_only():
    row = compute_overall_row(build_estimator(TRUE_RATINGS, is_labelled=True))
    assert row["estimator"] == "labels_only"
    assert row["estimate"] == pytest.approx(TRUE_MEAN)


def test_random_sample_of_unlabelled_rows_enables_ppi_despite_biased_labels():
    true_ratings = draw_true_ratings(2000)
    is_sampled = (true_ratings > 0) & mask_first_rows(200, 2000)
    is_labelled = (true_ratings == 0) | is_sampled
    row = compute_overall_row(
        build_estimator(true_ratings, is_labelled, is_randomly_sampled=is_sampled)
    )
    assert row["estimator"] == "ppi"
    assert row["estimate"] == pytest.approx(1 + true_ratings.mean(), abs=0.1)


def test_new_unlabelled_batch_keeps_the_estimator_and_the_overall_estimate():
    true_ratings, is_labelled = draw_true_ratings(900), mask_first_rows(150, 900)
    batches = np.repeat([1, 2], [600, 300])
    before = compute_overall_row(build_estimator(true_ratings[:600], is_labelled[:600]))
    after = compute_overall_row(
        build_estimator(true_ratings, is_labelled, batch=batches, wave=batches)
    )
    assert after["estimator"] == "ppi"
    assert after["estimate"] == pytest.approx(before["estimate"], abs=0.1)
