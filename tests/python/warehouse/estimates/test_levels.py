from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers.simulated_questions import (
    QUESTION,
    build_estimator,
    compute_overall_row,
    compute_recommended_rows,
    draw_true_ratings,
    mask_first_rows,
)
from ssr_warehouse.estimates.levels import compute_estimate_rows


@pytest.mark.parametrize("source", ["human", "generated"])
@pytest.mark.parametrize("label_count", [0, 30, 60])
def test_identical_responses_give_no_interval_of_zero_width(source, label_count):
    true_ratings = np.full(60, 4)
    estimator = build_estimator(
        true_ratings,
        mask_first_rows(label_count, 60),
        replace(QUESTION, source=source),
        probabilities=np.eye(5)[true_ratings],
    )
    rows = pd.DataFrame(compute_estimate_rows(estimator))
    assert (rows["ci_high"] - rows["ci_low"]).min() > 0.01


def test_text_only_interval_includes_the_bias_margin():
    row = compute_overall_row(build_estimator(draw_true_ratings(20_000)))
    assert row["ci_high"] - row["estimate"] == pytest.approx(0.4, abs=0.01)


def test_segment_below_min_segment_size_is_marked_too_small():
    regions = np.repeat(["north", "isle"], [196, 4])
    estimator = build_estimator(draw_true_ratings(200), attributes={"region": regions})
    rows = compute_recommended_rows(estimator)
    assert rows["is_too_small"].to_dict() == {"overall": False, "isle": True, "north": False}
