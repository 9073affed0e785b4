from dataclasses import replace

import numpy as np
import pytest

from helpers.simulated_questions import (
    QUESTION,
    build_estimator,
    compute_overall_row,
)


def test_nps_is_the_percentage_of_promoters_minus_detractors():
    question = replace(QUESTION, scale_min=0, scale_max=10, family="nps")
    true_ratings = np.repeat([10, 7, 6], [10, 5, 5])
    estimator = build_estimator(
        true_ratings, is_labelled=True, question=question, probabilities=np.zeros((20, 11))
    )
    assert compute_overall_row(estimator, "nps")["estimate"] == pytest.approx(25)


def test_top_box_of_a_reversed_scale_is_its_lowest_point():
    question = replace(QUESTION, is_reversed=True)
    estimator = build_estimator(np.zeros(20, int), is_labelled=True, question=question)
    assert compute_overall_row(estimator, "top_box")["estimate"] == pytest.approx(1)
