"""Accuracy of the raters on data that nothing was fitted on, with 95% intervals."""

import argparse
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from scipy import stats
from tabulate import tabulate

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.pipeline.ingest import RunRequest
from ssr_warehouse.pipeline.run import run_pipeline
from stars import STAR_MODEL, predict_star_ratings

FRESH_BATCH_DIRECTORY = Path(__file__).with_name("fresh")
LABEL_COUNT = 200
MEASURES = {
    "exact": lambda rating, expected, reference: np.mean(rating == reference),
    "within one": lambda rating, expected, reference: np.mean(abs(rating - reference) <= 1),
    "MAE": lambda rating, expected, reference: np.mean(abs(rating - reference)),
    "Spearman": lambda rating, expected, reference: stats.spearmanr(expected, reference).statistic,
}


def read_csv(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def copy_batch(source: Path, directory: Path, label_count: int | None = None) -> Path:
    """Copy a batch without its custom anchors, keeping only `label_count` references if given."""
    directory.mkdir()
    for name in ("questions.csv", "responses.csv", "llm_ratings.csv"):
        if (source / name).exists():
            table = read_csv(source / name)
            if label_count and name == "responses.csv":
                labelled_index = table.sample(label_count, random_state=0).index
                table.loc[table.index.difference(labelled_index), "reference_rating"] = ""
            table.to_csv(directory / name, index=False)
    return directory


def summarize_ratings(ratings: pd.DataFrame) -> dict[str, str]:
    """Compute each measure with a bootstrap interval, formatted for a table."""
    rated = ratings.dropna(subset="rating")
    row = {"rows": len(ratings), "unrated": f"{1 - len(rated) / len(ratings):.1%}"}
    if ratings["lowest"].notna().all():
        return row | {"in range": f"{is_in_range(ratings).mean():.3f}"}
    if len(rated) < 20:
        return row
    columns = [rated[name].to_numpy(float) for name in ("rating", "expected_rating", "truth")]
    for name, measure in MEASURES.items():
        low, high = stats.bootstrap(
            columns,
            measure,
            paired=True,
            vectorized=False,
            n_resamples=400,
            method="percentile",
            rng=0,
        ).confidence_interval
        row[name] = f"{measure(*columns):.3f} ({low:.2f}-{high:.2f})"
    bias = (rated["expected_rating"] - rated["truth"]).mean()
    return row | {"bias": f"{bias:+.2f}", "confidence": f"{rated['confidence'].mean():.3f}"}


def is_in_range(ratings: pd.DataFrame) -> pd.Series:
    """Compare ratings with a batch's `lowest` and `highest` acceptable rating."""
    is_right = ratings["rating"].astype(float).between(ratings["lowest"], ratings["highest"])
    return is_right | (ratings["rating"].isna() & ratings["may_abstain"])


def read_true_ratings(source: Path) -> pd.DataFrame:
    rows = read_csv(source / "responses.csv")
    ratings = rows.reindex(columns=["reference_rating", "lowest", "highest"]).apply(pd.to_numeric)
    return rows[["question_id", "response_id"]].assign(
        truth=ratings["reference_rating"],
        lowest=ratings["lowest"],
        highest=ratings["highest"],
        may_abstain=rows.get("may_abstain") == "true",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, help="batch directories with references")
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--home", type=Path, help="keeps the vectors for the next run")
    parser.add_argument("--stars", action="store_true", help=f"also rate with {STAR_MODEL}")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        directory, true_ratings, paths = Path(name), [], []
        for source in [FRESH_BATCH_DIRECTORY, *arguments.batches]:
            truth, variants = read_true_ratings(source), {source.name: None}
            if len(truth) >= 5 * LABEL_COUNT:
                variants[f"{source.name}, {LABEL_COUNT} labels"] = LABEL_COUNT
            for survey, label_count in variants.items():
                paths.append(copy_batch(source, directory / survey, label_count))
                true_ratings.append(truth.assign(survey_id=survey))
        state = WarehousePaths.from_directory(arguments.home or directory / "home")
        run_pipeline(state, RunRequest(tuple(paths), overrides={"local_model": arguments.preset}))
        with duckdb.connect(state.current_link / "marts.duckdb", read_only=True) as marts:
            ratings = marts.sql("from fct_ratings").df()
            if arguments.stars:
                responses = marts.sql(
                    """
                    select survey_id, question_id, response_id, source, responses.text,
                        questions.family, questions.scale_min, questions.scale_max
                    from dim_responses as responses
                    join dim_questions as questions using (survey_id, question_id)
                    """
                )
                ratings = pd.concat([ratings, predict_star_ratings(responses.df())])
            ratings = ratings.merge(pd.concat(true_ratings))
            correlations = marts.sql(
                """
                select
                    survey_id, source, rater_id, baseline_rater_id, paired_count,
                    printf('%.2f (%.2f to %.2f)', error_correlation, error_correlation_ci_low,
                        error_correlation_ci_high) as error_correlation
                from fct_compression join dim_raters using (rater_id)
                where method = 'llm' and paired_count > 100 order by all
                """
            ).df()

    # With few labels, only `calibrated` is of interest, and only on the rows that had none.
    is_label_variant = ratings["survey_id"].str.endswith(" labels")
    is_held_out = (ratings["rater_id"] == "calibrated") & ratings["reference_rating"].isna()
    is_shown = ratings["rater_id"].isin(["default", "paper", "stars"])
    ratings = ratings[is_held_out.where(is_label_variant, is_shown)]
    keys = ["survey_id", "source", "rater_id"]
    rows = [
        dict(zip(keys, key, strict=True)) | summarize_ratings(group)
        for key, group in ratings.groupby(keys)
    ]
    print(tabulate(rows, "keys", "github"), end="\n\n")
    print(tabulate(correlations, "keys", "github", showindex=False))


if __name__ == "__main__":
    main()
