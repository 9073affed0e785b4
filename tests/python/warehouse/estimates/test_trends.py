import numpy as np
import pandas as pd
import pytest

from helpers.simulated_questions import (
    build_estimator,
    draw_true_ratings,
    mask_first_rows,
)
from ssr_warehouse.estimates.trends import compute_trend_rows


@pytest.mark.parametrize("label_count", [0, 150, 1200])
def test_only_the_segment_that_changed_is_significant(label_count):
    waves, teams = np.repeat([1, 2], 1200), np.tile(["a", "b", "c"], 800)
    true_ratings = draw_true_ratings(2400)
    true_ratings[(waves == 2) & (teams == "b")] //= 2
    estimator = build_estimator(
        true_ratings, mask_first_rows(label_count, 2400), attributes={"team": teams}, wave=waves
    )
    rows = pd.DataFrame(compute_trend_rows(estimator))
    (row,) = rows.query("metric == 'mean' and adjusted_p_value < 0.05").to_dict("records")
    assert (row["segment_value"], row["baseline_wave"]) == ("b", "1")
    assert row["difference"] == pytest.approx(-1.1, abs=0.3)
