"""Have dbt compile a piece of SQL that calls the project's macros."""

import tempfile
from functools import cache
from pathlib import Path

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.dbt_runner.build import open_dbt
from ssr_warehouse.dbt_runner.process import DbtProcess


@cache
def _get_dbt_process() -> tuple[DbtProcess, tempfile.TemporaryDirectory[str]]:
    """Start dbt once. The directory is returned too, so that it is not deleted."""
    directory = tempfile.TemporaryDirectory()
    return open_dbt(WarehousePaths(Path(directory.name))), directory


@cache
def compile_sql(sql: str) -> str:
    return _get_dbt_process()[0].run_command("compile", "--no-write-json", "--inline", sql)[
        "inline_sql"
    ]
