import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.simulated_questions import (
    SEEDS,
    build_estimator,
    draw_true_ratings,
    mask_first_rows,
)


@given(SEEDS, st.integers(0, 200))
def test_shares_sum_to_one_and_are_consistent_with_the_mean(seed, label_count):
    generator = np.random.default_rng(seed)
    estimator = build_estimator(
        draw_true_ratings(200, seed),
        mask_first_rows(label_count, 200),
        weight=generator.uniform(0.2, 3, 200),
        wave=generator.integers(1, 4, 200),
        attributes={"region": generator.choice(["a", "b"], 200)},
    )
    for segment in [None, *estimator.segments]:
        mean, *shares = estimator.estimate_group(segment).estimate.values[:6]
        assert sum(shares) == pytest.approx(1)
        assert np.arange(1, 6) @ shares == pytest.approx(mean)
