"""Transient errors are retried."""

import time
from types import SimpleNamespace

import httpx2
import openai
import pytest

from helpers.provider_server import OPENAI_LLM, ScriptedReply
from ssr_ingest.config.settings import Settings
from ssr_ingest.providers.model_config import resolve_model_config
from ssr_ingest.providers.retries import call_with_retries
from ssr_ingest.storage.database import fetch_scalar

RATED = ("rated", 4)


@pytest.mark.parametrize(
    "failure",
    [
        ScriptedReply(status=429),
        ScriptedReply(status=500),
        ScriptedReply(status=529),
        ScriptedReply(delay_seconds=0.5),
    ],
)
def test_transient_error_is_retried_in_this_run_and_the_next(run_rater, server, llm, failure):
    server.script = lambda body: failure if len(server.requests) <= 5 else None
    assert run_rater(llm, "fine", timeout_seconds=0.2) == [("failed", None)]
    assert run_rater(llm, timeout_seconds=0.4) == [RATED]


def test_retry_after_is_honoured_up_to_max_wait_seconds(run_rater, server):
    request_times = []

    def rate_limit_first_request(body):
        request_times.append(time.monotonic())
        if len(request_times) == 1:
            return ScriptedReply(status=429, headers={"Retry-After": "86400"})
        return None

    server.script = rate_limit_first_request
    assert run_rater(OPENAI_LLM, "fine", max_wait_seconds=0.8) == [RATED]
    assert request_times[1] - request_times[0] >= 0.8


def test_error_on_every_attempt_is_reported_and_costs_nothing(run_rater, server, warehouse):
    server.script = lambda body: ScriptedReply(status=503, error_message="Overloaded")
    run_rater(OPENAI_LLM, "fine")
    assert "1 calls failed" in run_rater.problems
    assert "HTTP 503: Overloaded" in run_rater.problems
    assert fetch_scalar(warehouse, "select sum(cost_usd) from raw.provider_calls") == 0


@pytest.mark.parametrize(
    ("headers", "expected_seconds"),
    [
        ({"retry-after-ms": "12500", "Retry-After": "13"}, 12.5),
        ({"x-ms-retry-after-ms": "7000"}, 7),
        ({"retry-after-ms": "soon", "Retry-After": "3"}, 3),
        ({}, pytest.approx(5.5, abs=0.5)),
    ],
)
def test_wait_after_a_rate_limit_follows_the_headers(headers, expected_seconds):
    def raise_rate_limit_error():
        response = httpx2.Response(429, headers=headers, request=httpx2.Request("POST", "/"))
        raise openai.RateLimitError("Too many requests.", response=response, body=None)

    waits = []
    stop_event = SimpleNamespace(wait=waits.append)
    config = resolve_model_config(OPENAI_LLM, "chat", Settings())
    call_with_retries(config, raise_rate_limit_error, 60, stop_event, max_attempts=2)
    assert waits == [expected_seconds]
