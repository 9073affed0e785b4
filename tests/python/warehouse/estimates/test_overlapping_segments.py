"""The segments of a multi-select attribute overlap, which raking and comparisons must allow for."""

import numpy as np
import pytest

from helpers.simulated_questions import QUESTION, build_estimator, draw_true_ratings
from ssr_warehouse.estimates.comparisons import compute_comparison_rows
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.raking import rake_weights
from ssr_warehouse.estimates.responses import Segment

OVERLAPPING_TARGETS = [
    Segment("pets", "cat", np.array([0, 1, 2]), 0.0),
    Segment("pets", "dog", np.array([2, 3]), 1.0),
]


def test_overlapping_targets_leave_the_weights_unchanged_and_are_reported():
    weights, note = rake_weights(np.ones(4), OVERLAPPING_TARGETS)
    assert weights.tolist() == [1] * 4
    assert "targets for pets are not used" in note


def test_other_attributes_are_raked_despite_overlapping_targets():
    regions = [
        Segment("region", "north", np.array([0, 1]), 0.75),
        Segment("region", "south", np.array([2, 3]), 0.25),
    ]
    weights, _ = rake_weights(np.ones(4), OVERLAPPING_TARGETS + regions)
    assert weights == pytest.approx([1.5, 1.5, 0.5, 0.5])


@pytest.mark.parametrize("label_share", [0, 0.3])
def test_comparison_of_overlapping_segments_keeps_its_false_positive_rate(label_share):
    p_values = []
    for seed in range(200):
        generator = np.random.default_rng([seed, 1])
        ratings = draw_true_ratings(300, seed)
        is_labelled = generator.random(300) < label_share
        responses = build_estimator(ratings, is_labelled).responses
        segments = [
            Segment("pets", value, np.flatnonzero(generator.random(300) < 0.7))
            for value in ("cat", "dog")
        ]
        rows = compute_comparison_rows(QuestionEstimator(QUESTION, responses, segments, ["mean"]))
        p_values += [row["p_value"] for row in rows]
    assert np.mean(np.array(p_values) < 0.05) < 0.09
