"""Successive commands on one state directory."""

import json
import shlex
import shutil
from types import SimpleNamespace

import pytest
import yaml

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    REPOSITORY_ROOT,
    connect_to_marts,
    make_responses,
    query_marts,
    query_warehouse,
    run_ssr,
    snapshot_marts,
    write_batch,
)
from helpers.survey_loader import FIRST_LOAD_FLAGS, format_csv, parse_suggested_fixes
from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.dbt_runner.build import open_dbt
from ssr_warehouse.pipeline.mart_copy import ROW_LEVEL_MARTS

INJECTION_TEXT = "=1+1 '); drop table x; -- {{ 1 / 0 }} {% raw %} \x1b[2J <script>"
INJECTION_SQL = "select '=1+1' || chr(27) as text"
SECOND_EMBEDDER = "local:sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def two_runs(tmp_path_factory):
    """Return a state directory after two runs. Tests that modify it use `state_directory`."""
    directory = tmp_path_factory.mktemp("runs")
    state_directory = directory / "it's state"
    write_batch(
        state_directory / "inbox" / "visits" / "monday",
        questions=QUESTIONS,
        responses=make_responses(
            NEGATIVE_TEXT,
            NEUTRAL_TEXT,
            NEGATIVE_TEXT,
            INJECTION_TEXT,
            reference_rating=2,
            region="north",
        ),
        llm_ratings=[
            {"response_id": number, "model": "judge", "rating": number} for number in (1, 2, 4)
        ],
    )
    (state_directory / "ssr.yml").write_text("raters: [{rater_id: custom, temperature: 0.5}]")
    run_ssr(state_directory, "run")
    write_batch(
        state_directory / "inbox" / "visits" / "tuesday",
        responses=make_responses(POSITIVE_TEXT, NEUTRAL_TEXT, "", start=3),
    )
    run_ssr(state_directory, "run")
    return state_directory


@pytest.fixture
def state_directory(two_runs, tmp_path):
    return shutil.copytree(two_runs, tmp_path / "state", symlinks=True)


def test_incremental_runs_equal_a_full_refresh(state_directory):
    incremental = snapshot_marts(state_directory)
    run_ssr(state_directory, "run", "--full-refresh")
    assert snapshot_marts(state_directory) == incremental


def test_the_second_batch_corrects_and_adds_responses(two_runs):
    sql = "select rating from fct_ratings where rater_id = 'paper' order by response_id"
    assert query_marts(two_runs, sql) == [(1,), (3,), (5,), (3,), (None,)]


def test_a_correction_in_one_survey_is_published_with_the_unchanged_survey(
    state_directory, tmp_path
):
    first_batch = write_batch(
        tmp_path / "a", questions=QUESTIONS, responses=make_responses(POSITIVE_TEXT, NEUTRAL_TEXT)
    )
    run_ssr(state_directory, "run", first_batch, "--survey", "it's new")
    corrected_batch = write_batch(
        tmp_path / "b", responses=make_responses(POSITIVE_TEXT, NEGATIVE_TEXT, NEUTRAL_TEXT)
    )
    run_ssr(state_directory, "run", corrected_batch, "--survey", "it's new")
    for mart in ROW_LEVEL_MARTS:
        expected = query_warehouse(state_directory, f"from main.{mart} order by all")
        parquet = str(state_directory / "published" / "current" / f"{mart}.parquet")
        assert query_marts(state_directory, f"from {mart} order by all") == expected
        assert (
            query_marts(state_directory, "from read_parquet(?) order by all", parquet) == expected
        )
    sql = "select text from dim_responses where survey_id = ? order by response_id"
    assert query_marts(state_directory, sql, "it's new") == [
        (POSITIVE_TEXT,),
        (NEGATIVE_TEXT,),
        (NEUTRAL_TEXT,),
    ]


def test_a_run_with_nothing_new_keeps_the_published_version(two_runs):
    before = (two_runs / "published" / "current").resolve()
    assert "Nothing new" in run_ssr(two_runs, "run").stderr
    assert (two_runs / "published" / "current").resolve() == before


def test_new_settings_re_rate_only_their_rater(state_directory):
    # A recomputed rating loses this sentinel value.
    query_warehouse(
        state_directory,
        "update main_intermediate.int_ssr_ratings_computed set confidence = 0.125 where rating > 0",
    )
    vector_count = query_warehouse(state_directory, "select count(*) from raw.embeddings")
    (state_directory / "ssr.yml").write_text("raters: [{rater_id: custom, temperature: 0.05}]")
    run_ssr(state_directory, "run")
    sql = "select distinct rater_id from fct_ratings where confidence <> 0.125"
    assert query_marts(state_directory, sql) == [("custom",)]
    assert query_warehouse(state_directory, "select count(*) from raw.embeddings") == vector_count


