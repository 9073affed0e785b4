"""Calibrate the default rater on a question's labels: ridge regression, then an ordered logit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation
from scipy import special, stats

from ssr_warehouse.statistics.arrays import Float64Array, IntegerArray
from ssr_warehouse.statistics.frames import OutputRow, apply_per_group

COLUMNS = {
    "fold": pa.int64(),
    "is_used": pa.bool_(),
    **dict.fromkeys(["slope", "default_score", "corrected_score"], pa.float64()),
    **dict.fromkeys(["weights", "level_weights"], pa.list_(pa.float32())),
    "thresholds": pa.list_(pa.float64()),
}
# Each block of features is scaled to a total variance of 1, so the largest penalty shrinks its
# weights to about 0.
RIDGE_PENALTIES = np.logspace(-0.5, 4, 19)
# The default rater's expected rating is multiplied by this, so it is practically unpenalised.
UNPENALISED_FEATURE_SCALE = 1e4
MIN_FOLD_COUNT = 3
# The `fold` of the model that is fitted on all labels.
FULL_MODEL_FOLD = -1


@dataclass(frozen=True)
class OrderedLogitModel:
    """A proportional-odds model. `thresholds` starts at -inf and ends at inf."""

    coefficients: Float64Array
    thresholds: Float64Array

    def predict_probabilities(self, features: Float64Array) -> Float64Array:
        cumulative_probabilities: Float64Array = special.expit(
            self.thresholds - (features @ self.coefficients)[:, None]
        )
        return np.diff(cumulative_probabilities)


def build_calibration_table(labels: DuckDBPyRelation) -> pa.Table:
    """Return one row per `fit_key` and fold of `labels`."""
    frame = labels.order("fit_key, response_key").df()
    return apply_per_group(frame, {"fit_key": pa.int64()}, fit_calibration, COLUMNS)


def fit_calibration(labels: pd.DataFrame) -> Iterator[OutputRow]:
    """Yield the model that is fitted on all `labels`, then one per held-out fold.

    `is_used` is true if they beat the default rater's ranked probability score out of fold.
    """
    reference, folds = labels["reference"].to_numpy(int), labels["fold"].to_numpy()
    point_count = int(labels["scale_points"].iloc[0])
    default_probabilities = np.stack(labels["probabilities"])
    default_scores = compute_ranked_probability_scores(default_probabilities, reference)
    default_score = default_scores.mean()
    if len(set(folds)) < MIN_FOLD_COUNT:
        yield {"fold": FULL_MODEL_FOLD, "is_used": False, "default_score": default_score}
        return

    penalised_blocks = [
        np.stack(labels["vector"]).astype(float),
        default_probabilities.astype(float),
    ]
    blocks = [labels[["expected"]].to_numpy(float), *penalised_blocks]
    block_widths = [block.shape[1] for block in blocks]
    block_scales = [
        1 / UNPENALISED_FEATURE_SCALE,
        *(np.sqrt(block.var(axis=0).sum()) or 1 for block in penalised_blocks),
    ]
    features, feature_scales = np.hstack(blocks), np.repeat(block_scales, block_widths)

    models = {}
    held_out_probabilities = np.zeros((len(labels), point_count))
    for fold in [FULL_MODEL_FOLD, *np.unique(folds)]:
        is_training_row = folds != fold
        models[fold] = model = fit_ordered_logit(
            features[is_training_row], feature_scales, reference[is_training_row], point_count
        )
        is_held_out = ~is_training_row
        held_out_probabilities[is_held_out] = model.predict_probabilities(features[is_held_out])
    corrected_scores = compute_ranked_probability_scores(held_out_probabilities, reference)
    # The one-standard-error rule: a smaller improvement could be sampling error.
    improvements = default_scores - corrected_scores
    is_better = improvements.mean() > stats.sem(improvements)
    for fold, model in models.items():
        (slope,), vector_weights, level_weights = np.split(
            model.coefficients, np.cumsum(block_widths)[:-1]
        )
        yield {
            "fold": fold,
            "is_used": is_better,
            "default_score": default_score,
            "corrected_score": corrected_scores.mean(),
            "slope": slope,
            "thresholds": model.thresholds,
            "weights": vector_weights,
            "level_weights": level_weights,
        }


def fit_ordered_logit(
    features: Float64Array, feature_scales: Float64Array, reference: IntegerArray, point_count: int
) -> OrderedLogitModel:
    """Fit a ridge regression of `reference`, then an ordered logit on its leave-one-out output.

    The result combines the two, and takes unscaled `features`.
    """
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    weights, held_out_predictions = _fit_ridge(features / feature_scales, reference.astype(float))
    weights /= feature_scales
    intercept = reference.mean() - features.mean(axis=0) @ weights
    # One correct pseudo-observation per scale point gives every point a nonzero probability. One
    # incorrect one at each end prevents perfect separation, which keeps the fit finite.
    points = np.arange(point_count)
    model = OrderedModel(
        np.concatenate([reference, points, points[[0, -1]]]),
        np.concatenate([held_out_predictions, points, points[[1, -2]]])[:, None],
        distr="logit",
    )
    # Equal to scipy.stats.logistic.cdf, without the argument checks that dominate its run time.
    model.cdf = special.expit
    # A fit that has not converged needs no warning, because every fit is validated out of fold.
    parameters = model.fit(
        method="bfgs", disp=False, maxiter=100, skip_hessian=True, warn_convergence=False
    ).params
    slope = parameters[0]
    thresholds = model.transform_threshold_params(parameters) - slope * intercept
    return OrderedLogitModel(weights * slope, thresholds)


def compute_ranked_probability_scores(
    probabilities: Float64Array, reference: IntegerArray
) -> Float64Array:
    """Return each row's ranked probability score (RPS). Lower is better."""
    reference_cdf = np.arange(probabilities.shape[1]) >= reference[:, None]
    return np.asarray(np.square(probabilities.cumsum(axis=1) - reference_cdf).sum(axis=1))


def _fit_ridge(features: Float64Array, target: Float64Array) -> tuple[Float64Array, Float64Array]:
    """Return the ridge weights and the leave-one-out predictions, from one SVD.

    The penalty is the one in RIDGE_PENALTIES with the lowest leave-one-out squared error.
    """
    left_vectors, singular_values, right_vectors = np.linalg.svd(
        features - features.mean(axis=0), full_matrices=False
    )
    centered_target = target - target.mean()
    projected_target = left_vectors.T @ centered_target
    # These four have one row per penalty.
    shrinkage = singular_values**2 / (singular_values**2 + RIDGE_PENALTIES[:, None])
    leverage = shrinkage @ (left_vectors**2).T + 1 / len(target)
    residuals = centered_target - (shrinkage * projected_target) @ left_vectors.T
    held_out_residuals = residuals / np.maximum(1 - leverage, 1e-6)
    best_index = np.square(held_out_residuals).mean(axis=1).argmin()
    penalty = RIDGE_PENALTIES[best_index]
    component_weights = singular_values / (singular_values**2 + penalty) * projected_target
    return right_vectors.T @ component_weights, target - held_out_residuals[best_index]
