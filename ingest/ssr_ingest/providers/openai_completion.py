"""Parse a chat completion from OpenAI or a compatible server."""

from typing import Any

from ssr_ingest.providers.calls import ProviderReply
from ssr_ingest.providers.failures import ResponseBodyError
from ssr_ingest.providers.stop_reasons import resolve_reply_status

TEXT_PART_TYPES = ("text", "output_text")


def parse_completion(completion: Any) -> ProviderReply:
    """Return the reply in `completion`. Raises ResponseBodyError if it has none or was aborted."""
    if not isinstance(completion, dict) or not completion.get("choices"):
        raise ResponseBodyError(completion)
    choice = completion["choices"][0]
    message, finish_reason = choice.get("message") or {}, choice.get("finish_reason")
    text, refusal = _split_content(message.get("content"))
    refusal = message.get("refusal") or refusal
    usage = completion.get("usage") or {}
    reply = ProviderReply(
        status="refused" if refusal else resolve_reply_status(finish_reason, text),
        text=refusal or text,
        stop_reason=finish_reason,
        input_tokens=usage.get("prompt_tokens"),
        output_tokens=_count_output_tokens(usage),
        raw=completion,
    )
    error = choice.get("error") or completion.get("error")
    if error or reply.status == "failed":
        raise ResponseBodyError(error or f"the reply ended with {finish_reason!r}", reply)
    return reply


def _split_content(content: Any) -> tuple[str | None, str | None]:
    """Return the text and the refusal in `content`, without any reasoning parts."""
    if content is None or isinstance(content, str):
        return content, None
    texts, refusal = [], None
    for part in content if isinstance(content, list) else [content]:
        if not isinstance(part, dict):
            texts.append(str(part))
        elif part.get("type") == "refusal":
            refusal = part.get("refusal")
        elif part.get("type", "text") in TEXT_PART_TYPES and not part.get("thought"):
            texts.append(part.get("text") or "")
    return "".join(texts), refusal


def _count_output_tokens(usage: dict[str, Any]) -> int | None:
    """Return the billed output tokens. Some servers omit reasoning from `completion_tokens`."""
    token_counts = []
    if (completion_tokens := usage.get("completion_tokens")) is not None:
        details = usage.get("completion_tokens_details") or usage
        reasoning_tokens = details.get("reasoning_tokens") or 0
        is_included = reasoning_tokens <= completion_tokens
        token_counts.append(completion_tokens + (0 if is_included else reasoning_tokens))
    if usage.get("total_tokens") and usage.get("prompt_tokens") is not None:
        token_counts.append(usage["total_tokens"] - usage["prompt_tokens"])
    return max(token_counts, default=None)
