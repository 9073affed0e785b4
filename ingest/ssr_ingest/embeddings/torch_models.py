"""Run any sentence-transformers model, on a GPU if there is one. Requires an optional extra."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from joblib import cpu_count

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.bi_encoder.checkpoint import get_default_prefixes, get_symmetric_role
from ssr_ingest.embeddings.chunks import pool_chunk_vectors, split_text
from ssr_ingest.embeddings.embedder import EmbeddingResult, ProgressCallback, VectorSpace
from ssr_ingest.embeddings.hub import (
    MODULE_CONFIG_GLOB,
    OPTIONAL_CONFIG_FILES,
    fetch_model_snapshot,
)
from ssr_ingest.embeddings.precision import add_dtype_suffix
from ssr_ingest.errors import SsrError

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer


class TorchEmbedder:
    """A sentence model that runs on PyTorch. `prefixes` override its default prefixes."""

    def __init__(self, name: str, prefixes: dict[EmbeddingRole, str]) -> None:
        self._model = _load_model(name)
        self._prefixes = get_default_prefixes(self._model.prompts, name) | prefixes
        digest = hashlib.sha256(repr([self._prefixes, self._model.max_seq_length]).encode())
        for weights in self._model.parameters():
            digest.update(weights.detach().flatten()[:4096].float().cpu().numpy().tobytes())
        space = VectorSpace(
            space_id=digest.hexdigest()[:16],
            model=name,
            revision=None,
            symmetric_role=get_symmetric_role(self._prefixes),
            has_roles=self._prefixes["query"] != self._prefixes["document"],
        )
        self.space = add_dtype_suffix(space, str(self._model.dtype).removeprefix("torch."))

    def embed_texts(
        self, texts: Sequence[str], role: EmbeddingRole, report_progress: ProgressCallback
    ) -> EmbeddingResult:
        """Return one unit vector per text. A long text is split, and its chunks are pooled."""
        prefix, model = self._prefixes[role], self._model

        def is_within_limit(text: str) -> bool:
            token_ids = model.tokenizer(prefix + text, verbose=False)["input_ids"]
            return bool(len(token_ids) <= model.max_seq_length)

        chunks_by_text = [split_text(text, is_within_limit) for text in texts]
        vectors = model.encode(
            [chunk for chunks in chunks_by_text for chunk in chunks], prompt=prefix
        )
        report_progress(len(texts))
        return EmbeddingResult(pool_chunk_vectors(chunks_by_text, vectors))


def _load_model(name: str) -> SentenceTransformer:
    try:
        import torch
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS
    except ImportError:
        raise SsrError(
            f"The embedder sentence-transformers:{name} needs an optional extra. "
            'Run pip install ".[sentence-transformers]" in a clone of the repository.'
        ) from None
    # PyTorch counts the host's cores and ignores a container's CPU quota.
    torch.set_num_threads(min(torch.get_num_threads(), cpu_count()))
    if not Path(name).exists() and name.lower() not in ORIGINAL_TRANSFORMER_MODELS:
        # If the cache lacked these files, the library would use mean pooling and no prompts.
        full_name = name if "/" in name else f"sentence-transformers/{name}"
        advice = "specify a directory that contains a copy of the model"
        fetch_model_snapshot(full_name, None, advice, (*OPTIONAL_CONFIG_FILES, MODULE_CONFIG_GLOB))
    try:
        # Load a cached model without network access.
        return SentenceTransformer(name, local_files_only=True)
    except OSError, ValueError:
        return SentenceTransformer(name)
