"""Themes, through `ssr run`, `ssr themes` and `ssr forget`."""

import csv
import json
import shutil
from types import SimpleNamespace

import pytest

from helpers.mock_provider import open_mock_provider
from helpers.provider_server import ScriptedReply
from helpers.support import query_marts, query_warehouse, run_ssr, write_batch
from ssr_ingest.storage.database import open_warehouse
from themes import build_marts, read_planted_complaints

MARTS = ("dim_themes", "fct_response_themes", "fct_theme_quotes", "fct_theme_changes", "rpt_themes")
QUESTIONS = [{"question_id": "q1", "text": "What could we improve?", "family": "none"}]
BASELINE_TOPICS = ["billing", "noise", "toilets"]


def make_wave_responses(wave, topics):
    return [
        {"response_id": f"{wave}-{topic}-{index}", "question_id": "q1", "text": text, "wave": wave}
        for topic in topics
        for index, text in enumerate(read_planted_complaints()[topic])
    ]


def fetch_assignment_keys(state_directory):
    sql = "select assignment_key from main_intermediate.int_themes_assigned"
    return set(query_warehouse(state_directory, sql))


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """Run two waves, the second with a new topic, then run 12 more responses."""
    directory = tmp_path_factory.mktemp("themes")
    responses = make_wave_responses("May", BASELINE_TOPICS)
    responses += make_wave_responses("June", [*BASELINE_TOPICS, "parking"])
    write_batch(directory / "inbox/s/1", questions=QUESTIONS, responses=responses)
    run_ssr(directory, "run")
    first_run_keys = fetch_assignment_keys(directory)
    write_batch(directory / "inbox/s/2", responses=make_wave_responses("July", ["noise"])[:12])
    run_ssr(directory, "run")
    return SimpleNamespace(directory=directory, first_run_keys=first_run_keys)


@pytest.fixture(scope="module")
def draft(two_runs, tmp_path_factory):
    """Draft theme names with an LLM that repeats one name and fails for one theme."""
    directory = tmp_path_factory.mktemp("draft")
    state_directory = shutil.copytree(two_runs.directory, directory / "state", symlinks=True)
    command = ["themes", "--out", directory, "--llm", "anthropic:claude-haiku-5-5", "--json"]
    with open_mock_provider() as server:
        server.script = lambda body: ScriptedReply(
            "?" if "toilet" in str(body) else '{"name": "=Drafted"}'
        )
        result = run_ssr(state_directory, *command, expect_success=False)
    return SimpleNamespace(
        directory=state_directory,
        codebook_path=directory / "themes.csv",
        result=result,
        requests=server.requests,
    )


def test_a_run_assigns_themes_only_to_its_new_responses(two_runs):
    keys = fetch_assignment_keys(two_runs.directory)
    assert two_runs.first_run_keys < keys
    assert len(keys - two_runs.first_run_keys) == 12


def test_incremental_marts_equal_a_full_build(two_runs):
    with open_warehouse(two_runs.directory / "warehouse.duckdb") as warehouse:
        rebuilt_marts = build_marts(warehouse, *MARTS)
    for name, rows in zip(MARTS, rebuilt_marts, strict=True):
        expected = [tuple(row.values()) for row in rows]
        assert query_marts(two_runs.directory, f"from {name} order by all") == expected != []


def test_an_open_question_has_no_scale(two_runs):
    sql = "select family, scale_min from dim_questions"
    assert query_marts(two_runs.directory, sql) == [("none", None)]


def test_the_codebook_lists_the_published_themes(two_runs, tmp_path):
    run_ssr(two_runs.directory, "themes", "--out", tmp_path)
    with (tmp_path / "themes.csv").open(encoding="utf-8-sig") as file:
        codebook = [(row["theme"], row["keywords"]) for row in csv.DictReader(file)]
    sql = "select theme, keywords from dim_themes order by theme_order"
    assert codebook == query_marts(two_runs.directory, sql)


def test_an_existing_codebook_is_not_overwritten(two_runs, tmp_path):
    command = "themes", "--out", tmp_path
    run_ssr(two_runs.directory, *command)
    result = run_ssr(two_runs.directory, *command, expect_success=False)
    assert "may hold your edits" in result.stderr


def test_no_request_is_sent_without_the_llm_option(two_runs, tmp_path, server):
    run_ssr(two_runs.directory, "themes", "--out", tmp_path)
    assert server.requests == []


def test_an_unusable_llm_reply_is_a_partial_failure(draft):
    assert draft.result.exit_code == 3
    assert "no usable name" in draft.result.stderr


def test_drafted_names_are_made_unique(draft):
    names = [theme["theme"] for theme in json.loads(draft.result.stdout)["themes"]]
    assert {"=Drafted", "=Drafted (2)"} < set(names)
    assert len(set(names)) == len(names)


def test_a_drafted_name_is_not_written_as_a_formula(draft):
    assert "'=Drafted" in draft.codebook_path.read_text("utf-8")


def test_erasure_deletes_a_quote_from_the_marts_and_the_stored_prompts(draft):
    sql = "select quote_response_id, quote from dim_themes where is_emerging"
    ((response_id, quote),) = query_marts(draft.directory, sql)
    assert quote in str(draft.requests)
    run_ssr(draft.directory, "forget", "--survey", "s", "--respondent", response_id)
    for path in draft.directory.rglob("*.*"):
        if path.is_file() and "inbox" not in path.parts:
            assert quote.encode() not in path.read_bytes(), path
    sql = "select quote <> ? from dim_themes where is_emerging"
    assert query_marts(draft.directory, sql, quote) == [(True,)]
