"""A state directory that the format 6 release wrote, with its built models and published marts."""

import shutil
import tarfile

import duckdb
import pytest

from helpers.support import REPOSITORY_ROOT, query_marts, run_ssr, snapshot_marts

# Loaded from this export, after which the respondent `b` was erased.
SHOP_EXPORT = (
    "Response ID,Score,Why\na,4,Arrived on time\nb,1,Secret complaint\nc,3,The box was dented\n"
)
# A run appends to these, or stores its own vectors when the processor's dtype differs.
RUN_TABLES = {"builds", "embedders", "embeddings", "quality_checks", "runs", "warehouse"}


def list_raw_columns(state_directory):
    with duckdb.connect(state_directory / "warehouse.duckdb") as connection:
        rows = connection.sql(
            "select table_name, list(column_name) from duckdb_columns() "
            "where schema_name = 'raw' group by all"
        ).fetchall()
    return {table: columns for table, columns in rows if table not in RUN_TABLES}


def read_raw_tables(state_directory, columns_by_table):
    with duckdb.connect(state_directory / "warehouse.duckdb") as connection:
        return {
            table: connection.table(f"raw.{table}").select(*columns).order("all").fetchall()
            for table, columns in columns_by_table.items()
        }


@pytest.fixture(scope="module")
def directories(tmp_path_factory):
    """Return the directory as it was stored, and a copy after one `ssr run`."""
    original, upgraded = tmp_path_factory.mktemp("original"), tmp_path_factory.mktemp("upgraded")
    with tarfile.open(REPOSITORY_ROOT / "tests/python/fixtures/home_format_6.tar.xz") as archive:
        archive.extractall(original)
    shutil.copytree(original, upgraded, symlinks=True, dirs_exist_ok=True)
    run_ssr(upgraded, "run")
    return original, upgraded


def test_raw_rows_are_unchanged(directories):
    columns_by_table = list_raw_columns(directories[0])
    original, upgraded = (read_raw_tables(directory, columns_by_table) for directory in directories)
    assert len(original["responses"]) == 6
    assert upgraded == original


def test_every_mart_is_published_with_the_same_row_count(directories):
    original, upgraded = (
        {name: len(rows) for name, rows in snapshot_marts(directory).items()}
        for directory in directories
    )
    assert upgraded == original


@pytest.mark.parametrize(
    "sql",
    [
        "select survey_id, response_id, text, reference_rating from dim_responses",
        "select survey_id, response_id, rater_id, rating from fct_ratings",
        "select response_id, theme from fct_response_themes",
    ],
)
def test_published_results_are_unchanged(directories, sql):
    original, upgraded = (
        query_marts(directory, f"{sql} order by all") for directory in directories
    )
    assert upgraded == original != []


def test_an_erased_respondent_does_not_return(directories, tmp_path):
    state_directory, export = tmp_path / "home", tmp_path / "shop.csv"
    shutil.copytree(directories[1], state_directory, symlinks=True)
    export.write_text(SHOP_EXPORT + "d,5,Perfect\n")
    run_ssr(state_directory, "run", export, "--survey", "shop")
    sql = "select response_id from dim_responses where survey_id = 'shop' order by all"
    assert query_marts(state_directory, sql) == [("a",), ("c",), ("d",)]
