"""Prediction-powered inference (PPI), in the form of a regression estimator.

A labelled response counts as its reference rating. An unlabelled response counts as its predicted
value plus a mean residual, which is the best linear unbiased predictor (BLUP) for its wave and
segment.
"""

from dataclasses import dataclass, replace

import numpy as np

from ssr_warehouse.estimates.estimators import (
    Estimate,
    compute_pseudocount_variance,
    estimate_weighted_mean,
    sum_by_cluster,
)
from ssr_warehouse.estimates.residuals import ResidualModel
from ssr_warehouse.estimates.shrinkage import (
    INTERACTION_EFFECT_SD,
    SEGMENT_EFFECT_SD,
    WAVE_EFFECT_SD,
    CellShrinkageModel,
)
from ssr_warehouse.statistics.arrays import Float64Array, IndexArray, IntegerArray, Mask


@dataclass(frozen=True)
class BiasCorrection:
    """The correction of a group's unlabelled responses, either the rated or the unrated ones."""

    # These two have one element or row per response of the group.
    is_corrected: Mask
    row_influence: Float64Array | float
    mean_residual: Float64Array | float
    # Sources of error outside the group. Each is a pseudo-cluster with a negative id, so that it
    # cancels in the difference between two groups that share it.
    external_cluster_ids: IntegerArray
    external_influence: Float64Array
    degrees_of_freedom: int
    # One reference rating's share of the estimate.
    weight_per_label: float = 1e-300
    bias_variance: Float64Array | float = 0.0
    attenuation_margin: Float64Array | float = 0.0


