"""Get an LLM's replies from the cache, from direct calls or through the batch API."""

from collections.abc import Sequence

from ssr_ingest.config.settings import Settings
from ssr_ingest.providers.base import ChatProvider
from ssr_ingest.providers.batch_api import collect_batch_jobs, submit_batch_jobs
from ssr_ingest.providers.cache import count_ambiguous_errors, fetch_cached_replies
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.dispatcher import dispatch_calls
from ssr_ingest.providers.model_config import resolve_model_config
from ssr_ingest.providers.registry import get_provider_class
from ssr_ingest.providers.session import ProviderSession

# If at most this many calls failed ambiguously in a batch job, they are not worth another job.
MAX_DIRECT_RETRY_CALLS = 12


def create_chat_provider(name: str, settings: Settings) -> ChatProvider:
    """Return the provider for the LLM `name`, which has the form `PROVIDER:MODEL`."""
    provider_class = get_provider_class(name, requires_batch_api=settings.batch_api)
    model_config = resolve_model_config(
        name,
        "chat",
        settings,
        default_api_key_env=provider_class.api_key_env,
        default_base_url=provider_class.default_base_url,
    )
    return provider_class(model_config)


def fetch_replies(
    session: ProviderSession,
    provider: ChatProvider,
    calls: Sequence[ProviderCall],
    *,
    default_temperature: float | None = None,
) -> list[ProviderReply]:
    """Return one reply per call, in order, sending only the calls that have no cached reply.

    For a call that was not sent, the status gives the reason. `default_temperature` is passed to
    `fetch_cached_replies`.
    """
    if not session.is_dry_run:
        collect_batch_jobs(session, provider)
    replies = fetch_cached_replies(session.connection, calls, default_temperature)
    session.status_counts["pending"] += sum(reply.status == "pending" for reply in replies.values())

    def record_reply(call: ProviderCall, reply: ProviderReply) -> None:
        text = reply.text and provider.model_config.redact_api_key(reply.text)
        replies[call.key] = ProviderReply(reply.status, text)

    uncached_calls = list({call.key: call for call in calls if call.key not in replies}.values())
    direct_calls, batch_calls = _partition_calls(session, uncached_calls)
    if uncached_calls and not session.is_dry_run:
        provider.create_client()
    if direct_calls:
        label = f"{direct_calls[0].purpose.title()} with {provider.model_config.name}"
        dispatch_calls(session, direct_calls, provider.send_call, label, record_reply)
        session.notes.extend(sorted(provider.notes.difference(session.notes)))
    if session.is_dry_run:
        session.estimate_cost(batch_calls, is_batch=True)
    elif batch_calls:
        submit_batch_jobs(session, provider, batch_calls, record_reply)
    return [replies.get(call.key, ProviderReply("not_attempted")) for call in calls]


def _partition_calls(
    session: ProviderSession, calls: list[ProviderCall]
) -> tuple[list[ProviderCall], list[ProviderCall]]:
    """Split `calls` into those to send directly and those to submit to the batch API."""
    if not calls or not session.settings.batch_api:
        return calls, []
    # Only a direct call can be followed by a probe request, which finds an ambiguous error's cause.
    error_counts = count_ambiguous_errors(session.connection, calls)
    max_batch_attempts = 1 if len(error_counts) <= MAX_DIRECT_RETRY_CALLS else 2
    direct_calls = [call for call in calls if error_counts.get(call.key, 0) >= max_batch_attempts]
    batch_calls = [call for call in calls if error_counts.get(call.key, 0) < max_batch_attempts]
    return direct_calls, batch_calls
