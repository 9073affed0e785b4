"""The published files and the commands while an erasure is pending. No test here runs dbt."""

import shutil

import duckdb
import pytest

from helpers.mock_provider import open_mock_provider
from helpers.support import (
    QUESTIONS,
    SECRET_TEXT,
    load_test_batch,
    make_responses,
    query_warehouse,
    raise_disk_full,
    run_ssr,
    write_batch,
)
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.storage.database import open_warehouse
from ssr_warehouse.pipeline import erase

FORGET_RESPONDENT = "forget --survey s --respondent 2"
MISTYPED_REQUESTS = [
    "forget --survey s --respondent 22",
    "forget --survey z --respondent 2",
    "forget --survey z",
    "forget --batch 9",
]


def run_failing_command(paths, command):
    return run_ssr(paths.root, *command.split(), expect_success=False).stderr


def list_published_data(paths):
    files = paths.published_directory.rglob("*")
    return sorted(path for path in files if path.suffix in (".duckdb", ".parquet"))


def fetch_texts(paths):
    rows = query_warehouse(paths.root, "select text from raw.responses order by 1")
    return [text for (text,) in rows]


def load_responses(paths, name, responses):
    with open_warehouse(paths.database_path) as connection:
        load_test_batch(
            connection, paths.root.parent / name, questions=QUESTIONS, responses=responses
        )


@pytest.fixture
def paths(tmp_path, monkeypatch):
    """A state directory with two batches and two published versions, whose rebuild always fails."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(erase, "rewrite_database_file", raise_disk_full)
    paths = WarehousePaths(tmp_path / "state")
    current_directory = paths.published_directory / "20250102T000000Z"
    current_directory.mkdir(parents=True)
    load_responses(paths, "a", make_responses("Fine"))
    load_responses(paths, "b", make_responses(SECRET_TEXT, start=2))
    with duckdb.connect(current_directory / "marts.duckdb") as marts:
        marts.execute(
            f"""
            attach '{paths.database_path}' as source (read_only);
            create table dim_batches as from source.raw.batches;
            create table dim_responses as from source.raw.responses;
            copy dim_responses to '{current_directory}/dim_responses.parquet'
            """
        )
    (current_directory / "manifest.json").write_text('{"published_at": "2025-01-02"}')
    shutil.copytree(current_directory, paths.published_directory / "20250101T000000Z")
    paths.current_link.symlink_to(current_directory)
    return paths


@pytest.mark.parametrize("command", [FORGET_RESPONDENT, "forget --survey s", "forget --batch 2"])
@pytest.mark.parametrize("failing_function", ["execute_erasure", "rewrite_database_file"])
def test_failed_erasure_withdraws_every_version(paths, monkeypatch, command, failing_function):
    monkeypatch.setattr(erase, failing_function, raise_disk_full)
    assert "ssr publish" in run_failing_command(paths, command)
    assert list_published_data(paths) == []


def test_withdrawn_version_has_a_notice(paths):
    run_failing_command(paths, FORGET_RESPONDENT)
    assert "ssr publish" in (paths.current_link / "WITHDRAWN.txt").read_text()


def test_erasure_in_a_copied_directory_keeps_the_original_published(paths, tmp_path):
    published_files = list_published_data(paths)
    copy = WarehousePaths(shutil.copytree(paths.root, tmp_path / "copy", symlinks=True))
    run_failing_command(copy, FORGET_RESPONDENT)
    assert (list_published_data(paths), list_published_data(copy)) == (published_files, [])


@pytest.mark.parametrize("command", MISTYPED_REQUESTS)
def test_mistyped_request_withdraws_nothing(paths, command):
    published_files = list_published_data(paths)
    run_failing_command(paths, command)
    assert list_published_data(paths) == published_files
    assert "Fine" in run_ssr(paths.root, "sql", "select text from dim_responses").stdout


@pytest.mark.parametrize("command", MISTYPED_REQUESTS)
def test_mistyped_request_withdraws_nothing_if_the_warehouse_fails(paths, monkeypatch, command):
    published_files = list_published_data(paths)
    monkeypatch.setattr(erase, "execute_erasure", raise_disk_full)
    run_failing_command(paths, command)
    assert list_published_data(paths) == published_files


def test_mistyped_request_keeps_an_earlier_erasure_pending(paths):
    run_failing_command(paths, FORGET_RESPONDENT)
    assert "There is no batch 9" in run_failing_command(paths, "forget --batch 9")
    assert "erasure is unfinished" in run_ssr(paths.root, "status").stdout


def test_rejected_definition_starts_no_erasure(paths, tmp_path):
    definition = run_ssr(paths.root, "survey", "s").stdout
    (tmp_path / "added.yml").write_text(definition + "segments:\n- {name: shop, headers: [Shop]}\n")
    run_ssr(paths.root, "survey", "s", "--from", "added.yml")
    (tmp_path / "invalid.yml").write_text(definition.replace("q1", "q2"))
    assert "lacks the stored question" in run_failing_command(paths, "survey s --from invalid.yml")
    assert not paths.erasure_marker_path.exists()


def test_second_request_is_executed_while_the_rebuild_fails(paths):
    run_failing_command(paths, FORGET_RESPONDENT)
    run_failing_command(paths, "forget --survey s --respondent 1")
    assert fetch_texts(paths) == []


@pytest.mark.parametrize("command", ["publish", "forget --batch 2"])
def test_resumed_erasure_keeps_a_batch_that_reuses_its_id(paths, command):
    run_failing_command(paths, "forget --batch 2")
    load_responses(paths, "c", make_responses("Later", start=3))
    run_failing_command(paths, command)
    assert fetch_texts(paths) == ["Fine", "Later"]


def test_repeated_request_erases_a_survey_that_was_loaded_again(paths):
    run_failing_command(paths, "forget --survey s")
    load_responses(paths, "c", make_responses("Later", start=3))
    run_failing_command(paths, "forget --survey s")
    assert fetch_texts(paths) == []


@pytest.mark.parametrize(
    "command",
    [
        "sample --survey s --out output",
        "sql from(dim_responses)",
        "export dim_responses --out output.csv",
        "report --out output.html",
        "dashboard --out output.zip",
        "themes --out output",
        "themes --out output --llm openai:gpt-4.1",
        "generate input/questions.csv --llm openai:gpt-4.1 --out output",
        "run --llm openai:gpt-4.1 --dry-run",
    ],
)
def test_command_is_refused_while_an_erasure_is_pending(paths, tmp_path, monkeypatch, command):
    write_batch(tmp_path / "input", questions=QUESTIONS)
    monkeypatch.setattr(erase, "withdraw_versions", raise_disk_full)
    run_failing_command(paths, FORGET_RESPONDENT)
    with open_mock_provider() as provider:
        assert "An erasure is unfinished" in run_failing_command(paths, command)
    assert (list(tmp_path.glob("output*")), provider.requests) == ([], [])
