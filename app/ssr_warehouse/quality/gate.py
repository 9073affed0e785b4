"""Run the quality suites, store their results, and raise on a critical failure."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import (
    Connection,
    fetch_scalar,
    get_revision,
    insert_rows,
    open_transaction,
)
from ssr_warehouse.console import log_info
from ssr_warehouse.quality.suites import INPUT_SUITES, MART_SUITES, QualitySuite

if TYPE_CHECKING:
    import pandas as pd
    from great_expectations.core import ExpectationValidationResult

# Each suite with the result of its query.
type SuiteMeasurements = list[tuple[QualitySuite, pd.DataFrame]]
# Rows for raw.quality_checks, one per expectation.
type CheckResults = list[dict[str, Any]]

MAX_FAILURE_EXAMPLES = 3


def check_inputs(connection: Connection) -> None:
    """Check the raw rows that have not passed yet. Raise SsrError on a critical failure."""
    if measurements := measure_inputs(connection):
        record_input_checks(connection, validate_measurements(measurements))


def check_marts(connection: Connection) -> None:
    """Check the built marts. Raise SsrError on a critical failure."""
    measurements = [(suite, connection.execute(suite.query).df()) for suite in MART_SUITES]
    results = validate_measurements(measurements)
    _store_results(connection, results)
    _report_failures(results)


def measure_inputs(connection: Connection) -> SuiteMeasurements:
    """Run each input suite's query on the rows added since the last revision that passed."""
    checked_revision = fetch_scalar(connection, "select checked_revision from raw.warehouse")
    if checked_revision >= get_revision(connection):
        return []
    return [
        (suite, connection.execute(suite.query, {"since": checked_revision}).df())
        for suite in INPUT_SUITES
    ]


def validate_measurements(measurements: SuiteMeasurements) -> CheckResults:
    """Evaluate each suite's expectations. This needs no connection, so dbt can run meanwhile."""
    return [
        result | {"suite": suite.name}
        for suite, frame in measurements
        for result in _validate_suite(suite, frame)
    ]


def record_input_checks(connection: Connection, results: CheckResults) -> None:
    """Store `results`. Raise SsrError on a critical failure, or mark the revision as checked."""
    _store_results(connection, results)
    _report_failures(results)
    connection.execute("update raw.warehouse set checked_revision = revision")


def _store_results(connection: Connection, results: CheckResults) -> None:
    """Replace the current revision's stored results for the suites in `results`."""
    revision = get_revision(connection)
    rows = [result | {"revision": revision} for result in results]
    with open_transaction(connection):
        connection.execute(
            "delete from raw.quality_checks "
            "where revision = ? and list_contains(?::varchar[], suite)",
            [revision, [row["suite"] for row in rows]],
        )
        insert_rows(connection, "raw.quality_checks", rows)


def _report_failures(results: CheckResults) -> None:
    """Log each failed warning-level check, and raise SsrError if a critical check failed."""
    failures: dict[str, list[str]] = {"critical": [], "warning": []}
    for result in results:
        if not result["is_passed"]:
            failures[result["severity"]].append(
                f"{result['suite']}: expected that: {result['expectation']}. {result['detail']}"
            )
    for warning in failures["warning"]:
        log_info(f"Warning from the checks on {warning}")
    if failures["critical"]:
        raise SsrError(
            "A quality check failed, so nothing was published.\n" + "\n".join(failures["critical"])
        )


def _validate_suite(suite: QualitySuite, frame: pd.DataFrame) -> CheckResults:
    if frame.empty:
        return []
    import great_expectations as gx
    from great_expectations.data_context.types.base import (
        DataContextConfig,
        InMemoryStoreBackendDefaults,
        ProgressBarsConfig,
    )

    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    batch = context.data_sources.add_pandas(suite.name).read_dataframe(frame)
    expectations = [
        getattr(gx.expectations, class_name)(**arguments)
        for class_name, arguments in suite.expectations
    ]
    validation = batch.validate(
        gx.ExpectationSuite(suite.name, expectations), result_format="SUMMARY"
    )
    return [_build_result_row(result, frame) for result in validation.results]


def _build_result_row(result: ExpectationValidationResult, frame: pd.DataFrame) -> dict[str, Any]:
    config, metrics = result.expectation_config, result.result
    assert config is not None
    failed_count = metrics.get("unexpected_count")
    if result.success:
        detail = None
    elif metrics:
        failed_indexes = metrics.get("partial_unexpected_index_list", [])
        examples = frame["record"].iloc[failed_indexes[:MAX_FAILURE_EXAMPLES]]
        detail = f"Rows that fail: {failed_count}, such as {', '.join(examples)}."
    else:
        # There are no metrics if evaluating the expectation raised an exception.
        detail = str(result.exception_info)
    return {
        "expectation": config.description,
        "column_name": config.kwargs.get("column"),
        "severity": config.severity.value,
        "is_passed": bool(result.success),
        "checked_count": len(frame),
        "failed_count": failed_count,
        "detail": detail,
        "checked_at": datetime.now(UTC),
    }
