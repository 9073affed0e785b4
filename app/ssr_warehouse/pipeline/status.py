"""Collect the output of `ssr status`: what is published, pending or failed."""

from typing import Any

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import fetch_records, open_warehouse
from ssr_warehouse.pipeline.erasure_marker import read_pending_erasure
from ssr_warehouse.pipeline.publish import is_up_to_date, open_published_marts, read_manifest

DIAGNOSTIC_QUERIES = {
    "failed_checks": """
        select suite, severity, expectation, detail from raw.quality_checks
        qualify revision = max(revision) over (partition by suite) and not is_passed
    """,
    "set_aside": "select set_aside_reason as reason from raw.inbox where reason is not null",
    "pending_calls": """
        select provider, model, count(*) as call_count from raw.provider_calls
        where status = 'pending' group by all
    """,
    "last_runs": """
        select date_trunc('second', started_at) as started_at, outcome, batch_count, problem_count
        from raw.runs order by run_id desc limit 3
    """,
}
RATER_COUNTS_SQL = """
    select
        rater_id, method, model,
        count(rating) as rated_count, count(status) - count(rating) as unrated_count
    from dim_raters left join fct_ratings using (rater_id)
    group by all order by rater_id
"""


def read_status(paths: WarehousePaths) -> dict[str, Any]:
    """Return the object that `ssr status --json` prints.

    If the warehouse is locked or cannot be opened, `state` holds the error message.
    """
    status: dict[str, Any] = {
        "home": str(paths.root),
        "state": "empty",
        "published_at": read_manifest(paths).get("published_at"),
        "surveys": [],
        "raters": [],
        **{name: [] for name in DIAGNOSTIC_QUERIES},
    }
    erasure = read_pending_erasure(paths)
    if status["published_at"] and not erasure:
        with open_published_marts(paths) as marts:
            status["surveys"] = fetch_records(marts, "from dim_surveys order by survey_id")
            status["raters"] = fetch_records(marts, RATER_COUNTS_SQL)
    # A failed check or a quarantine reason can quote a row that is still to be deleted.
    if paths.database_path.exists() and (not erasure or erasure.are_rows_deleted):
        try:
            status |= _read_warehouse_status(paths)
        except SsrError as error:
            status["state"] = str(error)
    if erasure:
        status["state"] = "an erasure is unfinished: `ssr publish` completes it"
    return status


def _read_warehouse_status(paths: WarehousePaths) -> dict[str, Any]:
    """Return `state` and the rows of each of DIAGNOSTIC_QUERIES."""
    with paths.acquire_lock(), open_warehouse(paths.database_path) as connection:
        state = "up to date" if is_up_to_date(connection, paths) else "has unpublished changes"
        diagnostics = {
            name: fetch_records(connection, query) for name, query in DIAGNOSTIC_QUERIES.items()
        }
        if diagnostics["set_aside"]:
            state += ", with inbox entries set aside"
    return {"state": state, **diagnostics}
