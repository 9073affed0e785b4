"""Synthetic texts and vectors for the theme tests."""

import numpy as np
from hypothesis import strategies as st

from ssr_ingest.theme_discovery.sample import EmbeddedCorpus, normalize_vectors

NOUNS = ["parking", "food", "nurse", "ticket", "garden", "window"]
AXES = np.eye(48)
BACKGROUND_VECTORS = {
    kind: normalize_vectors(AXES[-index] + np.random.default_rng(index).normal(0, 0.05, (5, 48)))
    for index, kind in enumerate(["praise", "complaint", "neutral", "subject"], 1)
}
SEEDS = st.integers(0, 2**32 - 1)


def make_corpus(topics, seed=0, keyword_share=1.0):
    """Return one text per topic index, with a vector near that topic's axis.

    A text contains its topic's noun with probability `keyword_share`.
    """
    generator = np.random.default_rng(seed)
    vectors = normalize_vectors(AXES[topics] + generator.normal(0, 0.1, (len(topics), 48)))
    fillers = ["".join(generator.choice([*"bcdfgk"], 9)) for _ in topics]
    texts = [
        f"the {NOUNS[topic]} {filler}" if generator.random() < keyword_share else filler
        for topic, filler in zip(topics, fillers, strict=True)
    ]
    return EmbeddedCorpus(texts, vectors, BACKGROUND_VECTORS)
