"""A batch job whose confirmation is lost is not paid for twice."""

import pytest

from helpers.provider_server import OPENAI_LLM, ScriptedReply
from ssr_ingest.errors import SsrError
from ssr_ingest.providers.openai import OpenAIProvider
from ssr_ingest.storage.database import fetch_scalar

RATED = ("rated", 4)
PENDING = ("pending", None)
GATEWAY_ERROR = ScriptedReply(status=504, creates_job=True)


@pytest.fixture
def submit_unconfirmed(run_rater, server):
    """Submit two calls as a job that the server answers with `reply`. Later jobs succeed."""

    def submit_job(llm, reply=GATEWAY_ERROR):
        server.is_finished = True
        server.on_submit = lambda batch: reply
        run_rater(llm, 1, 2, batch_api=True, timeout_seconds=1)
        server.on_submit = lambda batch: None

    return submit_job


@pytest.mark.parametrize(
    "reply",
    [
        GATEWAY_ERROR,
        ScriptedReply(delay_seconds=1.5, creates_job=True),
        ScriptedReply(status=200, creates_job=True),
    ],
)
def test_unconfirmed_job_is_collected_by_the_next_run(submit_unconfirmed, run_rater, llm, reply):
    submit_unconfirmed(llm, reply)
    assert run_rater(llm, batch_api=True) == [RATED] * 2


def test_unconfirmed_job_is_reported_as_possibly_accepted(submit_unconfirmed, run_rater):
    submit_unconfirmed(OPENAI_LLM)
    assert "may have accepted it" in run_rater.problems


def test_unconfirmed_job_counts_against_the_cost_cap(submit_unconfirmed, run_rater):
    submit_unconfirmed(OPENAI_LLM)
    assert run_rater.session.spent_usd > 0


def test_job_of_an_interrupted_run_is_collected(run_rater, server, monkeypatch):
    submit_batch_job = OpenAIProvider.submit_batch_job

    def submit_and_interrupt(provider, calls):
        submit_batch_job(provider, calls)
        raise KeyboardInterrupt

    monkeypatch.setattr(OpenAIProvider, "submit_batch_job", submit_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        run_rater(OPENAI_LLM, 1, 2, batch_api=True)
    server.is_finished = True
    assert run_rater(OPENAI_LLM, batch_api=True) == [RATED] * 2


def test_running_unconfirmed_job_is_not_resubmitted(submit_unconfirmed, run_rater, server, llm):
    submit_unconfirmed(llm)
    server.is_finished = False
    run_rater(llm, batch_api=True)
    assert server.get_batch_sizes() == [2]


def test_job_of_another_user_is_not_adopted(submit_unconfirmed, run_rater, server, llm):
    submit_unconfirmed(llm)
    server.batches.append({f"other-{key}": body for key, body in server.batches[0].items()})
    assert run_rater(llm, batch_api=True) == [RATED] * 2


def test_job_that_was_never_created_is_resubmitted(submit_unconfirmed, run_rater, server, llm):
    submit_unconfirmed(llm, ScriptedReply(status=500))
    run_rater(llm, batch_api=True)
    assert server.get_batch_sizes() == [2]


def test_job_stays_pending_while_the_job_list_is_unavailable(submit_unconfirmed, run_rater, server):
    submit_unconfirmed(OPENAI_LLM)
    server.on_list = lambda: ScriptedReply(status=503)
    assert run_rater(OPENAI_LLM) == [PENDING] * 2


def test_server_without_a_job_list_gets_a_second_job_only_after_a_warning(
    submit_unconfirmed, run_rater, server
):
    submit_unconfirmed(OPENAI_LLM)
    server.on_list = lambda: ScriptedReply(status=404)
    run_rater(OPENAI_LLM, batch_api=True)
    assert "may exist and be billed" in run_rater.problems
    assert server.get_batch_sizes() == [2]
    run_rater(OPENAI_LLM, batch_api=True)
    assert server.get_batch_sizes() == [2, 2]


def test_refused_connection_leaves_no_pending_call(run_rater, server, llm):
    server.shutdown()
    server.server_close()
    assert run_rater(llm, 1, batch_api=True) == [("not_attempted", None)]


@pytest.mark.parametrize("status", [404, 405, 501])
def test_server_without_a_batch_api_is_reported_as_such(run_rater, server, warehouse, llm, status):
    server.on_submit = lambda batch: ScriptedReply(status=status)
    with pytest.raises(SsrError, match=r"has no batch API\. Remove --batch-api"):
        run_rater(llm, 1, batch_api=True)
    assert fetch_scalar(warehouse, "select count(*) from raw.provider_calls") == 0
