"""Conversion of a cross-encoder's logits to vectors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special

from ssr_ingest.config.project import read_seed
from ssr_ingest.embeddings.cross_encoder.vectors import TEMPERATURE, compute_level_vectors

LOGITS = arrays(np.float32, (3, 10), elements=st.floats(-60, 60, width=32))


@pytest.mark.parametrize("role", ["query", "document"])
@given(logits=LOGITS)
def test_vectors_have_unit_norm(role, logits):
    norms = np.linalg.norm(compute_level_vectors(logits, role), axis=1)
    assert norms == pytest.approx(1, abs=1e-4)


@given(LOGITS)
def test_softmax_over_one_hot_anchors_recovers_the_level_distribution(logits):
    response_vectors = compute_level_vectors(logits, "query")
    anchor_vectors = compute_level_vectors(np.eye(5, 10, dtype=np.float32) * 50, "document")
    probabilities = special.softmax(response_vectors @ anchor_vectors.T / TEMPERATURE, axis=1)
    assert probabilities == pytest.approx(special.softmax(logits[:, :5], axis=1), abs=2e-3)


def test_default_rater_uses_the_temperature_of_the_vectors():
    assert float(read_seed("raters")[0]["level_temperature"]) == TEMPERATURE
