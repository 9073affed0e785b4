"""Use a provider's half-price batch API: one run submits a job, and a later run collects it."""

import json
from collections import Counter, deque
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import Any

from ssr_ingest.providers.base import BatchJobResult, ChatProvider
from ssr_ingest.providers.batch_submissions import (
    PLACEHOLDER_ID_PREFIX,
    recover_unconfirmed_jobs,
    submit_batch_job,
)
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.failures import ProviderNotFoundError
from ssr_ingest.providers.model_config import ModelConfig
from ssr_ingest.providers.retries import call_with_retries
from ssr_ingest.providers.session import ProviderSession, ReplyCallback
from ssr_ingest.storage.database import Connection, fetch_records, fetch_scalar, open_transaction

# Both are well below each provider's limits.
MAX_BATCH_JOB_CALLS = 20_000
MAX_BATCH_JOB_BYTES = 100_000_000
# An observed queue limit expires, because the real limit rises with the account's tier and other
# users of the account may have filled the queue.
QUEUE_LIMIT_TTL_SQL = "interval 7 days"
# The field of `raw_reply` that stores the observed queue limit, as a number of calls.
QUEUE_LIMIT_FIELD = "room"
BYTES_PER_TOKEN = 3
# Follows the model's name in an error message.
UNCONFIRMED_JOB_MESSAGE = (
    "did not confirm a batch job, but may have accepted it. The next run looks for the job before "
    "it sends those calls again"
)

PENDING_CALLS_SQL = "from raw.provider_calls where status = 'pending' and endpoint_key = ?"


def submit_batch_jobs(
    session: ProviderSession,
    provider: ChatProvider,
    calls: Sequence[ProviderCall],
    on_reply: ReplyCallback,
) -> None:
    """Submit as many of `calls` as the cost cap and the provider's queue allow.

    Submitting commits the money, so a job's maximum cost counts against this run's cap.
    """
    config = provider.model_config
    jobs = deque(_split_into_jobs(_select_calls(session, config, calls, on_reply)))
    while jobs:
        job_calls = jobs.popleft()
        reply = submit_batch_job(session, provider, job_calls)
        if reply.http_status == 413 and len(job_calls) > 1:
            middle = len(job_calls) // 2
            jobs.extendleft([job_calls[middle:], job_calls[:middle]])
            continue
        is_pending = reply.status == "pending"
        if is_pending:
            session.spent_usd += _compute_max_cost(job_calls)
        for call in job_calls:
            outcome = ProviderReply("pending" if is_pending else "not_attempted")
            session.record_outcome(call, outcome, on_reply)
        if reply.error_message:
            cause = UNCONFIRMED_JOB_MESSAGE if is_pending else "rejected a batch job"
            session.batch_errors.append(
                f"{config.name} {cause}. Provider error: {reply.error_message}"
            )
            session.batch_disabled_models.add(config.name)
            for call in chain(*jobs):
                session.record_outcome(call, ProviderReply("not_attempted"), on_reply)
            return


def collect_batch_jobs(session: ProviderSession, provider: ChatProvider) -> None:
    """Store the results of the model's pending batch jobs that have ended."""
    config = provider.model_config
    recover_unconfirmed_jobs(session, provider)
    query = f"""
        select remote_batch_id, count(*) {PENDING_CALLS_SQL} group by all order by min(called_at)
    """
    call_counts = dict(session.connection.execute(query, [config.endpoint_key]).fetchall())
    max_wait_seconds = session.settings.max_wait_seconds
    for batch_id in call_counts:
        if batch_id.startswith(PLACEHOLDER_ID_PREFIX):
            continue
        provider.create_client()
        try:
            result = call_with_retries(
                config, partial(provider.fetch_batch_job, batch_id), max_wait_seconds
            )
        except ProviderNotFoundError:
            result = BatchJobResult(
                {}, "is no longer kept by the provider, so its results are lost"
            )
        if isinstance(result, ProviderReply):
            session.batch_errors.append(
                f"The batch job {batch_id} of {config.name} could not be read: "
                f"{result.error_message}"
            )
        elif result is not None:
            _store_job_result(session, config, batch_id, result, sum(call_counts.values()))


def _select_calls(
    session: ProviderSession,
    config: ModelConfig,
    calls: Sequence[ProviderCall],
    on_reply: ReplyCallback,
) -> list[ProviderCall]:
    """Return the `calls` that can be submitted now, and record an outcome for each of the rest."""
    capacity = _fetch_queue_capacity(session.connection, config)
    selected_calls: list[ProviderCall] = []
    max_cost_usd = 0.0
    for call in calls:
        call_cost_usd = _compute_max_cost([call])
        if config.name in session.batch_disabled_models or config.name in session.disabled_models:
            session.record_outcome(call, ProviderReply("not_attempted"), on_reply)
        elif capacity is not None and len(selected_calls) >= capacity:
            session.status_counts["held_back"] += 1
            on_reply(call, ProviderReply("pending"))
        elif session.is_within_budget(max_cost_usd + call_cost_usd):
            max_cost_usd += call_cost_usd
            selected_calls.append(call)
        else:
            session.record_outcome(call, ProviderReply("over_budget"), on_reply)
    return selected_calls


