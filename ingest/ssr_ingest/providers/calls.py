"""A request to a provider, its reply, and the row of `raw.provider_calls` that records both."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssr_ingest.providers.model_config import ModelConfig

# A later run always sends a call again if its status is one of these.
UNFINISHED_STATUSES = ("failed", "pending", "over_budget", "not_attempted")

# (input tokens, output tokens)
type TokenCounts = tuple[float, float]


@dataclass(frozen=True)
class ProviderCall:
    """One request to a model, with what is needed to cache it and to budget for it."""

    key: str
    purpose: str
    model_config: ModelConfig
    request: dict[str, Any]
    # The minimum is an estimate. The maximum holds if the server enforces the output limit.
    min_token_counts: TokenCounts
    max_token_counts: TokenCounts
    text_key: int | None = None
    variant: str = ""
    # Returns a call with the same settings and a neutral text, to isolate the cause of an error.
    build_probe_request: Callable[[], ProviderCall] | None = None
    # Returns two calls with half of the texts each. None if the call has only one text.
    split_call: Callable[[], list[ProviderCall]] | None = None


@dataclass(frozen=True)
class ProviderReply:
    """The outcome of one call."""

    # answered, refused, unreadable, cut_off, rejected, or one of UNFINISHED_STATUSES.
    status: str
    text: str | None = None
    stop_reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    # The response body, or the details of the error.
    raw: dict[str, Any] | None = None
    # One row per input of an embedding request.
    vectors: NDArray[np.float32] | None = None
    # The key that the reply is stored under and the request that was sent. Either can differ from
    # the call's, and None means that it does not.
    key: str | None = None
    request: dict[str, Any] | None = None

    @property
    def error_message(self) -> str | None:
        """The provider's error message, if the call failed."""
        return self.raw.get("error") if isinstance(self.raw, dict) else None

    @property
    def http_status(self) -> int:
        """The HTTP status of the error, or 0 if it has none."""
        return self.raw.get("http_status", 0) if isinstance(self.raw, dict) else 0

    def compute_cost(
        self, model_config: ModelConfig, max_token_counts: TokenCounts, *, is_batch: bool = False
    ) -> float:
        """Return the cost in US dollars, assuming `max_token_counts` if no usage was reported."""
        if self.input_tokens is not None:
            output_tokens = (
                max_token_counts[1] if self.output_tokens is None else self.output_tokens
            )
            return model_config.compute_cost(self.input_tokens, output_tokens, is_batch=is_batch)
        if self.status in (*UNFINISHED_STATUSES, "rejected"):
            return 0
        return model_config.compute_cost(*max_token_counts, is_batch=is_batch)


def compute_call_key(model_config: ModelConfig, request: dict[str, Any], variant: str) -> str:
    """Return the cache key of a chat request: a hash of everything that affects its reply."""
    identity = json.dumps([model_config.endpoint_key, request, variant], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()


def build_call_row(
    call: ProviderCall, reply: ProviderReply, remote_batch_id: str | None = None
) -> dict[str, Any]:
    """Return the row of `raw.provider_calls` for `call` and `reply`, with the API key redacted."""
    config, request = call.model_config, reply.request or call.request
    return {
        "call_key": call.key,
        "purpose": call.purpose,
        "provider": config.provider,
        "model": config.model,
        "endpoint_key": config.endpoint_key,
        # The texts of an embedding request are in the warehouse already.
        "request": {name: value for name, value in request.items() if name != "input"},
        "text_key": call.text_key,
        "status": reply.status,
        "reply_text": reply.text and config.redact_api_key(reply.text),
        "raw_reply": json.loads(config.redact_api_key(json.dumps(reply.raw))),
        "stop_reason": reply.stop_reason,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost_usd": reply.compute_cost(
            config, call.max_token_counts, is_batch=bool(remote_batch_id)
        ),
        "is_price_known": config.is_price_known,
        "remote_batch_id": remote_batch_id,
        "called_at": datetime.now(UTC),
    }
