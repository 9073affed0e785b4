"""The pipeline's entry points. Each takes the state directory's lock and runs its steps."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.storage.database import Connection, open_warehouse
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition import read_definition
from ssr_ingest.surveys.definition_store import fetch_definition
from ssr_warehouse.console import log_info
from ssr_warehouse.dbt_runner.build import (
    initialize_database,
    invalidate_build,
    open_background_build,
    open_dbt,
)
from ssr_warehouse.dbt_runner.build_log import has_dbt_tables, require_successful_build
from ssr_warehouse.dbt_runner.process import DbtProcess
from ssr_warehouse.pipeline.erase import (
    RebuildError,
    delete_pending_rows,
    finish_erasure,
    start_erasure,
)
from ssr_warehouse.pipeline.erasure_marker import record_erasure, validate_no_pending_erasure
from ssr_warehouse.pipeline.ingest import RunOutcome, RunRequest, ingest_batches
from ssr_warehouse.pipeline.ingest_offline import ingest_without_providers
from ssr_warehouse.pipeline.publish import is_up_to_date, publish_marts
from ssr_warehouse.pipeline.run_log import record_run_end, record_run_start
from ssr_warehouse.quality.gate import (
    CheckResults,
    SuiteMeasurements,
    check_inputs,
    check_marts,
    measure_inputs,
    record_input_checks,
    validate_measurements,
)


def run_pipeline(
    paths: WarehousePaths, request: RunRequest, *, full_refresh: bool = False
) -> RunOutcome:
    """Ingest, check, build and publish, and record the run in raw.runs.

    The build is skipped if the published marts are up to date, unless `full_refresh` is set.
    """
    if request.is_dry_run:
        return run_ingest(paths, request)
    with paths.acquire_lock(), open_dbt(paths) as dbt:
        corrective_batches = _resume_erasure(paths, request)
        initialize_database(paths)
        run_id, outcome = 0, RunOutcome()
        try:
            with open_warehouse(paths.database_path) as connection:
                run_id = record_run_start(connection)
                outcome = ingest_batches(connection, paths, request)
                outcome.batches[:0] = corrective_batches
                if is_up_to_date(connection, paths) and not full_refresh:
                    outcome.is_published = True
                    record_run_end(connection, run_id, "nothing_new", outcome)
                    log_info("Nothing new. The published results are up to date.")
                    return outcome
                full_refresh = full_refresh or not has_dbt_tables(connection)
                measurements = measure_inputs(connection)
            log_info("Building the marts with dbt.")
            _check_inputs_and_build_marts(dbt, paths, measurements, full_refresh=full_refresh)
            _check_and_publish_marts(
                paths,
                before_copy=partial(
                    record_run_end, run_id=run_id, status="published", outcome=outcome
                ),
                full_refresh=full_refresh,
            )
        except Exception:
            # On a full disk this write fails too, and the original error is the one to report.
            with (
                suppress(SsrError, duckdb.Error),
                open_warehouse(paths.database_path) as connection,
            ):
                record_run_end(connection, run_id, "failed", outcome)
            raise
        outcome.is_published = True
        return outcome


def run_ingest(paths: WarehousePaths, request: RunRequest) -> RunOutcome:
    """Ingest and check the batches of `request`, without building or publishing them."""
    with paths.acquire_lock():
        corrective_batches = []
        if request.is_dry_run:
            validate_no_pending_erasure(paths)
        else:
            corrective_batches = _resume_erasure(paths, request)
            initialize_database(paths)
        with open_warehouse(paths.database_path) as connection:
            outcome = ingest_batches(connection, paths, request)
            outcome.batches[:0] = corrective_batches
            if not request.is_dry_run:
                check_inputs(connection)
            return outcome


def run_publish(paths: WarehousePaths) -> None:
    """Check and publish the marts of the last dbt build."""
    with paths.acquire_lock():
        finish_erasure(paths, _check_and_publish_marts)
        _check_and_publish_marts(paths)


def run_erasure(paths: WarehousePaths, request: dict[str, Any]) -> int:
    """Erase the survey, respondent or batch in `request`, and return the erased response count.

    An interrupted erasure is finished by the same rebuild.
    """
    with paths.acquire_lock():
        erased_count = start_erasure(paths, request)
        finish_erasure(paths, _check_and_publish_marts)
        return erased_count


def apply_survey_definition(paths: WarehousePaths, survey_id: str, definition_path: Path) -> None:
    """Store the definition in `definition_path`, and erase the values of segments that it omits."""
    resolved_path = definition_path.resolve()
    batch = InputBatch(resolved_path, survey_id, {"definition": resolved_path})
    segment_names = {segment.name for segment in read_definition(definition_path).segments}
    with paths.acquire_lock():
        was_erasing = paths.erasure_marker_path.exists()
        delete_pending_rows(paths)
        with open_warehouse(paths.database_path) as connection:
            stored_definition = fetch_definition(BatchWriter(connection, survey_id))
            if any(segment.name not in segment_names for segment in stored_definition.segments):
                # Loading deletes the segment's values. The empty request then removes their copies.
                record_erasure(paths, {})
            try:
                load_result = load_batch(connection, batch)
            except SsrError:
                # A rejected definition deletes nothing, so it must not withdraw the results.
                if not was_erasing:
                    paths.erasure_marker_path.unlink(missing_ok=True)
                raise
        if load_result:
            for note in load_result.notes:
                log_info(note)
        finish_erasure(paths, _check_and_publish_marts)


def _resume_erasure(paths: WarehousePaths, request: RunRequest) -> list[dict[str, Any]]:
    """Finish a pending erasure, and return the batches that were loaded in order to do so.

    If the rebuild fails, `request` may be the correction, so it is loaded before a second attempt.
    """
    try:
        finish_erasure(paths, _check_and_publish_marts)
    except RebuildError as error:
        log_info(f"The rebuild failed, and is retried after loading: {error.__cause__}")
    else:
        return []
    outcome = ingest_without_providers(paths, request)
    finish_erasure(paths, _check_and_publish_marts)
    return outcome.batches


def _check_inputs_and_build_marts(
    dbt: DbtProcess, paths: WarehousePaths, measurements: SuiteMeasurements, *, full_refresh: bool
) -> None:
    """Validate `measurements` while dbt builds the marts.

    They run concurrently because Great Expectations takes as long to start as dbt takes to build.
    """
    results: CheckResults = []
    try:
        with open_background_build(dbt, paths, full_refresh=full_refresh):
            results = validate_measurements(measurements)
    finally:
        # A failed input check is the cause of any dbt error, so its exception replaces dbt's.
        if results:
            with open_warehouse(paths.database_path) as connection:
                try:
                    record_input_checks(connection, results)
                except SsrError:
                    invalidate_build(paths)
                    raise


def _check_and_publish_marts(
    paths: WarehousePaths,
    *,
    before_copy: Callable[[Connection], None] | None = None,
    full_refresh: bool = False,
) -> None:
    """Run the quality checks, call `before_copy` if they pass, and publish the marts."""
    with open_warehouse(paths.database_path) as connection:
        check_inputs(connection)
        require_successful_build(connection)
        check_marts(connection)
        if before_copy:
            before_copy(connection)
        # An incremental copy would start from a file that still contains the erased rows.
        is_erasing = paths.erasure_marker_path.exists()
        publish_marts(connection, paths, full_refresh=full_refresh or is_erasing)
    log_info(f"Published {paths.current_link / 'marts.duckdb'}")
