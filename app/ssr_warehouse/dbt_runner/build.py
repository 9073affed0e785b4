"""Build a warehouse's marts, running only the nodes that can have changed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.storage.database import open_warehouse
from ssr_warehouse.dbt_runner.build_log import is_study_current
from ssr_warehouse.dbt_runner.compiled_project import get_compiled_project
from ssr_warehouse.dbt_runner.hashes import compute_logic_hash, compute_project_hash
from ssr_warehouse.dbt_runner.process import DbtProcess

# Holds the logic hash and the project hash of the last build, as far as they are still valid.
BUILD_HASHES_FILE = "built.sha256"


def open_dbt(paths: WarehousePaths) -> DbtProcess:
    """Start a dbt process that uses the cached manifest."""
    return DbtProcess(paths, get_compiled_project().manifest_path)


def initialize_database(paths: WarehousePaths) -> None:
    """Create a missing database by copying the empty warehouse, whose views and seeds are built."""
    if paths.database_path.exists():
        return
    template_path = get_compiled_project().empty_warehouse_path
    if template_path.exists():
        paths.database_path.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        partial = shutil.copyfile(template_path, paths.database_path.with_name("partial.duckdb"))
        _write_build_hashes(paths, compute_logic_hash(), compute_project_hash())
        partial.replace(paths.database_path)


@contextmanager
def open_background_build(
    dbt: DbtProcess, paths: WarehousePaths, *, full_refresh: bool = False
) -> Iterator[None]:
    """Run `dbt build` while the body of the `with` statement runs, and then wait for it."""
    logic_hash, project_hash = compute_logic_hash(), compute_project_hash()
    built_hashes = [] if full_refresh else _read_build_hashes(paths)
    if built_hashes == [logic_hash, project_hash]:
        # The views and seeds are current.
        arguments = ["--selector", "tonight"]
    elif built_hashes[:1] == [logic_hash]:
        # Only seeds, tests or descriptions changed, so the incremental tables stay valid.
        arguments = ["--selector", "everything"]
        _write_build_hashes(paths, logic_hash)
    else:
        arguments = ["--selector", "everything", "--full-refresh"]
        invalidate_build(paths)
    # The compiled SQL of deleted models would otherwise accumulate.
    shutil.rmtree(paths.dbt_directory / "target" / "run", ignore_errors=True)
    dbt.start_command("build", "--no-write-json", *arguments)
    try:
        yield
    except Exception:
        dbt.wait_for_result()
        raise
    dbt.wait_for_result()
    _build_study_if_stale(dbt, paths)
    _write_build_hashes(paths, logic_hash, project_hash)


def invalidate_build(paths: WarehousePaths) -> None:
    """Make the next build a full refresh."""
    _write_build_hashes(paths)


def _build_study_if_stale(dbt: DbtProcess, paths: WarehousePaths) -> None:
    with open_warehouse(paths.database_path) as connection:
        if is_study_current(connection):
            return
    selection = ["--select", "tag:study", "--exclude-resource-type", "unit_test"]
    dbt.run_command("build", "--no-write-json", *selection)


def _read_build_hashes(paths: WarehousePaths) -> list[str]:
    path = paths.dbt_directory / BUILD_HASHES_FILE
    return path.read_text().split() if path.exists() else []


def _write_build_hashes(paths: WarehousePaths, *hashes: str) -> None:
    paths.dbt_directory.mkdir(exist_ok=True)
    (paths.dbt_directory / BUILD_HASHES_FILE).write_text(" ".join(hashes))
