"""Find the topics that recent answers have and earlier ones lack."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import numpy as np
from scipy.stats import hypergeom

from ssr_ingest.theme_discovery.sample import MIN_DOCUMENT_FREQUENCY, EmbeddedCorpus, FloatArray
from ssr_ingest.theme_discovery.terms import BoolArray, stem_text
from ssr_ingest.theme_discovery.topics import MAX_TOPIC_KEYWORD_COUNT, Topic, compute_noun_weights

NEIGHBOURHOOD_SIZES = (12, 20, 32)
# The chance that a search finds something where recent answers are like the earlier ones.
FAMILYWISE_ERROR_RATE = 0.02
# How many times commoner an emerging topic, and each of its keywords, must have become.
MIN_GROWTH_RATIO = 4
# New answers can differ in style alone. On one topic, this many have one of its three main words.
MIN_KEYWORD_MATCH_COUNT, MIN_KEYWORD_MATCH_SHARE = 6, 0.15
MAX_TOPICS_PER_PERIOD, EXPANSION_ITERATION_COUNT = 5, 3


def find_emerging_topics(
    sample: EmbeddedCorpus, periods: Sequence[BoolArray], existing_keywords: Collection[str] = ()
) -> list[Topic]:
    """Return the topics that are new in one of `periods`, avoiding `existing_keywords`.

    The candidate groups are the answers with each term and each answer's neighbours. They are
    independent of the periods, so Fisher's exact test holds for them.
    """
    periods = [mask for mask in periods if mask.any() and not mask.all()]
    if not periods or not sample.terms:
        return []
    groups = np.vstack([sample.term_matrix.T, *_build_neighbourhood_masks(sample.topic_vectors)])
    is_existing = np.isin(
        sample.terms, [term for words in existing_keywords for term in stem_text(words)]
    )
    topics = []
    for is_recent in periods:
        level = FAMILYWISE_ERROR_RATE / len(groups) / len(periods)
        for members in islice(
            _find_significant_clusters(sample, groups, is_recent, level), MAX_TOPICS_PER_PERIOD
        ):
            terms = _find_distinctive_terms(sample, members, is_recent)
            new_terms = terms[~is_existing[terms]][:MAX_TOPIC_KEYWORD_COUNT]
            existing_terms = terms[is_existing[terms]]
            min_match_count = max(MIN_KEYWORD_MATCH_COUNT, MIN_KEYWORD_MATCH_SHARE * members.sum())
            is_single_topic = _count_term_matches(sample, members, new_terms[:3]) >= min_match_count
            # Where other themes' words say more of these answers, those themes have grown.
            if is_single_topic and _count_term_matches(
                sample, members, new_terms
            ) > _count_term_matches(sample, members, existing_terms):
                is_existing[new_terms] = True
                keywords = [sample.surface_forms[sample.terms[term]] for term in new_terms]
                topics.append(Topic(keywords, np.flatnonzero(members).tolist()))
    return topics


def _find_significant_clusters(
    sample: EmbeddedCorpus, groups: BoolArray, is_recent: BoolArray, level: float
) -> Iterator[BoolArray]:
    """Yield a mask of the recent answers on each significant topic, lowest p-value first."""
    sizes, recent = groups.sum(axis=1), groups[:, is_recent].sum(axis=1)
    # Groups are many, and their counts few.
    counts, which = np.unique([sizes, recent], axis=1, return_inverse=True)
    p_values = hypergeom.sf(counts[1] - 1, len(is_recent), is_recent.sum(), counts[0])[which]
    is_left = (p_values < level) & _has_increased_frequency(groups.T, is_recent)
    while is_left.any():
        seed = groups[np.where(is_left, p_values, 1).argmin()]
        members = _expand_cluster(sample.topic_vectors, seed & is_recent, is_recent)
        is_left &= groups[:, members | seed].sum(axis=1) < sizes / 3
        yield members


def _expand_cluster(
    topic_vectors: FloatArray, members: BoolArray, is_recent: BoolArray
) -> BoolArray:
    """Reaches out from the members' mean for as long as earlier answers stay rare."""
    gains = np.where(is_recent, 1, -MIN_GROWTH_RATIO * is_recent.sum() / (~is_recent).sum())
    seed = members
    for _ in range(EXPANSION_ITERATION_COUNT):
        # Subtract each member's similarity to itself, which would favour it.
        order = np.argsort(
            members - topic_vectors @ topic_vectors[members].sum(axis=0), kind="stable"
        )
        members = np.isin(np.arange(len(order)), order[: np.cumsum(gains[order]).argmax() + 1])
        members &= is_recent
        if members.sum() < seed.sum() / 2:
            return seed
    return members


def _count_term_matches(sample: EmbeddedCorpus, members: BoolArray, terms: np.ndarray) -> int:
    return int(sample.term_matrix[members][:, terms].any(axis=1).sum())


def _build_neighbourhood_masks(topic_vectors: FloatArray) -> list[BoolArray]:
    points = topic_vectors.astype(np.float32)
    sizes = [size for size in NEIGHBOURHOOD_SIZES if size < len(points)]
    if not sizes:
        return []

    def find_nearest_neighbours(centres: np.ndarray) -> np.ndarray:
        distances = -(centres @ points.T)
        return np.argpartition(distances, [size - 1 for size in sizes], axis=1)[:, : sizes[-1]]

    # One step towards the neighbours' mean sheds what is peculiar to the answer itself.
    ranked = find_nearest_neighbours(
        points[find_nearest_neighbours(points)[:, : sizes[0]]].mean(axis=1)
    )
    groups = [np.zeros((len(points), len(points)), bool) for _ in sizes]
    for group, size in zip(groups, sizes, strict=True):
        np.put_along_axis(group, ranked[:, :size], True, axis=1)
    return groups


def _has_increased_frequency(columns: BoolArray, is_recent: BoolArray) -> BoolArray:
    return np.asarray(
        columns[is_recent].mean(axis=0) >= MIN_GROWTH_RATIO * columns[~is_recent].mean(axis=0)
    )


def _find_distinctive_terms(
    sample: EmbeddedCorpus, members: BoolArray, is_recent: BoolArray
) -> np.ndarray:
    """The words that mark the members out, the most telling first."""
    inside = sample.term_matrix[members].sum(axis=0)
    precision = inside / sample.term_matrix.sum(axis=0)
    is_distinctive = (
        (inside >= MIN_DOCUMENT_FREQUENCY)
        & (precision >= 0.6)
        & _has_increased_frequency(sample.term_matrix, is_recent)
    )
    weights = inside * precision * (0.5 + compute_noun_weights(sample, sample.terms))
    return np.argsort(-weights * is_distinctive, kind="stable")[: is_distinctive.sum()]
