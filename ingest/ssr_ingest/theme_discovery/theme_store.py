"""Read a question's themes, and draw its samples, from the raw tables."""

from typing import Any

from ssr_ingest.storage.database import Connection, fetch_records

MAX_THEME_SAMPLE_SIZE = 2000

# Answers that came after `since` and the latest of the others take turns.
SAMPLE_RESPONSES_SQL = f"""
    with answers as (
        select
            text, text_key, row_key, first_batch_id, attributes, first_batch_id > $since as is_new
        from raw.responses
        where survey_id = $survey and question_id = $question and replaced_in is null and text <> ''
    ),
    ranked as (
        select *, row_number() over (
            partition by is_new order by if(is_new, 0, -first_batch_id), row_key
        ) as turn
        from (
            (from answers where is_new order by row_key limit {MAX_THEME_SAMPLE_SIZE})
            union all
            (from answers where not is_new
                order by -first_batch_id, row_key limit {MAX_THEME_SAMPLE_SIZE})
        )
    )
    select text, text_key, first_batch_id, is_new, coalesce(
        date_trunc(
            (select any_value(mapping ->> 'every') from raw.mappings
                where survey_id = $survey and replaced_in is null),
            try_cast(attributes ->> 'wave_date' as date)
        )::varchar,
        lower(attributes ->> 'wave'),
        first_batch_id::varchar
    ) as period
    from (from ranked order by turn, is_new limit {MAX_THEME_SAMPLE_SIZE})
    order by row_key
"""
CURRENT_CODEBOOK_SQL = """
    from raw.codebooks where survey_id = $1 and question_id in ($2, '') and replaced_in is null
    order by question_id desc limit 1
"""


def fetch_current_codebook(
    connection: Connection, survey_id: str, question_id: str
) -> dict[str, Any]:
    """Empty if there is none."""
    return next(iter(fetch_records(connection, CURRENT_CODEBOOK_SQL, [survey_id, question_id])), {})


def fetch_current_themes(
    connection: Connection, survey_id: str, question_id: str
) -> list[dict[str, Any]]:
    """Return the codebook's themes, and those discovered since it was loaded."""
    codebook = fetch_current_codebook(connection, survey_id, question_id)
    query = "from raw.found_themes where survey_id = ? and question_id = ? and batch_id >= ?"
    discovered_themes = fetch_records(
        connection, query, [survey_id, question_id, codebook.get("batch_id", 0)]
    )
    return [*codebook.get("themes", []), *discovered_themes]


def sample_responses(
    connection: Connection, survey_id: str, question_id: str, since_batch_id: int
) -> list[dict[str, Any]]:
    """In random order. `period` tells the waves apart, as far as a search needs."""
    parameters: Any = {"survey": survey_id, "question": question_id, "since": since_batch_id}
    return fetch_records(connection, SAMPLE_RESPONSES_SQL, parameters)
