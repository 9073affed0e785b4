"""The regression of a question's reference ratings on its ratings from text, which PPI uses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ssr_warehouse.estimates.estimator_selection import EstimatorSelection
from ssr_warehouse.estimates.estimators import compute_effective_sample_size, estimate_weighted_mean
from ssr_warehouse.estimates.responses import ResponseArrays
from ssr_warehouse.statistics.arrays import Float64Array, IndexArray, Mask

# The regression's prior is this many pseudo-observations, with a slope of 1 and this R squared.
PRIOR_LABEL_COUNT = 10
PRIOR_R_SQUARED = 0.4
MIN_TRAINING_ROW_COUNT = 10
# R squared may be lower in one group than overall, so the attenuation factor is multiplied by this.
ATTENUATION_SAFETY_FACTOR = 1.5
MAX_ATTENUATION_FACTOR = 10


@dataclass(frozen=True)
class ResidualStatistics:
    """The residuals of either the rated or the unrated training rows, for each metric."""

    is_training_row: Mask
    mean: Float64Array
    # Each response's residual minus `mean`, or 0 if it is not a training row.
    deviations: Float64Array
    standard_deviation: Float64Array
    # The variance of `mean`, divided by its variance if the responses were independent.
    design_effect: Float64Array
    effective_sample_size: float
    degrees_of_freedom: int


class ResidualModel:
    """The weighted least-squares regression of the reference rating on the rating from text.

    Rated and unrated responses have separate residual statistics, which are None with fewer than
    MIN_TRAINING_ROW_COUNT training rows.
    """

    def __init__(
        self,
        responses: ResponseArrays,
        selection: EstimatorSelection,
        metric_matrix: Float64Array,
        bias_variance: Float64Array,
    ) -> None:
        self.responses = responses
        self.selection = selection
        self.metric_matrix = metric_matrix
        self.bias_variance = bias_variance
        self.wave_count = int(responses.wave.max()) + 1
        self.label_values: Float64Array = metric_matrix[responses.reference]
        text_values = responses.probabilities @ metric_matrix
        is_training_row = selection.is_training_row & (responses.weight > 0)
        self.slope, self.attenuation_factor = self._fit_slope_and_attenuation(
            text_values[:, 0], is_training_row & responses.is_rated
        )
        self.predicted_values: Float64Array = self.slope * self._impute_unrated_values(text_values)
        self.statistics_by_is_rated = {
            is_rated: self._compute_statistics(is_training_row & (responses.is_rated == is_rated))
            for is_rated in (True, False)
        }

    def sum_by_wave(
        self, row_indices: IndexArray, values: Float64Array
    ) -> tuple[Float64Array, Float64Array]:
        """Return each wave's total weight and weighted sums of `values`, over `row_indices`."""
        waves, weights = self.responses.wave[row_indices], self.responses.weight[row_indices]
        row_count = len(row_indices)
        weight_matrix = sparse.csc_array(
            (weights, waves, np.arange(row_count + 1)), (self.wave_count, row_count)
        )
        wave_weights = np.bincount(waves, weights, self.wave_count).astype(float)
        return wave_weights, weight_matrix @ values[row_indices]

    def compute_wave_sums(self, row_indices: IndexArray, is_rated: bool) -> Float64Array:
        """Return one row of sums per wave, over the rated or the unrated rows of `row_indices`.

        The columns are the training rows' weights, their squared weights, all rows' weights, each
        metric's weighted residual deviations, and each metric's weighted predicted values.
        """
        statistics, responses = self.statistics_by_is_rated[is_rated], self.responses
        assert statistics
        row_indices = row_indices[responses.is_rated[row_indices] == is_rated]
        training_indices = row_indices[statistics.is_training_row[row_indices]]
        training_weight, deviation_sums = self.sum_by_wave(training_indices, statistics.deviations)
        squared_weight = np.bincount(
            responses.wave[training_indices],
            responses.weight[training_indices] ** 2,
            self.wave_count,
        )
        total_weight, prediction_sums = self.sum_by_wave(row_indices, self.predicted_values)
        return np.column_stack(
            [training_weight, squared_weight, total_weight, deviation_sums, prediction_sums]
        )

    @cached_property
    def total_wave_sums(self) -> dict[bool, Float64Array]:
        """`compute_wave_sums` over all responses, by `is_rated`."""
        all_indices = np.arange(len(self.responses))
        return {
            is_rated: self.compute_wave_sums(all_indices, is_rated)
            for is_rated, statistics in self.statistics_by_is_rated.items()
            if statistics
        }

    def _impute_unrated_values(self, text_values: Float64Array) -> Float64Array:
        """Fill the unrated rows with their wave's mean, or the overall mean if it has none."""
        is_rated = self.responses.is_rated
        wave_weights, wave_sums = self.sum_by_wave(np.flatnonzero(is_rated), text_values)
        overall_mean = wave_sums.sum(axis=0) / max(wave_weights.sum(), 1e-300)
        wave_means = np.where(
            wave_weights[:, None] > 0,
            wave_sums / np.maximum(wave_weights, 1e-300)[:, None],
            overall_mean,
        )
        return np.where(is_rated[:, None], text_values, wave_means[self.responses.wave])

    def _fit_slope_and_attenuation(
        self, text_values: Float64Array, is_training_row: Mask
    ) -> tuple[float, float]:
        """Return the first metric's regression slope, clipped to [0, 1], and attenuation factor.

        The factor is the amount by which a true difference between groups may exceed the
        predicted difference, as a multiple of the latter.
        """
        if is_training_row.sum() < MIN_TRAINING_ROW_COUNT:
            return 1.0, 0.0
        overall_variance = text_values[self.responses.is_rated].var()
        if overall_variance < 1e-12:
            return 1.0, 0.0
        weights = self.responses.weight[is_training_row]
        sample_covariance = np.cov(
            text_values[is_training_row],
            self.label_values[is_training_row, 0],
            aweights=weights,
            ddof=0,
        )
        prior_scatter = (
            PRIOR_LABEL_COUNT * overall_variance * np.array([[1, 1], [1, 1 / PRIOR_R_SQUARED]])
        )
        scatter = compute_effective_sample_size(weights) * sample_covariance + prior_scatter
        (text_squares, cross_products), (_, label_squares) = scatter
        slope = float(np.clip(cross_products / text_squares, 0, 1))
        # The predictions show only the fraction R squared of a true difference between groups.
        inverse_r_squared = label_squares / max(cross_products * slope, 1e-12)
        attenuation_factor = ATTENUATION_SAFETY_FACTOR * (inverse_r_squared - 1)
        return slope, float(np.clip(attenuation_factor, 0, MAX_ATTENUATION_FACTOR))

    def _compute_statistics(self, is_training_row: Mask) -> ResidualStatistics | None:
        if is_training_row.sum() < MIN_TRAINING_ROW_COUNT:
            return None
        residuals = self.label_values - self.predicted_values
        weights = self.responses.weight[is_training_row]
        clusters = self.responses.cluster[is_training_row]
        mean_residual = estimate_weighted_mean(
            residuals[is_training_row], weights, clusters, self.metric_matrix
        )
        sample_size = compute_effective_sample_size(weights)
        deviations = (residuals - mean_residual.values) * is_training_row[:, None]
        mean_square = np.average(deviations[is_training_row] ** 2, axis=0, weights=weights)
        # The slope and the mean residual use two degrees of freedom.
        variance = mean_square * sample_size / max(sample_size - 2, 1)
        design_effect = mean_residual.variance * sample_size / np.maximum(variance, 1e-300)
        return ResidualStatistics(
            is_training_row=is_training_row,
            mean=mean_residual.values,
            deviations=deviations,
            standard_deviation=variance**0.5,
            design_effect=np.maximum(design_effect, 1),
            effective_sample_size=sample_size,
            degrees_of_freedom=mean_residual.degrees_of_freedom,
        )
