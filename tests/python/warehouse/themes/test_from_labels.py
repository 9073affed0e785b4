"""Kernel ridge regression on theme labels."""

import numpy as np
import pytest
from hypothesis import given

from helpers.theme_corpus import SEEDS, make_corpus
from ssr_warehouse.themes.features import FeatureExtractor
from ssr_warehouse.themes.from_labels import fit_kernel_ridge


@given(SEEDS)
def test_a_held_out_error_is_that_of_a_fit_without_the_response(seed):
    sample, targets = (
        make_corpus(np.arange(40) % 3, seed),
        np.random.default_rng(seed).random((40, 3)),
    )
    features = FeatureExtractor(sample)
    _, errors = fit_kernel_ridge(features(sample), targets, 2.0)
    held_out_model, _ = fit_kernel_ridge(features(sample.take_rows(range(1, 40))), targets[1:], 2.0)
    assert errors[0] == pytest.approx(targets[0] - held_out_model(features(sample))[0], abs=1e-4)
