"""Submit a batch job at most once, and find it again if the provider's confirmation is lost.

A job's calls are stored as pending under a placeholder id before it is submitted, so a timeout or
a killed run leaves a record that the job may exist.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

from ssr_ingest.errors import SsrError
from ssr_ingest.providers.base import ChatProvider
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.failures import CONNECT_ERROR_CODE, ProviderNotFoundError
from ssr_ingest.providers.retries import call_with_retries
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import Connection, fetch_records, fetch_scalar, open_revision

PLACEHOLDER_ID_PREFIX = "unconfirmed:"
# The largest difference between the local time of a submission and the job's creation time.
MAX_CLOCK_DIFFERENCE = timedelta(hours=1)
UNSUPPORTED_HTTP_STATUSES = (405, 501)

# Erasure marks a pending call as failed, but the call still counts towards its job's size.
UNCONFIRMED_JOBS_SQL = """
    select
        remote_batch_id as placeholder_id, list(call_key) as call_keys,
        epoch(min(called_at)) as submitted_at
    from raw.provider_calls where endpoint_key = ? and starts_with(remote_batch_id, ?)
    group by all having bool_or(status = 'pending')
"""


def submit_batch_job(
    session: ProviderSession, provider: ChatProvider, calls: Sequence[ProviderCall]
) -> ProviderReply:
    """Submit `calls` as one job. Return a `pending` reply if it may exist, or else the error.

    The pending reply has an `error_message` if the provider did not confirm the job.
    """
    config, placeholder_id = provider.model_config, f"{PLACEHOLDER_ID_PREFIX}{uuid4().hex}"
    pending = ProviderReply("pending")
    session.save_replies([(call, pending) for call in calls], batch_id=placeholder_id)
    try:
        # Not retried: a submission that timed out may have been accepted, and would be paid twice.
        result = call_with_retries(
            config, partial(provider.submit_batch_job, calls), 0, max_attempts=1
        )
    except SsrError as error:
        _delete_calls(session.connection, placeholder_id)
        if isinstance(error, ProviderNotFoundError) and not error.is_model_error:
            raise _build_unsupported_error(config.name, error.reply) from None
        raise
    if isinstance(result, str):
        _confirm_job(session.connection, placeholder_id, result)
        return pending
    if _is_inconclusive(result) and CONNECT_ERROR_CODE not in (result.raw or {})["codes"]:
        return ProviderReply("pending", raw=result.raw)
    _delete_calls(session.connection, placeholder_id)
    if result.http_status in UNSUPPORTED_HTTP_STATUSES:
        raise _build_unsupported_error(config.name, result)
    return result


def recover_unconfirmed_jobs(session: ProviderSession, provider: ChatProvider) -> None:
    """Give each unconfirmed job its real id, or release its calls if the provider lacks it."""
    config, connection = provider.model_config, session.connection
    parameters = [config.endpoint_key, PLACEHOLDER_ID_PREFIX]
    for job in fetch_records(connection, UNCONFIRMED_JOBS_SQL, parameters):
        provider.create_client()
        submitted_at = datetime.fromtimestamp(job["submitted_at"], UTC)
        search = partial(_search_jobs, connection, provider, job["call_keys"], submitted_at)
        try:
            result = call_with_retries(config, search, session.settings.max_wait_seconds)
        except ProviderNotFoundError as error:
            result = error.reply
        subject = f"The unconfirmed batch job of {config.name} ({submitted_at:%Y-%m-%d %H:%M} UTC)"
        if not isinstance(result, ProviderReply):
            batch_id, has_running_candidate = result
            if batch_id:
                _confirm_job(connection, job["placeholder_id"], batch_id)
                session.notes.append(f"{subject} was found as {batch_id}.")
            elif not has_running_candidate:
                _delete_calls(connection, job["placeholder_id"])
                session.notes.append(f"{subject} was not found, so its calls must be sent again.")
        elif _is_inconclusive(result) or result.http_status == 429:
            session.batch_errors.append(
                f"{subject} could not be looked up, so it stays pending: {result.error_message}"
            )
        else:
            _delete_calls(connection, job["placeholder_id"])
            session.disable_model(
                config,
                "does not list its batch jobs, so an unconfirmed job may exist and be billed. "
                "Check the provider's console: the next run sends those calls again",
                result,
            )


def _search_jobs(
    connection: Connection, provider: ChatProvider, call_keys: list[str], submitted_at: datetime
) -> tuple[str | None, bool]:
    """Return the id of the job that has `call_keys`, and whether a running job may be that one.

    Only a job's results prove its identity, because the account may have other users.
    """
    query = "select list(distinct remote_batch_id) from raw.provider_calls"
    stored_ids = set(fetch_scalar(connection, query))
    has_running_candidate = False
    for job in provider.list_batch_jobs():
        if job.created_at < submitted_at - MAX_CLOCK_DIFFERENCE:
            break
        if (
            job.batch_id in stored_ids
            or job.created_at > submitted_at + MAX_CLOCK_DIFFERENCE
            or job.call_count not in (None, len(call_keys))
        ):
            continue
        result = provider.fetch_batch_job(job.batch_id)
        if result is None:
            has_running_candidate = True
        elif not result.replies.keys().isdisjoint(call_keys):
            return job.batch_id, False
    return None, has_running_candidate


def _is_inconclusive(failure: ProviderReply) -> bool:
    """Return whether the server may have processed the request that ended in `failure`."""
    http_status = failure.http_status
    is_server_error = http_status >= 500 and http_status not in UNSUPPORTED_HTTP_STATUSES
    return is_server_error or http_status in (0, 408)


def _build_unsupported_error(model_name: str, failure: ProviderReply) -> SsrError:
    return SsrError(
        f"The server of {model_name} has no batch API. Remove --batch-api and any batch_api key "
        f"in ssr.yml. Provider error: {failure.error_message}"
    )


def _confirm_job(connection: Connection, placeholder_id: str, batch_id: str) -> None:
    query = "update raw.provider_calls set remote_batch_id = ? where remote_batch_id = ?"
    connection.execute(query, [batch_id, placeholder_id])


def _delete_calls(connection: Connection, placeholder_id: str) -> None:
    with open_revision(connection):
        query = "delete from raw.provider_calls where remote_batch_id = ?"
        connection.execute(query, [placeholder_id])
