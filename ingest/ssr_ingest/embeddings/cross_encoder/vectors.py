"""Convert a cross-encoder's logits to unit vectors whose cosines preserve its calibration.

A response's vector holds its centred log-probabilities of five levels between the end labels. An
anchor's vector holds its probabilities. Their cosine is `TEMPERATURE` times the response's
log-probability of the anchor's level, plus a constant. A softmax over any set of anchors at that
temperature therefore recovers the cross-encoder's distribution over those anchors.
"""

import numpy as np

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.embedder import Vectors

LEVEL_COUNT = 5
ABSTENTION_CLASSES = ("answer", "no_answer", "gibberish", "off_topic", "other_language")
TEMPERATURE = 0.1
# Logits are clipped to this many nats below the maximum, which keeps a vector's norm at most 1.
MAX_LOGIT_GAP = 9
# Abstaining on a valid response is the more costly error, so the threshold is low.
MIN_ANSWER_PROBABILITY = 0.1


def compute_level_vectors(logits: Vectors, role: EmbeddingRole) -> Vectors:
    """Return one unit vector per row. `role` is "query" for responses, "document" for anchors."""
    levels = logits[:, :LEVEL_COUNT]
    if role == "query":
        levels = np.maximum(levels, levels.max(axis=1, keepdims=True) - MAX_LOGIT_GAP)
        levels = TEMPERATURE * (levels - levels.mean(axis=1, keepdims=True))
    else:
        levels = _compute_softmax(levels)
    # Each role pads its norm to 1 in a separate dimension, which adds nothing to their cosine.
    padding = np.sqrt(np.maximum(1 - np.square(levels).sum(axis=1, keepdims=True), 0))
    zeros = np.zeros_like(padding)
    return np.hstack([levels, padding, zeros] if role == "query" else [levels, zeros, padding])


def classify_abstentions(logits: Vectors) -> list[str | None]:
    """Return each row's most probable abstention class, or None if the text should be rated."""
    return [
        None
        if probabilities[0] >= MIN_ANSWER_PROBABILITY
        else ABSTENTION_CLASSES[probabilities.argmax()]
        for probabilities in _compute_softmax(logits[:, LEVEL_COUNT:])
    ]


def _compute_softmax(logits: Vectors) -> Vectors:
    exponentials = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=1, keepdims=True))
