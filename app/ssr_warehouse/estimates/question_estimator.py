"""Estimate a question's metrics for any group of its responses, with one estimator for all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from ssr_warehouse.estimates.estimator_selection import EstimatorSelection, select_estimator
from ssr_warehouse.estimates.estimators import (
    Z_95,
    Estimate,
    adjust_for_prior_shift,
    estimate_weighted_mean,
)
from ssr_warehouse.estimates.ppi import PpiEstimator
from ssr_warehouse.estimates.raking import rake_weights
from ssr_warehouse.estimates.residuals import ResidualModel
from ssr_warehouse.estimates.responses import (
    WAVE_ATTRIBUTE,
    EstimatedQuestion,
    ResponseArrays,
    Segment,
)
from ssr_warehouse.statistics.arrays import Float64Array, IndexArray

# Each value of these attributes is a sample of the whole population, so it is raked separately.
SEPARATELY_RAKED_ATTRIBUTES = (WAVE_ATTRIBUTE, "concept")

# One weight per response, and the raking note of each stratum. The key None means unstratified.
type WeightsAndNotes = tuple[Float64Array, dict[str | None, str]]


@dataclass(frozen=True)
class GroupEstimate:
    """A group's estimate, with the indices and weights of the responses that it includes."""

    # None if `row_indices` is empty.
    estimate: Estimate | None
    row_indices: IndexArray
    weights: Float64Array
    note: str


