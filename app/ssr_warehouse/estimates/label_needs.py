"""Sample size calculation: the number of labels that PPI needs for each margin of error."""

from collections.abc import Iterator
from math import ceil

import numpy as np
import pyarrow as pa

from ssr_warehouse.estimates.estimator_selection import MIN_LABEL_COUNT
from ssr_warehouse.estimates.estimators import Z_95, compute_effective_sample_size
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.statistics.frames import OutputRow

TARGET_MARGINS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5)
COLUMNS = {
    "margin": pa.float64(),
    **dict.fromkeys(["response_count", "label_count", "needed_label_count"], pa.int64()),
    "note": pa.string(),
}


def compute_label_need_rows(estimator: QuestionEstimator) -> Iterator[OutputRow]:
    """Yield the label count for each of TARGET_MARGINS, or None if it exceeds the response count.

    This solves the variance of the two-phase regression estimator for `label_count`:

        variance * (1 - r_squared) / label_count + variance * r_squared / response_count
    """
    group = estimator.estimate_group()
    responses = estimator.responses.take_rows(group.row_indices)
    labelled = responses.take_rows(responses.is_labelled & responses.is_rated)
    if (
        len(labelled) >= MIN_LABEL_COUNT
        and np.ptp(labelled.reference)
        and np.ptp(labelled.expected_rating)
    ):
        variance = float(labelled.reference.var(ddof=1))
        r_squared = max(np.corrcoef(labelled.reference, labelled.expected_rating)[0, 1], 0) ** 2
        note = f"The text explains {r_squared:.0%} of the variance in the labels so far."
    elif responses.is_rated.any():
        point_shares = responses.probabilities[responses.is_rated].mean(axis=0)
        variance = float(np.cov(np.arange(len(point_shares)), aweights=point_shares, ddof=0))
        r_squared = 0
        note = "A cautious figure: with few labels it assumes that the text does not help."
    else:
        return
    response_count, label_count = len(responses), int(responses.is_labelled.sum())
    # Kish's design effect of unequal weights.
    variance = variance * response_count / compute_effective_sample_size(group.weights)
    for margin in TARGET_MARGINS:
        max_label_variance = (margin / Z_95) ** 2 - variance * r_squared / response_count
        needed_count = np.inf
        if max_label_variance > 0:
            needed_count = ceil(variance * (1 - r_squared) / max_label_variance)
            needed_count = max(needed_count, MIN_LABEL_COUNT)
        yield {
            "response_count": response_count,
            "label_count": label_count,
            "margin": margin,
            "needed_label_count": needed_count if needed_count <= response_count else None,
            "note": note,
        }
