"""Look up the replies that earlier runs stored in `raw.provider_calls`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from ssr_ingest.providers.calls import ProviderCall, ProviderReply, compute_call_key
from ssr_ingest.providers.failures import AMBIGUOUS_ERROR, INPUT_ERROR
from ssr_ingest.providers.stop_reasons import resolve_reply_status
from ssr_ingest.storage.database import Connection

# The names that a request body can give to its output limit.
MAX_TOKENS_FIELDS = ("max_tokens", "max_completion_tokens")
CALL_KEY_FILTER_SQL = "call_key in (select unnest(from_json(?, '[\"varchar\"]')))"


def fetch_cached_replies(
    connection: Connection, calls: Sequence[ProviderCall], default_temperature: float | None = None
) -> dict[str, ProviderReply]:
    """Return the reusable stored replies to `calls`, by call key.

    All `calls` have the same model and purpose. A model that leaves the price list is no longer
    sent `default_temperature`, so replies that were requested with it are also reused.
    """
    replies = _fetch_matching_replies(connection, calls)
    if default_temperature is None:
        return replies
    calls_with_temperature = [
        replace(call, request=call.request | {"temperature": default_temperature})
        for call in calls
        if call.key not in replies
        and call.model_config.takes_temperature is None
        and "temperature" not in call.request
    ]
    return replies | _fetch_matching_replies(connection, calls_with_temperature)


def count_ambiguous_errors(connection: Connection, calls: Sequence[ProviderCall]) -> dict[str, int]:
    """Count, by call key, the batch jobs in which each call failed with an ambiguous error."""
    query = f"""
        select call_key, count(*) from raw.provider_calls
        where stop_reason = ? and remote_batch_id is not null and {CALL_KEY_FILTER_SQL} group by all
    """
    call_keys = json.dumps([call.key for call in calls])
    return dict(connection.execute(query, [AMBIGUOUS_ERROR, call_keys]).fetchall())


def _fetch_matching_replies(
    connection: Connection, calls: Sequence[ProviderCall]
) -> dict[str, ProviderReply]:
    """Return, by call key, the replies to requests that differ at most in their output limit."""
    if not calls:
        return {}
    stored_limits = _fetch_stored_limits(connection, calls[0])
    candidates = {
        key: (call, limit)
        for call in calls
        for key, limit in _compute_candidate_keys(call, stored_limits).items()
    }
    # Version 0.1 stored every HTTP 400 as `rejected` with no stop reason. Those are not reused.
    # The last row for a call wins, so complete replies are sorted after incomplete ones.
    stored_rows = connection.execute(
        f"""
        select call_key, status, stop_reason, reply_text from raw.provider_calls
        where status <> 'failed' and (status <> 'rejected' or stop_reason = ?)
            and {CALL_KEY_FILTER_SQL}
        order by status in ('cut_off', 'rejected') desc, called_at
        """,
        [INPUT_ERROR, json.dumps(list(candidates))],
    ).fetchall()
    replies = {}
    for stored_key, stored_status, stop_reason, text in stored_rows:
        # Earlier versions stored every unknown stop reason as `cut_off`.
        is_reclassified = stored_status == "cut_off" and stop_reason
        status = resolve_reply_status(stop_reason, text) if is_reclassified else stored_status
        call, stored_limit = candidates[stored_key]
        if _is_reusable(status, stored_limit, _get_output_limit(call)):
            replies[call.key] = ProviderReply(status, text, key=stored_key)
    return replies


def _fetch_stored_limits(connection: Connection, call: ProviderCall) -> list[int]:
    """Return the output limits of the stored requests that have the model and purpose of `call`."""
    fields_sql = ", ".join(f"request ->> '{name}'" for name in MAX_TOKENS_FIELDS)
    rows = connection.execute(
        f"""
        select distinct coalesce({fields_sql})::int as output_limit from raw.provider_calls
        where endpoint_key = ? and purpose = ? and request is not null
        order by output_limit
        """,
        [call.model_config.endpoint_key, call.purpose],
    ).fetchall()
    return [limit for (limit,) in rows if limit is not None]


def _compute_candidate_keys(call: ProviderCall, stored_limits: list[int]) -> dict[str, int]:
    """Return each key under which a reply to `call` may be stored, with its output limit."""
    if not any(name in call.request for name in MAX_TOKENS_FIELDS):
        # This provider's body has its limit elsewhere, so only an identical request matches.
        key = compute_call_key(call.model_config, call.request, call.variant)
        return {key: _get_output_limit(call)}
    body = {name: value for name, value in call.request.items() if name not in MAX_TOKENS_FIELDS}
    return {
        compute_call_key(call.model_config, body | {name: limit}, call.variant): limit
        for limit, name in product(stored_limits, MAX_TOKENS_FIELDS)
    }


def _get_output_limit(call: ProviderCall) -> int:
    return int(call.max_token_counts[1])


def _is_reusable(status: str, stored_limit: int, requested_limit: int) -> bool:
    if status == "cut_off":
        return stored_limit >= requested_limit
    if status == "rejected":
        # A text that exceeded the context window can fit under a lower output limit.
        return stored_limit == requested_limit
    # A complete reply is valid under any limit, so raising the limit does not pay for it again.
    return status != "failed"
