"""The provider for Anthropic's Messages API."""

from collections.abc import Iterator, Sequence
from typing import Any

from ssr_ingest.providers.base import BatchJobResult, BatchJobSummary, ChatPrompt, ChatProvider
from ssr_ingest.providers.calls import ProviderCall, ProviderReply
from ssr_ingest.providers.failures import (
    ResponseBodyError,
    classify_body_error,
    classify_error,
    get_resource_id,
)
from ssr_ingest.providers.stop_reasons import resolve_reply_status

FAILURE_REASON_BY_RESULT_TYPE = {"expired": "expired", "canceled": "was cancelled"}
# The last version of the API that accepts a temperature.
TEMPERATURE_VERSION_HEADERS = {"anthropic-version": "2023-06-01"}


class AnthropicProvider(ChatProvider):
    api_key_env = "ANTHROPIC_API_KEY"
    supports_batch_api = True

    def create_client(self) -> None:
        import anthropic

        headers = TEMPERATURE_VERSION_HEADERS if self.model_config.takes_temperature else {}
        self._client: Any = anthropic.Anthropic(
            **self.model_config.get_client_options(), default_headers=headers, open_telemetry=False
        )

    def build_request(self, prompt: ChatPrompt, max_tokens: int) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self.model_config.model,
            "max_tokens": max_tokens,
            "system": prompt.system,
            "messages": [{"role": "user", "content": prompt.user}],
        }
        if prompt.schema:
            body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
        if prompt.temperature is not None:
            body["temperature"] = prompt.temperature
        return body

    def send_call(self, call: ProviderCall) -> ProviderReply:
        # The body is posted directly, because `messages.create` has no temperature parameter.
        return _parse_message(self._client.post("/v1/messages", body=call.request, cast_to=object))

    def submit_batch_job(self, calls: Sequence[ProviderCall]) -> str:
        requests = [{"custom_id": call.key, "params": call.request} for call in calls]
        return get_resource_id(self._client.messages.batches.create(requests=requests))

    def fetch_batch_job(self, batch_id: str) -> BatchJobResult | None:
        batch = self._client.messages.batches.retrieve(batch_id)
        if batch.processing_status != "ended":
            return None
        if batch.archived_at or not batch.results_url:
            return BatchJobResult(
                {}, "was archived before it was collected, so its results are lost"
            )
        lines = [
            line.to_dict(mode="json") for line in self._client.messages.batches.results(batch_id)
        ]
        replies = {line["custom_id"]: self._parse_batch_result(line["result"]) for line in lines}
        result_types = {line["result"]["type"] for line in lines}
        for result_type, failure_reason in FAILURE_REASON_BY_RESULT_TYPE.items():
            if result_type in result_types:
                return BatchJobResult(replies, failure_reason)
        return BatchJobResult(replies)

    def list_batch_jobs(self) -> Iterator[BatchJobSummary]:
        for batch in self._client.messages.batches.list(limit=100):
            call_count = sum(batch.request_counts.to_dict().values())
            yield BatchJobSummary(batch.id, batch.created_at, call_count or None)

    def _parse_batch_result(self, result: dict[str, Any]) -> ProviderReply:
        if result["type"] == "succeeded":
            try:
                return _parse_message(result["message"])
            except ResponseBodyError as body_error:
                return classify_body_error(self.model_config, body_error)
        # An error in a batch job has a type but no HTTP status.
        error = (result.get("error") or {}).get("error") or {}
        http_status = 400 if error.get("type") == "invalid_request_error" else 0
        return classify_error(self.model_config, http_status, error or result["type"])


def _parse_message(message: Any) -> ProviderReply:
    """Return the reply in `message`. Raises ResponseBodyError if it has none or was aborted."""
    if not isinstance(message, dict) or message.get("content") is None:
        raise ResponseBodyError(message)
    usage, stop_reason = message.get("usage") or {}, message.get("stop_reason")
    text = "".join(block["text"] for block in message["content"] if block["type"] == "text")
    reply = ProviderReply(
        status=resolve_reply_status(stop_reason, text),
        text=text,
        stop_reason=stop_reason,
        input_tokens=usage.get("input_tokens"),
        output_tokens=usage.get("output_tokens"),
        raw=message,
    )
    if reply.status == "failed":
        raise ResponseBodyError(f"the reply ended with {stop_reason!r}", reply)
    return reply
