"""What `raw.provider_calls` records about a call."""

import json

import pytest

from helpers.provider_server import (
    ANTHROPIC_LLM,
    FAKE_API_KEY,
    OPENAI_LLM,
    ScriptedReply,
)
from ssr_ingest.storage.database import fetch_records


def test_call_is_stored_as_it_was_sent(run_rater, server, warehouse):
    # The price list has this model without the date.
    run_rater(f"{ANTHROPIC_LLM}-20251001", "fine")
    (call,) = fetch_records(warehouse, "from raw.provider_calls")
    assert [json.loads(call["request"])] == server.requests
    assert call["stop_reason"] == "end_turn"
    assert call["cost_usd"] == pytest.approx(150e-6)


def test_api_key_in_an_error_message_is_not_stored(run_rater, server, warehouse):
    server.script = lambda body: ScriptedReply(status=503, error_message=FAKE_API_KEY)
    run_rater(OPENAI_LLM, "fine")
    (call,) = fetch_records(warehouse, "from raw.provider_calls")
    assert FAKE_API_KEY not in str(call)
