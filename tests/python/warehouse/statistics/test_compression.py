import numpy as np
import pandas as pd
import pytest

from helpers.simulated_raters import RATERS, simulate_rater_pair
from ssr_warehouse.statistics.study.compression import MEASURES, compute_compression


def compute_expected_measures(ratings):
    """Compute each measure directly from its definition."""
    reference = ratings["reference"]
    errors = ratings[["rating", "baseline"]].sub(reference, axis=0)
    residuals = errors - errors.groupby(reference).transform("mean")
    measures = {
        "variance_ratio": errors["rating"].var() / errors["baseline"].var(),
        "error_correlation": errors.corr().iloc[0, 1],
        "residual_correlation": residuals.corr().iloc[0, 1],
    }
    for prefix, column in (("", "rating"), ("baseline_", "baseline")):
        rater_measures = {
            "bias": errors[column].mean(),
            "spread_ratio": ratings[column].std() / reference.std(),
            "slope": ratings[column].cov(reference) / reference.var(),
            "end_share_gap": ratings[column].isin([0, 4]).mean() - reference.isin([0, 4]).mean(),
            "noise_sd": residuals[column].std(),
            "within_case_variance": ratings.groupby("pattern")[column].var().mean(),
        }
        measures |= {prefix + name: value for name, value in rater_measures.items()}
    return measures


@pytest.fixture(scope="module")
def success_rates():
    """For each rater, each interval's coverage and the share of correct verdicts in 500 samples."""
    generator = np.random.default_rng(1)
    rates = {}
    for rater_name in RATERS:
        expected = compute_expected_measures(simulate_rater_pair(generator, rater_name, 200_000))
        results = pd.DataFrame(
            compute_compression(simulate_rater_pair(generator, rater_name, 150)) for _ in range(500)
        )
        is_covered = {
            name: (results[f"{name}_ci_low"] <= expected[name])
            & (expected[name] <= results[f"{name}_ci_high"])
            for name in MEASURES
        }
        has_shared_errors = rater_name == "shared_errors"
        is_correct = results["pattern"] == ("accurate" if has_shared_errors else rater_name)
        is_correct &= results["has_shared_errors"] == has_shared_errors
        rates[rater_name] = pd.DataFrame(is_covered | {"verdict": is_correct}).mean()
    return pd.DataFrame(rates)


@pytest.mark.slow
def test_verdicts_identify_the_simulated_rater(success_rates):
    assert success_rates.loc["verdict"].min() >= 0.95


@pytest.mark.slow
def test_intervals_have_nominal_coverage(success_rates):
    coverage = success_rates.loc[MEASURES]
    print(coverage.to_string())
    assert coverage.mean(axis=0).between(0.92, 0.98).all()
    assert coverage.mean(axis=1).between(0.92, 0.98).all()
    # Each of the 75 cells has a standard error of 0.01, so one may deviate by more than 0.03.
    assert coverage.stack().between(0.91, 0.99).all()


def test_cluster_count_is_equivalent_to_repeating_the_cluster():
    ratings = simulate_rater_pair(np.random.default_rng(2), "noisy", 30)
    repeated_ratings = pd.concat([ratings, ratings.assign(pattern=ratings["pattern"] + 100)])
    expected = compute_compression(repeated_ratings)
    assert compute_compression(ratings.assign(cluster_count=2)) == pytest.approx(expected)


def test_single_response_gives_no_verdict_or_interval():
    ratings = simulate_rater_pair(np.random.default_rng(3), "noisy", 1, responses_per_case=1)
    row = compute_compression(ratings)
    assert row["verdict"].startswith("Too little data")
    assert np.isnan(row["bias_ci_low"])
