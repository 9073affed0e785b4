"""The base class of LLM providers, and the provider-independent prompt and batch result types."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, ClassVar

from ssr_ingest.errors import SsrError
from ssr_ingest.providers.calls import ProviderCall, ProviderReply, compute_call_key
from ssr_ingest.providers.model_config import ModelConfig

# Tokens added to the output limit, by `ModelConfig.is_reasoning`.
REASONING_TOKENS = {True: 4000, None: 800, False: 0}
# An upper bound on the input tokens that a provider adds around the messages and the schema.
OVERHEAD_TOKENS = 300
PROBE_SYSTEM_MESSAGE = "Reply in a few words."
PROBE_USER_MESSAGE = '{"answer": "It was fine."}'


@dataclass(frozen=True)
class ChatPrompt:
    """One prompt, before a provider converts it to a request body."""

    system: str
    user: str
    # The output limit, excluding reasoning tokens.
    reply_tokens: int
    temperature: float | None = None
    # The JSON schema that the reply must follow.
    schema: dict[str, Any] | None = None
    # Gives repeats of one prompt distinct call keys. It is not sent.
    variant: str = ""
    # Identifies the survey response in the prompt, so that erasure can find the call.
    text_key: int | None = None


@dataclass(frozen=True)
class BatchJobResult:
    """The outcome of a batch job that has ended."""

    # By call key. A call that the job did not finish may be missing.
    replies: dict[str, ProviderReply]
    # Completes the sentence "The batch job ...", unless the job completed normally.
    failure_reason: str | None = None
    # The provider rejected the job as a whole.
    is_failed: bool = False
    is_queue_full: bool = False
    max_queue_tokens: int | None = None


@dataclass(frozen=True)
class BatchJobSummary:
    """One entry in the provider's list of the account's batch jobs."""

    batch_id: str
    created_at: datetime
    # None until the provider has counted the calls.
    call_count: int | None


def build_object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """Return the JSON schema of an object that has exactly `properties`."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class ChatProvider(ABC):
    """An LLM API. Subclasses implement the abstract methods and are listed in `registry.py`.

    Caching, retries, concurrency and the cost cap are applied outside the provider.
    """

    # The environment variable that holds the API key.
    api_key_env: ClassVar[str]
    # The URL to use unless the user sets another. None leaves it to the provider's SDK.
    default_base_url: ClassVar[str | None] = None
    # Whether an explicit temperature is sent to a model whose `takes_temperature` is unknown.
    allows_unlisted_temperature: ClassVar[bool] = False
    # If true, the class implements `submit_batch_job`, `fetch_batch_job` and `list_batch_jobs`.
    supports_batch_api: ClassVar[bool] = False

    def __init__(self, model_config: ModelConfig) -> None:
        self.model_config = model_config
        # Messages for the user about how requests were adapted to the server.
        self.notes: set[str] = set()

    @abstractmethod
    def create_client(self) -> None:
        """Create the API client from `model_config.get_client_options()`, and keep it on `self`.

        This is called only when there is something to send, so a dry run needs no API key.
        """

    @abstractmethod
    def build_request(self, prompt: ChatPrompt, max_tokens: int) -> dict[str, Any]:
        """Return the JSON request body for `prompt`. The call key is a hash of it."""

    @abstractmethod
    def send_call(self, call: ProviderCall) -> ProviderReply:
        """Send `call.request` once and parse the response. This runs in several threads at once.

        Let exceptions propagate: `failures.classify_exception` reads their `status_code` and
        `body` attributes to decide whether to retry.
        """

    def submit_batch_job(self, calls: Sequence[ProviderCall]) -> str:
        """Submit `calls` to the batch API, and return the provider's id for the job."""
        raise NotImplementedError

    def fetch_batch_job(self, batch_id: str) -> BatchJobResult | None:
        """Return the result of the job `batch_id`, or None while it is still running."""
        raise NotImplementedError

    def list_batch_jobs(self) -> Iterator[BatchJobSummary]:
        """Yield the account's batch jobs, newest first."""
        raise NotImplementedError

    def resolve_temperature(self, requested: float | None, default: float) -> float | None:
        """Return the temperature to send, or None to omit it.

        `default` is used only for a model that is known to accept a temperature. A `requested`
        temperature is never dropped: if it cannot be sent, this raises SsrError.
        """
        takes_temperature = self.model_config.takes_temperature
        if takes_temperature:
            return default if requested is None else requested
        is_allowed = takes_temperature is None and self.allows_unlisted_temperature
        if requested is not None and not is_allowed:
            raise SsrError(
                f"{self.model_config.name} is not known to accept a temperature. Omit the "
                "temperature, or set takes_temperature for this model under `models` in ssr.yml."
            )
        return requested

    def build_call(self, prompt: ChatPrompt, purpose: str) -> ProviderCall:
        """Return the call for `prompt`, with its cache key and its token estimates."""
        config = self.model_config
        max_tokens = (
            config.max_tokens or prompt.reply_tokens + REASONING_TOKENS[config.is_reasoning]
        )
        request = self.build_request(prompt, max_tokens)
        byte_count = len((prompt.system + prompt.user + json.dumps(prompt.schema)).encode())
        return ProviderCall(
            key=compute_call_key(config, request, prompt.variant),
            purpose=purpose,
            model_config=config,
            request=request,
            min_token_counts=(byte_count / 5, prompt.reply_tokens / 20),
            # No token is shorter than a byte.
            max_token_counts=(byte_count + OVERHEAD_TOKENS, max_tokens),
            text_key=prompt.text_key,
            variant=prompt.variant,
            build_probe_request=partial(self._build_probe_request, prompt),
        )

    def _build_probe_request(self, prompt: ChatPrompt) -> ProviderCall:
        # Unless a response is being rated, the system message can hold a persona, which may itself
        # have caused the error.
        system = PROBE_SYSTEM_MESSAGE if prompt.text_key is None else prompt.system
        probe_prompt = replace(
            prompt, system=system, user=PROBE_USER_MESSAGE, variant="", text_key=None
        )
        return self.build_call(probe_prompt, "control")
