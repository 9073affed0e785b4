"""Read what dbt's on-run-end hook has recorded of each build."""

import json
from itertools import takewhile
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import Connection, fetch_records, fetch_scalar, get_revision


def require_successful_build(connection: Connection) -> None:
    """Raise SsrError unless a complete build has succeeded since the last ingest."""
    builds = fetch_records(
        connection,
        "from raw.builds where revision = ? order by finished_at",
        [get_revision(connection)],
    )
    builds_since_failure = [*takewhile(lambda build: not build["failed_count"], reversed(builds))]
    if not builds:
        reason = "dbt has not run since the last ingest"
    elif not builds_since_failure:
        reason = "the last dbt run had failures"
    elif not any(build["is_complete"] for build in builds_since_failure):
        reason = "the last dbt run left out some models or tests"
    elif not is_study_current(connection):
        reason = "the study's inputs have changed, and the last dbt run left out its models"
    else:
        return
    raise SsrError(f"Nothing was published: {reason}. Run `dbt build` or `ssr run`.")


def is_study_current(connection: Connection) -> bool:
    """Return whether the study models were built from their current inputs.

    A null key means that there were no inputs, as in a new warehouse.
    """
    current_key, built_key = (
        _fetch_latest_value(connection, name) for name in ("study_key", "built_study_key")
    )
    return bool((current_key or 0) == (built_key or 0))


def fetch_publish_flags(connection: Connection) -> dict[str, bool]:
    """Map each model outside staging and intermediate, as SCHEMA.NAME, to whether to publish it."""
    return dict(json.loads(_fetch_latest_value(connection, "models") or "{}"))


def has_dbt_tables(connection: Connection) -> bool:
    """Return False for a warehouse that is new, migrated or rewritten by an erasure."""
    query = "select count(*) from duckdb_tables() where schema_name = 'main_intermediate'"
    return bool(fetch_scalar(connection, query))


def fetch_first_build_id(connection: Connection) -> Any:
    return fetch_scalar(connection, "select arg_min(invocation_id, finished_at) from raw.builds")


def _fetch_latest_value(connection: Connection, column: str) -> Any:
    return fetch_scalar(connection, f"select arg_max({column}, finished_at) from raw.builds")
