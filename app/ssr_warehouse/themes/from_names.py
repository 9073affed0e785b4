"""Assign themes by name, with a model that is self-trained on the answers nearest to each name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from ssr_ingest.theme_discovery.sample import (
    SENTIMENTS,
    EmbeddedCorpus,
    FloatArray,
    normalize_vectors,
)
from ssr_ingest.theme_discovery.terms import filter_topic_terms, get_word_list_stems, stem_text
from ssr_warehouse.themes.features import (
    FeatureExtractor,
    LinearModel,
    TextFeatures,
    ZeroShotPrediction,
    estimate_null_distribution,
)

# Z-scores are in standard deviations of unrelated answers. These are the weights of shared terms,
# of the cosine to a background text, and of the previous iteration's model.
TERM_OVERLAP_WEIGHT, BACKGROUND_WEIGHT, SELF_TRAINING_WEIGHT = 0.3, 6.0, 8.0
# An answer below this z-score for every name is on a topic that the codebook lacks.
MIN_NAME_Z_SCORE = 1.75
SELF_TRAINING_ITERATION_COUNT, RIDGE_PENALTY = 3, 3.0
# An answer has its likeliest theme, and any other that is this likely.
SECONDARY_THEME_THRESHOLD = 0.25
# The name's z-score keeps a weight, for a topic that was absent when the model was fitted. The
# weight is higher for a small sample.
NAME_WEIGHT, NAME_PRIOR_RESPONSE_COUNT = 0.025, 10


@dataclass(frozen=True)
class NameModel:
    z_score_model: LinearModel
    likelihood_model: LinearModel
    # Shape (classes, themes). Classes: the named topics, the three sentiments, and any other topic.
    class_theme_matrix: Any
    name_weight: float

    def __call__(self, features: TextFeatures) -> ZeroShotPrediction:
        learned_likelihood, z_scores = self.likelihood_model(features), self.z_score_model(features)
        z_scores = np.pad(z_scores, [(0, 0), (0, len(SENTIMENTS) + 1)])
        likelihood = learned_likelihood + self.name_weight * z_scores
        is_picked = (likelihood == likelihood.max(axis=1, keepdims=True)) | (
            learned_likelihood > SECONDARY_THEME_THRESHOLD
        )
        return ZeroShotPrediction(
            is_picked @ self.class_theme_matrix,
            self._sum_by_theme(likelihood),
            self._sum_by_theme(z_scores),
        )

    def _sum_by_theme(self, values: FloatArray) -> FloatArray:
        return np.column_stack(
            [
                values[:, class_mask].cumsum(axis=1)[:, -1]
                for class_mask in self.class_theme_matrix.T
            ]
        )


def get_general_sentiment(name: str) -> str | None:
    """Return the sentiment of a `name` with no topic term, such as "General praise", else None."""
    stems = set(stem_text(name))
    if filter_topic_terms(stems) or not stems & get_word_list_stems(
        "praise", "complaint", "remark"
    ):
        return None
    if stems & {"no", "not"} and stems & get_word_list_stems("praise", "complaint"):
        return "complaint" if stems & get_word_list_stems("praise") else "praise"
    return next(
        (
            sentiment
            for sentiment in ("complaint", "praise")
            if stems & get_word_list_stems(sentiment)
        ),
        "neutral",
    )


def fit_name_model(
    sample: EmbeddedCorpus,
    feature_extractor: FeatureExtractor,
    names: Sequence[str],
    wordings: EmbeddedCorpus,
) -> NameModel:
    """`wordings` has each name with its description, and the vector of a statement about it."""
    features, sentiments = (
        feature_extractor(sample),
        [get_general_sentiment(name) for name in names],
    )
    topic_indices = [index for index, sentiment in enumerate(sentiments) if sentiment is None]
    words = feature_extractor.compute_tfidf(wordings.stems)[topic_indices]
    z_score_model = _build_z_score_model(
        features, words, wordings.vectors[topic_indices], sample.background_vectors["subject"]
    )
    background_similarities = [
        features.vectors
        @ normalize_vectors(sample.background_vectors[sentiment] - sample.centroid).T
        for sentiment in SENTIMENTS
    ]
    initial_logits = np.column_stack(
        [
            z_score_model(features),
            *(BACKGROUND_WEIGHT * cosines.max(axis=1) for cosines in background_similarities),
            np.full(len(sample.texts), MIN_NAME_Z_SCORE),
        ]
    )
    similarities = features.compute_gram_matrix()
    ridge = cho_factor(similarities + RIDGE_PENALTY * np.eye(len(initial_logits)))
    logits = 2 * initial_logits
    for _ in range(SELF_TRAINING_ITERATION_COUNT):
        probabilities = softmax(logits, axis=1)
        dual_weights = cho_solve(ridge, probabilities - probabilities.mean(axis=0))
        logits = initial_logits + SELF_TRAINING_WEIGHT * (
            similarities @ dual_weights + probabilities.mean(axis=0)
        )
    likelihood_model = features.build_linear_model(dual_weights, probabilities.mean(axis=0))
    return NameModel(
        z_score_model,
        likelihood_model,
        _build_class_theme_matrix(sentiments),
        NAME_WEIGHT + NAME_PRIOR_RESPONSE_COUNT / len(initial_logits),
    )


def _build_z_score_model(
    features: TextFeatures, words: Any, vectors: FloatArray, other_names: FloatArray
) -> LinearModel:
    if not len(vectors):
        return LinearModel(vectors.T, words.T.toarray(), np.zeros(0))
    # Remove the component that all names share. `other_names` make that possible for one theme.
    directions = normalize_vectors(vectors - np.vstack([vectors, other_names]).mean(axis=0)).T
    centres, spreads = estimate_null_distribution(features.vectors @ directions)
    # One name's spread is a noisy measure, so shrink it halfway to the mean spread.
    spreads = np.sqrt(spreads * spreads.mean())
    shared = (features.tfidf @ words.T).toarray()
    on_words = words.T.toarray() * TERM_OVERLAP_WEIGHT / max(shared.std(), 0.03)
    return LinearModel(directions / spreads, on_words, -centres / spreads)


def _build_class_theme_matrix(sentiments: list[str | None]) -> Any:
    """Map classes to themes. A sentiment that has no theme maps to "Other", if there is one."""
    topic_rows = np.eye(len(sentiments), dtype=bool)[
        [sentiment is None for sentiment in sentiments]
    ]
    target_sentiments = [
        sentiment if sentiment in sentiments else "neutral" for sentiment in SENTIMENTS
    ]
    # Without "Other", a neutral answer counts as praise.
    if "neutral" not in sentiments:
        target_sentiments[SENTIMENTS.index("neutral")] = "praise"
    return np.vstack(
        [
            topic_rows,
            [
                [sentiment == target for sentiment in sentiments]
                for target in (*target_sentiments, "neutral")
            ],
        ]
    )
