"""The embedding step: compute the vectors that the dbt project's raters require."""

from collections.abc import Mapping

from ssr_ingest.embeddings.factory import EmbeddingModels
from ssr_ingest.embeddings.job import embed_missing_texts
from ssr_ingest.embeddings.raters import RaterAssignment
from ssr_ingest.embeddings.registry import register_embedders
from ssr_ingest.providers.session import ProviderSession
from ssr_warehouse.dbt_runner.inline import InlineProject


def embed_requested_texts(
    session: ProviderSession,
    assignments: list[RaterAssignment],
    embedders: Mapping[str, EmbeddingModels],
) -> None:
    """Embed each text in the model int_embeddings_requested that has no stored vector."""
    register_embedders(session.connection, embedders)
    embedding_requests = InlineProject(session.connection).ref("int_embeddings_requested")
    embed_missing_texts(session, embedding_requests, assignments, embedders)
