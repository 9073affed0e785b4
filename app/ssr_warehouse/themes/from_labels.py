"""Fit themes to labelled answers, starting from the zero-shot predictions."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ssr_ingest.theme_discovery.sample import FloatArray, normalize_vectors
from ssr_ingest.theme_discovery.terms import BoolArray
from ssr_warehouse.themes.features import (
    LinearModel,
    TextFeatures,
    ZeroShotPrediction,
    multiply_fixed_point,
)

# The weight of the zero-shot prediction, whose residuals the regressions fit.
ZERO_SHOT_WEIGHT = 0.7
# One regression sees every detail. The other sees the directions in which answers differ most,
# each weighted by this power of its variance.
FULL_RIDGE_PENALTY, PCA_RIDGE_PENALTY, PCA_VARIANCE_EXPONENT = 1.5, 2.0, 0.35
# The threshold that maximises F1 is about half of F1. An answer's likeliest theme needs less.
DECISION_THRESHOLD, TOP_THEME_THRESHOLD = 0.38, 0.25
MIN_REPRESENTATIVE_LABEL_COUNT = 50
# The limit on the squared distance between the labelled and sample centroids, relative to chance.
MAX_CENTROID_DRIFT_RATIO = 3.0


@dataclass(frozen=True)
class LabelModel:
    principal_axes: FloatArray
    full_ridge: LinearModel
    pca_ridge: LinearModel
    log_base_rates: FloatArray
    # Two logistic regressions that all themes share, each with its intercept last. The first weighs
    # a theme's evidence, and the second the competing themes, in so far as themes are exclusive.
    stacking_weights: FloatArray
    competition_weights: FloatArray

    def __call__(
        self, features: TextFeatures, zero_shot: ZeroShotPrediction
    ) -> tuple[BoolArray, FloatArray]:
        prior_scores, pca_features = (
            ZERO_SHOT_WEIGHT * zero_shot.likelihood,
            _project_features(features, self.principal_axes),
        )
        return self.classify_scores(
            (prior_scores + self.full_ridge(features), prior_scores + self.pca_ridge(pca_features)),
            zero_shot,
        )

    def classify_scores(
        self, scores: tuple[FloatArray, FloatArray], zero_shot: ZeroShotPrediction
    ) -> tuple[BoolArray, FloatArray]:
        logits = _compute_logits(
            _build_stacking_features(scores, zero_shot, self.log_base_rates), self.stacking_weights
        )
        probabilities = expit(
            _compute_logits(_build_competition_features(logits), self.competition_weights)
        )
        is_best = probabilities == probabilities.max(axis=1, keepdims=True)
        return probabilities > np.where(
            is_best, TOP_THEME_THRESHOLD, DECISION_THRESHOLD
        ), probabilities


def fit_label_model(
    features: TextFeatures, zero_shot: ZeroShotPrediction, labels: BoolArray, sample: TextFeatures
) -> tuple[LabelModel, tuple[FloatArray, FloatArray]]:
    """Also returns each labelled answer's two scores, from fits that left it out."""
    variances, axes = np.linalg.eigh(sample.vectors.T @ sample.vectors)
    axes = axes * (np.maximum(variances, 0) / max(variances[-1], 1e-12)) ** PCA_VARIANCE_EXPONENT
    residuals = labels - ZERO_SHOT_WEIGHT * zero_shot.likelihood
    full_ridge, full_errors = fit_kernel_ridge(features, residuals, FULL_RIDGE_PENALTY)
    pca_ridge, pca_errors = fit_kernel_ridge(
        _project_features(features, axes), residuals, PCA_RIDGE_PENALTY
    )
    held_out = labels - full_errors, labels - pca_errors
    base_rates = np.log((labels.sum(axis=0) + 1) / (len(labels) + 2))
    stacking_features = _build_stacking_features(held_out, zero_shot, base_rates)
    stacking_weights = _fit_logistic_regression(stacking_features, labels)
    competition_weights = _fit_logistic_regression(
        _build_competition_features(_compute_logits(stacking_features, stacking_weights)), labels
    )
    return LabelModel(
        axes, full_ridge, pca_ridge, base_rates, stacking_weights, competition_weights
    ), held_out


def fit_kernel_ridge(
    features: TextFeatures, targets: FloatArray, penalty: float
) -> tuple[LinearModel, FloatArray]:
    """Return the fit and its leave-one-out errors. The kernel's constant is the intercept."""
    inverse = np.linalg.inv(features.compute_gram_matrix() + 1 + penalty * np.eye(len(targets)))
    dual_weights = inverse @ targets
    return features.build_linear_model(
        dual_weights, dual_weights.sum(axis=0)
    ), dual_weights / np.diag(inverse)[:, None]


def is_representative(labelled: TextFeatures, sample: TextFeatures) -> bool:
    """Whether the labelled answers can show how common each theme is."""
    count = len(labelled.vectors)
    gap = labelled.vectors.mean(axis=0) - sample.vectors.mean(axis=0)
    by_chance = 1 / count + 1 / len(sample.vectors)
    return count >= MIN_REPRESENTATIVE_LABEL_COUNT and bool(
        gap @ gap < MAX_CENTROID_DRIFT_RATIO * by_chance
    )


def _project_features(features: TextFeatures, axes: FloatArray) -> TextFeatures:
    return TextFeatures(
        normalize_vectors(multiply_fixed_point(features.vectors, axes)), features.tfidf[:, :0]
    )


def _build_stacking_features(
    scores: tuple[FloatArray, FloatArray], zero_shot: ZeroShotPrediction, base_rates: FloatArray
) -> FloatArray:
    total = scores[0] + scores[1]
    behind = total - total.max(axis=1, keepdims=True)
    columns = (*scores, behind, zero_shot.likelihood, zero_shot.z_scores, base_rates)
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def _build_competition_features(logits: FloatArray) -> FloatArray:
    probabilities = expit(logits)
    # A running sum adds in one order, whatever the shape of the batch.
    others = probabilities.cumsum(axis=1)[:, -1:] - probabilities
    return np.stack([logits, np.log(others + 0.05)], axis=-1)


def _fit_logistic_regression(columns: FloatArray, labels: BoolArray) -> FloatArray:
    from sklearn.linear_model import LogisticRegression

    fit = LogisticRegression(alpha=0.1, max_iter=500)
    fit.fit(columns.reshape(labels.size, -1), labels.ravel())
    return np.append(fit.coef_, fit.intercept_)


def _compute_logits(columns: FloatArray, weights: FloatArray) -> FloatArray:
    return np.asarray((columns * weights[:-1]).cumsum(axis=-1)[..., -1] + weights[-1])
