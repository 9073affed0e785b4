"""Probe requests, outages and the cost cap."""

from collections import Counter

import pytest

from helpers.provider_server import ANTHROPIC_LLM, OPENAI_LLM, ScriptedReply, reply_to_texts

RATED = ("rated", 4)


def test_account_that_recovers_during_the_run_loses_no_rating(run_rater, server):
    server.script = lambda body: (
        ScriptedReply(status=400) if 3 <= len(server.requests) <= 8 else None
    )
    assert run_rater(OPENAI_LLM, *range(20), concurrency=1) == [RATED] * 20
    assert run_rater.problems == ""


@pytest.mark.parametrize(("text_count", "invalid_count"), [(1, 1), (5, 1), (40, 30)])
def test_text_that_fails_between_successful_probes_is_rejected_permanently(
    run_rater, server, llm, text_count, invalid_count
):
    error = ScriptedReply(
        status=400, error_message="This model cannot take that, whatever your credit."
    )
    server.script = reply_to_texts(range(invalid_count), error)
    expected = [("rejected", None)] * invalid_count + [RATED] * (text_count - invalid_count)
    assert run_rater(llm, *range(text_count)) == expected
    assert run_rater.problems == ""
    assert f"{invalid_count} calls were rejected" in run_rater.output
    assert error.error_message in run_rater.output
    server.reset()
    assert run_rater(llm) == expected
    assert server.requests == []


def test_probe_that_would_exceed_the_cost_cap_is_not_sent(run_rater, server):
    server.script = reply_to_texts([1], ScriptedReply(status=400))
    run_rater(ANTHROPIC_LLM, "1", "2", is_dry_run=True)
    (estimate,) = run_rater.session.estimates.values()
    ratings = run_rater(ANTHROPIC_LLM, concurrency=1, max_cost_usd=estimate.high_usd / 2 + 1e-4)
    assert ratings == [("failed", None), RATED]
    assert server.get_rated_texts() == ["1", "2"]


def test_outage_stops_the_calls_early(run_rater, server):
    server.script = lambda body: ScriptedReply(status=503)
    status_counts = Counter(
        status for status, _ in run_rater(OPENAI_LLM, *range(100), concurrency=2)
    )
    assert status_counts["not_attempted"] > 80


def test_cost_cap_holds_with_an_unlisted_model_at_the_highest_price(run_rater):
    ratings = run_rater("openai:unlisted", *range(60), max_cost_usd=0.1)
    status_counts = Counter(status for status, _ in ratings)
    assert status_counts["rated"] > 0
    assert status_counts["over_budget"] > 0
    assert run_rater.session.spent_usd == pytest.approx(status_counts["rated"] * 0.0015)
    assert run_rater.session.spent_usd <= 0.1


def test_calls_over_the_cost_cap_are_sent_once_the_model_is_free(run_rater):
    assert run_rater("openai:unlisted", 1, 2, max_cost_usd=0) == [("over_budget", None)] * 2
    models = {"openai:unlisted": {"input_usd_per_million": 0, "output_usd_per_million": 0}}
    assert run_rater("openai:unlisted", max_cost_usd=0, models=models) == [RATED] * 2


def test_dry_run_sends_nothing_and_estimates_reasoning_tokens(run_rater, server):
    run_rater("openai:gpt-6.1-sol", "fine", "poor", is_dry_run=True)
    (estimate,) = run_rater.session.estimates.values()
    assert server.requests == []
    assert estimate.call_count == 2
    assert estimate.low_usd < 0.002
    assert estimate.high_usd > 2 * 4000 * 10e-6
