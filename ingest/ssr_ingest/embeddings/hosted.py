"""Embed texts with Voyage AI, OpenAI or an OpenAI-compatible server."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ssr_ingest.config.settings import EmbeddingRole
from ssr_ingest.embeddings.chunks import pool_chunk_vectors, split_text
from ssr_ingest.embeddings.embedder import EmbeddingResult, VectorSpace
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.dispatcher import dispatch_calls
from ssr_ingest.providers.failures import AMBIGUOUS_ERROR, INPUT_ERROR, ResponseBodyError
from ssr_ingest.providers.model_config import ModelConfig
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import fetch_scalar

# Gemini's limit. If a server rejects a request, it is halved until the server accepts it.
MAX_INPUTS_PER_REQUEST = 100
# No token is shorter than a byte, so these stay within both providers' token limits.
MAX_REQUEST_BYTES = 100_000
MAX_INPUT_BYTES = 8_000

PROBE_TEXT = "It was fine."
REJECTED_TEXT_KEYS_SQL = (
    "select list(text_key) from raw.provider_calls where endpoint_key = ? and stop_reason = ?"
)

type ChunksByTextKey = dict[int, list[str]]


class HostedEmbedder:
    """An embedding model behind a provider's API."""

    def __init__(self, model_config: ModelConfig) -> None:
        self.model_config = model_config
        # Only Voyage embeds queries and documents differently.
        self.has_roles = model_config.provider == "voyage"
        self.space = VectorSpace(
            model_config.endpoint_key,
            model_config.model,
            None,
            "document",
            has_roles=self.has_roles,
            prefers_asymmetric=self.has_roles,
        )

    def embed_and_store(
        self,
        texts: Mapping[int, str],
        role: EmbeddingRole,
        session: ProviderSession,
        store_vectors: Callable[[list[int], EmbeddingResult], None],
        label: str,
    ) -> None:
        """Embed `texts`, given by text key, and call `store_vectors` as each reply arrives.

        Texts whose request fails are left for the next run. Texts that the provider has rejected
        are skipped. `label` is the title of the progress bar.
        """
        chunks_by_call_key: dict[str, ChunksByTextKey] = {}

        def build_group_call(group: ChunksByTextKey) -> ProviderCall:
            inputs = [chunk for chunks in group.values() for chunk in chunks]
            call = self._build_call(inputs, role, "embedding")
            chunks_by_call_key[call.key] = group
            has_one_text = len(group) == 1
            return replace(
                call,
                text_key=next(iter(group)) if has_one_text else None,
                build_probe_request=partial(self._build_call, [PROBE_TEXT], role, "control"),
                split_call=None if has_one_text else partial(split_group, group),
            )

        def split_group(group: ChunksByTextKey) -> list[ProviderCall]:
            items, middle = list(group.items()), len(group) // 2
            return [build_group_call(dict(items[:middle])), build_group_call(dict(items[middle:]))]

        def handle_reply(call: ProviderCall, reply: ProviderReply) -> None:
            group = chunks_by_call_key[call.key]
            if reply.vectors is None:
                session.unembedded_counts[self.model_config.name] += len(group)
            else:
                vectors = pool_chunk_vectors(list(group.values()), reply.vectors)
                store_vectors(list(group), EmbeddingResult(vectors))

        parameters = [self.space.space_id, INPUT_ERROR]
        rejected_keys = set(
            fetch_scalar(session.connection, REJECTED_TEXT_KEYS_SQL, parameters) or []
        )
        texts_to_send = {key: text for key, text in texts.items() if key not in rejected_keys}
        if texts_to_send and not session.is_dry_run:
            self._create_embeddings = self._create_client()
        calls = [build_group_call(group) for group in _group_texts(texts_to_send)]
        dispatch_calls(session, calls, self._send_call, label, handle_reply)

    def _build_call(self, inputs: list[str], role: EmbeddingRole, purpose: str) -> ProviderCall:
        request: dict[str, Any] = {"model": self.model_config.model, "input": inputs}
        if self.has_roles:
            request |= {"input_type": role, "truncation": False}
        byte_count = sum(len(chunk.encode()) for chunk in inputs)
        return ProviderCall(
            key=hashlib.sha256(repr([self.space.space_id, request]).encode()).hexdigest(),
            purpose=purpose,
            model_config=self.model_config,
            request=request,
            min_token_counts=(byte_count / 5, 0),
            max_token_counts=(byte_count + 20 * len(inputs), 0),
        )

    def _create_client(self) -> Callable[..., Any]:
        """Return the SDK function that takes the fields of a request as keyword arguments."""
        options = self.model_config.get_client_options()
        if self.model_config.provider == "openai":
            import openai

            return partial(_create_openai_embeddings, openai.OpenAI(**options))
        import voyageai
        from voyageai.util import get_default_base_url

        # Unlike Client.embed, this keeps each result's index.
        return partial(
            voyageai.api_resources.Embedding.create,
            api_key=options["api_key"],
            base_url=options["base_url"] or get_default_base_url(options["api_key"]),
            request_timeout=options["timeout"],
        )

    def _send_call(self, call: ProviderCall) -> ProviderReply:
        response = self._create_embeddings(**call.request)
        token_count = getattr(getattr(response, "usage", None), "total_tokens", None)
        input_count = len(call.request["input"])
        if 0 < len(response.data) < input_count:
            # The server dropped the inputs beyond its limit. This error makes the call split.
            raw = {"error": f"it returned {len(response.data)} vectors for {input_count} texts"}
            return ProviderReply(
                "failed", stop_reason=AMBIGUOUS_ERROR, input_tokens=token_count, raw=raw
            )
        # Gemini omits an index of 0.
        indexes = [item.index or 0 for item in response.data]
        if all(item.index is None for item in response.data):
            indexes = list(range(len(indexes)))
        if sorted(indexes) != list(range(input_count)):
            raise ValueError("the reply does not hold one vector per text")
        embeddings = [response.data[index].embedding for index in np.argsort(indexes)]
        dimensions = sorted({len(embedding) for embedding in embeddings})
        if len(dimensions) > 1:
            raise SsrError(f"{self.model_config.name} returned mixed dimensions: {dimensions}.")
        vectors = np.array(embeddings, np.float32)
        return ProviderReply("answered", input_tokens=token_count, output_tokens=0, vectors=vectors)


def _create_openai_embeddings(client: Any, **request: Any) -> Any:
    """Return the parsed response. Raises ResponseBodyError if it is an error with HTTP 200."""
    response = client.embeddings.with_raw_response.create(**request)
    if b'"embedding"' not in response.http_response.content:
        raise ResponseBodyError(response.http_response.json())
    return response.parse()


def _fits_input_limit(text: str) -> bool:
    return len(text.encode()) <= MAX_INPUT_BYTES


def _group_texts(texts: Mapping[int, str]) -> Iterator[ChunksByTextKey]:
    """Split `texts` into chunks, and yield them in groups that each fit in one request."""
    group: ChunksByTextKey = {}
    input_count = group_bytes = 0
    for text_key, text in texts.items():
        chunks, text_bytes = split_text(text, _fits_input_limit), len(text.encode())
        exceeds_limit = (
            input_count + len(chunks) > MAX_INPUTS_PER_REQUEST
            or group_bytes + text_bytes > MAX_REQUEST_BYTES
        )
        if group and exceeds_limit:
            yield group
            group, input_count, group_bytes = {}, 0, 0
        group[text_key] = chunks
        input_count += len(chunks)
        group_bytes += text_bytes
    if group:
        yield group
