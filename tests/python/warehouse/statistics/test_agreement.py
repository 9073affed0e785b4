import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

from helpers.simulated_raters import RATERS, simulate_rater_pair
from ssr_warehouse.statistics.agreement import compute_agreement


@given(st.integers(0, 1000), st.sampled_from(list(RATERS)))
def test_weighted_kappa_matches_statsmodels(seed, rater_name):
    ratings = simulate_rater_pair(np.random.default_rng(seed), rater_name, 20)
    confusion_matrix = np.histogram2d(ratings["rating"], ratings["baseline"], np.arange(6))[0]
    expected = cohens_kappa(confusion_matrix, wt="quadratic", return_results=False)
    assert compute_agreement(ratings)["weighted_kappa"] == pytest.approx(expected)
