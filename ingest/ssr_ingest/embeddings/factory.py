"""Create the models that an embedder name of the form `PROVIDER:MODEL` refers to."""

from dataclasses import dataclass

from ssr_ingest.config.settings import Settings
from ssr_ingest.embeddings.bi_encoder.checkpoint import load_checkpoint
from ssr_ingest.embeddings.bi_encoder.encoder import LocalEmbedder
from ssr_ingest.embeddings.cross_encoder.encoder import CrossEncoder
from ssr_ingest.embeddings.embedder import Embedder
from ssr_ingest.embeddings.hosted import HostedEmbedder
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.model_config import resolve_model_config


@dataclass(frozen=True)
class EmbeddingModels:
    """The models of one embedder."""

    sentence_model: Embedder | HostedEmbedder
    # None unless `sentence_model` belongs to a preset.
    cross_encoder: CrossEncoder | None = None


def create_local_models(
    model_name: str, settings: Settings
) -> tuple[LocalEmbedder, CrossEncoder | None]:
    """Return the sentence model `model_name` and, if it belongs to a preset, the cross-encoder."""
    checkpoint = load_checkpoint(model_name, settings.prefixes.get(model_name))
    cross_encoder = None
    if checkpoint.preset:
        cross_encoder = CrossEncoder(checkpoint.preset, settings.precision, checkpoint.directory)
    return LocalEmbedder(checkpoint, settings.precision), cross_encoder


def create_embedder(name: str, settings: Settings) -> EmbeddingModels:
    """Create the models for `name`, which is `PROVIDER:MODEL` or `local`."""
    provider, _, model_name = name.partition(":")
    if provider == "local":
        return EmbeddingModels(*create_local_models(model_name or settings.local_model, settings))
    if provider == "sentence-transformers" and model_name:
        from ssr_ingest.embeddings.torch_models import TorchEmbedder

        return EmbeddingModels(TorchEmbedder(model_name, settings.prefixes.get(model_name, {})))
    if provider in ("openai", "voyage") and model_name:
        return EmbeddingModels(HostedEmbedder(resolve_model_config(name, "embedding", settings)))
    raise SsrError(
        f"The embedder {name!r} is unknown. Write PROVIDER:MODEL, where the provider is local, "
        "sentence-transformers, openai or voyage."
    )
