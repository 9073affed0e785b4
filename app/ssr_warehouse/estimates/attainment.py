"""Correlate a synthetic panel's concept means with the human means, and measure the ceiling."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation
from scipy import stats

from ssr_warehouse.estimates.estimator_selection import MIN_LABELS_ONLY_SHARE
from ssr_warehouse.estimates.inputs import build_question_estimators
from ssr_warehouse.estimates.question_estimator import GroupEstimate, QuestionEstimator
from ssr_warehouse.estimates.responses import ResponseArrays
from ssr_warehouse.statistics.arrays import Float64Array
from ssr_warehouse.statistics.frames import OutputRow, build_typed_table

MIN_CONCEPT_COUNT = 3
SPLIT_HALF_REPEAT_COUNT = 200
COLUMNS = {
    **dict.fromkeys(["panel_key", "concept_count"], pa.int64()),
    **dict.fromkeys(["survey_id", "question_id", "rater_id", "note"], pa.string()),
    **dict.fromkeys(["correlation", "split_half_correlation", "chance_correlation"], pa.float64()),
}
KEY_COLUMNS = ("panel_key", "survey_id", "question_id")


def build_attainment_table(
    relations: tuple[DuckDBPyRelation, DuckDBPyRelation, DuckDBPyRelation],
    panel_estimates: DuckDBPyRelation,
) -> pa.Table:
    """Return one row per question and rater, and one marker row per question.

    `relations` are the human questions, responses and segments. `panel_estimates` has each rater's
    mean of the generated responses to each concept.
    """
    all_panel_means = panel_estimates.df()
    rows: list[OutputRow] = []
    for question, human_estimator in build_question_estimators(*relations, ["mean"]):
        question_means = all_panel_means[all_panel_means["panel_key"] == question["panel_key"]]
        # The marker row stops an incremental build from recomputing a question with no results.
        rows.append({"panel_key": question["panel_key"]})
        for rater_id, rater_means in question_means.groupby("rater_id"):
            keys = {name: question[name] for name in KEY_COLUMNS} | {"rater_id": rater_id}
            panel_means = rater_means.set_index("segment_value")["estimate"]
            rows += [keys | row for row in compute_attainment_rows(human_estimator, panel_means)]
    return build_typed_table(rows, COLUMNS)


def compute_attainment_rows(
    human_estimator: QuestionEstimator, panel_means: pd.Series
) -> Iterator[OutputRow]:
    """Yield Pearson's correlation between `panel_means` and the human concept means.

    The row also has the human split-half reliability, and the 95th percentile of the correlation
    in a permutation test. There is no row with fewer than MIN_CONCEPT_COUNT concepts.
    """
    groups = {
        segment.value: human_estimator.estimate_group(segment)
        for segment in human_estimator.segments_by_attribute.get("concept", [])
        if segment.value in panel_means.index
        and not human_estimator.is_too_small(segment.row_indices)
    }
    means = {
        concept: group.estimate.values[0] for concept, group in groups.items() if group.estimate
    }
    if len(means) < MIN_CONCEPT_COUNT:
        return
    human_means = np.array(list(means.values()))
    synthetic_means = panel_means[list(means)].to_numpy()
    generator = np.random.default_rng(0)
    half_means, rating_source = _compute_split_half_means(
        human_estimator.responses, [groups[concept] for concept in means], generator
    )
    split_half_correlation = np.ma.masked_invalid(_compute_correlation(*half_means)).mean()
    repeated_means = np.tile(synthetic_means, (SPLIT_HALF_REPEAT_COUNT, 1))
    null_distribution = _compute_correlation(
        generator.permuted(repeated_means, axis=1), human_means
    )
    yield {
        "concept_count": len(means),
        "correlation": float(_compute_correlation(synthetic_means, human_means)),
        "split_half_correlation": float(split_half_correlation or np.nan),
        "chance_correlation": float(np.percentile(null_distribution, 95)),
        "note": f"People's agreement comes from {rating_source}.",
    }


def _compute_split_half_means(
    responses: ResponseArrays, groups: list[GroupEstimate], generator: np.random.Generator
) -> tuple[Float64Array, str]:
    """Return the means, indexed by half, repeat and concept, and the source of their ratings.

    Within a repeat, a respondent is in the same half for every concept.
    """
    concept_count = len(groups)
    row_indices = np.concatenate([group.row_indices for group in groups])
    row_counts = [len(group.row_indices) for group in groups]
    concept_indices = np.repeat(np.arange(concept_count), row_counts)
    uses_labels = responses.is_labelled[row_indices].mean() >= MIN_LABELS_ONLY_SHARE
    ratings = (responses.reference if uses_labels else responses.expected_rating)[row_indices]
    weights = np.concatenate([group.weights for group in groups])
    weights *= (responses.is_labelled if uses_labels else responses.is_rated)[row_indices]
    cluster_ids, cluster_indices = np.unique(responses.cluster[row_indices], return_inverse=True)

    cell_count = 2 * concept_count
    means = np.zeros((SPLIT_HALF_REPEAT_COUNT, cell_count))
    with np.errstate(invalid="ignore"):
        for repeat in range(SPLIT_HALF_REPEAT_COUNT):
            half_indices = generator.permutation(len(cluster_ids))[cluster_indices] % 2
            cell_indices = half_indices * concept_count + concept_indices
            rating_sums = np.bincount(cell_indices, weights * ratings, cell_count)
            means[repeat] = rating_sums / np.bincount(cell_indices, weights, cell_count)
    rating_source = "reference ratings" if uses_labels else "the text"
    return means.reshape(SPLIT_HALF_REPEAT_COUNT, 2, -1).swapaxes(0, 1), rating_source


def _compute_correlation(first: Float64Array, second: Float64Array) -> Float64Array:
    """Return Pearson's correlation along the last axis, or NaN where an input is constant."""
    with warnings.catch_warnings(action="ignore", category=stats.ConstantInputWarning):
        return np.asarray(stats.pearsonr(first, second, axis=-1).statistic)
