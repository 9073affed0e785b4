"""A question's estimates, overall and by segment, from every applicable estimator."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from ssr_warehouse.estimates.estimator_selection import MIN_LABEL_COUNT, MIN_LABELS_ONLY_SHARE
from ssr_warehouse.estimates.estimators import Z_95, Estimate, compute_effective_sample_size
from ssr_warehouse.estimates.question_estimator import GroupEstimate, QuestionEstimator
from ssr_warehouse.estimates.responses import ResponseArrays, Segment
from ssr_warehouse.statistics.arrays import Float64Array, Mask
from ssr_warehouse.statistics.frames import OutputRow

COLUMNS = {
    **dict.fromkeys(["segment_name", "segment_value", "metric", "estimator", "note"], pa.string()),
    **dict.fromkeys(["estimate", "ci_low", "ci_high"], pa.float64()),
    **dict.fromkeys(["sampling_margin", "effective_count"], pa.float64()),
    **dict.fromkeys(["response_count", "label_count"], pa.int64()),
    **dict.fromkeys(["is_recommended", "is_too_small"], pa.bool_()),
}
ESTIMATOR_NOTES = {
    "text_only": "From the text alone. The interval covers sampling and the rater's usual bias.",
    "unadjusted": "The plain mean of the ratings, not adjusted for this survey's distribution.",
    "labels_only": "From the reference ratings alone.",
    "ppi": "Corrected with the reference ratings. The interval covers sampling and rater bias.",
}


def compute_estimate_rows(estimator: QuestionEstimator) -> Iterator[OutputRow]:
    """Yield one row per segment, estimator and metric. The overall rows have no segment."""
    weight_warning = _detect_mixed_weights(estimator.responses)
    for segment in [None, *chain.from_iterable(estimator.segments_by_attribute.values())]:
        segment_columns: OutputRow = {}
        if segment:
            segment_columns = {"segment_name": segment.name, "segment_value": segment.value}
        if segment and estimator.is_too_small(segment.row_indices):
            yield from (segment_columns | row for row in _build_too_small_rows(estimator, segment))
            continue
        for estimator_name in _list_estimator_names(estimator, segment):
            group = estimator.estimate_group(segment, estimator=estimator_name)
            is_recommended = estimator_name == estimator.selection.estimator
            if group.estimate or is_recommended:
                group_columns: OutputRow = {
                    **segment_columns,
                    "estimator": estimator_name,
                    "is_recommended": is_recommended,
                    "is_too_small": False,
                    "note": _build_note(estimator, estimator_name, group, weight_warning),
                }
                yield from (group_columns | row for row in compute_metric_rows(estimator, group))


def compute_metric_rows(estimator: QuestionEstimator, group: GroupEstimate) -> Iterator[OutputRow]:
    """Yield one row per metric of `group`, with its values clipped to the metric's range."""
    counts: OutputRow = {
        "response_count": len(group.row_indices),
        "label_count": int(estimator.responses.is_labelled[group.row_indices].sum()),
    }
    estimate = group.estimate
    if not estimate:
        yield from (counts | {"metric": metric} for metric in estimator.metrics)
        return
    effective_count = _compute_effective_count(estimator, group, estimate)
    limits = np.array(estimate.confidence_limits)
    if estimate.is_direct_count and estimate.degrees_of_freedom:
        is_share = np.array([name.startswith(("share", "top")) for name in estimator.metrics])
        limits[:, is_share] = _compute_wilson_limits(estimate, is_share, effective_count)
    minimums, maximums = estimator.metric_matrix.min(axis=0), estimator.metric_matrix.max(axis=0)
    values = np.clip(estimate.values, minimums, maximums)
    # The PPI correction can move a small share out of range. Its interval shifts with the clipping.
    ci_low, ci_high = np.clip(limits + values - estimate.values, minimums, maximums)
    sampling_margins = estimate.sampling_margins.mean(axis=0)
    for index, metric in enumerate(estimator.metrics):
        yield counts | {
            "effective_count": effective_count,
            "metric": metric,
            "estimate": float(values[index]),
            "ci_low": float(ci_low[index]),
            "ci_high": float(ci_high[index]),
            "sampling_margin": float(sampling_margins[index]),
        }


