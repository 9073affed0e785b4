"""Decompose the change in the mean between two waves into contributions by theme."""

import numpy as np

from ssr_warehouse.estimates.estimators import Estimate, estimate_weighted_mean
from ssr_warehouse.estimates.question_estimator import GroupEstimate
from ssr_warehouse.statistics.frames import RelationRow
from ssr_warehouse.themes.assignments import ThemeAssignments


def compute_contribution_rows(
    assignments: ThemeAssignments, before: GroupEstimate, after: GroupEstimate
) -> list[RelationRow]:
    """Return each theme's contribution to the change in the mean from `before` to `after`.

    An answer contributes its deviation from the earlier mean, divided evenly among its themes. A
    theme therefore lowers the score by growing while below the mean, or by scoring lower. The
    contributions, plus that of the answers with no theme, sum to the change.
    """
    assert before.estimate and after.estimate
    baseline = before.estimate.values[0]
    contributions = [
        _estimate_contributions(assignments, group, baseline) for group in (after, before)
    ]
    values, (low, high), p_values = contributions[0].compute_difference(contributions[1])
    columns = {"score_contribution": values, "p_value": p_values}
    columns |= {"score_contribution_ci_low": low, "score_contribution_ci_high": high}
    return [
        {"score_change": float(after.estimate.values[0] - baseline)}
        | {
            name: float(column[theme])
            for name, column in columns.items()
            if np.isfinite(column[theme])
        }
        for theme in range(len(assignments.themes))
    ]


def _estimate_contributions(
    assignments: ThemeAssignments, group: GroupEstimate, baseline: float
) -> Estimate:
    assert group.estimate
    scores, has_theme, mean = (
        assignments.ratings[group.row_indices],
        assignments.has_theme[group.row_indices],
        group.estimate.values[0],
    )
    scores = np.where(np.isnan(scores), mean, scores)
    # Spread the correction of the wave's mean over the answers without a reference rating.
    uses_prediction = ~assignments.question_estimator.selection.uses_label[group.row_indices]
    if uses_prediction.any():
        gap = mean - np.average(scores, weights=group.weights)
        scores = scores + uses_prediction * gap / np.average(uses_prediction, weights=group.weights)
    values = has_theme * ((scores - baseline) / np.maximum(has_theme.sum(axis=1), 1))[:, None]
    clusters = assignments.question_estimator.responses.cluster[group.row_indices]
    return estimate_weighted_mean(
        values,
        group.weights,
        clusters,
        assignments.question_estimator.metric_matrix[:, :1] - baseline,
    )
