"""Requests are adapted to the parameters that an OpenAI-compatible server accepts."""

import json

import pytest

from helpers.provider_server import (
    ScriptedReply,
    reply_to_texts,
)
from ssr_ingest.storage.database import fetch_records

RATED = ("rated", 4)


def test_custom_reasoning_model_gets_a_higher_limit_as_max_tokens(run_rater, server):
    llm, overrides = "openai:qwen3", {"base_url": f"{server.url}/v1"}
    server.script = reply_to_texts([2], ScriptedReply("{", "cut"))
    run_rater(llm, 1, 2, models={llm: overrides})
    server.reset()
    assert run_rater(llm, models={llm: overrides | {"is_reasoning": True}}) == [RATED] * 2
    (body,) = server.requests
    assert body["max_tokens"] == 4200
    assert "max_completion_tokens" not in body


def test_gateway_that_rejects_max_tokens_gets_max_completion_tokens(run_rater, server, warehouse):
    error = ScriptedReply(
        status=400, error_fields={"code": "unsupported_parameter", "param": "max_tokens"}
    )
    server.script = lambda body: error if "max_tokens" in body else None
    assert run_rater("openai:deployment", 1, 2, concurrency=1) == [RATED] * 2
    calls = fetch_records(warehouse, "from raw.provider_calls order by called_at")
    assert [json.loads(call["request"]) for call in calls] == server.requests[1:]
    # The cache finds the replies, although the stored requests have the other name.
    warehouse.execute("delete from raw.llm_ratings")
    assert run_rater("openai:deployment") == [RATED] * 2
    assert len(server.requests) == 3


def reject_formats(format_types, message):
    error = ScriptedReply(status=400, error_message=message)
    return lambda body: (
        error
        if body.get("response_format", {}).get("type") in format_types
        else ScriptedReply('{"rating": 4}')
    )


@pytest.mark.parametrize(
    ("rejected_types", "message", "expected_types"),
    [
        (["json_schema"], "Structured outputs are off.", ["json_schema", *["json_object"] * 2]),
        (
            ["json_schema", "json_object"],
            "Unknown field: response_format",
            ["json_schema", "json_object", None, None],
        ),
    ],
)
def test_rejected_response_format_is_replaced_for_the_rest_of_the_run(
    run_rater, server, rejected_types, message, expected_types
):
    server.script = reject_formats(rejected_types, message)
    assert run_rater("openai:local", 1, 2, concurrency=1) == [RATED] * 2
    sent_types = [body.get("response_format", {}).get("type") for body in server.requests]
    assert sent_types == expected_types


def test_fallback_request_has_the_schema_in_its_system_message(run_rater, server):
    server.script = reject_formats(["json_schema"], "No json_schema.")
    run_rater("openai:local", 1)
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert json.dumps(schema) in server.requests[1]["messages"][0]["content"]


def test_reply_to_a_fallback_request_is_cached(run_rater, server, warehouse):
    server.script = reject_formats(["json_schema"], "No json_schema.")
    run_rater("openai:local", 1)
    warehouse.execute("delete from raw.llm_ratings")
    server.reset()
    run_rater("openai:local")
    assert server.requests == []
