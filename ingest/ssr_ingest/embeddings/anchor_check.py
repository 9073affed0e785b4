"""Find pairs of anchors that are misordered or too similar to distinguish."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np

from ssr_ingest.config.project import read_seed
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt
from ssr_ingest.embeddings.cross_encoder.vectors import LEVEL_COUNT
from ssr_ingest.embeddings.embedder import Embedder, Vectors, ignore_progress

type IndexPair = tuple[int, int]

# A pair is indistinct if its cosine distance is below this fraction of the set's median distance,
MIN_DISTANCE_RATIO = 0.3
# or if its cosine similarity is above this value.
MAX_COSINE_SIMILARITY = 0.985
# A pair is misordered if its later anchor scores lower by more than this fraction of the scale.
MAX_ORDER_INVERSION = 0.15
# Without a cross-encoder, a pair is misordered if swapping it raises the correlation between
# scale distance and cosine distance by more than this value.
MAX_SWAP_CORRELATION_GAIN = 0.35


def check_anchors(
    embedder: Embedder, cross_encoder: CrossEncoder | None, anchors: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Return one finding per indistinct or misordered pair in `anchors`, rows of raw.anchors."""
    texts_by_set = defaultdict(list)
    for row in anchors:
        for statement in row["statements"]:
            key = row["origin"], row["target"], statement["anchor_set"], statement["scale_points"]
            texts_by_set[key].append(statement["text"])
    findings = []
    for (origin, target, anchor_set, _), texts in texts_by_set.items():
        family = target if origin == "own_family" else None
        for (first, second), problem in _check_anchor_set(embedder, cross_encoder, family, texts):
            findings.append(
                {
                    "target": target,
                    "anchor_set": anchor_set,
                    "points": f"{first + 1} and {second + 1}",
                    "problem": problem,
                    "texts": f"{texts[first]} / {texts[second]}",
                }
            )
    return findings


def _check_anchor_set(
    embedder: Embedder, cross_encoder: CrossEncoder | None, family: str | None, texts: list[str]
) -> list[tuple[IndexPair, str]]:
    """Return each faulty pair of indexes into `texts`, with the name of its problem."""
    vectors = embedder.embed_texts(texts, embedder.space.symmetric_role, ignore_progress).vectors
    distances = 1 - vectors @ vectors.T
    pairs = list(combinations(range(len(texts)), 2))
    median_distance = np.median([distances[pair] for pair in pairs])
    min_distance = max(MIN_DISTANCE_RATIO * median_distance, 1 - MAX_COSINE_SIMILARITY)
    problems = [(pair, "indistinct") for pair in pairs if distances[pair] < min_distance]

    if cross_encoder:
        prompt = _build_prompt(family, texts)
        inputs = [(prompt, text) for text in texts]
        level_vectors = cross_encoder.embed_pairs(inputs, "document", ignore_progress).vectors
        mean_levels = level_vectors[:, :LEVEL_COUNT] @ np.linspace(0, 1, LEVEL_COUNT)
        problems += [
            ((first, second), "misordered")
            for first, second in pairs
            if mean_levels[first] - mean_levels[second] > MAX_ORDER_INVERSION
        ]
    elif len(texts) > 3 and not problems:
        correlation = _compute_order_correlation(distances)
        best_gain, best_swap = max(
            (_compute_order_correlation(distances, pair) - correlation, pair) for pair in pairs
        )
        if best_gain > MAX_SWAP_CORRELATION_GAIN:
            problems.append((best_swap, "misordered"))
    return problems


def _build_prompt(family: str | None, texts: list[str]) -> QuestionPrompt:
    """Return the prompt of a built-in `family`, or else one with `texts`' ends as its labels.

    This matches int_question_prompts_built.
    """
    for row in read_seed("families"):
        if row["family"] == family:
            return QuestionPrompt(row["question"], row["low_label"], row["high_label"])
    return QuestionPrompt("", texts[0], texts[-1])


def _compute_order_correlation(distances: Vectors, swap: IndexPair = (0, 0)) -> float:
    """Correlate scale distance with cosine distance, after exchanging the two points in `swap`."""
    points = np.arange(len(distances))
    first, second = swap
    points[first], points[second] = second, first
    scale_distances = np.abs(points[:, None] - points)
    upper_triangle = np.triu_indices(len(points), 1)
    return float(np.corrcoef(scale_distances[upper_triangle], distances[upper_triangle])[0, 1])
