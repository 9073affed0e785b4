"""An erasure that is interrupted at each stage, and finished by the next run."""

import os
import shutil
from types import SimpleNamespace

import pytest

from helpers.mock_provider import open_mock_provider
from helpers.support import (
    load_test_batch,
    make_responses,
    query_marts,
    query_warehouse,
    raise_disk_full,
    run_ssr,
    snapshot_marts,
    write_batch,
)
from ssr_ingest.storage.database import open_warehouse
from ssr_warehouse.pipeline import erase, publish

PRIVATE_FILES = ("warehouse.duckdb", "published/current/marts.duckdb")
FAILING_FUNCTIONS = {"fsync": os, "execute_erasure": erase, "prune_versions": publish}


@pytest.fixture(scope="module")
def first_run(restore_pending_inbox):
    """Run with an LLM rater, whose prompts are stored, and a truncated workbook in the inbox."""
    state_directory = restore_pending_inbox()
    (state_directory / "inbox/s/half.xlsx").write_bytes(b"PK\x03\x04")
    with open_mock_provider():
        result = run_ssr(state_directory, "run", "--llm", "openai:gpt-4.1", expect_success=False)
    return SimpleNamespace(directory=state_directory, exit_code=result.exit_code)


@pytest.fixture(scope="module")
def erasure(first_run, tmp_path_factory):
    # The copy follows symbolic links, as unzipping does.
    directory = shutil.copytree(first_run.directory, tmp_path_factory.mktemp("erasure") / "state")
    for name in PRIVATE_FILES:
        (directory / name).chmod(0o600)
    sql = "select text_key from raw.responses where response_id = '2' limit 1"
    erasure = SimpleNamespace(directory=directory, errors={}, statuses={})
    (erasure.text_key,) = query_warehouse(directory, sql)
    command = "forget", "--survey", "s", "--respondent", "2"
    for name, module in FAILING_FUNCTIONS.items():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(module, name, raise_disk_full)
            erasure.errors[name] = run_ssr(directory, *command, expect_success=False).stderr
        erasure.statuses[name] = run_ssr(directory, "status").stdout
    (directory / "inbox/s/half.xlsx").unlink()
    run_ssr(directory, "run")
    return erasure


def test_a_bad_inbox_file_does_not_block_the_others(first_run):
    assert first_run.exit_code == 3
    assert query_marts(first_run.directory, "select count(*) from dim_responses") == [(22,)]


def test_status_names_the_quarantined_file(first_run):
    assert "half.xlsx" in run_ssr(first_run.directory, "status").stdout


@pytest.mark.parametrize("function_name", FAILING_FUNCTIONS)
def test_an_interrupted_erasure_reports_no_success(erasure, function_name):
    assert "Erased" not in erasure.errors[function_name]


@pytest.mark.parametrize("function_name", FAILING_FUNCTIONS)
def test_status_shows_an_erasure_once_it_is_recorded(erasure, function_name):
    is_recorded = function_name != "fsync"
    assert ("erasure is unfinished" in erasure.statuses[function_name]) == is_recorded


def test_file_permissions_are_kept(erasure):
    modes = [(erasure.directory / name).stat().st_mode & 0o777 for name in PRIVATE_FILES]
    assert modes == [0o600, 0o600]


def test_the_vector_is_deleted(erasure):
    sql = "select text_key from raw.embeddings"
    assert erasure.text_key not in query_warehouse(erasure.directory, sql)


def test_no_file_contains_the_text(erasure):
    for path in erasure.directory.rglob("*"):
        if path.is_file() and "inbox" not in path.parts:
            assert b"Quixby" not in path.read_bytes(), path


def test_no_table_contains_the_text(erasure):
    # A byte search cannot see into compressed columns.
    sql = "select schema_name || '.' || table_name from duckdb_tables()"
    for (table,) in query_warehouse(erasure.directory, sql):
        assert "Quixby" not in str(query_warehouse(erasure.directory, f"from {table}"))
    assert "Quixby" not in str(snapshot_marts(erasure.directory))


def test_older_published_versions_are_deleted(erasure):
    assert len(list((erasure.directory / "published").glob("*Z"))) == 1


def test_erasing_the_only_survey_empties_the_marts(erasure, tmp_path):
    state_directory = shutil.copytree(erasure.directory, tmp_path / "state", symlinks=True)
    run_ssr(state_directory, "forget", "--survey", "s")
    assert query_marts(state_directory, "from fct_ratings") == []


@pytest.fixture(scope="module")
def corrected_erasure(erasure, tmp_path_factory):
    """Erase the first batch and load a correction while every build fails, then publish."""
    directory = tmp_path_factory.mktemp("corrected")
    state_directory = shutil.copytree(erasure.directory, directory / "state", symlinks=True)
    with open_warehouse(state_directory / "warehouse.duckdb") as connection:
        load_test_batch(connection, directory / "edit", responses=make_responses("Edited later"))
    correction = write_batch(directory / "fix", responses=make_responses("Corrected", start=3))
    with pytest.MonkeyPatch.context() as patch, open_mock_provider() as provider:
        patch.setattr(erase, "open_dbt", raise_disk_full)
        run_ssr(state_directory, "forget", "--batch", 1, expect_success=False)
        command = "ingest", correction, "--survey", "s", "--llm", "openai:gpt-4.1"
        run_ssr(state_directory, *command, expect_success=False)
    run_ssr(state_directory, "publish")
    return SimpleNamespace(directory=state_directory, provider_requests=provider.requests)


def test_a_correction_is_stored_while_the_rebuild_fails(corrected_erasure):
    sql = "select text from dim_responses where response_id = '3'"
    assert query_marts(corrected_erasure.directory, sql) == [("Corrected",)]


def test_no_provider_is_called_while_the_rebuild_fails(corrected_erasure):
    assert corrected_erasure.provider_requests == []


def test_a_row_that_outlives_its_first_batch_keeps_its_wave(corrected_erasure):
    sql = """
        select distinct segment_value, response_count from rpt_estimates
        where segment_name = 'wave' order by all
    """
    assert query_marts(corrected_erasure.directory, sql) == [("batch 1", 1), ("batch 2", 20)]
