"""Group the words of a question's answers into topics."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ssr_ingest.theme_discovery.sample import Corpus, EmbeddedCorpus, FloatArray, normalize_vectors
from ssr_ingest.theme_discovery.terms import get_word_list_stems, stem_word

MAX_TOPIC_KEYWORD_COUNT = 12
# The cosine from which two words are taken to be about one thing.
TOPIC_SIMILARITY_THRESHOLD = 0.3
# How much of that cosine is between the words alone. The rest is from their use in these answers.
WORD_VECTOR_WEIGHT = 0.6
# Two groups of words are one if this share of the answers with either have both.
MIN_MERGE_JACCARD_INDEX = 0.6
# A word that follows "the", "my" and the like this often is as good a noun as any.
NOUN_DETERMINER_SHARE = 0.4
MIN_TOPIC_RESPONSE_COUNT, MIN_TOPIC_SHARE = 5, 0.01
# The regression's cost grows with the cube of this.
MAX_TERM_COUNT = 1000


class Topic(NamedTuple):
    keywords: list[str]
    # Sample indices of the answers on this topic, with or without a keyword match.
    example_indices: Sequence[int] = ()


def get_frequent_words(sample: Corpus) -> list[str]:
    """Return the words whose vectors `find_topics` needs."""
    return [
        sample.surface_forms[sample.terms[index]] for index in _get_frequent_term_indices(sample)
    ]


def find_topics(
    sample: EmbeddedCorpus,
    word_vectors: FloatArray,
    count: int,
    existing_keywords: Collection[str] = (),
) -> list[Topic]:
    """Return up to `count` topics, largest first, avoiding other themes' `existing_keywords`.

    The most frequent unassigned noun seeds each topic, which takes the words similar to it.
    """
    common = _get_frequent_term_indices(sample)
    terms, term_matrix = [sample.terms[index] for index in common], sample.term_matrix[:, common]
    if not terms:
        return []
    # The mean of a few word vectors is a poor centre, so include the neutral background vectors.
    centred_word_vectors = normalize_vectors(
        word_vectors - np.vstack([word_vectors, sample.background_vectors["neutral"]]).mean(axis=0)
    )
    context_vectors = _fit_context_vectors(term_matrix.astype(float), sample.topic_vectors)
    term_vectors = np.hstack(
        [
            centred_word_vectors * np.sqrt(WORD_VECTOR_WEIGHT),
            context_vectors * np.sqrt(1 - WORD_VECTOR_WEIGHT),
        ]
    )
    weights = term_matrix.sum(axis=0) * compute_noun_weights(sample, terms)
    is_unassigned = ~np.isin(terms, [stem_word(keyword) for keyword in existing_keywords])
    # What is close to a word of an existing theme belongs to that theme, and founds no other.
    is_unassigned &= ~(
        term_vectors @ term_vectors[~is_unassigned].T > TOPIC_SIMILARITY_THRESHOLD
    ).any(axis=1)
    groups = []
    for seed in np.argsort(-weights, kind="stable"):
        if is_unassigned[seed] and weights[seed]:
            similarities = np.where(is_unassigned, term_vectors @ term_vectors[seed], 0)
            similarities[seed] = np.inf
            group = np.argsort(-similarities, kind="stable")[:MAX_TOPIC_KEYWORD_COUNT]
            group = group[similarities[group] > TOPIC_SIMILARITY_THRESHOLD]
            is_unassigned[group] = False
            if term_matrix[:, group].any(axis=1).sum() >= max(
                MIN_TOPIC_RESPONSE_COUNT, MIN_TOPIC_SHARE * len(term_matrix)
            ):
                groups.append(group)
    groups = [
        group[np.argsort(-weights[group], kind="stable")]
        for group in _merge_cooccurring_groups(groups, term_matrix)
    ]
    groups.sort(key=lambda group: -weights[group].sum())
    return [
        Topic([sample.surface_forms[terms[index]] for index in group]) for group in groups[:count]
    ]


def _merge_cooccurring_groups(groups: list[Any], term_matrix: Any) -> list[Any]:
    """Merge the groups whose words occur in the same answers, such as "changing" and "rooms"."""
    kept: list[Any] = []
    kept_masks: list[Any] = []
    for group in groups:
        mask = term_matrix[:, group].any(axis=1)
        overlaps = [(mask & other).sum() / (mask | other).sum() for other in kept_masks]
        if max(overlaps, default=0) >= MIN_MERGE_JACCARD_INDEX:
            best_index = int(np.argmax(overlaps))
            kept[best_index] = np.append(kept[best_index], group)[:MAX_TOPIC_KEYWORD_COUNT]
        else:
            kept.append(group)
            kept_masks.append(mask)
    return kept


def compute_noun_weights(sample: Corpus, terms: list[str]) -> FloatArray:
    """From 0 for a quality such as "friendly" to 1 for a noun. Only English is told apart."""
    if not sample.is_english:
        return np.ones(len(terms))
    determiners, qualities = get_word_list_stems("determiners"), get_word_list_stems("qualities")
    term_counts = Counter(term for stems in sample.stems for term in stems)
    noun_counts = Counter(
        b for stems in sample.stems for a, b in pairwise(stems) if a in determiners
    )
    # A bare "Parking" or "slow delivery" has no determiner, and is still a topic.
    noun_counts.update(stems[-1] for stems in sample.stems if 0 < len(stems) <= 2)
    shares = [
        (noun_counts[t] + NOUN_DETERMINER_SHARE) / (term_counts[t] + 1) * (t not in qualities)
        for t in terms
    ]
    return np.asarray(np.minimum(np.array(shares) / NOUN_DETERMINER_SHARE, 1), np.float64)


def _get_frequent_term_indices(sample: Corpus) -> list[int]:
    return [*np.argsort(-sample.term_matrix.sum(axis=0), kind="stable")[:MAX_TERM_COUNT]]


def _fit_context_vectors(term_matrix: FloatArray, topic_vectors: FloatArray) -> FloatArray:
    """What each word adds to an answer's vector, apart from the words that come with it."""
    design = term_matrix / np.sqrt(1 + term_matrix.sum(axis=1, keepdims=True))
    design -= design.mean(axis=0)
    ridge = design.T @ design + np.eye(design.shape[1])
    return normalize_vectors(np.linalg.solve(ridge, design.T @ topic_vectors))
