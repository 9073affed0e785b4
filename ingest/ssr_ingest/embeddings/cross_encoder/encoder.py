"""Run a preset's cross-encoder: a base model from the hub, merged with a bundled adapter."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors import safe_open

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.cross_encoder.tokens import PairTokenizer, QuestionPrompt
from ssr_ingest.embeddings.cross_encoder.vectors import classify_abstentions, compute_level_vectors
from ssr_ingest.embeddings.embedder import (
    EmbeddingResult,
    ProgressCallback,
    Vectors,
    VectorSpace,
    ignore_progress,
)
from ssr_ingest.embeddings.hub import compute_file_sha256, fetch_model_snapshot, find_missing_files
from ssr_ingest.embeddings.precision import add_dtype_suffix
from ssr_ingest.embeddings.presets import PRESETS
from ssr_ingest.embeddings.runtime import InferenceRuntime, Precision, resolve_dtype
from ssr_ingest.errors import SsrError


def get_adapter_path(preset: str) -> Path:
    """Return the bundled file with the low-rank adapter and classification head of `preset`."""
    return Path(__file__).with_name("tuned") / f"{preset}.safetensors"


class CrossEncoder:
    """Scores and embeds (prompt, response) pairs. The base model is loaded on first use.

    If `model_directory` has a subdirectory `reader`, the base model is read from it, not the hub.
    """

    def __init__(
        self, preset: str, precision: Precision = "auto", model_directory: Path | None = None
    ) -> None:
        self._base_model = PRESETS[preset].cross_encoder_base
        self._precision = precision
        self._adapter_path = get_adapter_path(preset)
        self._local_directory = model_directory / "reader" if model_directory else None
        with safe_open(self._adapter_path, "numpy") as adapter_file:
            fitted_on = adapter_file.metadata()["fitted_on"]
        space = VectorSpace(
            space_id=compute_file_sha256(self._adapter_path)[:16],
            model=self._base_model.name,
            revision=self._base_model.revision,
            symmetric_role="query",
            prefers_asymmetric=True,
            fitted_on=fitted_on,
        )
        self.space = add_dtype_suffix(space, resolve_dtype(precision))

    def load_model(self) -> None:
        """Compile the graph and load the tokenizer now instead of on first use."""
        _ = self._runtime, self.tokenizer

    def embed_pairs(
        self,
        pairs: Sequence[tuple[QuestionPrompt, str]],
        role: EmbeddingRole,
        report_progress: ProgressCallback,
    ) -> EmbeddingResult:
        """Return one unit vector and one abstention class or None per pair."""
        logits = self.score_pairs(pairs, report_progress)
        return EmbeddingResult(compute_level_vectors(logits, role), classify_abstentions(logits))

    def score_pairs(
        self,
        pairs: Sequence[tuple[QuestionPrompt, str]],
        report_progress: ProgressCallback = ignore_progress,
    ) -> Vectors:
        """Return each pair's logits: LEVEL_COUNT for the levels, then one per abstention class."""
        return self._runtime.run_inference([*self.tokenizer.encode_pairs(pairs)], report_progress)

    @cached_property
    def base_model_directory(self) -> Path:
        """The base model's directory: the verified local copy, or else the hub's snapshot."""
        model, directory = self._base_model, self._local_directory
        if directory is None or not directory.is_dir():
            advice = (
                "put a copy in FOLDER/reader, where --local-model FOLDER is the directory of the "
                "preset's sentence model"
            )
            return fetch_model_snapshot(model.name, model.revision, advice)
        if (
            find_missing_files(directory)
            or compute_file_sha256(directory / "model.safetensors") != model.weights_sha256
        ):
            raise SsrError(f"{directory} is not a copy of {model.name} at {model.revision}.")
        return directory

    @cached_property
    def tokenizer(self) -> PairTokenizer:
        return PairTokenizer(self.base_model_directory)

    @cached_property
    def _runtime(self) -> InferenceRuntime:
        from ssr_ingest.embeddings.bi_encoder.graph import load_weights, read_weights
        from ssr_ingest.embeddings.cross_encoder.graph import (
            WORD_EMBEDDINGS_NAME,
            build_cross_encoder_graph,
            create_input_builder,
            merge_adapter,
        )

        adapter = read_weights(self._adapter_path)
        # The graph shares these arrays' memory, so they must outlive it.
        self._weights = load_weights(self.base_model_directory, excluded_name=WORD_EMBEDDINGS_NAME)
        merge_adapter(self._weights, adapter)

        def compute_logits(states: Vectors) -> Vectors:
            pooled = states[:, 0] + states.mean(axis=1)
            # Unlike a matrix product, einsum rounds a row the same way in any batch.
            projected = np.einsum("bd,od->bo", pooled, adapter["head.weight"])
            return np.asarray(projected + adapter["head.bias"])

        config = json.loads((self.base_model_directory / "config.json").read_bytes())
        graph = build_cross_encoder_graph(config, self._weights)
        return InferenceRuntime(
            graph, self._precision, create_input_builder(self.base_model_directory), compute_logits
        )
