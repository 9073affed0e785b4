import numpy as np
import pytest
from hypothesis import given

from helpers.simulated_questions import (
    SEEDS,
    build_estimator,
    compute_overall_row,
    compute_recommended_rows,
    draw_true_ratings,
    mask_first_rows,
    simulate_probabilities,
)
from ssr_warehouse.estimates.comparisons import compute_comparison_rows


@given(SEEDS)
def test_estimate_from_a_random_sample_matches_ppi_python(seed):
    from ppi_py import ppi_mean_ci

    true_ratings, is_labelled = draw_true_ratings(1000, seed), mask_first_rows(150, 1000)
    estimator = build_estimator(true_ratings, is_labelled, is_randomly_sampled=is_labelled)
    estimate, predictions = estimator.estimate_group().estimate, estimator.responses.expected_rating
    # `lam` corresponds to the regression slope times the unlabelled share.
    interval = ppi_mean_ci(
        true_ratings[is_labelled],
        predictions[is_labelled],
        predictions[~is_labelled],
        0.05,
        lam=0.85,
    )
    ci_low, ci_high = np.ravel(interval)
    assert estimate.values[0] - 1 == pytest.approx((ci_low + ci_high) / 2, abs=0.01)
    assert 1.96 * np.sqrt(estimate.variance[0]) == pytest.approx((ci_high - ci_low) / 2, rel=0.1)


@pytest.mark.parametrize("label_count", [20, 30])
def test_intervals_from_few_labels_cover_a_skewed_question(label_count):
    true_ratings = draw_true_ratings(600, shares=[0.05, 0.03, 0.04, 0.08, 0.8])
    true_values = np.array([1 + true_ratings.mean(), (true_ratings == 4).mean()])
    generator = np.random.default_rng(0)
    is_covered = []
    for _ in range(300):
        is_sampled = generator.permutation(600) < label_count
        estimator = build_estimator(true_ratings, is_sampled, is_randomly_sampled=is_sampled)
        metric_indices = [estimator.metrics.index(name) for name in ("mean", "top_box")]
        limits = np.array(estimator.estimate_group().estimate.confidence_limits)
        ci_low, ci_high = limits[:, metric_indices]
        is_covered.append((ci_low <= true_values) & (true_values <= ci_high))
    assert np.mean(is_covered, axis=0).min() >= 0.93


def test_constant_labels_do_not_shrink_the_slope_to_zero():
    true_ratings = np.repeat([4, 1], [388, 12])
    probabilities = np.eye(5)[true_ratings]
    estimator = build_estimator(true_ratings, mask_first_rows(30, 400), probabilities=probabilities)
    row = compute_overall_row(estimator)
    assert row["estimate"] == pytest.approx(4.91)
    assert row["ci_low"] <= 4.91 <= row["ci_high"]


class TestUnlabelledSecondWave:
    """Wave 1 is fully labelled, and wave 2 has no labels."""

    TRUE_RATINGS = draw_true_ratings(2000)

    @pytest.fixture(params=[0, 0.5], ids=["no_blanks", "blanks"])
    def estimator(self, request):
        waves, blank_share = np.repeat([1, 2], 1000), request.param
        # Text is missing not at random: only satisfied respondents leave it blank.
        is_blank = (self.TRUE_RATINGS > 2) & (
            np.random.default_rng(1).random(2000) < 2 * blank_share
        )
        probabilities = simulate_probabilities(self.TRUE_RATINGS) * ~is_blank[:, None]
        return build_estimator(
            self.TRUE_RATINGS, waves == 1, wave=waves, probabilities=probabilities
        )

    @pytest.fixture
    def rows(self, estimator):
        return compute_recommended_rows(estimator)

    def test_both_waves_use_ppi(self, rows):
        assert set(rows["estimator"]) == {"ppi"}

    def test_labelled_wave_equals_its_true_mean(self, rows):
        assert rows.loc["1", "estimate"] == pytest.approx(1 + self.TRUE_RATINGS[:1000].mean())

    def test_unlabelled_wave_is_close_to_its_true_mean(self, rows):
        expected = 1 + self.TRUE_RATINGS[1000:].mean()
        assert rows.loc["2", "estimate"] == pytest.approx(expected, abs=0.1)

    def test_overall_estimate_is_the_mean_of_the_waves(self, rows):
        expected = rows.loc[["1", "2"], "estimate"].mean()
        assert rows.loc["overall", "estimate"] == pytest.approx(expected, abs=0.005)

    def test_unlabelled_wave_has_the_wider_interval(self, rows):
        widths = rows["ci_high"] - rows["ci_low"]
        assert widths["2"] > widths["1"]

    def test_waves_do_not_differ_significantly(self, estimator):
        assert min(row["p_value"] for row in compute_comparison_rows(estimator)) > 0.05
