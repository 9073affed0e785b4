"""Locating and validating a sentence model's files."""

import json
import shutil

import pytest

from ssr_ingest.embeddings.bi_encoder.checkpoint import ARCHITECTURES, load_checkpoint
from ssr_ingest.errors import SsrError


@pytest.mark.parametrize("name", [*ARCHITECTURES, "bf16"])
def test_max_sequence_length_matches_sentence_transformers(tiny_models_directory, name):
    expected = json.loads((tiny_models_directory / name / "expected.json").read_bytes())
    checkpoint = load_checkpoint(str(tiny_models_directory / name))
    assert checkpoint.max_sequence_length == expected["window"]
    assert checkpoint.max_sequence_length < checkpoint.config["max_position_embeddings"]


def test_missing_pooling_config_is_rejected(tiny_models_directory):
    shutil.rmtree(tiny_models_directory / "bert" / "1_Pooling")
    with pytest.raises(SsrError, match="sets its pooling mode"):
        load_checkpoint(str(tiny_models_directory / "bert"))


def test_copy_in_another_directory_has_the_same_vector_space(tmp_path):
    original = load_checkpoint("fast")
    shutil.copytree(original.directory, tmp_path / "copy")
    assert load_checkpoint(str(tmp_path / "copy")).space == original.space


def test_error_for_an_empty_directory_lists_the_missing_files(tmp_path):
    with pytest.raises(SsrError, match=r"no config\.json, model\.safetensors"):
        load_checkpoint(str(tmp_path))
