import numpy as np

from helpers.simulated_questions import (
    build_estimator,
    draw_true_ratings,
    simulate_probabilities,
)
from ssr_warehouse.estimates.comparisons import compute_comparison_rows


def test_text_only_difference_omits_the_bias_margin():
    estimator = build_estimator(
        draw_true_ratings(20_000), attributes={"side": np.arange(20_000) % 2}
    )
    row = next(compute_comparison_rows(estimator))
    assert row["difference_ci_high"] - row["difference"] < 0.04


def test_respondents_in_both_waves_are_paired():
    first_wave = simulate_probabilities(draw_true_ratings(60))
    second_wave = 0.95 * first_wave + 0.05 * np.eye(5)[4]

    def compute_p_value(clusters):
        estimator = build_estimator(
            draw_true_ratings(120),
            probabilities=np.concatenate([first_wave, second_wave]),
            cluster=clusters,
            wave=np.repeat([1, 2], 60),
        )
        return next(compute_comparison_rows(estimator))["adjusted_p_value"]

    assert compute_p_value(clusters=np.arange(120) % 60) < 0.001
    assert compute_p_value(clusters=np.arange(120)) > 0.3
