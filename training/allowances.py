"""Measure a preset's bias between surveys, and write it into seeds/raters/allowances.csv."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from ssr_ingest.config.project import get_seed_path
from ssr_ingest.embeddings.presets import PRESETS
from ssr_warehouse.estimates.estimators import adjust_for_prior_shift
from trial_surveys import rate_trial_surveys

KEYS = ["model", "is_adapted"]


def compute_biases(survey: pd.DataFrame) -> pd.Series:
    """Return the text-only estimate minus the true value, as a share of each metric's range."""
    probabilities = np.stack(survey["probabilities"])
    if survey["is_adapted"].all():
        probabilities = adjust_for_prior_shift(probabilities)
    positions = np.linspace(0, 1, probabilities.shape[1])
    metrics = {
        "mean": positions,
        "top_box": positions == 1,
        "top_two_box": positions >= positions[-2],
        "nps": ((positions > 0.85).astype(int) - (positions < 0.65)) / 2,
    }
    return pd.Series(
        {
            name: (probabilities @ scores - scores[survey["reference"]]).mean()
            for name, scores in metrics.items()
        }
    )


def compute_bias_margins(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the 95% prediction limit for the bias of a new survey, assuming a mean bias of 0."""
    biases = pd.DataFrame(
        {
            key: compute_biases(survey_ratings)
            for key, survey_ratings in ratings.groupby([*KEYS, "question_id"])
        }
    ).T.rename_axis([*KEYS, "survey"])
    print(biases.round(3))
    squares = np.square(biases).groupby(KEYS)
    margins = np.sqrt(squares.mean()) * stats.t.ppf(0.975, squares.count())
    margins["share"] = margins[["top_box", "top_two_box"]].max(axis=1)
    return margins[["mean", "share", "nps"]].clip(upper=1).round(3).add_suffix("_allowance")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument(
        "public", type=Path, help="the directory of public sets; see docs/training.md"
    )
    arguments = parser.parse_args()
    margins = compute_bias_margins(rate_trial_surveys(arguments.public, arguments.preset))
    path = get_seed_path("allowances")
    margins.combine_first(pd.read_csv(path, index_col=KEYS)).to_csv(path)


if __name__ == "__main__":
    main()
