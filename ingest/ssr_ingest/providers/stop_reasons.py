"""Map the reason that a model stopped, which each server names differently, to a reply status."""

STOP_REASONS_BY_STATUS = {
    "answered": (
        "",
        "complete",
        "completed",
        "end",
        "end_turn",
        "eos",
        "eos_token",
        "stop",
        "stop_sequence",
    ),
    "cut_off": (
        "length",
        "max_output_tokens",
        "max_tokens",
        "model_context_window_exceeded",
        "model_length",
    ),
    "refused": (
        "blocklist",
        "content_filter",
        "content_filtered",
        "guardrail_intervened",
        "prohibited_content",
        "recitation",
        "refusal",
        "safety",
        "sensitive",
    ),
    "unreadable": ("schema_enforcement_failed",),
    "failed": ("abort", "error", "insufficient_system_resource", "network_error", "timeout"),
}


def resolve_reply_status(stop_reason: str | None, text: str | None) -> str:
    """Return the status of a reply. `failed` means that the server aborted it.

    With an unknown `stop_reason`, only a closing brace shows that `text` is complete.
    """
    normalized_reason = (stop_reason or "").casefold()
    for status, stop_reasons in STOP_REASONS_BY_STATUS.items():
        if normalized_reason in stop_reasons:
            return status
    content = (text or "").rstrip("` \r\n")
    if not content:
        return "failed"
    return "answered" if content.endswith("}") else "unreadable"
