"""Distinguish a rater that compresses the scale from one that is more accurate."""

import numpy as np
import pandas as pd
import pyarrow as pa

from ssr_warehouse.statistics.arrays import Float64Array
from ssr_warehouse.statistics.frames import (
    RATER_PAIR_KEY_COLUMNS,
    OutputRow,
    apply_per_group,
    build_interval_columns,
)
from ssr_warehouse.statistics.jackknife import (
    ClusterJackknife,
    Measures,
    MomentSums,
    MomentTerms,
    build_moment_terms,
    compute_covariance,
    compute_variance,
    get_product_key,
)
from ssr_warehouse.statistics.significance import run_levene_test
from ssr_warehouse.statistics.study.verdicts import build_verdict

# The prefixes of the two raters' output columns and moment terms.
RATER_PREFIXES = ("", "baseline_")
PER_RATER_MEASURES = (
    "bias",
    "spread_ratio",
    "slope",
    "end_share_gap",
    "noise_sd",
    "within_case_variance",
)
MEASURES = [
    "variance_ratio",
    "error_correlation",
    "residual_correlation",
    *(prefix + name for prefix in RATER_PREFIXES for name in PER_RATER_MEASURES),
]
COLUMNS = {
    **dict.fromkeys(["paired_count", "cluster_count", "both_exact_count"], pa.int64()),
    **dict.fromkeys(["only_rater_exact_count", "only_baseline_exact_count"], pa.int64()),
    **dict.fromkeys(["error_variance", "baseline_error_variance"], pa.float64()),
    **build_interval_columns(MEASURES),
    **dict.fromkeys(["levene_statistic", "levene_p_value"], pa.float64()),
    **dict.fromkeys(["untested_reason", "pattern", "baseline_pattern", "verdict"], pa.string()),
    "has_shared_errors": pa.bool_(),
}


def build_compression_table(patterns: pd.DataFrame) -> pa.Table:
    """Return one row per pair of raters in `patterns`, which are rows of int_errors_paired."""
    return apply_per_group(
        patterns, RATER_PAIR_KEY_COLUMNS, lambda pair: [compute_compression(pair)], COLUMNS
    )


def compute_compression(patterns: pd.DataFrame) -> OutputRow:
    """Return one pair's MEASURES with jackknife intervals, Levene's test and a verdict."""
    point_count = int(patterns["scale_points"].iloc[0])
    reference, rating, baseline_rating = (
        patterns[name].to_numpy(float) for name in ("reference", "rating", "baseline")
    )
    columns = {
        "reference": reference,
        "rating": rating,
        "baseline_rating": baseline_rating,
        "error": rating - reference,
        "baseline_error": baseline_rating - reference,
    }
    levels = sorted(set(reference))
    terms = _build_terms(columns, levels, point_count)
    terms["in_case"] = patterns["has_case"].to_numpy(float)
    jackknife = ClusterJackknife.from_patterns(patterns, terms)
    _add_within_case_sums(jackknife.sums)

    measures = jackknife.estimate_intervals(lambda sums: _compute_measures(sums, levels))
    measures["paired_count"] = int(jackknife.compute_total("count"))
    measures["cluster_count"] = int(jackknife.cluster_counts.sum())
    for name in ("both_exact", "only_rater_exact", "only_baseline_exact"):
        measures[f"{name}_count"] = int(jackknife.compute_total(name))
    response_counts = (patterns["response_count"] * patterns["cluster_count"]).to_numpy()
    levene_result = run_levene_test(
        np.repeat(columns["error"], response_counts),
        np.repeat(columns["baseline_error"], response_counts),
    )
    return {
        **measures,
        "levene_statistic": levene_result.statistic,
        "levene_p_value": levene_result.p_value,
        "untested_reason": levene_result.untested_reason,
        **build_verdict(measures, point_count),
    }


