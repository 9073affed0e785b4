"""Find the versions of responses that one batch supplied, and unlink them from the other versions.

A rewrite is a version that only adds segments or a wave date to the version before it, as a
backfill does. Its text was supplied by the batch of the last version that is not a rewrite.
"""

from ssr_ingest.identity.format_1 import ROW_ID_SQL
from ssr_ingest.storage.database import Connection
from ssr_ingest.surveys.definition import WAVE_DATE_SEGMENT

# One row per version of each response that batch $2 of survey $1 wrote a version of.
CLASSIFY_VERSIONS_SQL = f"""
    create or replace temp table response_versions as
    with versions as (
        select
            question_id, response_id, row_key, batch_id, replaced_in, attributes,
            {ROW_ID_SQL} as row_id,
            json_array(
                text, reference_rating, source, respondent_id, weight, case_id, persona,
                generator_model, difficulty
            )::varchar as content,
            list_filter(
                map_entries(attributes::map(varchar, varchar)),
                lambda entry: entry.key <> '{WAVE_DATE_SEGMENT}'
            ) as segments,
            row_number() over (
                partition by question_id, response_id order by batch_id, replaced_in nulls last
            ) as version_number
        from raw.responses
        where survey_id = $1 and (question_id, response_id) in (
            select (question_id, response_id) from raw.responses where batch_id = $2
        )
    ),
    compared as (
        select
            *,
            lag(batch_id) over history as previous_batch_id,
            lag(segments) over history as previous_segments,
            content is not distinct from lag(content) over history
                and list_has_all(segments, previous_segments) as is_rewrite
        from versions
        window history as (partition by question_id, response_id order by version_number)
    )
    select
        question_id, response_id, version_number, row_key, batch_id, attributes,
        arg_max_null(replaced_in, version_number) over response as last_replaced_in,
        batch_id = $2 or max(if(is_rewrite, 0, batch_id)) over history = $2 as is_removed,
        -- The batch added segment values from another batch's file, or derived a wave date.
        batch_id = $2 and is_rewrite and previous_batch_id < $2 and (
            segments = previous_segments or row_id in (
                select row_id from raw.export_rows
                where survey_id = $1 and row_id is not null and replaced_in is null
                    and seen_in <> $2
            )
        ) as is_backfill
    from compared
    window
        response as (partition by question_id, response_id),
        history as (partition by question_id, response_id order by version_number)
"""
RELINK_VERSIONS_SQL = """
    update raw.responses set replaced_in = remaining.replaced_in
    from (
        select row_key, batch_id, coalesce(
            lead(batch_id) over (partition by question_id, response_id order by version_number),
            last_replaced_in
        ) as replaced_in
        from response_versions where not is_removed
    ) as remaining
    where responses.row_key = remaining.row_key and responses.batch_id = remaining.batch_id
"""
MERGE_BACKFILLS_SQL = """
    delete from raw.responses
    where (row_key, batch_id) in (
        select (row_key, batch_id) from response_versions where is_backfill
    );
    update raw.responses set attributes = backfill.attributes, row_key = backfill.row_key
    from response_versions as backfill
    join response_versions as previous using (question_id, response_id)
    where backfill.is_backfill and previous.version_number = backfill.version_number - 1
        and responses.row_key = previous.row_key and responses.batch_id = previous.batch_id
"""
IS_REMOVED_VERSION_SQL = """
    (row_key, batch_id) in (select (row_key, batch_id) from response_versions where is_removed)
"""


def unlink_batch_versions(connection: Connection, survey_id: str, batch_id: int) -> str:
    """Unlink the versions that `batch_id` supplied, and return the SQL condition that selects them.

    The segment values that the batch backfilled into other batches' responses are kept.
    """
    connection.execute(CLASSIFY_VERSIONS_SQL, [survey_id, batch_id])
    connection.execute(RELINK_VERSIONS_SQL)
    connection.execute(MERGE_BACKFILLS_SQL)
    return IS_REMOVED_VERSION_SQL
