"""A copy of the project with custom models and macros."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from helpers.support import (
    POSITIVE_TEXT,
    QUESTIONS,
    REPOSITORY_ROOT,
    make_responses,
    query_marts,
    write_batch,
)

PROJECT_DIRECTORIES = "analyses", "app", "ingest", "macros", "models", "seeds", "tests/dbt"
CUSTOM_FILES = {
    "models/custom/shown.sql": "{{ config(meta={'publish': true}) }} from {{ ref('dim_surveys') }}",
    "models/custom/hidden.sql": "from {{ ref('dim_surveys') }}",
    # Ordinary dbt idiom, in a macro that `ssr rate` uses.
    "macros/utils/get_default_rater_id.sql": """
        {% macro get_default_rater_id() %}
            {{- adapter.dispatch('rater_id', 'ssr_warehouse')() -}}
        {% endmacro %}
        {% macro default__rater_id() %}'{{ var("unset", "default") }}'{% endmacro %}
    """,
}
SSR_CODE = "from ssr_warehouse.cli import main; main()"
HASHES_CODE = (
    "from ssr_warehouse.dbt_runner.hashes import *; "
    "print(compute_logic_hash(), compute_project_hash())"
)


def copy_project(directory):
    for name in PROJECT_DIRECTORIES:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY_ROOT / name, directory / name, ignore=ignore)
    for path in REPOSITORY_ROOT.glob("*.yml"):
        shutil.copy(path, directory)
    return directory


def run_python(project, code, *arguments, check=True):
    search_path = os.pathsep.join(str(project / name) for name in ("ingest", "app"))
    environment = os.environ | {"PYTHONPATH": search_path, "SSR_HOME": str(project / "state")}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=check)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = copy_project(tmp_path_factory.mktemp("project"))
    (directory / "models/custom").mkdir()
    for name, text in CUSTOM_FILES.items():
        (directory / name).write_text(text)
    return directory


@pytest.fixture(scope="module")
def run_log(project):
    responses = make_responses(POSITIVE_TEXT)
    batch = write_batch(project / "s", questions=QUESTIONS, responses=responses)
    return run_python(project, SSR_CODE, "run", batch).stderr


def test_rate_uses_a_dispatched_macro(project):
    arguments = "rate", POSITIVE_TEXT, "--family", "satisfaction", "--json"
    assert json.loads(run_python(project, SSR_CODE, *arguments).stdout)["rating"] == 5


def test_an_unpublished_model_is_named(run_log):
    assert "main.hidden is not published" in run_log


@pytest.mark.usefixtures("run_log")
def test_only_the_marked_model_is_published(project):
    sql = "select table_name from duckdb_tables() where not contains(table_name, '_')"
    assert query_marts(project / "state", sql) == [("shown",)]


@pytest.mark.parametrize(
    ("name", "is_logic"),
    [
        ("app/ssr_warehouse/statistics/frames.py", True),
        ("app/ssr_warehouse/estimates/ppi.py", True),
        ("app/ssr_warehouse/themes/classifier.py", True),
        ("ingest/ssr_ingest/theme_discovery/words.yml", True),
        ("models/marts/core/dim_surveys.sql", True),
        ("models/marts/core/dim_surveys.yml", False),
        ("models/marts/_columns.md", False),
        ("seeds/raters/raters.csv", False),
    ],
)
def test_every_edit_republishes_and_only_logic_forces_a_full_refresh(tmp_path, name, is_logic):
    project = copy_project(tmp_path)
    before = run_python(project, HASHES_CODE).stdout.split()
    (project / name).write_bytes((project / name).read_bytes() + b"\n")
    after = run_python(project, HASHES_CODE).stdout.split()
    assert [old != new for old, new in zip(before, after, strict=True)] == [is_logic, True]


def test_a_missing_model_directory_is_an_error(tmp_path):
    project = copy_project(tmp_path)
    shutil.rmtree(project / "app/ssr_warehouse/estimates")
    assert "estimates is part of the dbt" in run_python(project, HASHES_CODE, check=False).stderr
