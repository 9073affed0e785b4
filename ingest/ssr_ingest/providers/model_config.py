"""Resolve a `PROVIDER:MODEL` name to its URL, API key, prices and capabilities."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ssr_ingest.config.project import read_seed
from ssr_ingest.config.settings import ModelOverrides, Settings
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.assumed_prices import find_max_published_price

ModelKind = Literal["chat", "embedding"]

DATE_SUFFIX_PATTERN = re.compile(r"-\d{4}-?\d\d-?\d\d$")
BATCH_JOB_PRICE_FACTOR = 0.5
# A shorter API key, such as "x", is a placeholder and is not redacted.
MIN_SECRET_KEY_LENGTH = 8
KEY_FRAGMENT_LENGTH = 4


@dataclass(frozen=True)
class ModelConfig:
    """The settings of one model, merged from ssr.yml, the environment and the price list."""

    provider: str
    model: str
    base_url: str | None = field(repr=False)
    # Whether the user set `base_url`.
    is_custom_server: bool
    api_key_env: str | None
    timeout_seconds: float
    input_usd_per_million: float
    output_usd_per_million: float
    is_price_known: bool
    # Whether the model is in the price list.
    is_listed: bool
    # None means unknown, for both. A cost estimate then allows for reasoning tokens.
    is_reasoning: bool | None
    takes_temperature: bool | None
    max_tokens: int | None

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @cached_property
    def endpoint_key(self) -> str:
        """An id for the model and its server. It is a hash, because a URL can hold a password."""
        return hashlib.sha256(f"{self.name} {self.base_url}".encode()).hexdigest()[:16]

    @property
    def api_key(self) -> str:
        key = self._read_api_key()
        if not key and not self.is_custom_server:
            raise SsrError(f"{self.name} needs a key in the variable {self.api_key_env}.")
        # A custom server may need no key, but the SDKs require one.
        return key or "no-key"

    def compute_cost(
        self, input_tokens: float, output_tokens: float, *, is_batch: bool = False
    ) -> float:
        """Return the cost of the tokens in US dollars."""
        list_price = (
            input_tokens * self.input_usd_per_million + output_tokens * self.output_usd_per_million
        )
        return list_price / 1e6 * (BATCH_JOB_PRICE_FACTOR if is_batch else 1)

    def redact_api_key(self, text: str) -> str:
        """Return `text` without the API key, which servers can quote in their errors."""
        key = self._read_api_key()
        return text.replace(key, "[key]") if len(key) >= MIN_SECRET_KEY_LENGTH else text

    def redact_key_fragments(self, text: str) -> str:
        """Return `text` without the words that quote the start or the end of the API key."""
        key = self._read_api_key()
        if len(key) < MIN_SECRET_KEY_LENGTH:
            return text
        fragments = key[:KEY_FRAGMENT_LENGTH], key[-KEY_FRAGMENT_LENGTH:]
        return " ".join(
            "[key]" if any(fragment in word for fragment in fragments) else word
            for word in text.split(" ")
        )

    def get_client_options(self) -> dict[str, Any]:
        """Return the keyword arguments for an SDK's client. Raises SsrError if there is no key."""
        return {
            "api_key": self.api_key,
            "base_url": self.base_url,
            "timeout": self.timeout_seconds,
            # `call_with_retries` retries, so every provider honours Retry-After up to one cap.
            "max_retries": 0,
        }

    def _read_api_key(self) -> str:
        return os.environ.get(self.api_key_env or "", "").strip()


def resolve_model_config(
    name: str,
    kind: ModelKind,
    settings: Settings,
    *,
    default_api_key_env: str | None = None,
    default_base_url: str | None = None,
) -> ModelConfig:
    """Return the configuration of the model `name`. Its entry in ssr.yml overrides the price list.

    `default_api_key_env` and `default_base_url` are the provider's. The former defaults to
    `PROVIDER_API_KEY`.
    """
    provider, _, model = name.partition(":")
    overrides = settings.models.get(name, ModelOverrides())
    price_rows = [row for row in read_seed("prices") if row["kind"] == kind]
    undated_model = DATE_SUFFIX_PATTERN.sub("", model)
    listed_row = next(
        (row for row in price_rows if (row["provider"], row["model"]) == (provider, undated_model)),
        None,
    )
    custom_url = overrides.base_url or os.environ.get(f"{provider.upper()}_BASE_URL")

    def resolve_price(column: str) -> float:
        override: float | None = getattr(overrides, column)
        if override is not None:
            return override
        if listed_row:
            return float(listed_row[column])
        # An unknown chat model on the provider's own server can be its most expensive one.
        fallback_provider = provider if kind == "chat" and not custom_url else None
        published_price = find_max_published_price(model, column, fallback_provider)
        return max(published_price, *(float(row[column]) for row in price_rows))

    def resolve_capability(column: str) -> bool | None:
        override: bool | None = getattr(overrides, column)
        if override is not None:
            return override
        return listed_row[column] == "true" if listed_row else None

    has_custom_price = overrides.input_usd_per_million is not None and (
        kind == "embedding" or overrides.output_usd_per_million is not None
    )
    api_key_env = overrides.api_key_env or None
    # The provider's API key is not sent to a server that ssr.yml names for one model.
    if not api_key_env and not overrides.base_url:
        api_key_env = default_api_key_env or f"{provider.upper()}_API_KEY"
    return ModelConfig(
        provider=provider,
        model=model,
        base_url=custom_url or default_base_url,
        is_custom_server=bool(custom_url),
        api_key_env=api_key_env,
        timeout_seconds=settings.timeout_seconds,
        input_usd_per_million=resolve_price("input_usd_per_million"),
        output_usd_per_million=resolve_price("output_usd_per_million"),
        is_price_known=bool(listed_row) or has_custom_price,
        is_listed=bool(listed_row),
        is_reasoning=resolve_capability("is_reasoning"),
        takes_temperature=resolve_capability("takes_temperature"),
        max_tokens=overrides.max_tokens,
    )
