"""Write versioned rows: a corrected row supersedes the old version, and a duplicate is skipped."""

from collections.abc import Mapping, Sequence
from typing import Any

from ssr_ingest.storage.database import Connection, fetch_scalar

type ColumnValues = Mapping[str, Sequence[Any]]

# `ssr forget` keeps these hashes as tombstones, so that a later export cannot restore the rows.
RESPONDENT_KEY_SQL = (
    "raw.content_key(json_array(survey_id, coalesce(respondent_id, response_id))::varchar)"
)
RESPONSE_KEY_SQL = "raw.content_key(json_array(survey_id, 'response', response_id)::varchar)"
HAS_TOMBSTONE_SQL = f"{RESPONDENT_KEY_SQL} in (select key from raw.forgotten)"

# The columns that, with survey_id, identify a row across its versions.
KEY_COLUMNS_BY_TABLE = {
    "questions": ["question_id"],
    "anchors": ["origin", "target"],
    "responses": ["question_id", "response_id"],
    "labels": ["question_id", "response_id"],
    "codebooks": ["question_id"],
    "theme_labels": ["question_id", "response_id"],
    "targets": [],
    "mappings": [],
    "recorded_ratings": ["question_id", "response_id", "rater_id"],
    "recorded_similarities": ["question_id", "response_id", "rater_id"],
}


def find_erased_ids(
    connection: Connection, key_sql: str, survey_id: str, ids: list[str]
) -> set[str]:
    """Return the `ids` that have a tombstone under `key_sql`: the respondent or response key."""
    query = f"""
        select list(response_id)
        from (
            select ?::varchar as survey_id, unnest(?::varchar[]) as response_id,
                null::varchar as respondent_id
        )
        where {key_sql} in (select key from raw.forgotten)
    """
    if not fetch_scalar(connection, "select count(*) from raw.forgotten"):
        return set()
    return set(fetch_scalar(connection, query, [survey_id, ids]) or [])


def rows_to_columns(rows: Sequence[Mapping[str, Any]]) -> ColumnValues:
    return {name: [row[name] for row in rows] for name in rows[0]} if rows else {}


def write_row_versions(
    connection: Connection, table: str, columns: ColumnValues, survey_id: str, batch_id: int
) -> int:
    """Write the new and corrected rows of `columns` to raw.`table`, and return their count."""
    import pyarrow as pa

    if not columns:
        return 0
    content_columns = ", ".join(sorted(columns.keys() - {"source_row"}))
    is_responses = table == "responses"
    derived_columns = (
        "raw.content_key(text) as text_key, $batch as first_batch_id," if is_responses else ""
    )
    connection.register("incoming", pa.table(dict(columns)))
    connection.execute(
        f"""
        create or replace temp table changed as
        select * from (
            select
                *, {derived_columns} $survey as survey_id, $batch as batch_id,
                raw.content_key(json_array($survey, {content_columns})::varchar) as row_key
            from incoming
        )
        anti join (from raw.{table} where survey_id = $survey and replaced_in is null)
            using (row_key)
        order by source_row
        """,
        {"survey": survey_id, "batch": batch_id},
    )
    connection.unregister("incoming")
    is_same_row = " and ".join(
        f"old.{key} = changed.{key}" for key in ["survey_id", *KEY_COLUMNS_BY_TABLE[table]]
    )
    if is_responses:
        connection.execute(f"delete from changed where {HAS_TOMBSTONE_SQL}")
        # A corrected response keeps its first_batch_id, and so its wave.
        connection.execute(
            f"update changed set first_batch_id = old.first_batch_id from raw.responses as old "
            f"where old.replaced_in is null and {is_same_row}"
        )
    connection.execute(
        f"""
        update raw.{table} as old set replaced_in = ? from changed
        where old.replaced_in is null and {is_same_row}
        """,
        [batch_id],
    )
    row_count = fetch_scalar(connection, f"insert into raw.{table} by name from changed")
    connection.execute("drop table changed")
    return int(row_count)
