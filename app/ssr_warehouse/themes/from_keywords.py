"""Assign keyword themes to the answers that match a keyword, and to answers similar to those."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssr_ingest.theme_discovery.sample import (
    MIN_DOCUMENT_FREQUENCY,
    EmbeddedCorpus,
    FloatArray,
    normalize_vectors,
)
from ssr_ingest.theme_discovery.terms import BoolArray, match_phrases
from ssr_ingest.theme_discovery.topics import Topic
from ssr_warehouse.themes.features import (
    ZeroShotPrediction,
    estimate_null_distribution,
    multiply_fixed_point,
)

# An answer needs no keyword if this share of the sample's equally similar answers has one.
MIN_KEYWORD_PRECISION = 0.85
# The lower bound of that threshold, in standard deviations of unrelated answers.
MIN_Z_SCORE_THRESHOLD = 3.0


@dataclass(frozen=True)
class KeywordModel:
    keywords: Sequence[Sequence[str]]
    centroid: FloatArray
    prototypes: FloatArray
    offsets: FloatArray
    thresholds: FloatArray

    def __call__(self, answers: EmbeddedCorpus) -> ZeroShotPrediction:
        vectors = normalize_vectors(answers.vectors - self.centroid)
        z_scores = multiply_fixed_point(vectors, self.prototypes) + self.offsets
        has_theme = _match_keywords(answers, self.keywords) | (z_scores >= self.thresholds)
        return ZeroShotPrediction(has_theme, 0.6 * has_theme + 0.03 * z_scores, z_scores)


def fit_keyword_model(sample: EmbeddedCorpus, topics: Sequence[Topic]) -> KeywordModel:
    """Fit each of `topics` independently, so that one theme never affects another."""
    keywords = [topic.keywords for topic in topics]
    hits, vectors = (
        _match_keywords(sample, keywords),
        normalize_vectors(sample.vectors - sample.centroid),
    )
    for column, topic in enumerate(topics):
        hits[list(topic.example_indices), column] = True
    sums = multiply_fixed_point(hits.T.astype(float), sample.topic_vectors)
    prototypes = normalize_vectors(sums).T
    centres, spreads = estimate_null_distribution(multiply_fixed_point(vectors, prototypes))
    prototypes, offsets = prototypes / spreads, -centres / spreads
    z_scores = multiply_fixed_point(vectors, prototypes) + offsets
    # Later answers are not part of the prototype, so subtract each sample answer's contribution.
    self_similarity = (vectors * sample.topic_vectors).sum(axis=1, keepdims=True)
    z_scores -= hits * self_similarity / np.maximum(np.linalg.norm(sums, axis=1), 1) / spreads
    thresholds = [_select_threshold(*columns) for columns in zip(z_scores.T, hits.T, strict=True)]
    return KeywordModel(keywords, sample.centroid, prototypes, offsets, np.array(thresholds))


def _match_keywords(answers: EmbeddedCorpus, keywords: Sequence[Sequence[str]]) -> BoolArray:
    matches = match_phrases(
        answers.stems, [keyword for topic_keywords in keywords for keyword in topic_keywords]
    )
    parts = np.split(
        matches, np.cumsum([len(topic_keywords) for topic_keywords in keywords])[:-1], axis=1
    )
    return np.column_stack([part.any(axis=1) for part in parts])


def _select_threshold(z_scores: FloatArray, hits: BoolArray) -> float:
    if hits.sum() < MIN_DOCUMENT_FREQUENCY:
        return np.inf
    order = np.argsort(-z_scores, kind="stable")
    is_precise = np.cumsum(hits[order]) >= MIN_KEYWORD_PRECISION * np.arange(1, len(hits) + 1)
    lowest = z_scores[order][is_precise & hits[order]].min(initial=np.inf)
    # High precision in the top ranks would otherwise lower the threshold to unrelated answers.
    return float(max(lowest, np.quantile(z_scores[hits], 0.25), MIN_Z_SCORE_THRESHOLD))
