"""Compare the formula macros with scipy and statsmodels."""

import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from compiling import compile_sql

CONNECTION = duckdb.connect()
similarities = st.lists(st.integers(-1000, 1000), min_size=2, max_size=11, unique=True).map(
    lambda values: [value / 1000 for value in values]
)
temperatures = st.sampled_from([0.0001, 0.01, 0.15, 1.0, 20.0])


def evaluate_macro(macro, **columns):
    sql = compile_sql("{{ " + macro + " }}")
    row = ", ".join(f"${name} as {name}" for name in columns)
    return CONNECTION.execute(f"select {sql} from (select {row})", columns).fetchall()[0][0]


def compute_distribution(sets, method, mapping, temperature, epsilon=0.0):
    scores = evaluate_macro("normalize_similarity_sets('sets', 'method')", sets=sets, method=method)
    weights = evaluate_macro(
        "map_list('sets', 'scores', compute_point_weights('scores', 'mapping', 'tau', 'epsilon'))",
        sets=scores,
        mapping=mapping,
        tau=temperature,
        epsilon=epsilon,
    )
    return evaluate_macro("average_distributions('sets')", sets=weights)


@given(similarities, st.sampled_from(["none", "min_max", "z_score"]), temperatures)
def test_softmax_matches_scipy(values, method, temperature):
    array = np.array(values)
    scores = {"none": array, "min_max": array / np.ptp(array), "z_score": stats.zscore(array)}
    expected = special.softmax(scores[method] / temperature)
    assert compute_distribution([values], method, "softmax", temperature) == pytest.approx(expected)


@given(similarities, st.sampled_from([0.2, 1.0, 3.0]), st.sampled_from([0.0, 0.01, 5.0]))
def test_proportional_mapping_averages_over_sets(values, temperature, epsilon):
    sets = np.array([values, values[::-1]])
    weights = sets - sets.min(axis=1, keepdims=True)
    weights = np.where(weights == 0, epsilon, weights) ** (1 / temperature)
    expected = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)
    actual = compute_distribution(sets.tolist(), "none", "proportional", temperature, epsilon)
    assert actual == pytest.approx(expected)


@given(similarities, temperatures, st.integers(-5, 1))
def test_expected_rating_is_the_mean_of_the_distribution(values, temperature, scale_min):
    probabilities = special.softmax(np.array(values) / temperature)
    actual = evaluate_macro(
        "compute_expected_rating('p', 'low')", p=probabilities.tolist(), low=scale_min
    )
    points = np.arange(scale_min, scale_min + len(probabilities))
    assert actual == pytest.approx(probabilities @ points, abs=1e-9)


@given(similarities, temperatures)
def test_confidence_is_one_minus_the_normalized_entropy(values, temperature):
    probabilities = special.softmax(np.array(values) / temperature)
    confidence = evaluate_macro("compute_entropy_confidence('p')", p=probabilities.tolist())
    entropy = stats.entropy(probabilities, base=len(probabilities))
    assert confidence == pytest.approx(1 - entropy, abs=1e-9)
    assert 0 <= confidence <= 1


@given(st.integers(1, 3_000_000), st.floats(0, 1))
def test_wilson_limits_match_statsmodels(trials, share):
    hits = round(trials * share)
    limits = [
        evaluate_macro(
            f"compute_wilson_limit('hits::hugeint', 'trials', '{side}')", hits=hits, trials=trials
        )
        for side in "-+"
    ]
    assert limits == pytest.approx(proportion_confint(hits, trials, method="wilson"), abs=1e-9)
