"""The cross-encoder's logits, adapters and base model directory."""

import shutil

import numpy as np
import pytest

from helpers.support import NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder, get_adapter_path
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt
from ssr_ingest.embeddings.cross_encoder.vectors import LEVEL_COUNT
from ssr_ingest.embeddings.presets import PRESETS
from ssr_ingest.errors import SsrError

PROMPT = QuestionPrompt("How was your visit?", "Very poor", "Very good")
# Long enough to use the logarithmic position buckets.
LONG_TEXT = "We took the bus into town on Tuesday. " * 40 + "Lovely."
# The level logits from the transformers library, as benchmarks/parity.py prints them.
EXPECTED_LOGITS = {
    "Kind staff, but a long wait 🙁": [-2.02, 0.546, 1.973, 1.331, -0.927],
    LONG_TEXT: [-0.798, -0.992, -0.971, 0.023, 1.856],
}


@pytest.fixture(scope="module")
def cross_encoder():
    return CrossEncoder("fast")


@pytest.fixture(scope="module")
def model_directory(cross_encoder, tmp_path_factory):
    """Return a directory whose subdirectory `reader` is a copy of the `fast` base model."""
    directory = tmp_path_factory.mktemp("model")
    shutil.copytree(cross_encoder.base_model_directory, directory / "reader")
    return directory


def assert_logits_match_transformers(cross_encoder, tolerance):
    logits = cross_encoder.score_pairs([(PROMPT, text) for text in EXPECTED_LOGITS])
    expected = np.array(list(EXPECTED_LOGITS.values()))
    assert logits[:, :LEVEL_COUNT] == pytest.approx(expected, abs=tolerance)


def test_float32_logits_match_transformers():
    assert_logits_match_transformers(CrossEncoder("fast", "float32"), tolerance=2e-3)


def test_default_precision_logits_approximate_transformers(cross_encoder):
    assert_logits_match_transformers(cross_encoder, tolerance=0.15)


def test_logits_do_not_depend_on_the_batch(cross_encoder):
    pairs = [
        (PROMPT, f"{text} Visit {index}.")
        for index in range(12)
        for text in (NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT)
    ]
    expected = cross_encoder.score_pairs(pairs[:3])
    assert cross_encoder.score_pairs(pairs)[:3] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("preset", PRESETS)
def test_adapter_is_smaller_than_15_megabytes(preset):
    assert get_adapter_path(preset).stat().st_size < 15_000_000


@pytest.mark.parametrize("preset", PRESETS)
def test_adapter_describes_its_training_data(preset):
    assert "model-labelled" in CrossEncoder(preset).space.fitted_on


def test_local_copy_of_the_base_model_replaces_the_hub(model_directory):
    cross_encoder = CrossEncoder("fast", model_directory=model_directory)
    assert cross_encoder.base_model_directory == model_directory / "reader"


def test_local_copy_of_another_base_model_is_rejected(model_directory):
    with pytest.raises(SsrError, match="is not a copy of"):
        CrossEncoder("accurate", model_directory=model_directory).load_model()