class PpiEstimator:
    """The PPI regression estimator for all responses or one segment, and for subsets of them."""

    def __init__(
        self,
        residual_model: ResidualModel,
        segment_row_indices: IndexArray | None = None,
        segment_index: int = 0,
    ) -> None:
        """Use `segment_index` to give the segment's random effect a unique pseudo-cluster id."""
        self._residual_model = residual_model
        self._segment_row_indices = segment_row_indices
        self._segment_index = segment_index
        self._shrinkage_model_by_is_rated: dict[bool, CellShrinkageModel] = {}

    def estimate_metrics(self, row_indices: IndexArray) -> Estimate:
        """Estimate the metrics of the responses at `row_indices`, with cluster-robust variance."""
        model = self._residual_model
        responses = model.responses
        weights = responses.weight[row_indices] / responses.weight[row_indices].sum()
        clusters = responses.cluster[row_indices]
        uses_label = model.selection.uses_label[row_indices]
        uses_text = ~uses_label & responses.is_rated[row_indices]
        is_imputed = ~uses_label & ~responses.is_rated[row_indices]
        corrections = [
            self._compute_correction(is_rated, row_indices, weights * is_corrected)
            for is_rated, is_corrected in ((True, uses_text), (False, is_imputed))
            if is_corrected.any()
        ]

        values = np.where(
            uses_label[:, None],
            model.label_values[row_indices],
            model.predicted_values[row_indices],
        )
        influence = np.zeros_like(values)
        if is_imputed.any() and uses_text.any():
            # Mean imputation from the rated responses, which increases their influence.
            donor_weights = weights * uses_text / weights[uses_text].sum()
            donor_mean = donor_weights @ values
            values[is_imputed] = donor_mean
            influence += weights[is_imputed].sum() * donor_weights[:, None] * (values - donor_mean)
        for correction in corrections:
            values[correction.is_corrected] += correction.mean_residual
        mean = estimate_weighted_mean(values, weights, clusters, model.metric_matrix)
        if not corrections:
            return replace(mean, is_direct_count=True)

        correction_influence = sum(correction.row_influence for correction in corrections)
        influence += weights[:, None] * (values - mean.values) + correction_influence
        external_cluster_ids = [correction.external_cluster_ids for correction in corrections]
        external_influence = [correction.external_influence for correction in corrections]
        cluster_ids, cluster_influence = sum_by_cluster(
            np.concatenate([clusters, *external_cluster_ids]),
            np.concatenate([influence, *external_influence]),
        )
        min_label_count = min(1 / correction.weight_per_label for correction in corrections)
        return Estimate(
            values=mean.values,
            cluster_ids=cluster_ids,
            influence=cluster_influence,
            degrees_of_freedom=min(
                mean.degrees_of_freedom,
                *(correction.degrees_of_freedom for correction in corrections),
            ),
            pseudocount_variance=np.maximum(
                mean.pseudocount_variance,
                compute_pseudocount_variance(mean.values, model.metric_matrix, min_label_count),
            ),
            bias_variance=sum(correction.bias_variance for correction in corrections),
            attenuation_margin=sum(correction.attenuation_margin for correction in corrections),
        )

    def _compute_correction(
        self, is_rated: bool, row_indices: IndexArray, weights: Float64Array
    ) -> BiasCorrection:
        """Return the BLUP of the mean residual of the rated or unrated rows, with its error terms.

        `weights` is each row's share of the estimate, or 0 for a row that is not to be corrected.
        """
        model = self._residual_model
        responses, wave_count = model.responses, model.wave_count
        corrected_share = weights.sum()
        statistics = model.statistics_by_is_rated[is_rated]
        if not statistics:
            # With too few training rows the bias is uncorrected, so it is a source of error.
            return BiasCorrection(
                is_corrected=weights > 0,
                row_influence=0.0,
                mean_residual=0.0,
                external_cluster_ids=np.array([-1 - is_rated]),
                external_influence=corrected_share * model.bias_variance[None] ** 0.5,
                degrees_of_freedom=len(responses),
            )
        if is_rated not in self._shrinkage_model_by_is_rated:
            self._shrinkage_model_by_is_rated[is_rated] = CellShrinkageModel(
                model, is_rated, self._segment_row_indices, statistics
            )
        cells = self._shrinkage_model_by_is_rated[is_rated]
        residual_sd, sample_size = statistics.standard_deviation, statistics.effective_sample_size

        # A wave's number is also the index of its cell inside the segment.
        waves = responses.wave[row_indices]
        target_shares = np.bincount(waves, weights, wave_count).astype(float)
        blup_weights = cells.compute_blup_weights(target_shares)
        weight_errors = blup_weights - np.append(target_shares, np.zeros(wave_count))
        weighted_residual = blup_weights[cells.training_cell_indices] @ cells.mean_residual

        # The influence of the group's training rows is attributed to their respondents.
        label_weights = (
            blup_weights[waves]
            / np.maximum(cells.training_weight[waves], 1e-300)
            * responses.weight[row_indices]
        )
        small_sample_factor = np.sqrt(sample_size / max(sample_size - 2, 1))
        label_weights *= statistics.is_training_row[row_indices] * small_sample_factor

        # Each other training cell is one external source of error, and so is the segment's effect.
        external_cells = np.setdiff1d(cells.training_cell_indices, waves)
        cell_standard_errors = residual_sd * np.sqrt(
            statistics.design_effect / cells.effective_sample_size[external_cells, None]
        )
        cell_influence = blup_weights[external_cells, None] * cell_standard_errors
        segment_influence = weight_errors[:wave_count].sum() * SEGMENT_EFFECT_SD * residual_sd
        source_indices = np.append(external_cells, 2 * wave_count + self._segment_index)

        # The remaining variances, in units of the residual variance.
        wave_weight_errors = weight_errors[:wave_count] + weight_errors[wave_count:]
        wave_variance = np.square(wave_weight_errors).sum() * WAVE_EFFECT_SD**2
        interaction_variance = weight_errors @ weight_errors * INTERACTION_EFFECT_SD**2
        internal_share = np.clip(1 - blup_weights[external_cells].sum() / corrected_share, 0, 1)
        unlabelled_variance = np.square(weights).sum() * (1 - internal_share**2)

        attenuation_margin = -model.attenuation_factor * weight_errors @ cells.centered_prediction
        return BiasCorrection(
            is_corrected=weights > 0,
            row_influence=label_weights[:, None] * statistics.deviations[row_indices],
            mean_residual=statistics.mean + weighted_residual / corrected_share,
            # -1 and -2 are the uncorrected biases. Unrated rows get odd ids, and rated rows even.
            external_cluster_ids=-3 - is_rated - 2 * source_indices,
            external_influence=np.vstack([cell_influence, segment_influence]),
            degrees_of_freedom=statistics.degrees_of_freedom,
            weight_per_label=corrected_share / sample_size,
            bias_variance=(wave_variance + interaction_variance + unlabelled_variance)
            * residual_sd**2,
            attenuation_margin=attenuation_margin,
        )
