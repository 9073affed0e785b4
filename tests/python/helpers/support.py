"""Helpers that the tests share."""

import csv
import errno
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.storage.database import fetch_records
from ssr_warehouse.cli import main

REPOSITORY_ROOT = Path(__file__).parents[3]
SHARED_DIR = REPOSITORY_ROOT.parent / "shared"
requires_shared_data = pytest.mark.skipif(
    not SHARED_DIR.is_dir(), reason="the evaluation data is not in ../shared"
)

QUESTIONS = [{"question_id": "q1", "text": "How was your visit?", "family": "satisfaction"}]
NEGATIVE_TEXT = "Dreadful from start to finish, I am furious."
NEUTRAL_TEXT = "It was okay, nothing special."
POSITIVE_TEXT = "Wonderful, I could not be happier with it all."
SECRET_TEXT = "My neighbour Quixby at number nine saw the whole thing"


def make_responses(*texts, start=1, **columns):
    return [
        {"response_id": str(number), "question_id": "q1", "text": text} | columns
        for number, text in enumerate(texts, start)
    ]


def write_batch(directory, **tables):
    directory.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (directory / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list({key: 0 for row in rows for key in row}))
            writer.writeheader()
            writer.writerows(rows)
    return directory


def load_test_batch(connection, directory, survey="s", **tables):
    return load_batch(connection, find_batch(write_batch(directory, **tables), survey))


def fetch_current_rows(connection, table):
    return fetch_records(
        connection, f"from raw.{table} where replaced_in is null order by source_row"
    )


def run_ssr(state_directory, *arguments, expect_success=True):
    command = [*map(str, arguments), "--home", str(state_directory)]
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert (result.exit_code == 0) == expect_success, result.output
    return result


def connect_to_marts(state_directory):
    return duckdb.connect(
        (state_directory / "published/current/marts.duckdb").resolve(), read_only=True
    )


def query_marts(state_directory, sql, *parameters):
    with connect_to_marts(state_directory) as marts:
        return marts.execute(sql, parameters).fetchall()


def query_warehouse(state_directory, sql):
    with duckdb.connect(state_directory / "warehouse.duckdb") as warehouse:
        return warehouse.execute(sql).fetchall()


def snapshot_marts(state_directory):
    """Return the rows of every mart, except those that record times."""
    logs = ("fct_quality_checks", "dim_batches", "fct_runs", "fct_costs")
    with connect_to_marts(state_directory) as marts:
        names = [name for (name,) in marts.execute("show tables").fetchall() if name not in logs]
        return {name: marts.execute(f"from {name} order by all").fetchall() for name in names}


def raise_disk_full(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")
