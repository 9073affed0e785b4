"""Build int_estimates_computed: one row per question, with a list column for each grain."""

import pyarrow as pa
from duckdb import DuckDBPyRelation

from ssr_warehouse.estimates import comparisons, label_needs, levels, trends
from ssr_warehouse.estimates.inputs import build_question_estimators
from ssr_warehouse.statistics.frames import RelationRow, build_typed_table, replace_non_finite

COLUMNS = {
    "estimates_key": pa.int64(),
    "levels": pa.list_(pa.struct(levels.COLUMNS)),
    "comparisons": pa.list_(pa.struct(comparisons.COLUMNS)),
    "trends": pa.list_(pa.struct(trends.COLUMNS)),
    "label_needs": pa.list_(pa.struct(label_needs.COLUMNS)),
}


def build_estimate_table(
    questions: DuckDBPyRelation, responses: DuckDBPyRelation, segments: DuckDBPyRelation
) -> pa.Table:
    """Compute the estimates of `questions`, which are rows of int_estimate_hashes."""
    rows = []
    for question, estimator in build_question_estimators(questions, responses, segments):
        row: RelationRow = {"estimates_key": question["estimates_key"]}
        row["levels"] = replace_non_finite(levels.compute_estimate_rows(estimator))
        if question["is_primary"]:
            comparison_estimator = estimator.select_metrics(comparisons.COMPARISON_METRICS)
            comparison_rows = comparisons.compute_comparison_rows(comparison_estimator)
            row["comparisons"] = replace_non_finite(comparison_rows)
            row["trends"] = replace_non_finite(trends.compute_trend_rows(comparison_estimator))
        if estimator.is_human:
            need_rows = label_needs.compute_label_need_rows(estimator.select_metrics(["mean"]))
            row["label_needs"] = replace_non_finite(need_rows)
        rows.append(row)
    return build_typed_table(rows, COLUMNS)