def test_a_failed_quality_check_keeps_the_last_results(state_directory):
    before = snapshot_marts(state_directory)
    query_warehouse(state_directory, "update raw.warehouse set revision = revision + 1")
    query_warehouse(
        state_directory,
        "insert into raw.embeddings select 's', 'query', 1, [0], null, revision, 0 "
        "from raw.warehouse",
    )
    assert "unit length" in run_ssr(state_directory, "run", expect_success=False).stderr
    run_ssr(state_directory, "publish", expect_success=False)
    assert snapshot_marts(state_directory) == before
    status = json.loads(run_ssr(state_directory, "status", "--json").stdout)
    assert [check["suite"] for check in status["failed_checks"]] == ["vectors"]


def test_a_failed_dbt_test_keeps_the_last_results(state_directory, tmp_path):
    before = snapshot_marts(state_directory)
    query_warehouse(
        state_directory,
        "update main_intermediate.int_ssr_ratings_computed set probabilities = [0.5]",
    )
    batch = write_batch(tmp_path / "b", responses=make_responses(NEUTRAL_TEXT, start=9))
    result = run_ssr(state_directory, "run", batch, "--survey", "visits", expect_success=False)
    assert "assert_probabilities_sum_to_one" in result.stderr
    assert "had failures" in run_ssr(state_directory, "publish", expect_success=False).stderr
    assert snapshot_marts(state_directory) == before


def test_publish_needs_a_complete_build_of_the_latest_batch(state_directory, tmp_path):
    batch = write_batch(tmp_path / "b", responses=make_responses(NEUTRAL_TEXT, start=9))
    run_ssr(state_directory, "ingest", batch, "--survey", "visits")
    assert "has not run" in run_ssr(state_directory, "publish", expect_success=False).stderr
    with open_dbt(WarehousePaths(state_directory)) as dbt:
        dbt.run_command("run", "--select", "dim_surveys")
    assert "left out" in run_ssr(state_directory, "publish", expect_success=False).stderr


@pytest.fixture(scope="module")
def embedder_run(two_runs, tmp_path_factory):
    """Run with a second embedder while a client is connected to the published marts."""
    directory = tmp_path_factory.mktemp("embedder") / "state"
    shutil.copytree(two_runs, directory, symlinks=True)
    with connect_to_marts(directory) as client:
        run_ssr(directory, "run", "--embedder", SECOND_EMBEDDER)
        client_rows = client.sql("select count(*) from dim_responses").fetchall()
    return SimpleNamespace(directory=directory, client_rows=client_rows)


def test_a_connected_client_can_still_query_after_a_run(embedder_run):
    assert embedder_run.client_rows == [(5,)]


def test_a_second_embedder_persists_without_its_option(embedder_run):
    assert "Nothing new" in run_ssr(embedder_run.directory, "run").stderr
    sql = "select count(rating) from fct_ratings where rater_id = ?"
    assert query_marts(embedder_run.directory, sql, f"paper@{SECOND_EMBEDDER}") == [(4,)]


def test_rate_agrees_with_the_marts(two_runs):
    flags = "--family", "Satisfaction", "--question", QUESTIONS[0]["text"], "--json"
    result = json.loads(run_ssr(two_runs, "rate", NEUTRAL_TEXT, *flags).stdout)
    sql = "select expected_rating from fct_ratings where rater_id = 'default' and response_id = '2'"
    assert result["expected_rating"] == pytest.approx(query_marts(two_runs, sql)[0][0], abs=0.02)


def test_rate_lists_the_families_for_an_unknown_family(two_runs):
    result = run_ssr(two_runs, "rate", NEUTRAL_TEXT, "--family", "x", expect_success=False)
    assert "appeal" in result.stderr


@pytest.fixture(scope="module")
def reversed_export(two_runs, tmp_path_factory):
    """Load an export whose scale is reversed, then remove its segment from the definition."""
    directory = tmp_path_factory.mktemp("reversed")
    state_directory = shutil.copytree(two_runs, directory / "state", symlinks=True)
    texts_and_scores = [(NEGATIVE_TEXT, 5), (NEUTRAL_TEXT, 3), (POSITIVE_TEXT, 1)] * 4
    rows = [(index, text, score, index % 2) for index, (text, score) in enumerate(texts_and_scores)]
    export_path, definition_path = directory / "e.csv", directory / "e.yml"
    export_path.write_text(format_csv([("ID", "Why", "Score", "Flag"), *rows]))
    command = "ingest", export_path, *FIRST_LOAD_FLAGS.split(), "--keep", "Flag"
    error = run_ssr(state_directory, *command, expect_success=False).stderr
    run_ssr(state_directory, *command, "--reversed", "yes")
    definition = yaml.safe_load(run_ssr(state_directory, "survey", "e").stdout)
    definition_path.write_text(yaml.safe_dump(definition | {"segments": []}))
    edited_definition = run_ssr(state_directory, "survey", "e", "--from", definition_path).stdout
    return SimpleNamespace(
        directory=state_directory, error=error, edited_definition=edited_definition
    )


