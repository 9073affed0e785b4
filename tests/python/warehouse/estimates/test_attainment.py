import pandas as pd
import pytest

from helpers.simulated_questions import (
    build_estimator,
    draw_true_ratings,
)
from ssr_warehouse.estimates.attainment import compute_attainment_rows


@pytest.fixture(scope="module")
def attainment_row():
    """Each true rating is one concept, and the panel's means equal the true ratings."""
    true_ratings = draw_true_ratings(600)
    estimator = build_estimator(true_ratings, attributes={"concept": true_ratings})
    (row,) = compute_attainment_rows(estimator, pd.Series(range(5), index=list("01234")))
    return row


def test_panel_with_correct_means_exceeds_the_chance_correlation(attainment_row):
    assert attainment_row["chance_correlation"] < 0.95 < attainment_row["correlation"]


def test_well_separated_concepts_have_a_high_split_half_correlation(attainment_row):
    assert attainment_row["split_half_correlation"] > 0.99
