"""95% confidence intervals from the delete-one-cluster jackknife, for functions of sums."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from ssr_warehouse.statistics.arrays import Float64Array, Mask

# The values to sum, by name. An array has one element per row.
type MomentTerms = dict[str, Float64Array | Mask | int]
type MomentSums = Mapping[str, Float64Array]
type IntervalScale = Literal["linear", "ratio", "share", "correlation"]
# Each measure's values, and the scale on which its sampling distribution is closest to normal.
type Measures = dict[str, tuple[Float64Array, IntervalScale]]
type Transform = Callable[[Float64Array], Float64Array]

MIN_CLUSTER_COUNT = 5
# Each scale's transform and its inverse.
SCALE_TRANSFORMS: dict[IntervalScale, tuple[Transform, Transform]] = {
    "linear": (np.asarray, np.asarray),
    "ratio": (np.log, np.exp),
    "share": (special.logit, special.expit),
    "correlation": (np.arctanh, np.tanh),
}


@dataclass(frozen=True)
class ClusterJackknife:
    """The delete-one-cluster jackknife, with Satterthwaite's degrees of freedom.

    Clusters with identical ratings share a pattern, and each array has one element per pattern.
    """

    # The sum of each term within one cluster of the pattern.
    sums: dict[str, Float64Array]
    cluster_counts: Float64Array

    @classmethod
    def from_patterns(cls, patterns: pd.DataFrame, terms: MomentTerms) -> ClusterJackknife:
        """Sum `terms` by pattern. `patterns` are rows of the macro `count_rating_pair_patterns`."""
        _, first_row_indices, pattern_indices = np.unique(
            patterns["pattern"], return_index=True, return_inverse=True
        )
        response_counts = patterns["response_count"].to_numpy(float)
        sums = {
            name: np.bincount(pattern_indices, response_counts * values).astype(float)
            for name, values in terms.items()
        }
        return cls(sums, patterns["cluster_count"].to_numpy(float)[first_row_indices])

    def compute_total(self, name: str) -> float:
        """Return the sum of the term `name` over all clusters."""
        return float(self.cluster_counts @ self.sums[name])

    def estimate_intervals(
        self, compute_measures: Callable[[MomentSums], Measures]
    ) -> dict[str, float]:
        """Return `<name>`, `<name>_ci_low` and `<name>_ci_high` for each measure."""
        # Element 0 is the full sample, and each other element omits one cluster of one pattern.
        replicate_sums = {
            name: self.compute_total(name) - np.append(0, sums) for name, sums in self.sums.items()
        }
        columns = {}
        with np.errstate(all="ignore"):
            for name, (values, scale) in compute_measures(replicate_sums).items():
                transform, inverse_transform = SCALE_TRANSFORMS[scale]
                if not np.isfinite(transform(values)).all():
                    transform, inverse_transform = SCALE_TRANSFORMS["linear"]
                center = transform(values[0])
                margin = self._compute_margin(transform(values[1:]))
                columns[name] = float(values[0])
                columns[f"{name}_ci_low"] = float(inverse_transform(center - margin))
                columns[f"{name}_ci_high"] = float(inverse_transform(center + margin))
        return columns

    def _compute_margin(self, replicates: Float64Array) -> float:
        """Return the 95% margin of error, or NaN with fewer than MIN_CLUSTER_COUNT clusters."""
        cluster_count = self.cluster_counts.sum()
        if cluster_count < MIN_CLUSTER_COUNT:
            return np.nan
        squared_deviations = (replicates - self.cluster_counts @ replicates / cluster_count) ** 2
        sum_of_squares = self.cluster_counts @ squared_deviations
        if not sum_of_squares:
            return 0
        # Satterthwaite's approximation: fewer degrees of freedom if few clusters dominate the sum.
        sum_of_fourth_powers = self.cluster_counts @ squared_deviations**2
        kurtosis = float(cluster_count * sum_of_fourth_powers / sum_of_squares**2)
        degrees_of_freedom = (cluster_count - 1) * 2 / max(kurtosis - 1, 2)
        standard_error = np.sqrt(sum_of_squares * (cluster_count - 1) / cluster_count)
        return float(special.stdtrit(degrees_of_freedom, 0.975) * standard_error)


def build_moment_terms(**columns: Float64Array) -> MomentTerms:
    """Return the terms that `compute_covariance` needs: `count`, `columns` and their products."""
    products = {
        get_product_key(first, second): columns[first] * columns[second]
        for first, second in combinations_with_replacement(columns, 2)
    }
    return {"count": 1, **columns, **products}


def get_product_key(first: str, second: str) -> str:
    """Return the name of the product of two terms, in either order."""
    return "*".join(sorted([first, second]))


def compute_covariance(sums: MomentSums, first: str, second: str) -> Float64Array:
    """Return the population covariance. The sums are integers, so a constant gives exactly 0."""
    count, product_sum = sums["count"], sums[get_product_key(first, second)]
    return (count * product_sum - sums[first] * sums[second]) / count**2


def compute_variance(sums: MomentSums, name: str) -> Float64Array:
    """Return the population variance of the term `name`."""
    return compute_covariance(sums, name, name)
