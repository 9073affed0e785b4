"""Read and write raw.export_rows: the hashes, timestamps and position of each export row."""

from ssr_ingest.identity.fingerprints import compute_short_hash, hash_row_id
from ssr_ingest.identity.format_1 import ROW_ID_SQL
from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile, StoredRow
from ssr_ingest.storage.database import Connection, fetch_records, insert_rows

EXPORT_ROWS_SQL = """
    with survey_rows as (from raw.export_rows where survey_id = $1)
    select
        row_id, id_key, content_key, times, seen_in, seen_at, layout_key, source_row, is_gone,
        context_key, coalesce(modified_times, []) as modified_times,
        coalesce(earlier_contents, []) as earlier_contents
    from survey_rows
    left join (
        select id_key, list(content_key) as earlier_contents
        from survey_rows where replaced_in is not null group by id_key
    ) using (id_key)
    where replaced_in is null and ($2::bigint[] is null or seen_in in (
        select seen_in from survey_rows where id_key in (select unnest($2::bigint[]))
    ))
"""
STORED_RESPONSES_SQL = f"""
    select
        {ROW_ID_SQL} as row_id, question_id, response_id, respondent_id, text, reference_rating,
        attributes, weight, batch_id, source_row, batch_wave
    from raw.responses
    left join (select batch_id as first_batch_id, wave as batch_wave from raw.batches)
        using (first_batch_id)
    where survey_id = $1 and replaced_in is null and source = 'human'
        and list_contains($2, question_id)
        and (
            $3::varchar[] is null
            or ltrim(response_id, '0') in (select ltrim(unnest($3::varchar[]), '0'))
        )
    order by batch_id
"""
IS_SAME_ROW_SQL = """
    stored.survey_id = file_rows.survey_id and stored.id_key = file_rows.id_key
    and stored.replaced_in is null
"""
# Changed content gets a new version. Unchanged content only has its position and times updated.
MERGE_FILE_ROWS_SQL = f"""
    update raw.export_rows as stored set replaced_in = file_rows.batch_id
    from file_rows where {IS_SAME_ROW_SQL} and stored.content_key <> file_rows.content_key;

    update raw.export_rows as stored set
        times = file_rows.times, layout_key = file_rows.layout_key, seen_in = file_rows.seen_in,
        seen_at = file_rows.seen_at, source_row = file_rows.source_row, is_gone = false,
        context_key = file_rows.context_key, modified_times = file_rows.modified_times
    from file_rows where {IS_SAME_ROW_SQL};

    insert into raw.export_rows from file_rows
    where not exists (from raw.export_rows as stored where {IS_SAME_ROW_SQL});

    drop table file_rows
"""


def fetch_stored_rows(
    connection: Connection, survey_id: str, question_ids: list[str], row_ids: list[str] | None
) -> list[StoredRow]:
    """Return the survey's current rows in file order, with their responses to `question_ids`.

    With `row_ids`, only the rows of files that contained one of those ids are returned.
    """
    id_keys = None if row_ids is None else list(map(hash_row_id, row_ids))
    rows_by_key = {
        record["id_key"]: StoredRow(
            row_id=record["row_id"],
            id_key=record["id_key"],
            content=record["content_key"],
            times=tuple(record["times"]),
            seen_in=record["seen_in"],
            seen_at=record["seen_at"],
            layout=record["layout_key"],
            number=record["source_row"],
            is_gone=record["is_gone"],
            earlier_contents=record["earlier_contents"],
            context=record["context_key"],
            modified_times=tuple(record["modified_times"]),
        )
        for record in fetch_records(connection, EXPORT_ROWS_SQL, [survey_id, id_keys])
    }
    responses = fetch_records(connection, STORED_RESPONSES_SQL, [survey_id, question_ids, row_ids])
    for response in responses:
        id_key = hash_row_id(response["row_id"])
        if id_key not in rows_by_key:
            # Responses from a batch directory or from format 1 have no row in raw.export_rows.
            rows_by_key[id_key] = StoredRow(
                row_id=response["row_id"],
                id_key=id_key,
                content=None,
                times=(),
                seen_in=response["batch_id"],
                seen_at=None,
                layout=None,
                number=response["source_row"],
            )
        stored_row: StoredRow = rows_by_key[id_key]
        stored_row.answers[response["question_id"]] = response["text"], response["reference_rating"]
        stored_row.responses[response["question_id"]] = response
    return sorted(rows_by_key.values(), key=lambda row: (row.seen_in, row.number))


def fetch_last_response_times(
    connection: Connection, survey_id: str, question_ids: list[str]
) -> dict[str, int]:
    """Return the time of each question's last response, taking an ambiguous date as the earlier."""
    if not question_ids:
        return {}
    query = f"""
        select question_id, max(list_min(times))
        from raw.responses join raw.export_rows using (survey_id)
        where survey_id = ? and list_contains(?, question_id)
            and row_id = {ROW_ID_SQL} and len(times) > 0
        group by question_id
    """
    return dict(connection.execute(query, [survey_id, question_ids]).fetchall())


def fetch_id_keys(connection: Connection, survey_id: str) -> set[int]:
    """Return the hash of every row id that the survey has used, including erased ones."""
    query = "select id_key from raw.export_rows where survey_id = ?"
    return {id_key for (id_key,) in connection.execute(query, [survey_id]).fetchall()}


def record_export_rows(
    connection: Connection,
    survey_id: str,
    batch_id: int,
    source: SourceFile,
    row_ids: dict[ExportRow, str | None],
    match_result: MatchResult,
    missing_rows: list[StoredRow],
) -> None:
    """Store the rows in `row_ids`, and mark `missing_rows` as gone.

    An erased row's id is None.
    """
    records = []
    for row, row_id in row_ids.items():
        if row in match_result.outdated:
            continue
        if stored_row := match_result.matched.get(row):
            id_key = stored_row.id_key
        elif row_id:
            id_key = hash_row_id(row_id)
        else:
            id_key = compute_short_hash(batch_id, row.number)
        records.append(
            {
                "survey_id": survey_id,
                "row_id": row_id,
                "id_key": id_key,
                "batch_id": batch_id,
                "content_key": row.content,
                "times": row.times,
                "layout_key": source.layout_key,
                "seen_in": batch_id,
                "seen_at": source.modified_at,
                "source_row": row.number,
                "is_gone": False,
                "context_key": row.context,
                "modified_times": row.modified_times,
            }
        )
    connection.execute("create or replace temp table file_rows as from raw.export_rows limit 0")
    insert_rows(connection, "file_rows", records)
    connection.execute(MERGE_FILE_ROWS_SQL)
    connection.execute(
        "update raw.export_rows set is_gone = true "
        "where survey_id = ? and replaced_in is null and id_key in (select unnest(?::bigint[]))",
        [survey_id, [row.id_key for row in missing_rows]],
    )
