import numpy as np
import pytest
from hypothesis import given

from helpers.simulated_questions import (
    SEEDS,
    build_estimator,
    compute_recommended_rows,
)
from ssr_warehouse.estimates.raking import rake_weights
from ssr_warehouse.estimates.responses import Segment


@given(SEEDS)
def test_raked_weights_match_every_target_share(seed):
    generator = np.random.default_rng(seed)
    is_young, is_urban = generator.random(200) < 0.5, generator.random(200) < 0.5
    targets = [
        Segment("age", "young", np.flatnonzero(is_young), target_share=0.3),
        Segment("age", "old", np.flatnonzero(~is_young), target_share=0.7),
        Segment("area", "urban", np.flatnonzero(is_urban), target_share=0.8),
        Segment("area", "rural", np.flatnonzero(~is_urban), target_share=0.2),
    ]
    weights, note = rake_weights(generator.uniform(0.5, 2, 200), targets)
    assert np.average(is_young, weights=weights) == pytest.approx(0.3)
    assert np.average(is_urban, weights=weights) == pytest.approx(0.8)
    assert note == "Raked to age, area."


@pytest.fixture(scope="module")
def raked_rows():
    """Only a fifth of the group `low` is rated, and wave 2 has few rows of the group `high`."""
    groups = np.repeat(["low", "high", "staff"] * 2, [100, 100, 50, 100, 20, 0])
    true_ratings = np.where(groups == "low", 0, 4)
    is_rated = (groups != "low") | (np.arange(370) % 5 == 0)
    estimator = build_estimator(
        true_ratings,
        attributes={"group": groups},
        target_shares={"low": 0.5, "high": 0.5, "staff": 0},
        probabilities=np.eye(5)[true_ratings] * is_rated[:, None],
        wave=np.repeat([1, 2], [250, 120]),
    )
    return compute_recommended_rows(estimator)


def test_each_wave_is_raked_separately_over_its_rated_rows(raked_rows):
    assert raked_rows.loc[["overall", "1", "2"], "estimate"].tolist() == pytest.approx([3, 3, 3])


def test_segment_with_a_target_share_of_zero_has_no_estimate(raked_rows):
    assert np.isnan(raked_rows.loc["staff", "estimate"])
