"""Retry a request after a transient error."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from threading import Event

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    wait_exponential_jitter,
)

from ssr_ingest.errors import SsrError
from ssr_ingest.providers.calls import ProviderReply
from ssr_ingest.providers.failures import classify_exception, get_http_status
from ssr_ingest.providers.model_config import ModelConfig

BACKOFF = wait_exponential_jitter(multiplier=0.5, jitter=0.25)
# Rate limits are usually counted per minute, so they outlast other transient errors.
RATE_LIMIT_BACKOFF = wait_exponential_jitter(multiplier=5, jitter=1)
MILLISECOND_DELAY_HEADERS = ("retry-after-ms", "x-ms-retry-after-ms")


def call_with_retries[T](
    model_config: ModelConfig,
    send_request: Callable[[], T],
    max_wait_seconds: float,
    stop_event: Event | None = None,
    max_attempts: int = 4,
) -> T | ProviderReply:
    """Return the result of `send_request`, or a reply that describes its last error.

    Setting `stop_event` cancels the remaining attempts. Raises SsrError for an invalid API key or
    an unknown model.
    """

    def is_transient(error: BaseException) -> bool:
        is_provider_error = isinstance(error, Exception) and not isinstance(error, SsrError)
        return is_provider_error and not classify_exception(model_config, error).stop_reason

    def sleep_unless_stopped(seconds: float) -> None:
        if (stop_event or Event()).wait(seconds):
            raise InterruptedError("the run stopped before the call was tried again")

    retrying = Retrying(
        retry=retry_if_exception(is_transient),
        stop=stop_after_attempt(max_attempts),
        wait=lambda state: min(_compute_wait_seconds(state), max_wait_seconds),
        sleep=sleep_unless_stopped,
        reraise=True,
    )
    try:
        return retrying(send_request)
    except SsrError:
        raise
    except Exception as error:
        return classify_exception(model_config, error)


def _compute_wait_seconds(state: RetryCallState) -> float:
    """Return the delay that the response's headers request, or else exponential backoff."""
    error = state.outcome and state.outcome.exception()
    headers = getattr(getattr(error, "response", error), "headers", None) or {}
    for name in MILLISECOND_DELAY_HEADERS:
        with suppress(ValueError):
            return max(0, float(headers.get(name, "")) / 1000)
    retry_after = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError, TypeError):
        return max(
            0, float((parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
        )
    is_rate_limit = isinstance(error, Exception) and get_http_status(error) == 429
    return RATE_LIMIT_BACKOFF(state) if is_rate_limit else BACKOFF(state)
