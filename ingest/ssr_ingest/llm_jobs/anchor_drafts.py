"""Draft anchor sets for a new construct with an LLM, for a person to review."""

import json
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.llm_jobs.replies import parse_reply_json
from ssr_ingest.providers.base import ChatPrompt, ChatProvider, build_object_schema
from ssr_ingest.providers.calls import ProviderReply
from ssr_ingest.providers.completions import fetch_replies
from ssr_ingest.providers.session import ProviderSession

DEFAULT_TEMPERATURE = 0.7
MAX_TOKENS_PER_ANCHOR = 80

# The style of each anchor set, by its name.
WRITING_STYLES = {
    "natural": "a short verdict, a feeling and something that the person did, in 15 to 25 words",
    "terse": "what someone types on a phone, in 2 to 7 words",
    "plain": "one plain sentence in everyday words",
    "story": "what happened or what the person did, with no verdict, in 15 to 28 words",
    "casual": "chatty spoken language, in 10 to 20 words",
    "review": "a comment card, in 12 to 25 words",
}

SYSTEM_MESSAGE = """\
You write anchor statements. Survey answers will be rated by which statement they most resemble. \
Write one first-person statement for each point of the scale that the next message describes, \
from the lowest to the highest. Keep them alike in length and different in vocabulary. Prefer \
words that carry the level themselves to "not", and use no numbers. Reply with a JSON object."""


def draft_anchors(
    session: ProviderSession,
    provider: ChatProvider,
    family: str,
    scale: dict[str, Any],
    set_count: int,
) -> list[dict[str, Any]]:
    """Return up to `set_count` anchor sets for `family`, as rows of anchors.csv.

    `scale` holds the construct, its end labels and its number of `points`. Raises SsrError if no
    reply is usable.
    """
    field_names = [f"point_{point}" for point in range(1, scale["points"] + 1)]
    schema = build_object_schema({name: {"type": "string"} for name in field_names})
    reply_tokens = MAX_TOKENS_PER_ANCHOR * len(field_names)
    temperature = provider.resolve_temperature(None, DEFAULT_TEMPERATURE)
    set_names = list(WRITING_STYLES)[:set_count]
    calls = []
    for set_name in set_names:
        user_message = json.dumps(scale | {"voice": WRITING_STYLES[set_name]}, ensure_ascii=False)
        prompt = ChatPrompt(SYSTEM_MESSAGE, user_message, reply_tokens, temperature, schema)
        calls.append(provider.build_call(prompt, "drafting"))

    rows, failed_statuses = [], []
    for set_name, reply in zip(set_names, fetch_replies(session, provider, calls), strict=True):
        if texts := _parse_anchor_texts(reply, field_names):
            rows += [
                {"anchor_set": set_name, "family": family, "point": point, "text": text}
                for point, text in enumerate(texts, 1)
            ]
        else:
            failed_statuses.append("unreadable" if reply.status == "answered" else reply.status)
    if not rows and not session.is_dry_run:
        session.raise_if_model_disabled()
        raise SsrError(
            f"{provider.model_config.name} wrote no usable anchor set: "
            f"{', '.join(failed_statuses)}."
        )
    return rows


def _parse_anchor_texts(reply: ProviderReply, field_names: list[str]) -> list[str] | None:
    """Return the text of each field, or None unless all are present, non-blank and distinct."""
    content = parse_reply_json(reply.text) if reply.status == "answered" else None
    if not isinstance(content, dict):
        return None
    texts = [content[name] for name in field_names if isinstance(content.get(name), str)]
    distinct_texts = {text.strip() for text in texts} - {""}
    return texts if len(distinct_texts) == len(field_names) else None