class QuestionEstimator:
    """Estimates one question's metrics overall, by segment and by wave, with raked weights.

    The estimators are:

    - `text_only`: the weighted mean of the rater's distributions, after the Saerens prior shift
      adjustment if `is_prior_shift_adjusted`.
    - `unadjusted`: the same without that adjustment.
    - `labels_only`: the weighted mean of the reference ratings.
    - `ppi`: prediction-powered inference as a regression estimator.
    """

    def __init__(
        self,
        question: EstimatedQuestion,
        responses: ResponseArrays,
        segments: Sequence[Segment] = (),
        metrics: Sequence[str] | None = None,
        selection: EstimatorSelection | None = None,
    ) -> None:
        """Restrict the question's metrics to `metrics`, if that is given."""
        self.question = question
        self.segments = segments
        self.metrics = [name for name in question.metric_values if not metrics or name in metrics]
        # One row per scale point and one column per metric.
        self.metric_matrix: Float64Array = np.stack(
            [question.metric_values[name] for name in self.metrics], axis=1
        )
        self.is_human = question.source == "human"
        self.selection = selection or select_estimator(responses)
        self.is_prior_shift_adjusted = self.is_human and question.is_adapted
        self.unadjusted_responses = responses
        self.responses = responses
        if self.is_prior_shift_adjusted:
            adjusted_probabilities = adjust_for_prior_shift(responses.probabilities)
            self.responses = replace(responses, probabilities=adjusted_probabilities)
        # Bias is relative to the writer's rating, and generated text has no such rating.
        self._bias_variance: Float64Array = np.zeros(len(self.metrics))
        if self.is_human:
            bias_margins = np.array([question.get_bias_margin(name) for name in self.metrics])
            self._bias_variance = np.square(bias_margins / Z_95)
        self._weight_cache: dict[tuple[str, str | None], WeightsAndNotes] = {}
        self._residual_model_cache: dict[str | None, ResidualModel] = {}
        self._ppi_estimator_cache: dict[tuple[Segment | None, str | None], PpiEstimator] = {}

    def select_metrics(self, metrics: Sequence[str]) -> QuestionEstimator:
        """Return an estimator with the same inputs and selection, for only `metrics`."""
        return QuestionEstimator(
            self.question, self.unadjusted_responses, self.segments, metrics, self.selection
        )

    @cached_property
    def segments_by_attribute(self) -> dict[str, list[Segment]]:
        """The reported segments that have responses, in their original order."""
        reported_segments = [
            segment for segment in self.segments if segment.is_reported and len(segment.row_indices)
        ]
        return {
            attribute: list(segments)
            for attribute, segments in groupby(reported_segments, lambda segment: segment.name)
        }

    def is_too_small(self, row_indices: IndexArray) -> bool:
        """Return whether fewer than `min_segment_size` of the rows are rated or labelled."""
        is_answered = self.responses.is_rated[row_indices] | self.responses.is_labelled[row_indices]
        return bool(is_answered.sum() < self.question.min_segment_size)

    def estimate_group(
        self, segment: Segment | None = None, wave: Segment | None = None, estimator: str = ""
    ) -> GroupEstimate:
        """Estimate the metrics of all responses, of `segment`, or of `segment` within `wave`.

        `estimator` defaults to `selection.estimator`.
        """
        estimator = estimator or self.selection.estimator
        row_indices = segment.row_indices if segment else np.arange(len(self.responses))
        if wave:
            wave_number = self.responses.wave[wave.row_indices[0]]
            row_indices = row_indices[self.responses.wave[row_indices] == wave_number]

        stratum = self._get_raking_stratum(segment, wave)
        stratum_attribute = stratum.name if stratum else None
        all_weights, notes = self._get_raked_weights(estimator, stratum_attribute)
        note = notes.get(stratum.value if stratum else None, "")
        row_indices = row_indices[all_weights[row_indices] > 0]
        weights = all_weights[row_indices]

        if not len(row_indices):
            estimate = None
        elif estimator == "ppi":
            # The PPI model has its own wave effect, so a wave gets no segment effect.
            ppi_segment = segment if segment and segment.name != WAVE_ATTRIBUTE else None
            ppi_estimator = self._get_ppi_estimator(ppi_segment, stratum_attribute)
            estimate = ppi_estimator.estimate_metrics(row_indices)
        else:
            estimate = self._estimate_mean(estimator, row_indices, weights)
        return GroupEstimate(estimate, row_indices, weights, note)

    def _estimate_mean(
        self, estimator: str, row_indices: IndexArray, weights: Float64Array
    ) -> Estimate:
        """Return the weighted mean of the reference ratings or of the rater's distributions."""
        clusters = self.responses.cluster[row_indices]
        if estimator == "labels_only":
            values = self.metric_matrix[self.responses.reference[row_indices]]
            estimate = estimate_weighted_mean(values, weights, clusters, self.metric_matrix)
            return replace(estimate, is_direct_count=True)
        responses = self.unadjusted_responses if estimator == "unadjusted" else self.responses
        values = responses.probabilities[row_indices] @ self.metric_matrix
        estimate = estimate_weighted_mean(values, weights, clusters, self.metric_matrix)
        return replace(estimate, bias_variance=self._bias_variance)

    def _get_ppi_estimator(
        self, segment: Segment | None, stratum_attribute: str | None
    ) -> PpiEstimator:
        """Return the PPI estimator of `segment`. Only the most recent one is cached."""
        key = segment, stratum_attribute
        if key not in self._ppi_estimator_cache:
            residual_model = self._get_residual_model(stratum_attribute)
            if segment:
                # A group that is not in `self.segments`, such as a theme, gets the next index.
                segment_index = [*self.segments, segment].index(segment)
                ppi_estimator = PpiEstimator(residual_model, segment.row_indices, segment_index)
            else:
                ppi_estimator = PpiEstimator(residual_model)
            self._ppi_estimator_cache = {key: ppi_estimator}
        return self._ppi_estimator_cache[key]

    def _get_residual_model(self, stratum_attribute: str | None) -> ResidualModel:
        if stratum_attribute not in self._residual_model_cache:
            weights, _ = self._get_raked_weights("ppi", stratum_attribute)
            self._residual_model_cache[stratum_attribute] = ResidualModel(
                replace(self.responses, weight=weights),
                self.selection,
                self.metric_matrix,
                self._bias_variance,
            )
        return self._residual_model_cache[stratum_attribute]

    @cached_property
    def _raking_targets(self) -> list[Segment]:
        return [segment for segment in self.segments if segment.target_share is not None]

    def _get_raking_stratum(self, segment: Segment | None, wave: Segment | None) -> Segment | None:
        """Return the wave or concept within which a group is raked, if there is one."""
        if not self._raking_targets:
            return None
        if wave:
            return wave
        return segment if segment and segment.name in SEPARATELY_RAKED_ATTRIBUTES else None

    def _get_raked_weights(self, estimator: str, stratum_attribute: str | None) -> WeightsAndNotes:
        key = estimator, stratum_attribute
        if key not in self._weight_cache:
            self._weight_cache[key] = self._compute_raked_weights(*key)
        return self._weight_cache[key]

    def _compute_raked_weights(
        self, estimator: str, stratum_attribute: str | None
    ) -> WeightsAndNotes:
        """Rake the responses that `estimator` includes, within each value of `stratum_attribute`.

        Every other response gets a weight of 0.
        """
        masks = {"ppi": self.selection.is_included, "labels_only": self.responses.is_labelled}
        weights = self.responses.weight * masks.get(estimator, self.responses.is_rated)
        if not self._raking_targets:
            return weights, {}
        targets = [target for target in self._raking_targets if target.name != stratum_attribute]
        if not stratum_attribute:
            weights, note = rake_weights(weights, targets)
            return weights, {None: note}
        notes: dict[str | None, str] = {}
        for stratum in self.segments_by_attribute[stratum_attribute]:
            stratum_weights = np.zeros(len(weights))
            stratum_weights[stratum.row_indices] = weights[stratum.row_indices]
            raked_weights, notes[stratum.value] = rake_weights(stratum_weights, targets)
            weights[stratum.row_indices] = raked_weights[stratum.row_indices]
        return weights, notes
