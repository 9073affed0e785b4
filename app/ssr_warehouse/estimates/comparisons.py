"""Pairwise t-tests between the segments of one attribute, with Holm's correction."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import pyarrow as pa

from ssr_warehouse.estimates.estimators import Estimate
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import WAVE_ATTRIBUTE
from ssr_warehouse.statistics.frames import OutputRow
from ssr_warehouse.statistics.significance import apply_holm_correction

COMPARISON_METRICS = ("mean", "top_box", "top_two_box", "nps")
DIFFERENCE_COLUMNS = dict.fromkeys(
    ["difference", "difference_ci_low", "difference_ci_high", "p_value", "adjusted_p_value"],
    pa.float64(),
)
COLUMNS = DIFFERENCE_COLUMNS | dict.fromkeys(
    ["segment_name", "segment_value", "baseline_value", "metric", "estimator"], pa.string()
)


def compute_comparison_rows(estimator: QuestionEstimator) -> Iterator[OutputRow]:
    """Yield one row per metric and pair of segments. A wave is paired only with the previous one.

    The tests of one attribute and metric are one family.
    """
    for attribute, segments in estimator.segments_by_attribute.items():
        estimates = [
            (segment.value, estimate)
            for segment in segments
            if not estimator.is_too_small(segment.row_indices)
            and (estimate := estimator.estimate_group(segment).estimate)
        ]
        pairs = pairwise(estimates) if attribute == WAVE_ATTRIBUTE else combinations(estimates, 2)
        rows: list[OutputRow] = [
            {
                "segment_name": attribute,
                "estimator": estimator.selection.estimator,
                "segment_value": segment_value,
                "baseline_value": baseline_value,
                **row,
            }
            for (baseline_value, baseline), (segment_value, estimate) in pairs
            for row in compute_difference_rows(estimator, estimate, baseline)
        ]
        yield from adjust_p_values_by_family(rows, "metric")


def compute_difference_rows(
    estimator: QuestionEstimator, estimate: Estimate, baseline: Estimate
) -> Iterator[OutputRow]:
    """Yield `estimate` minus `baseline` for each metric.

    The rows have no interval or p-value if either estimate has 0 degrees of freedom.
    """
    differences, (ci_low, ci_high), p_values = estimate.compute_difference(baseline)
    for index, metric in enumerate(estimator.metrics):
        row: OutputRow = {"metric": metric, "difference": float(differences[index])}
        if min(estimate.degrees_of_freedom, baseline.degrees_of_freedom):
            row["difference_ci_low"] = float(ci_low[index])
            row["difference_ci_high"] = float(ci_high[index])
            row["p_value"] = float(p_values[index])
        yield row


def adjust_p_values_by_family(rows: list[OutputRow], *family_columns: str) -> list[OutputRow]:
    """Apply Holm's correction in place to each set of `rows` with equal `family_columns`."""
    families = defaultdict(list)
    for row in rows:
        families[tuple(row[column] for column in family_columns)].append(row)
    for family_rows in families.values():
        apply_holm_correction(family_rows, "p_value")
    return rows
