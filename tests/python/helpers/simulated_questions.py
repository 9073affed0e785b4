"""A simulated five-point question with known true ratings, for tests of the estimators."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from ssr_warehouse.estimates.levels import compute_estimate_rows
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import EstimatedQuestion, ResponseArrays, Segment

QUESTION = EstimatedQuestion(
    scale_min=1,
    scale_max=5,
    family="satisfaction",
    is_reversed=False,
    source="human",
    is_adapted=False,
    min_segment_size=10,
    mean_allowance=0.1,
    share_allowance=0.15,
    nps_allowance=0.15,
    is_bias_margin_measured=True,
)
SEEDS = st.integers(0, 10_000)


def draw_true_ratings(count=400, seed=0, shares=None):
    """Return `count` zero-based ratings, which are uniform unless `shares` is given."""
    return np.random.default_rng(seed).choice(5, count, p=shares)


def simulate_probabilities(true_ratings):
    """Return the distributions of a noisy rater with a bias of -0.5 points."""
    errors = np.random.default_rng([0, 1]).normal(-0.5, 0.5, len(true_ratings))
    densities = np.exp(-((np.arange(5) - (true_ratings + errors)[:, None]) ** 2))
    return densities / densities.sum(axis=1, keepdims=True)


def mask_first_rows(count, row_count):
    """Return a mask of length `row_count` whose first `count` elements are true."""
    return np.arange(row_count) < count


def build_estimator(
    true_ratings,
    is_labelled=False,
    question=QUESTION,
    attributes=None,
    target_shares=None,
    **overrides,
):
    """Return an estimator whose `is_labelled` rows have `true_ratings` as their reference.

    `attributes` has each row's value by attribute name, `target_shares` has the raking target by
    attribute value, and `overrides` are fields of `ResponseArrays`.
    """
    row_count = len(true_ratings)
    defaults = {
        "probabilities": simulate_probabilities(true_ratings),
        "reference": np.where(is_labelled, true_ratings, -1),
        "weight": np.ones(row_count),
        "cluster": np.arange(row_count),
        "text_length": np.full(row_count, 50),
        "batch": np.ones(row_count, int),
        "wave": np.zeros(row_count, int),
        "is_randomly_sampled": np.zeros(row_count, bool),
    }
    attributes, target_shares = dict(attributes or {}), target_shares or {}
    if "wave" in overrides:
        attributes["wave"] = overrides["wave"]
    segments = [
        Segment(name, str(value), np.flatnonzero(values == value), target_shares.get(value))
        for name, values in attributes.items()
        for value in np.unique(values)
    ]
    return QuestionEstimator(question, ResponseArrays(**defaults | overrides), segments)


def compute_recommended_rows(estimator, metric="mean"):
    """Return the recommended rows of `metric`, indexed by segment value or "overall"."""
    rows = pd.DataFrame(compute_estimate_rows(estimator))
    rows = rows[rows["is_recommended"] & (rows["metric"] == metric)]
    return (
        rows.assign(segment_value=rows.get("segment_value"))
        .fillna({"segment_value": "overall"})
        .set_index("segment_value")
    )


def compute_overall_row(estimator, metric="mean"):
    return compute_recommended_rows(estimator, metric).loc["overall"]
