"""Select a question's estimator, and the reference ratings that it may use."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from ssr_warehouse.estimates.responses import ResponseArrays
from ssr_warehouse.statistics.arrays import Float64Array, IndexArray, Mask

MIN_LABEL_COUNT = 20
# With this share labelled, the unlabelled rest can move the estimate less than the rater's bias.
MIN_LABELS_ONLY_SHARE = 0.8
# A false positive disables the correction, so each of the three tests has a strict threshold.
SELECTION_BIAS_ALPHA = 0.0005


@dataclass(frozen=True)
class EstimatorSelection:
    """The estimator for one question, with one mask element per response."""

    estimator: Literal["text_only", "ppi", "labels_only"]
    is_included: Mask  # The response contributes to the estimate.
    uses_label: Mask  # Its reference rating replaces its predicted rating.
    is_training_row: Mask  # Its residual is used to fit the PPI correction.
    warning: str = ""


def select_estimator(responses: ResponseArrays) -> EstimatorSelection:
    """Select one estimator for all waves and segments of a question.

    Returns `text_only` if fewer than MIN_LABEL_COUNT labels pass the selection-bias test and less
    than MIN_LABELS_ONLY_SHARE of the responses have a usable label.
    """
    is_rated, is_labelled = responses.is_rated, responses.is_labelled
    # One stratum per combination of batch and wave.
    strata = pd.factorize(responses.batch * (responses.wave.max() + 1) + responses.wave)[0]
    is_partly_labelled = _compute_label_share(is_labelled, is_rated, strata) < MIN_LABELS_ONLY_SHARE
    is_tested = is_rated & is_partly_labelled & ~responses.is_randomly_sampled
    warning = _detect_selection_bias(responses.take_rows(is_tested), strata[is_tested])
    is_training_row = is_labelled & ~is_tested if warning else is_labelled
    # `ssr sample` draws from the unlabelled rows, so its sample represents exactly those rows,
    # however the other labels were selected.
    uses_label = is_labelled if responses.is_randomly_sampled.any() else is_training_row
    is_included = is_rated | uses_label

    included_count = int(is_included.sum())
    is_mostly_labelled = uses_label.sum() >= MIN_LABELS_ONLY_SHARE * max(included_count, 1)
    if is_training_row.sum() < MIN_LABEL_COUNT and not is_mostly_labelled:
        if not warning and is_labelled.any():
            warning = f"Correcting it needs {MIN_LABEL_COUNT} reference ratings."
        no_rows = np.zeros(len(responses), bool)
        return EstimatorSelection("text_only", is_rated, no_rows, no_rows, warning)
    if (is_labelled & ~is_rated).sum() >= MIN_LABEL_COUNT:
        # Respondents who give a rating but no text are included. For waves to be comparable, a
        # wave that collected no ratings must include its blank responses too.
        has_no_unrated_labels = _compute_label_share(is_labelled, ~is_rated, strata) == 0
        is_included |= has_no_unrated_labels & is_partly_labelled
    if (is_included & ~uses_label).any():
        return EstimatorSelection("ppi", is_included, uses_label, is_training_row)
    return EstimatorSelection("labels_only", is_included, uses_label, is_training_row)


def _compute_label_share(is_labelled: Mask, is_counted: Mask, strata: IndexArray) -> Float64Array:
    """Return, for each row, the labelled share of the `is_counted` rows in its stratum."""
    label_counts = np.bincount(strata, is_labelled & is_counted)
    row_counts = np.bincount(strata, is_counted)
    return np.asarray(label_counts / np.maximum(row_counts, 1))[strata]


def _detect_selection_bias(responses: ResponseArrays, strata: IndexArray) -> str:
    """Return a warning if a rank correlation test separates labelled from unlabelled rows, or "".

    Rows are ranked within `strata`, because some batches and waves may have no labels.
    """
    if responses.is_labelled.sum() < MIN_LABEL_COUNT / 2:
        return ""
    is_compared = np.isin(strata, strata[responses.is_labelled])
    responses, strata = responses.take_rows(is_compared), strata[is_compared]
    # The column names appear in the warning.
    features = pd.DataFrame({"ratings": responses.expected_rating, "length": responses.text_length})
    ranks = features.groupby(strata).rank(pct=True)
    ranks["spread"] = (ranks["ratings"] - ranks["ratings"].groupby(strata).transform("mean")).abs()
    ranks -= ranks.groupby(strata).transform("mean")
    biased_features = [
        str(name)
        for name, feature_ranks in ranks.items()
        if feature_ranks.std() > 1e-9
        and stats.pearsonr(feature_ranks, responses.is_labelled).pvalue < SELECTION_BIAS_ALPHA
    ]
    if not biased_features:
        return ""
    return (
        f"The labelled rows differ from the rest in {' and '.join(biased_features)}, so they "
        "are not a random sample and the correction is not recommended. Draw one with ssr sample."
    )
