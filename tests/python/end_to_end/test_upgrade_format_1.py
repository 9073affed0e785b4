"""A warehouse that the first release wrote, opened with no network access."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers.support import (
    NEUTRAL_TEXT,
    REPOSITORY_ROOT,
    make_responses,
    query_marts,
    write_batch,
)

# Exits any process, including dbt's, before it makes a DNS lookup or a connection.
NETWORK_GUARD = (
    "import os, sys; sys.addaudithook(lambda event, _: "
    "event in ('socket.connect', 'socket.getaddrinfo', 'socket.sendto') and os._exit(99))"
)


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("format_1")
    fixture = REPOSITORY_ROOT / "tests/python/fixtures/warehouse_format_1.duckdb.gz"
    (directory / "warehouse.duckdb").write_bytes(gzip.decompress(fixture.read_bytes()))
    batch = write_batch(directory / "new", responses=make_responses(NEUTRAL_TEXT, start=9))
    (directory / "sitecustomize.py").write_text(NETWORK_GUARD)
    # Some libraries disable their telemetry when CI is set, which would hide it from the guard.
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    environment["PYTHONPATH"] = str(directory)
    program = Path(sys.executable).with_name("ssr")
    command = [program, "run", batch, "--survey", "visits", "--home", directory]
    subprocess.run(command, check=True, env=environment)
    return directory


def test_stored_responses_are_published_with_the_new_one(state_directory):
    sql = "select response_id, reference_rating from dim_responses order by 1"
    assert query_marts(state_directory, sql) == [("1", 1), ("2", 3), ("3", 5), ("9", None)]


def test_recorded_ratings_are_kept(state_directory):
    sql = "select count(rating) from fct_ratings where rater_id = 'recorded:judge'"
    assert query_marts(state_directory, sql) == [(2,)]


def test_every_response_is_rated_by_the_current_default(state_directory):
    sql = "select count(rating) from fct_ratings where rater_id = 'default' and is_adapted"
    assert query_marts(state_directory, sql) == [(4,)]
