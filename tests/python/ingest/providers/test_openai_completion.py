"""The content, finish reasons and token counts that compatible servers return."""

import pytest

from helpers.provider_server import OPENAI_LLM, ScriptedReply, make_completion_reply
from ssr_ingest.providers.openai_completion import parse_completion
from ssr_ingest.storage.database import fetch_scalar

RATING_JSON = '{"rating": 2}'
# A call costs $0.001 per output token, and its output limit is 200 tokens.
PRICED_LLM = "openai:priced"
PRICED_MODELS = {
    PRICED_LLM: {"input_usd_per_million": 0, "output_usd_per_million": 1000, "max_tokens": 200}
}


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "reasoning", "text": "Maybe 5."}, {"type": "text", "text": RATING_JSON}],
        [{"type": "text", "text": '{"rating"'}, {"type": "output_text", "text": ": 2}"}],
        [{"text": "Maybe 5.", "thought": True}, RATING_JSON],
        {"type": "text", "text": RATING_JSON},
    ],
)
def test_only_the_text_parts_of_the_content_are_read(run_rater, server, content):
    server.script = lambda body: make_completion_reply(content)
    assert run_rater(OPENAI_LLM, "fine") == [("rated", 2)]


@pytest.mark.parametrize(
    ("finish_reason", "content", "expected_status"),
    [
        ("eos_token", "Fine.", "answered"),
        ("STOP", "Fine.", "answered"),
        ("novel_reason", RATING_JSON, "answered"),
        ("novel_reason", "It was fi", "unreadable"),
        ("MAX_TOKENS", "{", "cut_off"),
        ("SAFETY", None, "refused"),
        ("stop", [{"type": "refusal", "refusal": "No."}], "refused"),
    ],
)
def test_finish_reason_determines_the_status(finish_reason, content, expected_status):
    completion = make_completion_reply(content, finish_reason).body
    assert parse_completion(completion).status == expected_status


@pytest.mark.parametrize(
    ("finish_reason", "content"), [("error", None), ("abort", '{"ra'), ("novel_reason", "")]
)
def test_aborted_reply_is_retried(run_rater, server, finish_reason, content):
    aborted_reply = make_completion_reply(content, finish_reason)
    server.script = lambda body: aborted_reply if len(server.requests) == 1 else None
    assert run_rater(OPENAI_LLM, "fine") == [("rated", 4)]


def test_tokens_of_aborted_attempts_are_counted(run_rater, server, warehouse):
    server.script = lambda body: make_completion_reply(None, "error")
    run_rater(OPENAI_LLM, "fine")
    assert fetch_scalar(warehouse, "select output_tokens from raw.provider_calls") == 4 * 10


def test_complete_reply_stored_as_cut_off_is_reused(run_rater, server, warehouse):
    server.script = lambda body: make_completion_reply(RATING_JSON, "eos")
    run_rater(OPENAI_LLM, "fine")
    for table in ("provider_calls", "llm_ratings"):
        warehouse.execute(f"update raw.{table} set status = 'cut_off'")
    server.reset()
    assert run_rater(OPENAI_LLM) == [("rated", 2)]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 503, "message": "No capacity."}},
        {"error": "No capacity.", "choices": []},
        {"object": "error", "message": "No capacity."},
    ],
)
def test_error_with_http_200_is_quoted(run_rater, server, llm, body):
    server.script = lambda _: ScriptedReply(body=body)
    run_rater(llm, "fine")
    assert "No capacity." in run_rater.problems


@pytest.mark.parametrize(
    ("usage", "expected_count"),
    [
        ({"total_tokens": 160}, 60),
        ({"completion_tokens_details": {"reasoning_tokens": 50}}, 60),
        ({"total_tokens": 160, "completion_tokens_details": {"reasoning_tokens": 50}}, 60),
        ({"total_tokens": 110, "completion_tokens_details": {"reasoning_tokens": 6}}, 10),
        ({"total_tokens": 160, "completion_tokens": None}, 60),
    ],
)
def test_reasoning_tokens_count_once_as_output(usage, expected_count):
    completion = make_completion_reply(RATING_JSON, **usage).body
    assert parse_completion(completion).output_tokens == expected_count


def test_cost_cap_holds_when_reasoning_exceeds_the_output_limit(run_rater, server):
    server.script = lambda body: make_completion_reply(RATING_JSON, total_tokens=1100)
    run_rater(PRICED_LLM, 1, 2, 3, models=PRICED_MODELS, concurrency=1, max_cost_usd=2.5)
    assert run_rater.session.spent_usd == pytest.approx(2)
