"""The provider for OpenAI's Chat Completions API and for compatible servers."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from ssr_ingest.providers.base import BatchJobResult, BatchJobSummary, ChatPrompt, ChatProvider
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.failures import (
    ResponseBodyError,
    classify_body_error,
    classify_error,
    get_http_status,
    get_resource_id,
)
from ssr_ingest.providers.openai_completion import parse_completion

if TYPE_CHECKING:
    from openai.types import BatchError

# Each `response_format` type is tried if the server rejects the previous one. `text` omits it.
RESPONSE_FORMATS = ("json_schema", "json_object", "text")
RESPONSE_FORMAT_ERROR_PATTERN = re.compile(
    r"response.?format|schema|json.?(object|mode)|structured.?output|grammar|guided", re.IGNORECASE
)
RESPONSE_FORMAT_ERROR_STATUSES = (400, 404, 422, 500, 501)
RENAMED_PARAMETERS = {"max_tokens": "max_completion_tokens"}
CHAT_COMPLETIONS_PATH = "/v1/chat/completions"
FAILURE_REASON_BY_FINAL_STATUS = {
    "completed": None,
    "expired": "expired",
    "cancelled": "was cancelled",
}
QUEUE_FULL_ERROR_CODES = ("token_limit_exceeded", "request_limit_exceeded")
QUEUE_LIMIT_PATTERN = re.compile(r"(\d[\d,]*) enqueued tokens")


class OpenAIProvider(ChatProvider):
    api_key_env = "OPENAI_API_KEY"
    # Most compatible servers accept a temperature, and one that does not returns an error.
    allows_unlisted_temperature = True
    supports_batch_api = True

    # Set once the server has reported that it does not support `max_tokens`.
    _requires_renamed_parameters = False
    # The first of RESPONSE_FORMATS that the server is not known to reject.
    _response_format = RESPONSE_FORMATS[0]

    def create_client(self) -> None:
        import openai

        self._client: Any = openai.OpenAI(**self.model_config.get_client_options())

    def build_request(self, prompt: ChatPrompt, max_tokens: int) -> dict[str, Any]:
        # OpenAI has renamed `max_tokens`. Ollama ignores the new name, and would apply no limit.
        config = self.model_config
        is_renamed = not config.base_url or (config.is_listed and config.is_reasoning)
        body: dict[str, Any] = {
            "model": config.model,
            "max_completion_tokens" if is_renamed else "max_tokens": max_tokens,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
        }
        if prompt.schema:
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if prompt.temperature is not None:
            body["temperature"] = prompt.temperature
        return body

    def send_call(self, call: ProviderCall) -> ProviderReply:
        if "response_format" not in call.request:
            return self._post_request(call.request)
        return self._post_with_format(call.request, self._response_format)

    def _post_with_format(self, request: dict[str, Any], response_format: str) -> ProviderReply:
        """Post `request` with `response_format`, or the next format that the server accepts."""
        try:
            reply = self._post_request(_convert_response_format(request, response_format))
        except Exception as error:
            if response_format == RESPONSE_FORMATS[-1] or not _is_format_unsupported(error):
                raise
            next_format = RESPONSE_FORMATS[RESPONSE_FORMATS.index(response_format) + 1]
            return self._post_with_format(request, next_format)
        if response_format != RESPONSE_FORMATS[0]:
            self._response_format = response_format
            self.notes.add(
                f"{self.model_config.name} rejects the response_format json_schema, so it was sent "
                f"{response_format}, with the schema in the system message."
            )
        return reply

    def _post_request(self, request: dict[str, Any]) -> ProviderReply:
        if self._requires_renamed_parameters:
            request = {RENAMED_PARAMETERS.get(name, name): value for name, value in request.items()}
        try:
            # Posting directly sends exactly the stored body, and skips the SDK's response models.
            completion = self._client.post("/chat/completions", body=request, cast_to=object)
        except Exception as error:
            if "max_tokens" not in request or not _is_max_tokens_unsupported(error):
                raise
            # The server is a gateway in front of one of OpenAI's models.
            self._requires_renamed_parameters = True
            return self._post_request(request)
        return replace(parse_completion(completion), request=request)

    def submit_batch_job(self, calls: Sequence[ProviderCall]) -> str:
        lines = "".join(_format_batch_line(call) for call in calls)
        file = self._client.files.create(file=("requests.jsonl", lines.encode()), purpose="batch")
        batch = self._client.batches.create(
            input_file_id=get_resource_id(file),
            endpoint=CHAT_COMPLETIONS_PATH,
            completion_window="24h",
        )
        return get_resource_id(batch)

    def fetch_batch_job(self, batch_id: str) -> BatchJobResult | None:
        batch = self._client.batches.retrieve(batch_id)
        if batch.status == "failed":
            return _parse_job_errors((batch.errors and batch.errors.data) or [])
        if batch.status not in FAILURE_REASON_BY_FINAL_STATUS:
            return None
        failure_reason = FAILURE_REASON_BY_FINAL_STATUS[batch.status]
        lines = []
        for file_id in filter(None, [batch.output_file_id, batch.error_file_id]):
            try:
                content = self._client.files.content(file_id).content
            except Exception as error:
                if get_http_status(error) not in (404, 410):
                    raise
                failure_reason = "has a file of results that the provider no longer keeps"
            else:
                lines += [json.loads(line) for line in content.splitlines() if line.strip()]
        replies = {line["custom_id"]: self._parse_batch_line(line) for line in lines}
        return BatchJobResult(replies, failure_reason)

    def list_batch_jobs(self) -> Iterator[BatchJobSummary]:
        for batch in self._client.batches.list(limit=100):
            call_count = batch.request_counts and batch.request_counts.total
            created_at = datetime.fromtimestamp(batch.created_at, UTC)
            yield BatchJobSummary(batch.id, created_at, call_count or None)

    def _parse_batch_line(self, line: dict[str, Any]) -> ProviderReply:
        response = line.get("response") or {}
        http_status = response.get("status_code") or 0
        if http_status == 200:
            try:
                return parse_completion(response["body"])
            except ResponseBodyError as error:
                return classify_body_error(self.model_config, error)
        return classify_error(
            self.model_config, http_status, line.get("error") or response.get("body")
        )


def _is_max_tokens_unsupported(error: Exception) -> bool:
    code, parameter = getattr(error, "code", None), getattr(error, "param", None)
    return code == "unsupported_parameter" and parameter == "max_tokens"


def _is_format_unsupported(error: Exception) -> bool:
    is_mentioned = bool(RESPONSE_FORMAT_ERROR_PATTERN.search(str(error)))
    return is_mentioned and get_http_status(error) in RESPONSE_FORMAT_ERROR_STATUSES


def _convert_response_format(request: dict[str, Any], response_format: str) -> dict[str, Any]:
    """Return `request` with `response_format`, moving its schema to the system message."""
    if response_format == "json_schema":
        return request
    body = dict(request)
    schema = json.dumps(body.pop("response_format")["json_schema"]["schema"])
    system_message, *other_messages = body["messages"]
    content = f"{system_message['content']}\n\nThe reply must follow this JSON schema: {schema}"
    body["messages"] = [system_message | {"content": content}, *other_messages]
    if response_format != "text":
        body["response_format"] = {"type": response_format}
    return body


def _format_batch_line(call: ProviderCall) -> str:
    line = {
        "custom_id": call.key,
        "method": "POST",
        "url": CHAT_COMPLETIONS_PATH,
        "body": call.request,
    }
    return json.dumps(line) + "\n"


def _parse_job_errors(errors: Sequence[BatchError]) -> BatchJobResult:
    """Return the result of a job that failed as a whole with `errors`."""
    reasons = list(dict.fromkeys(f"{error.message} ({error.code})" for error in errors))
    reason = " ".join(reasons[:3]) or "no reason was given"
    # The error code identifies a full queue. A limit in the message only saves the runs that would
    # find it by halving the job.
    limit_match = QUEUE_LIMIT_PATTERN.search(reason)
    return BatchJobResult(
        {},
        f"failed whole: {reason}",
        is_failed=True,
        is_queue_full=any(error.code in QUEUE_FULL_ERROR_CODES for error in errors),
        max_queue_tokens=int(limit_match[1].replace(",", "")) if limit_match else None,
    )
