"""Write the report's sentences on rater accuracy and on the method."""

from collections.abc import Iterator
from typing import Any

from ssr_warehouse.report.data import filter_rows


def describe_accuracy(survey: dict[str, Any]) -> Iterator[str]:
    for row in filter_rows(survey["accuracy"], rater_id=survey["primary_rater"]):
        bias = f"{abs(row['bias']):.2f} points {'high' if row['bias'] > 0 else 'low'}"
        bias = "neither high nor low" if bias.startswith("0.00") else bias
        yield (
            f"On {row['scored_count']:,} {row['source']} answers with a reference on a "
            f"{row['scale_points']}-point scale, the rating from "
            f"text is exactly right for {row['exact_share']:.0%} and within a point for "
            f"{row['within_one_share']:.0%}. On average it reads {bias}."
        )
    for row in filter_rows(survey["compression"], method="llm")[:1]:
        yield (
            f"With the LLM {row['model']} as the rater and “{row['baseline_rater_id']}” as the "
            f"baseline: {row['verdict']}"
        )


def describe_method(survey: dict[str, Any]) -> str:
    estimators = {row["estimator"] for row in survey["estimates"] if row["source"] == "human"}
    sentences: list[Any] = [
        *_describe_rater(survey),
        survey["estimates"]
        and "Estimates are weighted means, with 95% intervals clustered by respondent.",
        "text_only" in estimators
        and "Those from text alone allow for the rater's bias on other surveys. Comparisons "
        "within a question leave that bias out.",
        "ppi" in estimators
        and "Where some answers had reference ratings, the others were debiased by "
        "prediction-powered inference.",
        "labels_only" in estimators
        and "Where all answers had a reference rating, those were used.",
        survey["themes"]
        and "Themes were assigned by a program, from each answer's words and meaning. An answer "
        "can have several, or none.",
        "Comparisons between groups were corrected by Holm's method.",
    ]
    return " ".join(filter(None, sentences))


def _describe_rater(survey: dict[str, Any]) -> Iterator[str]:
    if not survey["estimates"]:
        return
    for rater in filter_rows(survey["raters"], rater_id=survey["primary_rater"]):
        is_ssr = rater["method"] == "ssr"
        method_name = "Semantic Similarity Rating (Maier et al., 2025; Vera Pichardo, 2026)"
        yield (
            f"Free-text answers (N = {survey['response_count']:,}) were rated by "
            f"{method_name if is_ssr else 'the LLM ' + rater['model']} with ssr-warehouse, "
            f"methodology version {rater['methodology_version']}."
        )
        if is_ssr:
            yield (
                f"Answers and anchor statements for each scale point were embedded with "
                f"{rater['model']}, and their cosine similarities were mapped to a distribution "
                "over the scale."
            )
        if rater["level_temperature"]:
            yield (
                "The model read each answer with its question and end labels, and was fitted on "
                f"{rater['fitted_on']}."
            )
        yield "Answers without a ratable opinion received no rating."
