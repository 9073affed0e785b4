"""Embed texts with a local sentence model."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.bi_encoder.checkpoint import Checkpoint
from ssr_ingest.embeddings.chunks import normalize_embeddings
from ssr_ingest.embeddings.embedder import (
    EmbeddingResult,
    ProgressCallback,
    Vectors,
    VectorSpace,
)
from ssr_ingest.embeddings.precision import add_dtype_suffix
from ssr_ingest.embeddings.runtime import (
    InferenceRuntime,
    Precision,
    load_tokenizer,
    resolve_dtype,
    split_windows,
)

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class LocalEmbedder:
    """A sentence model that runs on OpenVINO. Its weights are loaded on first use."""

    def __init__(self, checkpoint: Checkpoint, precision: Precision = "auto") -> None:
        self.checkpoint = checkpoint
        self.precision = precision

    @cached_property
    def space(self) -> VectorSpace:
        return add_dtype_suffix(self.checkpoint.space, resolve_dtype(self.precision))

    def load_model(self) -> None:
        """Compile the graph and load the tokenizer now instead of on first use."""
        _ = self._runtime, self._tokenizer

    def embed_texts(
        self, texts: Sequence[str], role: EmbeddingRole, report_progress: ProgressCallback
    ) -> EmbeddingResult:
        """Return one unit vector per text. A long text is split, and its windows are averaged."""
        prefix = self.checkpoint.prefixes[role]
        inputs = [prefix.rstrip(), *(prefix + text for text in texts)]
        if self.checkpoint.is_uncased:
            inputs = [text.lower() for text in inputs]
        prefix_encoding, *encodings = self._tokenizer.encode_batch_fast(inputs)
        # The start token and the prefix, without the end token.
        prefix_length = len(prefix_encoding) - 1
        max_length = self.checkpoint.max_sequence_length
        windows_by_text = [
            split_windows(np.array(encoding.ids, np.int32), prefix_length, max_length)
            for encoding in encodings
        ]
        vectors = self._runtime.run_inference(windows_by_text, report_progress)
        return EmbeddingResult(normalize_embeddings(vectors))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.checkpoint.directory)

    @cached_property
    def _runtime(self) -> InferenceRuntime:
        from ssr_ingest.embeddings.bi_encoder.graph import build_bi_encoder_graph, load_weights

        # The graph shares these arrays' memory, so they must outlive it.
        self._weights = load_weights(self.checkpoint.directory)
        return InferenceRuntime(
            build_bi_encoder_graph(self.checkpoint, self._weights),
            self.precision,
            lambda token_ids: [token_ids, np.arange(token_ids.shape[1], dtype=np.int32)],
            partial(_pool_states, self.checkpoint.pooling),
        )


def _pool_states(pooling: str, states: Vectors) -> Vectors:
    """Reduce `states`, of shape (sequence, token, dimension), over the token axis."""
    if pooling == "cls":
        return states[:, 0].copy()
    return np.asarray(states.max(axis=1) if pooling == "max" else states.mean(axis=1))
