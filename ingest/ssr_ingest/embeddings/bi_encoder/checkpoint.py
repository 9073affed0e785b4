"""Locate a sentence model's files, and read and validate its configuration."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.embedder import VectorSpace
from ssr_ingest.embeddings.hub import (
    MODULE_CONFIG_GLOB,
    OPTIONAL_CONFIG_FILES,
    REQUIRED_FILES,
    compute_file_sha256,
    fetch_model_snapshot,
    find_missing_files,
)
from ssr_ingest.embeddings.presets import PRESETS
from ssr_ingest.errors import SsrError

ARCHITECTURES = ("bert", "camembert", "distilbert", "mpnet", "roberta", "xlm-roberta")
POOLING_MODES = {"cls_token": "cls", "mean_tokens": "mean", "max_tokens": "max"}

# These families document their prefixes only in their model cards.
E5_NAME_PATTERN = re.compile(r"(^|[-_/])e5-(small|base|large)", re.IGNORECASE)
BGE_ENGLISH_NAME_PATTERN = re.compile(r"bge-(small|base|large)-en", re.IGNORECASE)
BGE_QUERY_PREFIX = "Represent this sentence for searching relevant passages: "


@dataclass(frozen=True)
class Checkpoint:
    """A sentence model's directory and the settings needed to run it."""

    directory: Path
    config: dict[str, Any]
    pooling: str
    max_sequence_length: int
    is_uncased: bool
    prefixes: dict[EmbeddingRole, str]
    # The preset whose sentence model has the same weights hash, regardless of `directory`.
    preset: str | None
    space: VectorSpace

    @property
    def position_offset(self) -> int:
        """The row of the position embeddings that the first token uses."""
        return _get_position_offset(self.config)


def load_checkpoint(name: str, prefixes: dict[EmbeddingRole, str] | None = None) -> Checkpoint:
    """Load the model `name`: a preset, a directory, or a hub name with an optional `@revision`.

    `prefixes` override the model's default prefix for each role.
    """
    pinned_models = {preset: models.sentence_model for preset, models in PRESETS.items()}
    if name in pinned_models:
        name = pinned_models[name].name
    directory = Path(name).expanduser()
    if directory.is_dir():
        location, revision = str(directory.resolve()), None
    else:
        location = name
        name, _, requested_revision = name.partition("@")
        pinned_revisions = {model.name: model.revision for model in pinned_models.values()}
        advice = "specify a local copy of the model with --local-model FOLDER"
        files = (*REQUIRED_FILES, *OPTIONAL_CONFIG_FILES, MODULE_CONFIG_GLOB)
        directory = fetch_model_snapshot(
            name, requested_revision or pinned_revisions.get(name), advice, files
        )
        revision = directory.name
    if missing_files := find_missing_files(directory):
        raise SsrError(f"The model {name} has no {', '.join(missing_files)}.")

    config = _read_json(directory / "config.json")
    _validate_architecture(config, name)

    weights_sha256 = compute_file_sha256(directory / "model.safetensors")
    presets_by_hash = {model.weights_sha256: preset for preset, model in pinned_models.items()}
    preset = presets_by_hash.get(weights_sha256)
    if preset:
        name, revision = pinned_models[preset].name, pinned_models[preset].revision
    sentence_config = _read_json(directory / "sentence_bert_config.json")
    position_count = config["max_position_embeddings"] - _get_position_offset(config)
    # Since version 6, sentence-transformers saves the maximum length with the tokenizer.
    tokenizer_length = _read_json(directory / "tokenizer_config.json").get("model_max_length")
    configured_length = sentence_config.get("max_seq_length") or tokenizer_length or position_count
    max_sequence_length = int(min(configured_length, position_count))
    pooling = _read_pooling_mode(directory, name)
    prompts = _read_json(directory / "config_sentence_transformers.json").get("prompts") or {}
    prefixes = get_default_prefixes(prompts, name) | (prefixes or {})
    tokenizer_sha256 = compute_file_sha256(directory / "tokenizer.json")
    # The space_id of stored vectors hashes this exact list, so the trailing None must stay.
    identity = json.dumps(
        [weights_sha256, tokenizer_sha256, pooling, max_sequence_length, prefixes, None]
    )
    return Checkpoint(
        directory=directory,
        config=config,
        pooling=pooling,
        max_sequence_length=max_sequence_length,
        is_uncased=sentence_config.get("do_lower_case", False),
        prefixes=prefixes,
        preset=preset,
        space=VectorSpace(
            space_id=hashlib.sha256(identity.encode()).hexdigest()[:16],
            model=name,
            location=location,
            revision=revision or weights_sha256[:12],
            symmetric_role=get_symmetric_role(prefixes),
            has_roles=prefixes["query"] != prefixes["document"],
        ),
    )


