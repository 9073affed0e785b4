from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from helpers.simulated_questions import (
    QUESTION,
    SEEDS,
    build_estimator,
    draw_true_ratings,
    simulate_probabilities,
)
from ssr_warehouse.estimates.estimators import estimate_weighted_mean
from ssr_warehouse.estimates.levels import compute_estimate_rows


@given(SEEDS, st.integers(2, 30))
def test_cluster_robust_interval_of_weighted_mean_matches_statsmodels(seed, cluster_count):
    generator = np.random.default_rng(seed)
    values, weights = generator.normal(size=(60, 1)), generator.uniform(0.2, 3, 60)
    clusters = np.arange(60) % cluster_count
    estimate = estimate_weighted_mean(values, weights, clusters, values)
    regression = sm.WLS(values, np.ones(60), weights).fit(
        cov_type="cluster", cov_kwds={"groups": clusters}, use_t=True
    )
    mean, margin = estimate.values[0], estimate.t_critical_value * np.sqrt(estimate.variance[0])
    assert [mean - margin, mean + margin] == pytest.approx(regression.conf_int()[0])


@pytest.fixture(scope="module")
def skewed_ratings():
    return draw_true_ratings(shares=[0.05, 0.05, 0.1, 0.2, 0.6])


@pytest.fixture(scope="module")
def means_by_estimator(skewed_ratings):
    estimator = build_estimator(skewed_ratings, question=replace(QUESTION, is_adapted=True))
    rows = pd.DataFrame(compute_estimate_rows(estimator))
    return rows.query("metric == 'mean'").set_index("estimator")["estimate"]


def test_unadjusted_estimate_is_the_mean_expected_rating(skewed_ratings, means_by_estimator):
    expected = 1 + simulate_probabilities(skewed_ratings).mean(axis=0) @ np.arange(5)
    assert means_by_estimator["unadjusted"] == pytest.approx(expected)


def test_prior_shift_moves_the_mean_towards_frequent_points(skewed_ratings, means_by_estimator):
    true_mean = 1 + skewed_ratings.mean()
    assert means_by_estimator["unadjusted"] < means_by_estimator["text_only"] < true_mean
