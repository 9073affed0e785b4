"""Settings for the user's other dbt projects do not change what is built."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HOME

from helpers.support import (
    NEGATIVE_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    REPOSITORY_ROOT,
    make_responses,
    query_marts,
    run_ssr,
    write_batch,
)
from ssr_ingest.config.paths import get_shared_cache_directory


def test_variables_dotenv_and_user_settings_are_ignored(tmp_path, monkeypatch):
    # Each of the three sources alone would empty the marts or fail the build.
    for name, value in {"DBT_EMPTY": "true", "DBT_ENGINE_RESOURCE_TYPES": "seed"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / ".env").write_text("DBT_EMPTY=true\n")
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".dbt").mkdir()
    (tmp_path / ".dbt/user_settings.yml").write_text("flags: {empty: true}\n")
    # Keep the caches where they are, although HOME changes.
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("SSR_CACHE", str(get_shared_cache_directory()))
    monkeypatch.setenv("HOME", str(tmp_path))
    batch = write_batch(
        tmp_path / "s", questions=QUESTIONS, responses=make_responses(NEGATIVE_TEXT, POSITIVE_TEXT)
    )
    run_ssr(tmp_path / "home", "run", batch)
    sql = "select rating from fct_ratings where rater_id = 'default' order by response_id"
    assert query_marts(tmp_path / "home", sql) == [(1,), (5,)]


@pytest.mark.parametrize(("flag", "value"), [("empty", "true"), ("sample", "3 days")])
def test_plain_dbt_rejects_a_flag_that_filters_rows(tmp_path, flag, value):
    settings = {
        "SSR_HOME": tmp_path,
        "DBT_TARGET_PATH": tmp_path.parent / "dbt-target",
        "DBT_LOG_PATH": tmp_path,
        f"DBT_{flag.upper()}": value,
    }
    result = subprocess.run(
        [Path(sys.executable).with_name("dbt"), "build", "--select", "stg_raw__runs"],
        cwd=REPOSITORY_ROOT,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert result.returncode != 0
    assert f"--{flag} would leave incomplete marts" in result.stdout
    assert "START" not in result.stdout
