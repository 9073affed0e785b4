"""How often the published 95% intervals cover the writers' own figures, in seeded simulations."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from scipy import stats
from tabulate import tabulate

from ssr_ingest.storage.database import quote_literal
from ssr_warehouse.estimates.inputs import build_question_estimators
from ssr_warehouse.estimates.levels import compute_metric_rows
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import WAVE_ATTRIBUTE, Segment

LABEL_COUNTS = (20, 50, 150)
METRICS = ("mean", "top_box", "nps")
WAVE_COUNT = 3
# Whether the last wave holds more of the unhappy writers, and whether only the first is labelled.
DESIGNS = {"level": (False, False), "first wave": (False, True), "real fall": (True, True)}


def read_survey(state_directory: Path, survey_id: str) -> QuestionEstimator:
    """Read the estimator of a survey that has one question, with a reference for every response."""
    with duckdb.connect(state_directory / "warehouse.duckdb", read_only=True) as warehouse:
        questions, *others = (
            warehouse.table(f"main_intermediate.{name}")
            for name in (
                "int_estimate_hashes",
                "int_estimate_inputs_joined",
                "int_segment_members_joined",
            )
        )
        survey_questions = questions.filter(f"survey_id = {quote_literal(survey_id)}")
        ((_, estimator),) = build_question_estimators(survey_questions, *others, METRICS)
    return estimator


def check_text_only_coverage(survey: QuestionEstimator) -> Iterator[dict[str, object]]:
    true_values = survey.metric_matrix[survey.responses.reference].mean(axis=0)
    rows = compute_metric_rows(survey, survey.estimate_group(estimator="text_only"))
    for row, truth in zip(rows, true_values, strict=True):
        yield {name: row[name] for name in ("metric", "estimate", "ci_low", "ci_high")} | {
            "writers": truth,
            "is_covered": row["ci_low"] <= truth <= row["ci_high"],
        }


def simulate_coverage(
    survey: QuestionEstimator, label_count: int, design: str, draws: int
) -> pd.DataFrame:
    """Return one row per draw, group and metric. Waves are random, and segments are real."""
    generator, full_responses, results = (
        np.random.default_rng(label_count),
        survey.unadjusted_responses,
        [],
    )
    is_falling, is_first_only = DESIGNS[design]
    segments = [item for item in survey.segments if item.name == "segment"]
    for _ in range(draws):
        dissatisfaction = -stats.zscore(full_responses.reference) * is_falling
        is_last = (
            stats.rankdata(dissatisfaction / 3 + generator.normal(size=len(full_responses)))
            > len(full_responses) * 2 / 3
        )
        wave = np.where(is_last, WAVE_COUNT, generator.integers(1, WAVE_COUNT, len(full_responses)))
        sampling_frame = np.flatnonzero(
            full_responses.is_rated & ((wave == 1) | (not is_first_only))
        )
        sampled_indices = generator.choice(
            sampling_frame, min(label_count, len(sampling_frame)), replace=False
        )
        is_randomly_sampled = np.isin(np.arange(len(full_responses)), sampled_indices)
        reference = np.where(is_randomly_sampled, full_responses.reference, -1)
        responses = replace(
            full_responses, reference=reference, wave=wave, is_randomly_sampled=is_randomly_sampled
        )
        waves = [
            Segment(WAVE_ATTRIBUTE, str(number), np.flatnonzero(wave == number))
            for number in np.unique(wave)
        ]
        estimator = QuestionEstimator(survey.question, responses, [*segments, *waves], METRICS)
        groups = [("everyone", None, None), *(("wave", item, None) for item in waves)]
        for item in segments:
            groups += [("segment", item, None), ("segment and wave", item, waves[-1])]
        for grain, segment, subsegment in groups:
            group = estimator.estimate_group(segment, subsegment)
            if not estimator.is_too_small(group.row_indices):
                true_values = estimator.metric_matrix[
                    full_responses.reference[group.row_indices]
                ].mean(axis=0)
                rows = zip(compute_metric_rows(estimator, group), true_values, strict=True)
                results += [row | {"grain": grain, "truth": value} for row, value in rows]
    rows = pd.DataFrame(results)
    is_covered = rows["truth"].between(rows["ci_low"] - 1e-9, rows["ci_high"] + 1e-9)
    return rows.assign(is_covered=is_covered)


def compute_label_efficiency(
    survey: QuestionEstimator, rows: pd.DataFrame, label_count: int
) -> float:
    """Return the factor by which a plain t interval needs more labels for the same mean width."""
    overall_means = rows.query("grain == 'everyone' and metric == 'mean'")
    t_margin = (
        stats.t.ppf(0.975, label_count - 1) * survey.responses.reference.std() / label_count**0.5
    )
    return float((2 * t_margin / (overall_means["ci_high"] - overall_means["ci_low"]).mean()) ** 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("surveys", nargs="+", help="built surveys of one labelled question")
    parser.add_argument("--draws", type=int, default=400)
    arguments = parser.parse_args()
    levels, coverage = [], []
    for survey_id in arguments.surveys:
        survey = read_survey(arguments.home, survey_id)
        levels += [{"survey": survey_id} | row for row in check_text_only_coverage(survey)]
        for design in DESIGNS:
            for count in LABEL_COUNTS:
                rows = simulate_coverage(survey, count, design, arguments.draws)
                shares = rows.groupby(["grain", "metric"], sort=False)["is_covered"].mean()
                coverage.append(
                    {"survey": survey_id, "design": design, "labels": count}
                    | {"label efficiency": compute_label_efficiency(survey, rows, count)}
                    | {
                        grain: " ".join(f"{share:.1%}" for share in grain_shares)
                        for grain, grain_shares in shares.groupby("grain", sort=False)
                    }
                )
    print(tabulate(levels, "keys", "github", floatfmt=".3f"), end="\n\n")
    print(f"Coverage of: {', '.join(METRICS)}")
    print(tabulate(coverage, "keys", "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