def _store_job_result(
    session: ProviderSession,
    config: ModelConfig,
    batch_id: str,
    result: BatchJobResult,
    queued_count: int,
) -> None:
    """Replace the pending rows of the job `batch_id` with its replies, and report any failures."""
    job_calls_sql = f"{PENDING_CALLS_SQL} and remote_batch_id = ?"
    parameters = [config.endpoint_key, batch_id]
    rows = fetch_records(session.connection, job_calls_sql, parameters)
    error_details: dict[str, Any] = {"error": result.failure_reason or "not in the results"}
    if result.is_queue_full:
        error_details[QUEUE_LIMIT_FIELD] = _estimate_queue_limit(result, rows, queued_count)
    elif result.is_failed:
        # A new job would probably fail in the same way, while the run reported it as pending.
        session.batch_disabled_models.add(config.name)
    missing_reply = ProviderReply("failed", raw=error_details)
    outcomes = [
        (_restore_call(row, config), result.replies.get(row["call_key"], missing_reply))
        for row in rows
    ]
    with open_transaction(session.connection):
        session.connection.execute(f"delete {job_calls_sql}", parameters)
        session.save_replies(outcomes, batch_id)

    error_counts: Counter[str | None] = Counter()
    for call, reply in outcomes:
        if reply.status == "failed":
            error_counts[reply.error_message] += 1
        else:
            session.record_outcome(call, reply)
    if error_counts:
        most_common_error = error_counts.most_common(1)[0][0]
        reason = result.failure_reason or f"ended with failures, such as: {most_common_error}"
        session.batch_errors.append(
            f"The batch job {batch_id} of {config.name} "
            f"{config.redact_api_key(reason).rstrip('.')}. {error_counts.total():,} of its "
            f"{len(rows):,} calls have no reply and must be sent again."
        )


def _restore_call(row: dict[str, Any], config: ModelConfig) -> ProviderCall:
    """Rebuild a call from its row in `raw.provider_calls`, which holds no token estimates."""
    return ProviderCall(
        key=row["call_key"],
        purpose=row["purpose"],
        model_config=config,
        request=json.loads(row["request"]),
        min_token_counts=(0, 0),
        max_token_counts=(0, 0),
        text_key=row["text_key"],
    )


def _estimate_queue_limit(
    result: BatchJobResult, rows: list[dict[str, Any]], queued_count: int
) -> int:
    """Estimate how many calls fit in a queue that `queued_count` calls have overfilled."""
    queue_limit = queued_count // 2
    if result.max_queue_tokens:
        mean_request_bytes = sum(len(row["request"]) for row in rows) / len(rows)
        stated_limit = int(result.max_queue_tokens * BYTES_PER_TOKEN / mean_request_bytes)
        queue_limit = min(queue_limit, stated_limit)
    return max(queue_limit, 1)


def _fetch_queue_capacity(connection: Connection, config: ModelConfig) -> int | None:
    """Return how many more calls the queue accepts, or None if it has not been full recently."""
    parameters = [config.endpoint_key]
    queue_limit = fetch_scalar(
        connection,
        f"""
        select arg_max((raw_reply ->> '{QUEUE_LIMIT_FIELD}')::bigint, called_at)
        from raw.provider_calls
        where status = 'failed' and endpoint_key = ? and called_at > now() - {QUEUE_LIMIT_TTL_SQL}
        """,
        parameters,
    )
    if queue_limit is None:
        return None
    pending_count = fetch_scalar(connection, f"select count(*) {PENDING_CALLS_SQL}", parameters)
    return int(queue_limit - pending_count)


def _compute_max_cost(calls: list[ProviderCall]) -> float:
    return sum(
        call.model_config.compute_cost(*call.max_token_counts, is_batch=True) for call in calls
    )


def _split_into_jobs(calls: list[ProviderCall]) -> list[list[ProviderCall]]:
    if not calls:
        return []
    max_request_bytes = max(len(json.dumps(call.request)) for call in calls)
    job_size = max(1, min(MAX_BATCH_JOB_CALLS, MAX_BATCH_JOB_BYTES // max_request_bytes))
    return [calls[start : start + job_size] for start in range(0, len(calls), job_size)]
