"""Which stored replies are reused, and which calls are sent again."""

import pytest

from helpers.provider_server import (
    ANTHROPIC_LLM,
    OPENAI_LLM,
    ScriptedReply,
    extract_response_text,
    reply_to_texts,
)

RATED = ("rated", 4)
CUT_OFF_REPLY = ScriptedReply("{", "cut")
OUTPUT_LIMIT_ERROR = ScriptedReply(
    status=400,
    error_message=(
        "Could not finish the message because max_tokens or model output limit was reached."
    ),
)
DELISTED_LLM = "openai:delisted"
# What the price list said about DELISTED_LLM while it was listed.
LISTED_SETTINGS = {DELISTED_LLM: {"takes_temperature": True, "is_reasoning": False}}


def test_rejection_stored_without_a_stop_reason_is_sent_again(run_rater, server, warehouse):
    server.script = reply_to_texts([1], ScriptedReply(status=400))
    run_rater(OPENAI_LLM, "1", "2")
    warehouse.execute("update raw.provider_calls set stop_reason = null where status = 'rejected'")
    server.reset()
    assert run_rater(OPENAI_LLM) == [RATED] * 2
    assert server.get_rated_texts() == ["1"]


@pytest.mark.parametrize(
    ("llm", "reply"),
    [(OPENAI_LLM, OUTPUT_LIMIT_ERROR), (OPENAI_LLM, CUT_OFF_REPLY), (ANTHROPIC_LLM, CUT_OFF_REPLY)],
)
def test_only_a_higher_output_limit_resends_a_cut_off_call(run_rater, server, llm, reply):
    server.script = reply_to_texts([2], reply)
    expected = [RATED, ("cut_off", None), RATED]
    assert run_rater(llm, 1, 2, 3) == expected
    assert "1 replies were cut off" in run_rater.output
    server.reset()
    assert run_rater(llm) == expected
    assert run_rater(llm, models={llm: {"max_tokens": 50}}) == expected
    assert server.requests == []
    assert run_rater(llm, models={llm: {"max_tokens": 9000}}) == [RATED] * 3
    assert run_rater(llm) == [RATED] * 3
    assert server.get_rated_texts() == ["2"]


def test_replies_requested_with_a_temperature_are_reused_after_delisting(run_rater, server):
    run_rater(DELISTED_LLM, "fine", models=LISTED_SETTINGS)
    assert run_rater(DELISTED_LLM, "fine", "poor") == [RATED] * 2
    requests = [(extract_response_text(body), body.get("temperature")) for body in server.requests]
    assert requests == [("fine", 0), ("poor", None)]


def test_batch_job_submitted_with_a_temperature_is_collected_after_delisting(run_rater, server):
    run_rater(DELISTED_LLM, "fine", models=LISTED_SETTINGS, batch_api=True)
    server.is_finished = True
    assert run_rater(DELISTED_LLM, batch_api=True) == [RATED]
    assert server.get_batch_sizes() == [1]
    assert server.requests == []


def test_explicit_temperature_does_not_reuse_replies_at_the_default(run_rater, server):
    run_rater(DELISTED_LLM, "fine", models=LISTED_SETTINGS)
    run_rater(DELISTED_LLM, rater={"temperature": 0.3})
    assert [body["temperature"] for body in server.requests] == [0, 0.3]
