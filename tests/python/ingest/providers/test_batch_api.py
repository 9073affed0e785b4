"""Submitting and collecting batch jobs, including jobs that fail, expire or are deleted."""

import pytest

from helpers.provider_server import (
    ANTHROPIC_LLM,
    EXPIRED_REPLY,
    OPENAI_LLM,
    ScriptedReply,
    extract_response_text,
    reply_to_texts,
)
from ssr_ingest.storage.database import fetch_scalar

RATED = ("rated", 4)
PENDING = ("pending", None)


@pytest.fixture
def rate_in_batch(run_rater, server):
    """Do one run with the batch API. Every job has ended by the next run."""
    server.is_finished = True
    return lambda llm, *texts: run_rater(llm, *texts, batch_api=True)


def make_failed_state(code, message):
    errors = {"data": [{"code": code, "message": message}]}
    return {"status": "failed", "output_file_id": None, "errors": errors}


def count_paid_calls(warehouse):
    query = "select count(*) from raw.provider_calls where cost_usd > 0 and purpose = 'rating'"
    return fetch_scalar(warehouse, query)


def test_one_run_submits_a_job_and_a_later_run_collects_it(run_rater, server, warehouse, llm):
    def echo_text_or_fail_third(body):
        text = extract_response_text(body)
        return ScriptedReply(text, status=500 if text == "3" else 200)

    server.script = echo_text_or_fail_third
    assert run_rater(llm, 1, 2, 3, batch_api=True) == [PENDING] * 3
    assert run_rater(llm) == [PENDING] * 3

    server.is_finished = True
    assert run_rater(llm, batch_api=True) == [("rated", 1), ("rated", 2), PENDING]
    assert server.get_batch_sizes() == [3, 1]
    assert server.requests == []
    # Two replies at half price cost as much as one direct call.
    total_cost_usd = fetch_scalar(warehouse, "select sum(cost_usd) from raw.provider_calls")
    assert total_cost_usd == pytest.approx(150e-6)

    server.batches.clear()
    server.reset()
    assert run_rater(llm)[2] == RATED


@pytest.mark.parametrize(
    ("message", "expected_sizes"),
    [
        ("The queue is full.", [20, 10, 5, 5, 5, 5]),
        ("Limit: 2,200 enqueued tokens.", [20, 6, 6, 6, 2]),
    ],
)
def test_job_over_the_queue_limit_is_resubmitted_in_smaller_jobs(
    rate_in_batch, run_rater, server, warehouse, message, expected_sizes
):
    queue_full = make_failed_state("token_limit_exceeded", message)
    server.on_retrieve = lambda batch: queue_full if len(batch) > 7 else None
    rate_in_batch(OPENAI_LLM, *range(20))
    assert rate_in_batch(OPENAI_LLM) == [PENDING] * 20
    assert message in run_rater.problems
    assert "held back" in run_rater.output
    for _ in expected_sizes[1:]:
        ratings = rate_in_batch(OPENAI_LLM)
    assert ratings == [RATED] * 20
    assert run_rater.problems == ""
    assert count_paid_calls(warehouse) == 20
    assert server.get_batch_sizes() == expected_sizes
    assert server.requests == []


def test_no_job_is_submitted_while_the_queue_is_full(rate_in_batch, server):
    queue_full = make_failed_state("token_limit_exceeded", "The queue is full.")
    server.on_retrieve = lambda batch: queue_full if len(batch) > 2 else {"status": "in_progress"}
    for _ in range(3):
        rate_in_batch(OPENAI_LLM, *range(4))
    assert server.get_batch_sizes() == [4, 2]


def test_failed_job_is_reported_and_resubmitted_only_by_the_next_run(
    rate_in_batch, run_rater, server
):
    rate_in_batch(OPENAI_LLM, 1, 2)
    server.on_retrieve = lambda batch: make_failed_state("model_not_found", "Not for batches.")
    assert rate_in_batch(OPENAI_LLM) == [("not_attempted", None)] * 2
    assert server.get_batch_sizes() == [2]
    assert "Not for batches. (model_not_found)" in run_rater.problems
    assert "pending" not in run_rater.output
    server.on_retrieve = lambda batch: None
    assert rate_in_batch(OPENAI_LLM) == [PENDING] * 2
    assert rate_in_batch(OPENAI_LLM) == [RATED] * 2


