"""What a theme's model sees of an answer: its vector, and its words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from ssr_ingest.theme_discovery.sample import EmbeddedCorpus, FloatArray, normalize_vectors
from ssr_ingest.theme_discovery.terms import BoolArray, filter_topic_terms

FIXED_POINT_SCALE = 2.0**18
# Where most answers are the same few words, their cosines show no spread at all.
MIN_COSINE_SD = 0.03


class ZeroShotPrediction(NamedTuple):
    """Predictions made without labels. Each array has the shape (answers, themes)."""

    has_theme: BoolArray
    likelihood: FloatArray
    z_scores: FloatArray

    def select_themes(self, chosen: BoolArray) -> ZeroShotPrediction:
        return ZeroShotPrediction(
            self.has_theme[:, chosen], self.likelihood[:, chosen], self.z_scores[:, chosen]
        )


@dataclass(frozen=True)
class TextFeatures:
    vectors: FloatArray
    tfidf: Any

    def compute_gram_matrix(self) -> FloatArray:
        return np.asarray(self.vectors @ self.vectors.T + (self.tfidf @ self.tfidf.T).toarray())

    def build_linear_model(self, dual_weights: FloatArray, offset: FloatArray) -> LinearModel:
        """The model that scores an answer by its similarities to these, times `amounts`."""
        return LinearModel(self.vectors.T @ dual_weights, self.tfidf.T @ dual_weights, offset)


@dataclass(frozen=True)
class LinearModel:
    """One column for each theme."""

    vector_weights: FloatArray
    term_weights: FloatArray
    intercept: FloatArray

    def __call__(self, features: TextFeatures) -> FloatArray:
        dense = multiply_fixed_point(features.vectors, self.vector_weights)
        return np.asarray(dense + features.tfidf @ self.term_weights + self.intercept)


class FeatureExtractor:
    """Centres vectors, and weighs words by their rarity, as the sample has them."""

    def __init__(self, sample: EmbeddedCorpus, required_terms: Sequence[str] = ()) -> None:
        document_counts = Counter(
            term for text_stems in sample.stems for term in filter_topic_terms(text_stems)
        )
        terms = sorted(
            {term for term, count in document_counts.items() if count > 1} | set(required_terms)
        )
        self._term_indices = {term: index for index, term in enumerate(terms)}
        self._idf = 1 + np.log(
            (1 + len(sample.texts)) / np.array([1 + document_counts[t] for t in terms])
        )
        self._centroid = sample.centroid

    def __call__(self, answers: EmbeddedCorpus) -> TextFeatures:
        return TextFeatures(
            normalize_vectors(answers.vectors - self._centroid), self.compute_tfidf(answers.stems)
        )

    def compute_tfidf(self, stems: Sequence[Sequence[str]]) -> Any:
        rows = [
            sorted(self._term_indices[term] for term in self._term_indices.keys() & text_stems)
            for text_stems in stems
        ]
        row_indices = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        columns = np.array([index for row in rows for index in row], int)
        values = self._idf[columns]
        values = values / np.sqrt(np.bincount(row_indices, values**2))[row_indices]
        return sparse.csr_array(
            (values, (row_indices, columns)), shape=(len(rows), len(self._term_indices))
        )


def estimate_null_distribution(cosines: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Estimate each column's mean and SD among unrelated answers, from its lower half."""
    low, middle = np.quantile(cosines, [0.1, 0.4], axis=0)
    spreads = np.maximum((middle - low) / (ndtri(0.4) - ndtri(0.1)), MIN_COSINE_SD)
    return middle - ndtri(0.4) * spreads, spreads


def multiply_fixed_point(left: FloatArray, right: FloatArray) -> FloatArray:
    """Sums of whole numbers, so that an answer's score does not depend on its batch."""
    return np.asarray(
        np.rint(left * FIXED_POINT_SCALE)
        @ np.rint(right * FIXED_POINT_SCALE)
        / FIXED_POINT_SCALE**2
    )
