"""The paper's hypothesis tests, and Holm's correction for multiple comparisons."""

import gc
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

MIN_SAMPLE_SIZE = 5
# With fewer discordant pairs, McNemar's test uses the exact binomial distribution.
MIN_ASYMPTOTIC_MCNEMAR_COUNT = 25


@dataclass(frozen=True)
class SignificanceResult:
    """A test's result, or `untested_reason` if the data do not allow the test."""

    sample_size: int
    statistic: float | None = None
    p_value: float | None = None
    # The p-value with each cluster as one observation.
    clustered_p_value: float | None = None
    effect_name: str | None = None
    effect_size: float | None = None
    detail: dict[str, float] = field(default_factory=dict)
    untested_reason: str | None = None


def build_untested_result(
    sample_size: int, reason: str = f"fewer than {MIN_SAMPLE_SIZE} observations"
) -> SignificanceResult:
    return SignificanceResult(sample_size, untested_reason=reason)


def run_wilcoxon_test(differences: pd.Series, clusters: pd.Series) -> SignificanceResult:
    """Run Wilcoxon's signed-rank test, with the rank-biserial correlation as the effect size."""
    sample_size = len(differences)
    nonzero_differences = differences[differences != 0]
    if len(nonzero_differences) < MIN_SAMPLE_SIZE:
        return build_untested_result(
            sample_size, f"the raters differ on fewer than {MIN_SAMPLE_SIZE} responses"
        )
    result = stats.wilcoxon(differences, method="asymptotic")
    ranks = stats.rankdata(nonzero_differences.abs())
    return SignificanceResult(
        sample_size,
        statistic=result.statistic,
        p_value=result.pvalue,
        clustered_p_value=_compute_clustered_p_value(differences, clusters),
        effect_name="rank_biserial_r",
        effect_size=ranks @ np.sign(nonzero_differences) / ranks.sum(),
        detail={"differing_count": len(nonzero_differences), "mean_difference": differences.mean()},
    )


def run_levene_test(
    errors: ArrayLike, baseline_errors: ArrayLike, clusters: pd.Series | None = None
) -> SignificanceResult:
    """Run the median-centred Levene (Brown-Forsythe) test of equal error variances."""
    sample, baseline_sample = np.asarray(errors, float), np.asarray(baseline_errors, float)
    sample_size = len(sample)
    if sample_size < MIN_SAMPLE_SIZE:
        return build_untested_result(sample_size)
    deviations = np.abs(sample - np.median(sample))
    baseline_deviations = np.abs(baseline_sample - np.median(baseline_sample))
    if not np.ptp(deviations) and not np.ptp(baseline_deviations):
        return build_untested_result(
            sample_size, "the errors' distances from their median do not vary"
        )
    result = stats.levene(sample, baseline_sample, center="median")
    clustered_p_value = None
    if clusters is not None:
        differences = pd.Series(deviations - baseline_deviations)
        clustered_p_value = _compute_clustered_p_value(differences, clusters)
    return SignificanceResult(
        sample_size,
        statistic=result.statistic,
        p_value=result.pvalue,
        clustered_p_value=clustered_p_value,
        effect_name="variance_ratio",
        effect_size=sample.var() / baseline_sample.var() if baseline_sample.var() else None,
    )


def run_mcnemar_test(
    is_human_exact: pd.Series, is_generated_exact: pd.Series
) -> SignificanceResult:
    """Run McNemar's test of equal accuracy on each case's human and generated text.

    Each row is a whole case, so `clustered_p_value` equals `p_value`.
    """
    from statsmodels.stats.contingency_tables import mcnemar

    sample_size = len(is_human_exact)
    if sample_size < MIN_SAMPLE_SIZE:
        return build_untested_result(
            sample_size, f"fewer than {MIN_SAMPLE_SIZE} cases have human and generated text"
        )
    only_generated_count = int((is_generated_exact & ~is_human_exact).sum())
    only_human_count = int((is_human_exact & ~is_generated_exact).sum())
    discordant_count = only_generated_count + only_human_count
    if not discordant_count:
        return build_untested_result(sample_size, "no case is right on one kind of text alone")
    table = [[0, only_generated_count], [only_human_count, 0]]
    p_value = float(mcnemar(table, exact=discordant_count < MIN_ASYMPTOTIC_MCNEMAR_COUNT).pvalue)
    return SignificanceResult(
        sample_size,
        statistic=mcnemar(table, exact=False).statistic,
        p_value=p_value,
        clustered_p_value=p_value,
        effect_name="odds_ratio",
        effect_size=only_generated_count / only_human_count if only_human_count else None,
        detail={
            "only_generated_exact_count": only_generated_count,
            "only_human_exact_count": only_human_count,
            "human_exact_share": is_human_exact.mean(),
            "generated_exact_share": is_generated_exact.mean(),
        },
    )


def run_kruskal_wallis_test(values: pd.Series, groups: pd.Series) -> SignificanceResult:
    """Run the Kruskal-Wallis test of `values` between `groups`."""
    samples = [sample for _, sample in values.groupby(groups)]
    sample_size = sum(map(len, samples))
    if len(samples) < 2 or sample_size < MIN_SAMPLE_SIZE or len(samples) == sample_size:
        return build_untested_result(sample_size, "too few personas, or too few answers by each")
    if pd.concat(samples).nunique() < 2:
        return build_untested_result(sample_size, "the values do not vary")
    result = stats.kruskal(*samples)
    return SignificanceResult(
        sample_size,
        statistic=result.statistic,
        p_value=result.pvalue,
        effect_name="epsilon_squared",
        effect_size=result.statistic / (sample_size - 1),
    )


def run_mann_whitney_test(generated: pd.Series, human: pd.Series) -> SignificanceResult:
    """Run the Mann-Whitney U test. The effect size is positive if `generated` ranks higher."""
    sample_size = len(generated) + len(human)
    if min(len(generated), len(human)) < MIN_SAMPLE_SIZE:
        return build_untested_result(
            sample_size, f"fewer than {MIN_SAMPLE_SIZE} human or generated responses"
        )
    if pd.concat([generated, human]).nunique() < 2:
        return build_untested_result(sample_size, "the values do not vary")
    result = stats.mannwhitneyu(generated, human)
    return SignificanceResult(
        sample_size,
        statistic=result.statistic,
        p_value=result.pvalue,
        effect_name="rank_biserial_r",
        effect_size=2 * result.statistic / (len(generated) * len(human)) - 1,
        detail={"generated_mean": generated.mean(), "human_mean": human.mean()},
    )


def _compute_clustered_p_value(differences: pd.Series, clusters: pd.Series) -> float | None:
    """Return the p-value of Wilcoxon's signed-rank test on each cluster's mean difference."""
    cluster_means = differences.groupby(clusters.to_numpy()).mean()
    if (cluster_means != 0).sum() < MIN_SAMPLE_SIZE:
        return None
    return float(stats.wilcoxon(cluster_means, method="asymptotic").pvalue)


def apply_holm_correction(rows: list[dict[str, Any]], column: str) -> None:
    """Add the Holm-adjusted p-value `adjusted_<column>` to each row that has `column`."""
    tested_rows = [row for row in rows if row.get(column) is not None]
    if not tested_rows:
        return
    from statsmodels.stats.multitest import multipletests

    # `multipletests` calls `gc.collect`, which would traverse all of dbt's objects.
    gc.freeze()
    adjusted_p_values = multipletests([row[column] for row in tested_rows], method="holm")[1]
    gc.unfreeze()
    for row, p_value in zip(tested_rows, adjusted_p_values, strict=True):
        row[f"adjusted_{column}"] = p_value