def _compute_wilson_limits(
    estimate: Estimate, is_share: Mask, effective_count: float
) -> Float64Array:
    """Return the Wilson score limits of the `is_share` metrics.

    The number of trials is the Korn-Graubard effective sample size, which accounts for clustering
    and the degrees of freedom. A share with no variance starts from `effective_count`.
    """
    from statsmodels.stats.proportion import proportion_confint

    shares, variance = np.clip(estimate.values[is_share], 0, 1), estimate.variance[is_share]
    has_variance = variance > 1e-18
    trial_counts = np.where(
        has_variance, shares * (1 - shares) / np.where(has_variance, variance, 1), effective_count
    )
    trial_counts *= (Z_95 / estimate.t_critical_value) ** 2
    return np.array(proportion_confint(shares * trial_counts, trial_counts, method="wilson"))


def _compute_effective_count(
    estimator: QuestionEstimator, group: GroupEstimate, estimate: Estimate
) -> float:
    """Return the effective sample size: the variance of one response over that of the mean."""
    responses = estimator.responses
    if estimator.selection.estimator == "ppi" and not estimate.is_direct_count:
        response_variance = float(responses.reference[estimator.selection.is_training_row].var())
    elif estimate.degrees_of_freedom:
        ratings = responses.reference if estimate.is_direct_count else responses.expected_rating
        response_variance = float(np.cov(ratings[group.row_indices], aweights=group.weights))
    else:
        response_variance = 0.0
    if response_variance and estimate.variance[0] > 1e-18:
        return float(min(response_variance / estimate.variance[0], len(group.row_indices)))
    return min(compute_effective_sample_size(group.weights), estimate.degrees_of_freedom + 1.0)


def _list_estimator_names(estimator: QuestionEstimator, segment: Segment | None) -> list[str]:
    """Return the distinct estimators that apply to `segment`, with the recommended one first."""
    names: list[str] = [estimator.selection.estimator, "text_only"]
    if estimator.is_prior_shift_adjusted:
        names.append("unadjusted")
    is_labelled = estimator.responses.is_labelled
    if segment:
        is_labelled = is_labelled[segment.row_indices]
    if is_labelled.sum() >= MIN_LABEL_COUNT or is_labelled.mean() >= MIN_LABELS_ONLY_SHARE:
        names.append("labels_only")
    return list(dict.fromkeys(names))


def _detect_mixed_weights(responses: ResponseArrays) -> str:
    """Return a warning if only some batches have weights, or ""."""
    weighted_batch_count = len(np.unique(responses.batch[responses.weight != 1]))
    if 0 < weighted_batch_count < len(np.unique(responses.batch)):
        return "Some batches have no weights, and count each row as 1."
    return ""


def _build_note(
    estimator: QuestionEstimator, estimator_name: str, group: GroupEstimate, weight_warning: str
) -> str:
    if not group.estimate:
        return "No response has both a rating and a weight."
    note = ESTIMATOR_NOTES[estimator_name]
    if estimator_name == "text_only" and not estimator.is_human:
        note = "From generated text. The interval covers sampling only."
    elif estimator_name == "text_only" and not estimator.question.is_bias_margin_measured:
        note += " That bias was measured for another rater."
    return " ".join(filter(None, [note, estimator.selection.warning, weight_warning, group.note]))


def _build_too_small_rows(estimator: QuestionEstimator, segment: Segment) -> Iterator[OutputRow]:
    min_segment_size = estimator.question.min_segment_size
    for metric in estimator.metrics:
        yield {
            "metric": metric,
            "estimator": estimator.selection.estimator,
            "is_recommended": True,
            "is_too_small": True,
            "response_count": len(segment.row_indices),
            "note": f"Too small to report: fewer than {min_segment_size} rated responses.",
        }
