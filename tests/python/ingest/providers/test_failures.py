"""Provider errors are attributed to the account, the settings or the input text."""

from collections import Counter

import pytest

from helpers.provider_server import FAKE_API_KEY, OPENAI_LLM, ScriptedReply, reply_to_texts
from ssr_ingest.errors import SsrError

RATED = ("rated", 4)

ACCOUNT_ERRORS = {
    "limit": ScriptedReply(
        status=400, error_message="You have reached your specified API usage limits."
    ),
    "misleading": ScriptedReply(
        status=400, error_message="Your account was flagged: overdue too long."
    ),
    "key": ScriptedReply(
        status=400, error_message=f"API key {FAKE_API_KEY} not valid.", error_fields={"code": 400}
    ),
    "hold": ScriptedReply(
        status=400, error_fields={"details": {"error_code": "organization_on_hold"}}
    ),
    "payment": ScriptedReply(status=402, error_message="Payment required."),
    "quota": ScriptedReply(
        status=429, error_message="No quota.", error_fields={"code": "insufficient_quota"}
    ),
}


@pytest.mark.parametrize(
    ("error_name", "text_count", "paid_count"),
    [("limit", 1, 0), ("limit", 6, 5), *((name, 20, 3) for name in ACCOUNT_ERRORS)],
)
def test_account_error_rejects_no_text(run_rater, server, llm, error_name, text_count, paid_count):
    error = ACCOUNT_ERRORS[error_name]
    server.script = lambda body: error if len(server.requests) > paid_count else None
    status_counts = Counter(
        status for status, _ in run_rater(llm, *range(text_count), concurrency=1)
    )
    assert status_counts["rated"] == paid_count
    assert status_counts["rejected"] == 0
    assert error.error_message.replace(FAKE_API_KEY, "[key]") in run_rater.problems
    assert "spend limit" in run_rater.problems
    # At most twelve consecutive failures and one probe request.
    assert len(server.requests) <= paid_count + 13
    server.reset()
    assert run_rater(llm) == [RATED] * text_count
    assert run_rater.problems == ""
    assert len(server.requests) == text_count - paid_count


def test_error_code_that_identifies_the_input_needs_no_probe(run_rater, server):
    server.script = lambda body: ScriptedReply(
        status=400, error_fields={"code": "context_length_exceeded"}
    )
    assert run_rater(OPENAI_LLM, "long") == [("rejected", None)]
    assert run_rater(OPENAI_LLM) == [("rejected", None)]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("status", "expected_message"), [(401, "rejected the API key"), (404, "no such model")]
)
def test_invalid_key_or_model_stops_the_run_immediately(
    run_rater, server, llm, status, expected_message
):
    server.script = lambda body: ScriptedReply(
        status=status, error_message=f"bad model or key {FAKE_API_KEY}"
    )
    with pytest.raises(SsrError, match=expected_message) as raised:
        run_rater(llm, *range(50), concurrency=2)
    assert len(server.requests) <= 2
    assert FAKE_API_KEY not in str(raised.value)


@pytest.mark.parametrize("status", [403, 451])
def test_moderation_error_rejects_only_the_flagged_text(run_rater, server, llm, status):
    server.script = reply_to_texts([2], ScriptedReply(status=status, error_message="Blocked."))
    assert run_rater(llm, 1, 2, 3) == [RATED, ("rejected", None), RATED]


def test_forbidden_key_stops_the_run_without_quoting_part_of_it(run_rater, server, llm):
    masked_key = f"{FAKE_API_KEY[:6]}***{FAKE_API_KEY[-4:]}"
    server.script = lambda body: ScriptedReply(status=403, error_message=f"{masked_key} is denied")
    with pytest.raises(SsrError, match=r"rejected the API key .* \[key\] is denied"):
        run_rater(llm, *range(50))
