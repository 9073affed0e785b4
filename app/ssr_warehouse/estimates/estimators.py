"""The `Estimate` type, the weighted mean with cluster-robust variance, and prior shift."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ssr_warehouse.statistics.arrays import Float64Array, IntegerArray

Z_95 = float(special.ndtri(0.975))
# The pseudocount of a uniform prior, which dominates the shares of a survey with few responses.
UNIFORM_PRIOR_COUNT = 20
PRIOR_SHIFT_EXPONENT = 0.5


@dataclass(frozen=True)
class Estimate:
    """One point estimate per metric, with the terms of its 95% Student's t interval."""

    values: Float64Array
    # In ascending order.
    cluster_ids: IntegerArray
    # One row per cluster and one column per metric. A column's sum of squares is its variance.
    influence: Float64Array
    degrees_of_freedom: int
    # The variance that two pseudo-observations add: row 0 at the minimum, row 1 at the maximum.
    pseudocount_variance: Float64Array
    # The variance of a bias that all groups of a question share, so that differences omit it.
    bias_variance: Float64Array | float = 0.0
    # A signed extension of one confidence limit, since ratings from text attenuate differences.
    attenuation_margin: Float64Array | float = 0.0
    # Whether the estimate is computed from reference ratings alone.
    is_direct_count: bool = False

    @cached_property
    def variance(self) -> Float64Array:
        """The cluster-robust variance of each metric."""
        return np.asarray(np.einsum("cm,cm->m", self.influence, self.influence))

    @property
    def t_critical_value(self) -> float:
        """The 97.5th percentile of Student's t, or NaN with no degrees of freedom."""
        if not self.degrees_of_freedom:
            return np.nan
        return float(special.stdtrit(self.degrees_of_freedom, 0.975))

    @property
    def sampling_margins(self) -> Float64Array:
        """The margins of sampling error alone: row 0 is the lower and row 1 the upper."""
        return np.asarray(
            np.sqrt(self.t_critical_value**2 * self.variance + Z_95**2 * self.pseudocount_variance)
        )

    @property
    def confidence_limits(self) -> tuple[Float64Array, Float64Array]:
        """The lower and upper limits, which cover sampling error, bias and attenuation."""
        low_margin, high_margin = np.sqrt(self.sampling_margins**2 + Z_95**2 * self.bias_variance)
        return (
            self.values - low_margin + np.minimum(self.attenuation_margin, 0),
            self.values + high_margin + np.maximum(self.attenuation_margin, 0),
        )

    def compute_difference(
        self, baseline: Estimate
    ) -> tuple[Float64Array, tuple[Float64Array, Float64Array], Float64Array]:
        """Return `self` minus `baseline`, its confidence limits and its two-sided p-values.

        This is a t-test with cluster-robust variance. A cluster in both estimates is paired.
        """
        insertion_indices = np.searchsorted(baseline.cluster_ids, self.cluster_ids)
        baseline_indices = insertion_indices % len(baseline.cluster_ids)
        is_paired = baseline.cluster_ids[baseline_indices] == self.cluster_ids
        paired_baseline_influence = baseline.influence[baseline_indices[is_paired]]
        covariance = (self.influence[is_paired] * paired_baseline_influence).sum(axis=0)
        unpaired_variance = self.variance + baseline.variance
        variance = unpaired_variance - 2 * covariance
        # A variance of 0 would give an interval of zero width.
        is_degenerate = variance <= 1e-9 * unpaired_variance + 1e-18
        fallback_variance = (self.pseudocount_variance + baseline.pseudocount_variance).mean(axis=0)
        standard_error = np.sqrt(np.where(is_degenerate, fallback_variance, variance))
        difference = Estimate(
            values=self.values - baseline.values,
            # One pseudo-cluster holds the whole standard error.
            cluster_ids=np.zeros(1, int),
            influence=standard_error[None],
            degrees_of_freedom=min(self.degrees_of_freedom, baseline.degrees_of_freedom),
            pseudocount_variance=np.zeros_like(self.pseudocount_variance),
            attenuation_margin=self.attenuation_margin - baseline.attenuation_margin,
        )
        t_statistics = difference.values / standard_error
        p_values = 2 * special.stdtr(difference.degrees_of_freedom or np.nan, -np.abs(t_statistics))
        return difference.values, difference.confidence_limits, p_values


def estimate_weighted_mean(
    values: Float64Array, weights: Float64Array, clusters: IntegerArray, metric_matrix: Float64Array
) -> Estimate:
    """Return the weighted (Hájek) mean of each column of `values`, with cluster-robust variance.

    The variance equals that of statsmodels' WLS on a constant with `cov_type="cluster"`.
    `metric_matrix` gives the range of each column.
    """
    normalized_weights = weights / weights.sum()
    mean = normalized_weights @ values
    cluster_ids, influence = sum_by_cluster(clusters, (values - mean) * normalized_weights[:, None])
    cluster_count = len(cluster_ids)
    influence *= np.sqrt(cluster_count / max(cluster_count - 1, 1))
    sample_size = compute_effective_sample_size(weights)
    return Estimate(
        values=mean,
        cluster_ids=cluster_ids,
        influence=influence,
        degrees_of_freedom=cluster_count - 1,
        pseudocount_variance=compute_pseudocount_variance(mean, metric_matrix, sample_size),
    )


def compute_pseudocount_variance(
    means: Float64Array, metric_matrix: Float64Array, sample_size: float
) -> Float64Array:
    """Return the variance that two pseudo-observations add, at each metric's minimum and maximum.

    Without it, a small sample of identical responses would have an interval of zero width.
    """
    minimums, maximums = metric_matrix.min(axis=0), metric_matrix.max(axis=0)
    distances = np.maximum([means - minimums, maximums - means], 0)
    return np.asarray(2 * np.square(distances / (sample_size + 2)))


def sum_by_cluster(
    clusters: IntegerArray, values: Float64Array
) -> tuple[IntegerArray, Float64Array]:
    """Return the distinct `clusters` in ascending order, and the sum of each one's `values`."""
    if (clusters[1:] > clusters[:-1]).all():
        return clusters, values
    sort_order = np.argsort(clusters, kind="stable")
    cluster_ids, start_indices = np.unique(clusters[sort_order], return_index=True)
    return cluster_ids, np.add.reduceat(values[sort_order], start_indices)


def compute_effective_sample_size(weights: Float64Array) -> float:
    """Return Kish's effective sample size."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def adjust_for_prior_shift(probabilities: Float64Array) -> Float64Array:
    """Adjust each distribution for prior shift, towards the survey's most frequent scale points.

    This is half of the first EM step of Saerens et al. (2002). Further steps diverge when the text
    is uninformative.
    """
    point_counts = probabilities.sum(axis=0) + UNIFORM_PRIOR_COUNT / probabilities.shape[1]
    unnormalized = probabilities * point_counts**PRIOR_SHIFT_EXPONENT
    return np.asarray(unnormalized / np.maximum(unnormalized.sum(axis=1, keepdims=True), 1e-300))
