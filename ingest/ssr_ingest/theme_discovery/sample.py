"""The answers that themes are found in, or fitted on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssr_ingest.theme_discovery.terms import (
    BoolArray,
    filter_topic_terms,
    get_word_list_stems,
    match_phrases,
    stem_word,
    tokenize_text,
)

type FloatArray = NDArray[np.float64]
# The vectors of seeds/themes/general_remarks.csv, by kind.
type BackgroundVectors = dict[str, FloatArray]

SENTIMENTS = ("praise", "complaint", "neutral")
# No word that fewer different answers use gets into a name or a keyword.
MIN_DOCUMENT_FREQUENCY = 3
# A few copies of an answer may be one person's. Many are a stock answer, such as "Price".
DUPLICATES_PER_DOCUMENT = 5


@dataclass(frozen=True)
class Corpus:
    texts: Sequence[str]

    @cached_property
    def words(self) -> list[list[str]]:
        return [tokenize_text(text) for text in self.texts]

    @cached_property
    def stems(self) -> list[list[str]]:
        return [[*map(stem_word, words)] for words in self.words]

    @cached_property
    def terms(self) -> list[str]:
        """The stems that could name a topic."""
        document_counts: Counter[str] = Counter()
        for stems, copies in Counter(map(tuple, self.stems)).items():
            document_counts.update(
                dict.fromkeys(filter_topic_terms(stems), 1 + copies // DUPLICATES_PER_DOCUMENT)
            )
        foreign = frozenset() if self.is_english else get_word_list_stems("foreign")
        return sorted(
            t
            for t, count in document_counts.items()
            if count >= MIN_DOCUMENT_FREQUENCY and t not in foreign
        )

    @cached_property
    def term_matrix(self) -> BoolArray:
        """Answers by terms."""
        term_indices = {term: index for index, term in enumerate(self.terms)}
        matrix = np.zeros((len(self.texts), len(term_indices)), bool)
        for row, stems in enumerate(self.stems):
            matrix[row, [term_indices[term] for term in stems if term in term_indices]] = True
        return matrix

    @cached_property
    def surface_forms(self) -> dict[str, str]:
        """Each stem's commonest word. "Parking" names a topic better than "park" does."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for words in self.words:
            for word in words:
                counts[stem_word(word)][word] += 2 if word.endswith("ing") else 1
        return {term: word_counts.most_common(1)[0][0] for term, word_counts in counts.items()}

    @cached_property
    def is_english(self) -> bool:
        english, foreign = get_word_list_stems("grammar"), get_word_list_stems("foreign")
        return sum((t in english) - (t in foreign) for stems in self.stems for t in stems) > 0

    def match_keywords(self, keywords: Sequence[str]) -> BoolArray:
        return np.asarray(match_phrases(self.stems, keywords).any(axis=1))


@dataclass(frozen=True)
class EmbeddedCorpus(Corpus):
    vectors: FloatArray
    background_vectors: BackgroundVectors

    @cached_property
    def centroid(self) -> FloatArray:
        return np.asarray(self.vectors.mean(axis=0))

    @cached_property
    def topic_vectors(self) -> FloatArray:
        """Centred unit vectors, without the directions in which praise and complaint lie."""
        sentiment_vectors = (
            np.array([self.background_vectors[sentiment].mean(axis=0) for sentiment in SENTIMENTS])
            - self.centroid
        )
        basis = np.linalg.qr(sentiment_vectors.T).Q
        centred = self.vectors - self.centroid
        return normalize_vectors(centred - centred @ basis @ basis.T)

    def take_rows(self, rows: Iterable[int]) -> EmbeddedCorpus:
        chosen = list(rows)
        return EmbeddedCorpus(
            [self.texts[row] for row in chosen], self.vectors[chosen], self.background_vectors
        )

    def concatenate_corpus(self, other: EmbeddedCorpus) -> EmbeddedCorpus:
        vectors = np.vstack([self.vectors, other.vectors])
        return EmbeddedCorpus([*self.texts, *other.texts], vectors, self.background_vectors)


def arrow_to_matrix(lists: Any) -> FloatArray:
    """From an Arrow column of vectors."""
    import pyarrow.compute as pc

    values = pc.list_flatten(lists).to_numpy().astype(float)
    return np.asarray(values.reshape(len(lists), -1 if len(lists) else 0))


def normalize_vectors(vectors: FloatArray) -> FloatArray:
    """A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12))
