import pytest

from helpers.simulated_questions import (
    build_estimator,
    compute_overall_row,
    draw_true_ratings,
    mask_first_rows,
)
from ssr_warehouse.estimates.label_needs import compute_label_need_rows


def test_needed_label_count_achieves_its_margin():
    true_ratings = draw_true_ratings(4000)
    pilot_estimator = build_estimator(true_ratings, mask_first_rows(150, 4000))
    label_counts = {
        row["margin"]: row["needed_label_count"] for row in compute_label_need_rows(pilot_estimator)
    }
    estimator = build_estimator(true_ratings, mask_first_rows(label_counts[0.05], 4000))
    row = compute_overall_row(estimator)
    assert (row["ci_high"] - row["ci_low"]) / 2 == pytest.approx(0.05, rel=0.1)
