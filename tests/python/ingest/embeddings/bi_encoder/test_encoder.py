"""The vectors of local sentence models."""

import json

import numpy as np
import pytest

from helpers.support import NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT
from ssr_ingest.embeddings.bi_encoder.checkpoint import ARCHITECTURES, load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.embedder import ignore_progress

BATCH_TEXTS = [NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT, NEUTRAL_TEXT.upper()]


@pytest.fixture(scope="module")
def embedder():
    return LocalEmbedder(load_checkpoint("fast"), "float32")


def compute_vectors(embedder, texts, role="query"):
    return embedder.embed_texts(texts, role, ignore_progress).vectors


@pytest.mark.parametrize("name", [*ARCHITECTURES, "bf16"])
def test_each_architecture_matches_sentence_transformers(tiny_models_directory, name):
    directory = tiny_models_directory / name
    expected = json.loads((directory / "expected.json").read_bytes())["vectors"]
    embedder = LocalEmbedder(load_checkpoint(str(directory)), "float32")
    vectors = compute_vectors(embedder, list(expected))
    assert vectors == pytest.approx(np.array(list(expected.values())), abs=1e-5)


@pytest.mark.parametrize(
    ("model_name", "role", "expected"),
    [
        ("fast", "query", [-0.04924, 0.02631, 0.05491, -0.00295]),
        ("fast", "document", [-0.045, 0.0325, 0.05333, -0.00255]),
        ("sentence-transformers/all-MiniLM-L6-v2", "query", [9e-05, 0.10888, 0.01553, -0.00689]),
        (
            "sentence-transformers/all-mpnet-base-v2",
            "query",
            [-0.00581, -0.00056, -0.01952, -0.04489],
        ),
    ],
)
@pytest.mark.slow
def test_pretrained_models_match_sentence_transformers(model_name, role, expected):
    """`expected` holds the first four components that sentence-transformers 6.3 returns."""
    embedder = LocalEmbedder(load_checkpoint(model_name), "float32")
    (vector,) = compute_vectors(embedder, [NEUTRAL_TEXT], role)
    assert vector[:4] == pytest.approx(expected, abs=1e-4)


def test_vector_does_not_depend_on_its_batch(embedder):
    (expected,) = compute_vectors(embedder, [BATCH_TEXTS[1]])
    assert compute_vectors(embedder, BATCH_TEXTS)[1] == pytest.approx(expected, abs=1e-6)


def test_progress_counts_each_text_once(embedder):
    text_counts = []
    embedder.embed_texts(BATCH_TEXTS, "query", text_counts.append)
    assert sum(text_counts) == len(BATCH_TEXTS)


def test_long_text_is_not_truncated(embedder):
    filler = "We took the number nine bus into town on Tuesday. " * 60
    long_negative, long_positive, negative, positive = compute_vectors(
        embedder,
        [filler + NEGATIVE_TEXT * 30, filler + POSITIVE_TEXT * 30, NEGATIVE_TEXT, POSITIVE_TEXT],
    )
    assert long_negative @ negative > long_positive @ negative
    assert long_positive @ positive > long_negative @ positive
