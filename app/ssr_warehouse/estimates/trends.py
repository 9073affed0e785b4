"""Each segment's estimate in each wave, with a t-test of its change since the previous wave."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ssr_warehouse.estimates.comparisons import (
    DIFFERENCE_COLUMNS,
    adjust_p_values_by_family,
    compute_difference_rows,
)
from ssr_warehouse.estimates.levels import compute_metric_rows
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import WAVE_ATTRIBUTE, Segment
from ssr_warehouse.statistics.frames import OutputRow

MAX_TREND_WAVE_COUNT = 60
COLUMNS = {
    **dict.fromkeys(["segment_name", "segment_value", "wave", "baseline_wave"], pa.string()),
    **dict.fromkeys(["metric", "estimator"], pa.string()),
    **dict.fromkeys(["estimate", "ci_low", "ci_high"], pa.float64()),
    **dict.fromkeys(["response_count", "label_count"], pa.int64()),
    **DIFFERENCE_COLUMNS,
}


def compute_trend_rows(estimator: QuestionEstimator) -> list[OutputRow]:
    """Return one row per segment, wave and metric, for the last MAX_TREND_WAVE_COUNT waves.

    For Holm's correction, the tests of all segments in one wave and metric are one family.
    """
    waves = estimator.segments_by_attribute.get(WAVE_ATTRIBUTE, [])[-MAX_TREND_WAVE_COUNT:]
    if len(waves) < 2:
        return []
    rows: list[OutputRow] = [
        {"segment_name": attribute, "segment_value": segment.value, **row}
        for attribute, segments in estimator.segments_by_attribute.items()
        if attribute != WAVE_ATTRIBUTE and len(segments) > 1
        for segment in segments
        for row in _compute_segment_rows(estimator, segment, waves)
    ]
    return adjust_p_values_by_family(rows, "metric", "wave")


def _compute_segment_rows(
    estimator: QuestionEstimator, segment: Segment, waves: list[Segment]
) -> Iterator[OutputRow]:
    """Yield the rows of `segment`, skipping each wave in which it is too small."""
    responses = estimator.responses
    is_answered = responses.is_rated | responses.is_labelled
    answered_indices = segment.row_indices[is_answered[segment.row_indices]]
    counts = np.bincount(responses.wave[answered_indices], minlength=responses.wave.max() + 1)
    baseline_wave, baseline = None, None
    for wave in waves:
        wave_number = responses.wave[wave.row_indices[0]]
        if counts[wave_number] < estimator.question.min_segment_size:
            continue
        group = estimator.estimate_group(segment, wave)
        if not group.estimate:
            continue
        wave_columns: OutputRow = {"wave": wave.value, "estimator": estimator.selection.estimator}
        rows = [wave_columns | row for row in compute_metric_rows(estimator, group)]
        if baseline:
            changes = compute_difference_rows(estimator, group.estimate, baseline)
            for row, change in zip(rows, changes, strict=True):
                row |= change | {"baseline_wave": baseline_wave}
        yield from rows
        baseline_wave, baseline = wave.value, group.estimate
