"""Classify a provider's errors as transient, or as caused by the account or the input text."""

import json
import re
from dataclasses import replace
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.providers.calls import ProviderReply
from ssr_ingest.providers.model_config import ModelConfig

# The stored `stop_reason` of an error that is not transient.
ACCOUNT_ERROR = "about_the_account"
INPUT_ERROR = "about_the_text"
# Either of the above: a spend limit and an overlong prompt can both be an HTTP 400 with no code.
AMBIGUOUS_ERROR = "doubtful"

ACCOUNT_ERROR_CODES = {
    "billing_error",
    "billing_hard_limit_reached",
    "billing_not_active",
    "contract_spend_limit_reached",
    "enforced_spend_limit_reached",
    "insufficient_quota",
    "organization_on_hold",
}
INPUT_ERROR_CODES = {
    "content_filter",
    "content_policy_violation",
    "context_length_exceeded",
    "invalid_prompt",
    "string_above_max_length",
}
# OpenAI gives this error no code. If its wording changes, it is handled as an ambiguous error.
OUTPUT_LIMIT_MESSAGE = "output limit was reached"
# An input text can cause each of these. A 403 is either a moderation result or a forbidden key.
AMBIGUOUS_HTTP_STATUSES = (400, 403, 413, 422, 451)
# Added to an error's codes if no connection was opened, so the server received nothing.
CONNECT_ERROR_CODE = "connect_error"


class ProviderNotFoundError(SsrError):
    """The server has no such model, endpoint, batch job or file."""

    def __init__(self, model_name: str, reply: ProviderReply, *, is_model_error: bool) -> None:
        super().__init__(f"{model_name}: the server has no such model. {reply.error_message}")
        self.reply = reply
        # The error's code identifies the model as the missing resource.
        self.is_model_error = is_model_error


class ResponseBodyError(Exception):
    """An HTTP 200 response holds an error instead of a result.

    It has the attributes of an SDK's exception. `aborted_reply` holds any tokens that were billed.
    """

    def __init__(self, body: object, aborted_reply: ProviderReply | None = None) -> None:
        super().__init__(body)
        self.body = body or "the response is empty"
        self.aborted_reply = aborted_reply
        code = str(_unwrap_error(body).get("code"))
        self.status_code = int(code) if re.fullmatch(r"[45]\d\d", code) else 0


def classify_exception(model_config: ModelConfig, error: BaseException) -> ProviderReply:
    """Convert an SDK's exception to a reply.

    Raises SsrError for an invalid API key, and ProviderNotFoundError for an unknown model.
    """
    http_status = get_http_status(error)
    body = getattr(error, "body", getattr(error, "json_body", None))
    codes = _get_error_codes(_unwrap_error(body))
    if http_status == 401 or "invalid_api_key" in codes:
        # The server's message is omitted, because it can quote part of the key.
        raise SsrError(describe_key_error(model_config, http_status)) from None
    body = body or f"{type(error).__name__}: {error}"
    if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
        body = {"message": body, "code": CONNECT_ERROR_CODE}
    reply = classify_error(model_config, http_status, body)
    is_model_error = "model_not_found" in codes
    if http_status in (404, 410) or is_model_error:
        raise ProviderNotFoundError(
            model_config.name, reply, is_model_error=is_model_error
        ) from None
    return reply


def describe_key_error(model_config: ModelConfig, http_status: int) -> str:
    variable = model_config.api_key_env or "the variable that api_key_env names"
    return f"{model_config.name} rejected the API key (HTTP {http_status}). Check {variable}."


def classify_error(model_config: ModelConfig, http_status: int, body: object) -> ProviderReply:
    """Convert an error response to a reply, which has no `stop_reason` if the error is transient.

    `http_status` is 0 for a timeout, a lost connection or a malformed response. All are transient.
    """
    error = _unwrap_error(body)
    codes = _get_error_codes(error)
    detail = error.get("message") or error.get("detail") or json.dumps(body)
    message = f"HTTP {http_status}: {detail}" if http_status else str(detail)
    # Redact before truncating, so that no prefix of the key remains.
    message = model_config.redact_api_key(message)[:1000]
    if http_status == 403:
        message = model_config.redact_key_fragments(message)
    raw = {"error": message, "http_status": http_status, "codes": sorted(codes)}
    if http_status == 402 or codes & ACCOUNT_ERROR_CODES:
        return ProviderReply("failed", stop_reason=ACCOUNT_ERROR, raw=raw)
    if http_status not in AMBIGUOUS_HTTP_STATUSES:
        return ProviderReply("failed", raw=raw)
    if OUTPUT_LIMIT_MESSAGE in message:
        return ProviderReply("cut_off", stop_reason="length", raw=raw)
    if codes & INPUT_ERROR_CODES:
        return ProviderReply("rejected", stop_reason=INPUT_ERROR, raw=raw)
    return ProviderReply("failed", stop_reason=AMBIGUOUS_ERROR, raw=raw)


def get_resource_id(resource: Any) -> str:
    """Return the id of a newly created job or file. Raises ResponseBodyError if it has none."""
    if not getattr(resource, "id", None):
        raise ResponseBodyError(getattr(resource, "error", None) or "the response has no id")
    return str(resource.id)


def classify_body_error(model_config: ModelConfig, error: ResponseBodyError) -> ProviderReply:
    """Convert the error in one result of a batch job to a reply."""
    return add_billed_tokens(classify_error(model_config, error.status_code, error.body), [error])


def add_billed_tokens(reply: ProviderReply, errors: list[ResponseBodyError]) -> ProviderReply:
    """Return `reply` with the tokens of the aborted attempts in `errors` added to its own."""
    attempts = [error.aborted_reply for error in errors if error.aborted_reply]
    # Without reported usage, a finished reply already counts at its maximum cost.
    is_cost_assumed = reply.input_tokens is None and reply.status not in ("failed", "rejected")
    if is_cost_assumed or not attempts:
        return reply
    return replace(
        reply,
        input_tokens=sum(attempt.input_tokens or 0 for attempt in [reply, *attempts]),
        output_tokens=sum(attempt.output_tokens or 0 for attempt in [reply, *attempts]),
    )


def get_http_status(error: BaseException) -> int:
    """Return the HTTP status of an SDK's exception, or 0 if it has none."""
    return getattr(error, "status_code", None) or getattr(error, "http_status", None) or 0


def _unwrap_error(body: object) -> dict[str, Any]:
    """Return the innermost error. Anthropic nests it twice in a batch job, and Gemini in a list."""
    if isinstance(body, list) and body:
        return _unwrap_error(body[0])
    if not isinstance(body, dict):
        return {"message": body}
    return _unwrap_error(body["error"]) if body.get("error") else body


def _get_error_codes(error: dict[str, Any]) -> set[str]:
    details = error.get("details")
    detail_code = details.get("error_code") if isinstance(details, dict) else None
    return {str(code) for code in (error.get("type"), error.get("code"), detail_code) if code}
