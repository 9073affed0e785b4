import numpy as np
import pandas as pd
import pytest

from ssr_warehouse.statistics.calibration import fit_calibration


def build_distribution(center):
    densities = np.exp(-((np.arange(5) - center) ** 2))
    return densities / densities.sum()


def simulate_labels(bias, row_count=200):
    """Return labels whose default rater has the true distributions, shifted by `bias` points."""
    generator = np.random.default_rng(0)
    centers = generator.uniform(0, 4, row_count)
    probabilities = [build_distribution(center + bias) for center in centers]
    return pd.DataFrame(
        {
            "reference": [generator.choice(5, p=build_distribution(center)) for center in centers],
            "probabilities": probabilities,
            "expected": np.array(probabilities) @ np.arange(5),
            "vector": list(generator.normal(size=(row_count, 384))),
            "scale_points": 5,
            "fold": np.arange(row_count) % 5,
        }
    )


def fit_slopes_by_fold(labels):
    return {row["fold"]: row["slope"] for row in fit_calibration(labels)}


@pytest.mark.parametrize(("bias", "is_used"), [(-1, True), (0, False)])
def test_calibration_is_used_only_if_it_improves_the_out_of_fold_score(bias, is_used):
    assert {row["is_used"] for row in fit_calibration(simulate_labels(bias))} == {is_used}


def test_model_of_a_fold_is_independent_of_its_held_out_labels():
    labels = simulate_labels(bias=-1)
    changed_labels = labels.assign(reference=labels["reference"].where(labels["fold"] != 2, 0))
    before, after = fit_slopes_by_fold(labels), fit_slopes_by_fold(changed_labels)
    assert before[2] == pytest.approx(after[2])
    assert before[1] != pytest.approx(after[1])


def test_constant_labels_give_increasing_thresholds():
    for row in fit_calibration(simulate_labels(bias=0, row_count=50).assign(reference=4)):
        assert (np.diff(row["thresholds"]) > 0).all()