def test_expired_job_keeps_its_finished_replies(rate_in_batch, run_rater, server, warehouse, llm):
    rate_in_batch(llm, 1, 2, 3)
    server.script = reply_to_texts([2, 3], EXPIRED_REPLY)
    server.on_retrieve = lambda batch: {"status": "expired"}
    assert rate_in_batch(llm) == [RATED, PENDING, PENDING]
    assert "expired. 2 of its 3 calls have no reply" in run_rater.problems
    server.reset()
    server.on_retrieve = lambda batch: None
    assert rate_in_batch(llm) == [RATED] * 3
    assert server.get_batch_sizes() == [3, 2]
    assert count_paid_calls(warehouse) == 3


@pytest.mark.parametrize(
    ("llm", "state", "expected_message"),
    [
        (ANTHROPIC_LLM, {"archived_at": "2027-01-01T00:00:00Z", "results_url": None}, "archived"),
        (ANTHROPIC_LLM, ScriptedReply(status=404), "no longer kept"),
        (OPENAI_LLM, {"output_file_id": "99"}, "no longer keeps"),
    ],
)
def test_calls_with_deleted_results_are_sent_again(
    rate_in_batch, run_rater, server, llm, state, expected_message
):
    rate_in_batch(llm, 1, 2)
    server.on_retrieve = lambda batch: state
    assert run_rater(llm) == [RATED] * 2
    assert run_rater.problems == ""
    assert expected_message in run_rater.output


@pytest.mark.parametrize("status", [400, 500])
def test_unreadable_job_is_not_resubmitted(rate_in_batch, run_rater, server, llm, status):
    rate_in_batch(llm, 1, 2)
    server.on_retrieve = lambda batch: ScriptedReply(status=status, error_message="Unavailable.")
    assert rate_in_batch(llm) == [PENDING] * 2
    assert "Unavailable." in run_rater.problems
    server.on_retrieve = lambda batch: None
    assert rate_in_batch(llm) == [RATED] * 2
    assert server.get_batch_sizes() == [2]


def test_rejected_submission_is_reported_and_costs_nothing(rate_in_batch, run_rater, server, llm):
    server.on_submit = lambda batch: ScriptedReply(status=400, error_message="Spend limit reached.")
    assert rate_in_batch(llm, 1, 2) == [("not_attempted", None)] * 2
    assert "Spend limit reached." in run_rater.problems
    assert run_rater.session.spent_usd == 0
    server.on_submit = lambda batch: None
    assert rate_in_batch(llm) == [PENDING] * 2


def test_submission_that_is_too_large_is_halved(rate_in_batch, server, llm):
    server.on_submit = lambda batch: ScriptedReply(status=413) if len(batch) > 1 else None
    assert rate_in_batch(llm, 1, 2) == [PENDING] * 2
    assert rate_in_batch(llm) == [RATED] * 2
    assert server.get_batch_sizes() == [1, 1]


@pytest.mark.parametrize(("invalid_count", "expected_sizes"), [(1, [20]), (15, [20, 15])])
def test_invalid_texts_are_submitted_at_most_twice(
    rate_in_batch, server, llm, invalid_count, expected_sizes
):
    server.script = reply_to_texts(range(invalid_count), ScriptedReply(status=400))
    for _ in range(4):
        ratings = rate_in_batch(llm, *range(20))
    assert ratings == [("rejected", None)] * invalid_count + [RATED] * (20 - invalid_count)
    assert server.get_batch_sizes() == expected_sizes


def test_account_error_during_a_job_rejects_no_text(
    rate_in_batch, run_rater, server, warehouse, llm
):
    rate_in_batch(llm, 1, 2, 3)
    no_credit = ScriptedReply(status=400, error_message="No credit.")
    server.script = lambda body: None if extract_response_text(body) == "1" else no_credit
    assert rate_in_batch(llm) == [RATED, ("failed", None), ("failed", None)]
    assert "No credit." in run_rater.problems
    server.reset()
    assert rate_in_batch(llm) == [RATED] * 3
    assert count_paid_calls(warehouse) == 3
