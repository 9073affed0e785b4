"""The null distribution of cosine similarities."""

import numpy as np
import pytest

from ssr_warehouse.themes.features import estimate_null_distribution


def test_the_null_distribution_ignores_high_similarities():
    cosines = np.random.default_rng(0).normal(0.1, 0.05, (20_000, 1))
    cosines[:1000] += 0.5
    assert np.ravel(estimate_null_distribution(cosines)) == pytest.approx([0.1, 0.05], abs=0.006)
