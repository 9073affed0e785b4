"""Erase responses from the warehouse and from every copy of it.

The request is written to a marker file before anything changes, and the marker is deleted only when
no copy of the erased rows remains. The next command therefore resumes an interrupted erasure. The
published versions are withdrawn first, so a failing rebuild does not leave the rows readable.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import duckdb

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.erasure.raw_tables import NoMatchError, execute_erasure, rewrite_database_file
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import OFFLINE_CONFIG, fetch_scalar, open_warehouse
from ssr_warehouse.console import log_info
from ssr_warehouse.dbt_runner.build import open_background_build, open_dbt
from ssr_warehouse.pipeline.erasure_marker import (
    read_pending_erasure,
    record_erasure,
    record_rows_deleted,
)
from ssr_warehouse.pipeline.ingest import backfill_local_embeddings
from ssr_warehouse.pipeline.publish import prune_versions, withdraw_versions

type PublishCallback = Callable[[WarehousePaths], None]

EXPECTED_ERRORS = (SsrError, duckdb.Error, OSError)
IS_TARGET_PUBLISHED_SQL = """
    select if(
        $3::varchar is null,
        exists (from dim_batches where batch_id = $1::bigint or survey_id = $2::varchar),
        exists (from dim_responses where survey_id = $2 and $3 in (respondent_id, response_id))
    )
"""


class RebuildError(SsrError):
    """An erasure deleted its rows, but the marts could not be rebuilt and published."""


def start_erasure(paths: WarehousePaths, request: dict[str, Any]) -> int:
    """Record `request`, delete its rows, and return the number of responses erased.

    Raises SsrError if `request` matches nothing, unless it repeats the pending erasure.
    """
    pending = read_pending_erasure(paths)
    erased_count = delete_pending_rows(paths)
    if pending and pending.request == request:
        # A corrective load may have stored the survey again. A reused batch id is another batch.
        if pending.are_rows_deleted and request.get("batch") is None:
            with suppress(NoMatchError):
                return _delete_rows(paths, request)
        return erased_count
    record_erasure(paths, request)
    try:
        erased_count = _delete_rows(paths, request)
    except NoMatchError:
        if pending:
            record_erasure(paths, pending.request or {})
            record_rows_deleted(paths)
        else:
            paths.erasure_marker_path.unlink()
        raise
    record_rows_deleted(paths)
    return erased_count


def delete_pending_rows(paths: WarehousePaths) -> int:
    """Delete the rows of a recorded erasure unless that is done, and return the response count."""
    pending = read_pending_erasure(paths)
    if not pending or pending.are_rows_deleted:
        return 0
    if pending.request is None:
        log_info(
            "An earlier release started an erasure without recording which rows to erase. "
            "Run that `ssr forget` command again."
        )
    try:
        erased_count = _delete_rows(paths, pending.request or {})
    except NoMatchError:
        # The rows were deleted before an interruption, or they never existed.
        erased_count = 0
    record_rows_deleted(paths)
    return erased_count


def finish_erasure(paths: WarehousePaths, publish: PublishCallback) -> None:
    """Complete the recorded erasure, if there is one. Every step can be repeated after a crash."""
    if not paths.erasure_marker_path.exists():
        return
    delete_pending_rows(paths)
    log_info("Rebuilding the warehouse and the published results without the erased rows.")
    try:
        _rebuild_marts(paths)
        publish(paths)
    except EXPECTED_ERRORS as error:
        raise RebuildError(
            f"{error}\nThe erasure is unfinished, so the published results are unavailable. "
            "Fix that error, or load a correction, then run `ssr publish`."
        ) from error
    prune_versions(paths, keep_count=1)
    paths.erasure_marker_path.unlink()


def _delete_rows(paths: WarehousePaths, request: dict[str, Any]) -> int:
    """Withdraw the published versions and execute `request`, unless it raises NoMatchError.

    An empty request deletes no rows, and only has the files rebuilt.
    """
    # This needs no access to the warehouse, which may be locked, too large or on a full disk.
    if not request or _is_target_published(paths, request):
        withdraw_versions(paths)
    if not request:
        return 0
    try:
        with open_warehouse(paths.database_path) as connection:
            erased_count = execute_erasure(connection, request)
    except NoMatchError:
        raise
    except EXPECTED_ERRORS as error:
        raise SsrError(
            f"{error}\nThe erasure is recorded, but its rows are not deleted yet. "
            "Fix that error, then run `ssr publish`."
        ) from error
    # An older version can hold rows that the current one lacks.
    withdraw_versions(paths)
    return erased_count


def _is_target_published(paths: WarehousePaths, request: dict[str, Any]) -> bool:
    """Return whether the current version is readable and has what `request` names."""
    marts_path = (paths.current_link / "marts.duckdb").resolve()
    if not marts_path.exists():
        return False
    parameters = [request.get(name) for name in ("batch", "survey", "respondent")]
    try:
        with duckdb.connect(marts_path, read_only=True, config=OFFLINE_CONFIG) as marts:
            return bool(fetch_scalar(marts, IS_TARGET_PUBLISHED_SQL, parameters))
    except duckdb.Error:
        return False


def _rebuild_marts(paths: WarehousePaths) -> None:
    _delete_derived_files(paths)
    rewrite_database_file(paths.database_path)
    with open_dbt(paths) as dbt:
        with open_warehouse(paths.database_path) as connection:
            backfill_local_embeddings(connection, paths)
        # Exiting the context waits for the build, and there is no other work to overlap with it.
        with open_background_build(dbt, paths):
            pass


def _delete_derived_files(paths: WarehousePaths) -> None:
    """Delete dbt's output, the cache and DuckDB's temporary files, which may hold erased text."""
    temporary_directory = paths.database_path.with_suffix(".duckdb.tmp")
    for directory in (paths.dbt_directory, paths.cache_directory, temporary_directory):
        for path in directory.glob("*"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