def _validate_architecture(config: dict[str, Any], name: str) -> None:
    if (
        config.get("model_type") not in ARCHITECTURES
        or config.get("position_embedding_type", "absolute") != "absolute"
        or config.get("hidden_act", config.get("activation")) != "gelu"
        or config.get("is_decoder")
    ):
        raise SsrError(
            f"The model {name} ({config.get('model_type')}) cannot run locally. The supported "
            f"architectures are {', '.join(ARCHITECTURES)}, with GELU and absolute positions."
        )


def _read_pooling_mode(directory: Path, name: str) -> str:
    """Return "cls", "mean" or "max". Raise SsrError for any other pooling or an extra module."""
    module_paths = {
        module["type"].split(".")[-1]: module["path"]
        for module in _read_json(directory / "modules.json")
    }
    if unsupported_modules := module_paths.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise SsrError(
            f"The model {name} has modules that cannot run locally: {sorted(unsupported_modules)}."
        )
    pooling_config = _read_json(
        directory / module_paths.get("Pooling", "1_Pooling") / "config.json"
    )
    if not pooling_config and "Pooling" in module_paths:
        raise SsrError(
            f"The model {name} has no {module_paths['Pooling']}/config.json, which sets its "
            f"pooling mode. Copy the complete model, or delete {directory} to download it again."
        )
    if not pooling_config:
        # sentence-transformers also uses mean pooling for a model without a pooling module.
        return "mean"
    enabled_modes = [
        key.removeprefix("pooling_mode_")
        for key, value in pooling_config.items()
        if value is True and key != "include_prompt"
    ]
    pooling = pooling_config.get("pooling_mode") or "+".join(
        POOLING_MODES.get(mode, mode) for mode in enabled_modes
    )
    if pooling not in POOLING_MODES.values() or not pooling_config.get("include_prompt", True):
        raise SsrError(
            f"The model {name} has pooling settings that cannot run locally: {pooling_config}."
        )
    return str(pooling)


def get_default_prefixes(prompts: dict[str, str], name: str) -> dict[EmbeddingRole, str]:
    """Return each role's prefix from `prompts`, or else from the model family in `name`."""
    query, document = prompts.get("query"), prompts.get("document") or prompts.get("passage")
    if query or document:
        return {"query": query or "", "document": document or ""}
    if E5_NAME_PATTERN.search(name):
        return {"query": "query: ", "document": "passage: "}
    return {
        "query": BGE_QUERY_PREFIX if BGE_ENGLISH_NAME_PATTERN.search(name) else "",
        "document": "",
    }


def get_symmetric_role(prefixes: dict[EmbeddingRole, str]) -> EmbeddingRole:
    """Return the role for symmetric comparisons: "query" for E5, or else unprefixed "document"."""
    return "query" if prefixes["query"] == "query: " else "document"


def _get_position_offset(config: dict[str, Any]) -> int:
    """Return the first position id, which for RoBERTa and MPNet is the padding id plus one."""
    return 0 if config["model_type"] in ("bert", "distilbert") else int(config["pad_token_id"]) + 1


def _read_json(path: Path) -> Any:
    """Parse the file at `path`, or return an empty dict if it does not exist."""
    return json.loads(path.read_bytes()) if path.is_file() else {}
