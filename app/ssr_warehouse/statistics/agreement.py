"""Inter-rater agreement, which needs no reference ratings."""

import numpy as np
import pandas as pd
import pyarrow as pa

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
    build_moment_terms,
    compute_covariance,
    compute_variance,
)

COLUMNS = {
    "paired_count": pa.int64(),
    "cluster_count": pa.int64(),
    "agreement_count": pa.int64(),
    **build_interval_columns(["agreement_share", "weighted_kappa", "divergence", "spread_ratio"]),
    "divergence_sd": pa.float64(),
}


def build_agreement_table(patterns: pd.DataFrame) -> pa.Table:
    """Return one row per pair of raters in `patterns`, which are rows of int_ratings_paired."""
    return apply_per_group(
        patterns, RATER_PAIR_KEY_COLUMNS, lambda pair: [compute_agreement(pair)], COLUMNS
    )


def compute_agreement(patterns: pd.DataFrame) -> OutputRow:
    """Return one pair's agreement, such as Cohen's weighted kappa, with jackknife intervals."""
    rating, baseline = patterns["rating"].to_numpy(float), patterns["baseline"].to_numpy(float)
    terms = build_moment_terms(rating=rating, baseline=baseline, divergence=rating - baseline)
    jackknife = ClusterJackknife.from_patterns(patterns, terms | {"agreement": rating == baseline})
    return {
        **jackknife.estimate_intervals(_compute_measures),
        "paired_count": int(jackknife.compute_total("count")),
        "cluster_count": int(jackknife.cluster_counts.sum()),
        "agreement_count": int(jackknife.compute_total("agreement")),
    }


def _compute_measures(sums: MomentSums) -> Measures:
    rating_variance = compute_variance(sums, "rating")
    baseline_variance = compute_variance(sums, "baseline")
    covariance = compute_covariance(sums, "rating", "baseline")
    mean_divergence = sums["divergence"] / sums["count"]
    # Cohen's kappa with quadratic weights, expressed in moments.
    kappa = 2 * covariance / (rating_variance + baseline_variance + mean_divergence**2)
    return {
        "agreement_share": (sums["agreement"] / sums["count"], "share"),
        "weighted_kappa": (kappa, "correlation"),
        "divergence": (mean_divergence, "linear"),
        "divergence_sd": (np.sqrt(compute_variance(sums, "divergence")), "ratio"),
        "spread_ratio": (np.sqrt(rating_variance / baseline_variance), "ratio"),
    }