def test_an_undeclared_reversed_scale_is_rejected(reversed_export):
    assert "run against their texts" in reversed_export.error


def test_suggested_fixes_include_the_state_directory(reversed_export):
    for arguments in parse_suggested_fixes(reversed_export.error).values():
        assert shlex.split(arguments)[-2:] == ["--home", str(reversed_export.directory)]


def test_ratings_follow_a_declared_reversed_scale(reversed_export):
    sql = "select max(abs(rating - reference_rating)) from fct_ratings where survey_id = 'e'"
    assert query_marts(reversed_export.directory, sql)[0][0] <= 1


def test_an_edited_definition_removes_a_segment(reversed_export):
    assert "flag" not in reversed_export.edited_definition
    attributes = query_marts(reversed_export.directory, "select attributes from dim_responses")
    assert "flag" not in str(attributes)


def test_a_text_with_sql_and_jinja_is_stored_unchanged(two_runs):
    assert (INJECTION_TEXT,) in query_warehouse(two_runs, "select text from raw.responses")


def test_sql_prints_no_terminal_escape_character(two_runs):
    assert "\x1b" not in run_ssr(two_runs, "sql", INJECTION_SQL).stdout


def test_sql_escapes_a_formula_in_csv(two_runs):
    assert run_ssr(two_runs, "sql", INJECTION_SQL, "--csv").stdout.startswith("text\n'=1+1")


def test_sql_is_read_only(two_runs):
    result = run_ssr(two_runs, "sql", "drop table dim_raters", expect_success=False)
    assert "read-only" in result.stderr


def test_every_published_column_is_described(two_runs):
    sql = "from duckdb_columns() where not internal and coalesce(comment, '') = ''"
    assert query_marts(two_runs, sql) == []


def test_every_mart_is_published_as_parquet(two_runs):
    for (mart,) in query_marts(two_runs, "show tables"):
        assert (two_runs / "published" / "current" / f"{mart}.parquet").exists()


def test_every_quality_suite_is_published(two_runs):
    suites = query_marts(two_runs, "select distinct suite from fct_quality_checks order by 1")
    assert {"llm_ratings", "marts", "responses", "vectors"} <= {name for (name,) in suites}


@pytest.fixture(scope="module")
def first_label(tmp_path_factory):
    """Run without reference ratings, add one, build without the study, and run again."""
    directory = tmp_path_factory.mktemp("first_label")
    state_directory = directory / "state"
    log_path = state_directory / "dbt" / "logs" / "dbt.log"
    steps = SimpleNamespace(directory=state_directory)
    batch = write_batch(
        directory / "s", questions=QUESTIONS, responses=make_responses(NEUTRAL_TEXT)
    )
    run_ssr(state_directory, "run", batch)
    steps.first_log = log_path.read_text()
    labels = write_batch(directory / "b", labels=[{"response_id": 1, "reference_rating": 3}])
    run_ssr(state_directory, "ingest", labels, "--survey", "s")
    with open_dbt(WarehousePaths(state_directory)) as dbt:
        dbt.run_command("build", "--selector", "tonight")
    steps.publish_error = run_ssr(state_directory, "publish", expect_success=False).stderr
    run_ssr(state_directory, "run")
    steps.last_log = log_path.read_text()
    return steps


def test_a_run_without_reference_ratings_skips_the_study(first_label):
    assert "int_ssr_ratings_computed" in first_label.first_log
    assert "int_grid_ratings_computed" not in first_label.first_log


def test_publish_rejects_a_stale_study(first_label):
    assert "study's inputs have changed" in first_label.publish_error


def test_a_reference_rating_triggers_the_study(first_label):
    sql = "select max(scored_count) from fct_mapping_grid"
    assert query_marts(first_label.directory, sql) == [(1,)]


def test_dbt_runs_no_python_table_model(first_label):
    assert "python table model" not in first_label.last_log


def test_sql_runs_an_analysis_by_its_name_or_its_file(two_runs):
    path = REPOSITORY_ROOT / "analyses" / "questions" / "what_is_the_score.sql"
    by_name, by_file = (
        run_ssr(two_runs, "sql", argument, "--csv").stdout for argument in (path.stem, path)
    )
    assert by_name == by_file
    assert "visits,q1" in by_name


def test_sql_lists_the_analyses_for_a_missing_file(two_runs):
    assert "did_it_move" in run_ssr(two_runs, "sql", "missing.sql", expect_success=False).stderr
