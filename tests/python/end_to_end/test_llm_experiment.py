"""Generate responses, rate them in three ways, and read the comparison."""

import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers.mock_provider import open_mock_provider
from helpers.provider_server import FAKE_API_KEY, ScriptedReply
from helpers.support import (
    QUESTIONS,
    make_responses,
    query_marts,
    query_warehouse,
    run_ssr,
    write_batch,
)

HAIKU, GPT = "anthropic:claude-haiku-4-5", "openai:gpt-6-luna"
RATER_FLAGS = ["--llm", f"{HAIKU}-20251001", "--llm", GPT, "--embedder", "voyage:voyage-3.5-lite"]


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """Run each step, and record how many requests the server has received after it."""
    directory = tmp_path_factory.mktemp("experiment")
    state_directory, batch = directory / "state", directory / "synthetic"
    experiment = SimpleNamespace(directory=state_directory, request_counts={})
    with open_mock_provider() as server:

        def run_step(name, *arguments):
            result = run_ssr(state_directory, *arguments)
            experiment.request_counts[name] = len(server.requests)
            return result.stdout

        questions = write_batch(directory, questions=QUESTIONS) / "questions.csv"
        run_step("generate", "generate", questions, "--llm", HAIKU, "--out", batch)
        experiment.dry_run_output = run_step("dry_run", "run", batch, *RATER_FLAGS, "--dry-run")
        experiment.dry_run_batches = query_warehouse(state_directory, "from raw.batches")
        refusal = ScriptedReply("No.", "refused")
        server.script = lambda body: refusal if body["model"] == "gpt-6-luna" else None
        run_step("run", "run", batch, *RATER_FLAGS)
        run_step("rerun", "run", batch, *RATER_FLAGS)
        new_batch = write_batch(directory / "b", responses=make_responses("New."))
        run_step("no_provider", "ingest", new_batch, "--survey", "synthetic")
    return experiment


def test_a_dry_run_estimates_the_cost_and_sends_and_stores_nothing(experiment):
    assert "embedding" in experiment.dry_run_output
    assert (experiment.request_counts["dry_run"], experiment.dry_run_batches) == (25, [])


def test_each_rater_has_its_rating_condition(experiment):
    sql = "select distinct rater_id, rating_condition from fct_ratings"
    conditions = dict(query_marts(experiment.directory, sql))
    assert conditions[f"{HAIKU}-20251001"] == "within_model"
    assert conditions[GPT] == "cross_model"
    assert conditions["paper@voyage:voyage-3.5-lite"] == conditions["default"] == "independent"


def test_refusals_are_published_as_failures(experiment):
    sql = "select failure_share, reasons from fct_rater_failures where rater_id = ?"
    assert query_marts(experiment.directory, sql, GPT) == [(1, "refused 25")]


def test_costs_are_published_by_purpose(experiment):
    sql = "select purpose, sum(cost_usd) from fct_costs group by all"
    costs = dict(query_marts(experiment.directory, sql))
    assert (costs["generation"], len(costs)) == (0.00375, 3)


def test_a_rerun_sends_no_request(experiment):
    assert experiment.request_counts["rerun"] == experiment.request_counts["run"]


def test_a_run_that_names_no_provider_sends_nothing_although_keys_are_set(experiment):
    assert experiment.request_counts["no_provider"] == experiment.request_counts["rerun"]


def test_the_api_key_is_not_stored(experiment):
    files = [path for path in experiment.directory.rglob("*") if path.is_file()]
    assert [path for path in files if FAKE_API_KEY.encode() in path.read_bytes()] == []


def test_a_killed_run_repeats_only_the_requests_in_flight(server, tmp_path):
    state_directory = tmp_path / "state"
    batch = write_batch(tmp_path / "s", questions=QUESTIONS, responses=make_responses(*range(80)))
    command = ["ingest", batch, "--llm", GPT, "--concurrency", "4"]
    halfway = threading.Event()
    server.script = lambda body: (
        halfway.set() if len(server.requests) == 40 else ScriptedReply(delay_seconds=0.02)
    )
    program = Path(sys.executable).with_name("ssr")
    process = subprocess.Popen([program, *command, "--home", state_directory])
    assert halfway.wait(60)
    process.kill()
    process.wait()
    ((saved_count,),) = query_warehouse(state_directory, "select count(*) from raw.provider_calls")
    sent_count = len(server.requests)
    assert 0 <= sent_count - saved_count <= 4
    run_ssr(state_directory, *command)
    assert len(server.requests) == sent_count + 80 - saved_count
    assert query_warehouse(state_directory, "select count(rating) from raw.llm_ratings") == [(80,)]
