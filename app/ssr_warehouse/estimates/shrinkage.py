"""Shrink a group's mean residual towards those of other waves and segments, by BLUP."""

import numpy as np
from scipy import linalg

from ssr_warehouse.estimates.residuals import ResidualModel, ResidualStatistics
from ssr_warehouse.statistics.arrays import Float64Array, IndexArray

# The assumed standard deviations of the random effects in the rater's bias, relative to the
# standard deviation of one response's residual.
WAVE_EFFECT_SD = 0.1
SEGMENT_EFFECT_SD = 0.2
INTERACTION_EFFECT_SD = 0.05


class CellShrinkageModel:
    """The best linear unbiased predictor (BLUP) of a mean residual, in a random-effects model.

    It covers either the rated or the unrated responses. Cell `wave` holds a wave's rows inside the
    segment, and cell `wave_count + wave` holds its other rows. With no segment, every row is
    inside. A training cell is one that has training rows.
    """

    def __init__(
        self,
        residual_model: ResidualModel,
        is_rated: bool,
        segment_row_indices: IndexArray | None,
        statistics: ResidualStatistics,
    ) -> None:
        self._wave_count = residual_model.wave_count
        self._has_segment = segment_row_indices is not None
        total_sums = residual_model.total_wave_sums[is_rated]
        if segment_row_indices is None:
            segment_sums = total_sums
        else:
            segment_sums = residual_model.compute_wave_sums(segment_row_indices, is_rated)
        # `compute_wave_sums` defines the columns.
        cell_sums = np.concatenate([segment_sums, total_sums - segment_sums])
        metric_count = len(statistics.mean)
        training_weight, squared_weight, cell_weight = cell_sums[:, :3].T
        deviation_sums = cell_sums[:, 3 : 3 + metric_count]
        prediction_sums = cell_sums[:, -metric_count:]

        training_cells = np.flatnonzero(training_weight > 1e-9 * total_sums[:, 0].max())
        self.training_cell_indices: IndexArray = training_cells
        self.training_weight: Float64Array = training_weight
        self.effective_sample_size: Float64Array = np.maximum(
            training_weight**2 / np.maximum(squared_weight, 1e-300), 1
        )
        # One row per training cell, relative to the overall mean residual.
        self.mean_residual: Float64Array = (
            deviation_sums[training_cells] / training_weight[training_cells, None]
        )
        overall_prediction = total_sums[:, -metric_count:].sum(axis=0) / total_sums[:, 2].sum()
        centered_sums = prediction_sums - cell_weight[:, None] * overall_prediction
        self.centered_prediction: Float64Array = (
            centered_sums / np.maximum(cell_weight, 1e-9 * cell_weight.max())[:, None]
        )
        # Attenuation is one more random effect, proportional to each cell's centred prediction.
        self._attenuation_loadings: Float64Array = (
            self.centered_prediction[:, 0]
            * residual_model.attenuation_factor
            / 2
            / max(statistics.standard_deviation[0], 1e-6)
        )

        sampling_covariance = np.diag(1 / self.effective_sample_size[training_cells])
        covariance = self._compute_effect_covariance(training_cells) + sampling_covariance
        # The last row and column constrain the sum of the weights, which makes them unbiased.
        ones = np.ones((len(training_cells), 1))
        self._lu_factors = linalg.lu_factor(np.block([[covariance, ones], [ones.T, 0]]))

    def compute_blup_weights(self, target_shares: Float64Array) -> Float64Array:
        """Return each cell's weight in the BLUP of a weighted sum of the segment's cells.

        `target_shares` has the weight of each wave in that sum.
        """
        target_cells = np.flatnonzero(target_shares)
        covariance = target_shares[target_cells] @ self._compute_effect_covariance(target_cells)
        solution = linalg.lu_solve(self._lu_factors, np.append(covariance, target_shares.sum()))
        weights = np.zeros(2 * self._wave_count)
        # The last element is the Lagrange multiplier.
        weights[self.training_cell_indices] = solution[:-1]
        return weights

    def _compute_effect_covariance(self, cell_indices: IndexArray) -> Float64Array:
        """Return the random effects' covariance between `cell_indices` and the training cells."""
        cells, training_cells = cell_indices[:, None], self.training_cell_indices
        wave_count = self._wave_count
        is_same_wave = cells % wave_count == training_cells % wave_count
        are_in_segment = (cells < wave_count) & (training_cells < wave_count) & self._has_segment
        return np.asarray(
            WAVE_EFFECT_SD**2 * is_same_wave
            + SEGMENT_EFFECT_SD**2 * are_in_segment
            + INTERACTION_EFFECT_SD**2 * (cells == training_cells)
            + self._attenuation_loadings[cells] * self._attenuation_loadings[training_cells]
        )