def _build_terms(
    columns: dict[str, Float64Array], levels: list[float], point_count: int
) -> MomentTerms:
    """Return the terms to sum. `<name>@<level>` is restricted to one reference rating."""
    terms = build_moment_terms(**columns)
    is_exact, is_baseline_exact = columns["error"] == 0, columns["baseline_error"] == 0
    terms["both_exact"] = is_exact & is_baseline_exact
    terms["only_rater_exact"] = is_exact & ~is_baseline_exact
    terms["only_baseline_exact"] = ~is_exact & is_baseline_exact
    for name in ("reference", "rating", "baseline_rating"):
        # Ratings are zero-based, so this matches both endpoints of the scale.
        terms[f"{name}_at_endpoint"] = columns[name] % (point_count - 1) == 0
    for level in levels:
        has_level = columns["reference"] == level
        terms[f"count@{level}"] = has_level
        for name in ("rating", "baseline_rating"):
            terms[f"{name}@{level}"] = columns[name] * has_level
    return terms


def _add_within_case_sums(sums: dict[str, Float64Array]) -> None:
    """Add the sum of squares and the degrees of freedom within each cluster that is a case."""
    is_case = sums["in_case"] > 0
    sums["case_degrees_of_freedom"] = is_case * (sums["count"] - 1)
    for name in ("rating", "baseline_rating"):
        sums[f"{name}_case_squares"] = is_case * sums["count"] * compute_variance(sums, name)


def _compute_measures(sums: MomentSums, levels: list[float]) -> Measures:
    error_variance = compute_variance(sums, "error")
    baseline_error_variance = compute_variance(sums, "baseline_error")
    error_covariance = compute_covariance(sums, "error", "baseline_error")
    residual_variances = {
        name: _compute_residual_covariance(sums, levels, name, name)
        for name in ("rating", "baseline_rating")
    }
    residual_covariance = _compute_residual_covariance(sums, levels, "rating", "baseline_rating")
    measures: Measures = {
        "variance_ratio": (error_variance / baseline_error_variance, "ratio"),
        "error_correlation": (
            error_covariance / np.sqrt(error_variance * baseline_error_variance),
            "correlation",
        ),
        "residual_correlation": (
            residual_covariance
            / np.sqrt(residual_variances["rating"] * residual_variances["baseline_rating"]),
            "correlation",
        ),
    }
    reference_variance = compute_variance(sums, "reference")
    for prefix in RATER_PREFIXES:
        rating, error = f"{prefix}rating", f"{prefix}error"
        endpoint_difference = sums[f"{rating}_at_endpoint"] - sums["reference_at_endpoint"]
        within_case_variance = sums[f"{rating}_case_squares"] / sums["case_degrees_of_freedom"]
        rater_measures: Measures = {
            "error_variance": (compute_variance(sums, error), "ratio"),
            "bias": (sums[error] / sums["count"], "linear"),
            "spread_ratio": (np.sqrt(compute_variance(sums, rating) / reference_variance), "ratio"),
            "slope": (compute_covariance(sums, rating, "reference") / reference_variance, "linear"),
            "end_share_gap": (endpoint_difference / sums["count"], "linear"),
            "noise_sd": (np.sqrt(residual_variances[rating]), "ratio"),
            "within_case_variance": (within_case_variance, "ratio"),
        }
        measures |= {prefix + name: measure for name, measure in rater_measures.items()}
    return measures


def _compute_residual_covariance(
    sums: MomentSums, levels: list[float], first: str, second: str
) -> Float64Array:
    """Return the pooled covariance within reference `levels`, which excludes shift and slope."""
    level_counts = [sums[f"count@{level}"] for level in levels]
    explained_sum = sum(
        sums[f"{first}@{level}"] * sums[f"{second}@{level}"] / np.maximum(count, 1)
        for level, count in zip(levels, level_counts, strict=True)
    )
    degrees_of_freedom = sums["count"] - sum(count > 0 for count in level_counts)
    return np.round(sums[get_product_key(first, second)] - explained_sum, 6) / degrees_of_freedom
