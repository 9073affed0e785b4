"""Test the paper's hypotheses for each LLM rater and SSR rater that rated the same responses."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product

import pandas as pd
import pyarrow as pa

from ssr_warehouse.statistics.frames import (
    RATER_PAIR_KEY_COLUMNS,
    SURVEY_KEY_COLUMNS,
    OutputRow,
    apply_per_group,
)
from ssr_warehouse.statistics.significance import (
    SignificanceResult,
    apply_holm_correction,
    run_kruskal_wallis_test,
    run_levene_test,
    run_mann_whitney_test,
    run_mcnemar_test,
    run_wilcoxon_test,
)

SCALE_KEY_COLUMNS = SURVEY_KEY_COLUMNS | {"scale_points": pa.int32()}
COLUMNS = {
    **{
        name: data_type
        for name, data_type in RATER_PAIR_KEY_COLUMNS.items()
        if name not in SCALE_KEY_COLUMNS
    },
    **dict.fromkeys(["hypothesis", "test", "kind", "effect_name", "detail"], pa.string()),
    "sample_size": pa.int64(),
    **dict.fromkeys(["statistic", "effect_size", "p_value", "adjusted_p_value"], pa.float64()),
    **dict.fromkeys(["clustered_p_value", "adjusted_clustered_p_value"], pa.float64()),
    "untested_reason": pa.string(),
}


def build_hypothesis_table(ratings: pd.DataFrame) -> pa.Table:
    """Return one row per survey, scale, source, pair of raters and hypothesis."""
    return apply_per_group(ratings, SCALE_KEY_COLUMNS, _run_scale_tests, COLUMNS)


def compute_modal_rating(ratings: pd.Series) -> float:
    """Return the mode. A tie goes to the mode nearest the mean, then to the lowest.

    The tie-break is independent of the reference rating, so it cannot inflate accuracy.
    """
    return float(min(ratings.mode(), key=lambda mode: abs(mode - ratings.mean())))


def _run_scale_tests(ratings: pd.DataFrame) -> Iterator[OutputRow]:
    """Yield the tests of one survey's `ratings` on one scale."""
    ratings_by_configuration = dict(iter(ratings.groupby("configuration")))

    def get_ratings_of_both_sources(rater_ratings: pd.DataFrame) -> pd.DataFrame:
        return ratings_by_configuration[rater_ratings["configuration"].iloc[0]]

    for source, source_ratings in ratings.groupby("source"):
        llm_ratings = _group_by_rater(source_ratings, "llm")
        ssr_ratings = _group_by_rater(source_ratings, "ssr")
        # A test between the two sources is run once, and reported under `generated`.
        accuracy_results = {}
        if source == "generated":
            accuracy_results = {
                rater_id: _run_accuracy_test(get_ratings_of_both_sources(rater_ratings))
                for rater_id, rater_ratings in (llm_ratings | ssr_ratings).items()
            }
        for llm_id, ssr_id in product(llm_ratings, ssr_ratings):
            paired_ratings = llm_ratings[llm_id].merge(
                ssr_ratings[ssr_id][["response_key", "rating"]],
                on="response_key",
                suffixes=("", "_ssr"),
            )
            if len(paired_ratings):
                keys = {"source": source, "rater_id": llm_id, "baseline_rater_id": ssr_id}
                rows = _run_pair_tests(
                    paired_ratings, accuracy_results.get(llm_id), accuracy_results.get(ssr_id)
                )
                yield from (keys | row for row in rows)
        if source == "generated":
            for ssr_id, rater_ratings in ssr_ratings.items():
                all_ratings = get_ratings_of_both_sources(rater_ratings)
                human_confidence = all_ratings.loc[all_ratings["source"] == "human", "confidence"]
                result = run_mann_whitney_test(rater_ratings["confidence"], human_confidence)
                row = _build_row("confidence_by_source", "mann_whitney", "exploratory", result)
                yield {"source": source, "rater_id": ssr_id} | row


def _group_by_rater(ratings: pd.DataFrame, method: str) -> dict[str, pd.DataFrame]:
    return dict(iter(ratings[ratings["method"] == method].groupby("rater_id")))


def _run_pair_tests(
    paired_ratings: pd.DataFrame,
    llm_accuracy_result: SignificanceResult | None,
    ssr_accuracy_result: SignificanceResult | None,
) -> list[OutputRow]:
    """Return one pair's confirmatory tests, with Holm's correction, and its exploratory test."""
    divergence = (paired_ratings["rating"] - paired_ratings["rating_ssr"]).astype(float)
    labelled = paired_ratings[paired_ratings["reference_rating"].notna()]
    # The paper's test of directional bias equals this test, because the reference rating cancels.
    divergence_result = run_wilcoxon_test(divergence, paired_ratings["sampling_unit_key"])
    variance_result = run_levene_test(
        labelled["rating"] - labelled["reference_rating"],
        labelled["rating_ssr"] - labelled["reference_rating"],
        labelled["sampling_unit_key"],
    )
    family = [
        ("rating_divergence", "wilcoxon", divergence_result),
        ("error_variance", "levene", variance_result),
        ("llm_accuracy_by_source", "mcnemar", llm_accuracy_result),
        ("ssr_accuracy_by_source", "mcnemar", ssr_accuracy_result),
    ]
    rows = [
        _build_row(hypothesis, test, "confirmatory", result)
        for hypothesis, test, result in family
        if result
    ]
    for column in ("p_value", "clustered_p_value"):
        apply_holm_correction(rows, column)
    persona_result = run_kruskal_wallis_test(divergence.abs(), paired_ratings["persona"])
    rows.append(
        _build_row("divergence_by_persona", "kruskal_wallis", "exploratory", persona_result)
    )
    return rows


def _run_accuracy_test(ratings: pd.DataFrame) -> SignificanceResult:
    """Test whether a case's modal rating is exact as often for generated text as for human text."""
    modal_ratings = (
        ratings.dropna(subset=["case_id", "reference_rating"])
        .groupby(["question_id", "case_id", "reference_rating", "source"])["rating"]
        .agg(compute_modal_rating)
        .unstack("source")
        .reindex(columns=["human", "generated"])
        .dropna()
    )
    reference = modal_ratings.index.get_level_values("reference_rating").to_numpy(float)
    return run_mcnemar_test(
        modal_ratings["human"] == reference, modal_ratings["generated"] == reference
    )


def _build_row(hypothesis: str, test: str, kind: str, result: SignificanceResult) -> OutputRow:
    keys = {"hypothesis": hypothesis, "test": test, "kind": kind}
    return keys | asdict(result) | {"detail": json.dumps(result.detail)}
