"""Record each `ssr run` in raw.runs. Only counts are stored, as messages can quote answers."""

from ssr_ingest.storage.database import Connection, fetch_scalar
from ssr_warehouse.pipeline.ingest import RunOutcome


def record_run_start(connection: Connection) -> int:
    """Insert a row for a new run, and return its run_id."""
    # Only one run can hold the lock, so any other run that is still `running` was killed.
    connection.execute("update raw.runs set outcome = 'interrupted' where outcome = 'running'")
    run_id = int(fetch_scalar(connection, "select coalesce(max(run_id), 0) + 1 from raw.runs"))
    connection.execute(
        f"insert into raw.runs (run_id, started_at, outcome) values ({run_id}, now(), 'running')"
    )
    return run_id


def record_run_end(connection: Connection, run_id: int, status: str, outcome: RunOutcome) -> None:
    """Store the final `status` of run `run_id`, with the counts and cost from `outcome`."""
    changed_count = sum(batch["changed_count"] for batch in outcome.batches)
    connection.execute(
        """
        update raw.runs
        set finished_at = now(), outcome = ?, batch_count = ?, changed_response_count = ?,
            problem_count = ?, spent_usd = ?
        where run_id = ?
        """,
        [
            status,
            len(outcome.batches),
            changed_count,
            len(outcome.problems),
            outcome.spent_usd,
            run_id,
        ],
    )
