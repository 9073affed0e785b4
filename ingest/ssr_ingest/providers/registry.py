"""The LLM providers, by the prefix that selects them in `PROVIDER:MODEL`."""

from ssr_ingest.errors import SsrError
from ssr_ingest.providers.anthropic import AnthropicProvider
from ssr_ingest.providers.base import ChatProvider
from ssr_ingest.providers.openai import OpenAIProvider

# To add a provider, subclass ChatProvider and add a line here.
CHAT_PROVIDERS: dict[str, type[ChatProvider]] = {
    "anthropic": AnthropicProvider,
    "openai": OpenAIProvider,
}


def get_provider_class(llm: str, *, requires_batch_api: bool = False) -> type[ChatProvider]:
    """Return the class that serves `llm`, a `PROVIDER:MODEL` name.

    Raises SsrError if there is none, or if it lacks a batch API that is required.
    """
    prefix, _, model = llm.partition(":")
    if prefix not in CHAT_PROVIDERS or not model:
        formats = " or ".join(f"{name}:MODEL" for name in CHAT_PROVIDERS)
        raise SsrError(f"The LLM {llm!r} is unknown. Write {formats}.")
    provider_class = CHAT_PROVIDERS[prefix]
    if requires_batch_api and not provider_class.supports_batch_api:
        supported = ", ".join(
            name for name, cls in CHAT_PROVIDERS.items() if cls.supports_batch_api
        )
        raise SsrError(
            f"{llm} does not support the batch API. Remove --batch-api and any batch_api key in "
            f"ssr.yml, or use a provider that supports it: {supported}."
        )
    return provider_class
