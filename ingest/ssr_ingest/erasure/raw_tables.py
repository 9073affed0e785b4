"""Erase a survey, a batch or a respondent from the raw tables, and then from the database file."""

from pathlib import Path
from typing import Any

from ssr_ingest.erasure.response_versions import unlink_batch_versions
from ssr_ingest.erasure.themes import clamp_theme_batch_ids, erase_from_themes
from ssr_ingest.errors import SsrError
from ssr_ingest.identity.format_1 import ROW_ID_SQL
from ssr_ingest.storage.database import (
    Connection,
    fetch_records,
    fetch_scalar,
    insert_rows,
    open_replacement_database,
    open_revision,
    quote_literal,
)
from ssr_ingest.storage.versions import KEY_COLUMNS_BY_TABLE, RESPONDENT_KEY_SQL, RESPONSE_KEY_SQL

RESPONSE_TUPLE_SQL = "(survey_id, question_id, response_id)"
RESPONSE_CHILD_TABLES = (
    "labels",
    "theme_labels",
    "samples",
    "recorded_ratings",
    "recorded_similarities",
    "llm_ratings",
)
# The tables, besides raw.responses, in which erasing a batch restores each row's previous version.
REVERTIBLE_TABLES = (
    "labels",
    "recorded_ratings",
    "recorded_similarities",
    "targets",
    "codebooks",
    "theme_labels",
)
# Batch $1, and the later loads of the same responses file with other options, newest first.
BATCH_AND_RELOADS_SQL = """
    select list(later.batch_id order by later.batch_id desc)
    from raw.batches as batch join raw.batches as later using (survey_id, content_hash)
    where batch.batch_id = $1
        and (later.batch_id = $1 or (later.batch_id > $1 and batch.response_count > 0))
"""
# A response takes its wave from its first batch. If the response outlives that batch, because a
# later file corrected it, a placeholder with no file keeps the wave in raw.batches.
BATCH_PLACEHOLDER_SQL = """
    select
        batch_id, revision, survey_id, wave, modified_at, loader_version,
        loaded_at::varchar as loaded_at, '(erased)' as source_path, '' as content_hash,
        map {} as file_hashes, 0 as response_count, 0 as changed_response_count
    from raw.batches
    where batch_id = $1 and batch_id in (select first_batch_id from raw.responses)
"""
IS_PLACEHOLDER_SQL = "content_hash = ''"


class NoMatchError(SsrError):
    """The survey, batch or respondent to erase is not stored."""


def execute_erasure(connection: Connection, request: dict[str, Any]) -> int:
    """Erase what `request` names, and return the number of responses erased.

    `request` has a `batch`, or a `survey` with or without a `respondent`.
    """
    if request.get("batch") is not None:
        return erase_batch(connection, request["batch"])
    if request.get("respondent") is not None:
        return erase_respondent(connection, request["survey"], request["respondent"])
    return erase_survey(connection, request["survey"])


def erase_respondent(connection: Connection, survey_id: str, respondent: str) -> int:
    """Erase every response of `respondent`, which is a respondent_id or any of its response_ids."""
    with open_revision(connection):
        connection.execute(
            f"""
            insert into raw.forgotten
            select distinct {RESPONDENT_KEY_SQL} from raw.responses
            where survey_id = $1 and if(
                $2 in (select respondent_id from raw.responses where survey_id = $1),
                respondent_id = $2, response_id = $2
            )
            """,
            [survey_id, respondent],
        )
        _add_tombstones_for_replaced_rows(connection, survey_id)
        # Erase every version, including one that was stored under another respondent_id.
        is_erased = f"""
            {RESPONSE_TUPLE_SQL} in (
                select {RESPONSE_TUPLE_SQL} from raw.responses
                where {RESPONDENT_KEY_SQL} in (from raw.forgotten)
            )
        """
        connection.execute(
            f"insert into raw.forgotten select distinct {RESPONSE_KEY_SQL} from raw.responses "
            f"where {is_erased}"
        )
        connection.execute(
            f"update raw.export_rows set row_id = null where (survey_id, row_id) in "
            f"(select (survey_id, {ROW_ID_SQL}) from raw.responses where {is_erased})"
        )
        response_count = _erase_responses(connection, is_erased)
        if not response_count:
            raise NoMatchError(
                f"The survey {survey_id!r} has no respondent or response {respondent!r}."
            )
        return response_count


def erase_batch(connection: Connection, batch_id: int) -> int:
    """Erase a batch and any reload of its file, and return the number of responses erased.

    The rows that it corrected are restored. The questions are kept for the survey's other batches.
    """
    with open_revision(connection):
        survey_id = fetch_scalar(
            connection, "select survey_id from raw.batches where batch_id = ?", [batch_id]
        )
        if survey_id is None:
            raise NoMatchError(f"There is no batch {batch_id}. dim_batches lists them.")
        batch_ids = fetch_scalar(connection, BATCH_AND_RELOADS_SQL, [batch_id])
        other_batches_query = f"""
            select count(*) from raw.batches
            where survey_id = ? and not list_contains(?, batch_id) and not {IS_PLACEHOLDER_SQL}
        """
        if not fetch_scalar(connection, other_batches_query, [survey_id, batch_ids]):
            return erase_survey(connection, survey_id)
        erased_responses: set[tuple[str, str]] = set()
        for erased_batch_id in batch_ids:
            _revert_batch(connection, survey_id, erased_batch_id)
            query = "select distinct question_id, response_id from erased"
            erased_responses.update(connection.execute(query).fetchall())
        clamp_theme_batch_ids(connection)
        return len(erased_responses)


def erase_survey(connection: Connection, survey_id: str) -> int:
    """Erase every batch of a survey, and return the number of responses erased."""
    with open_revision(connection):
        condition = f"survey_id = {quote_literal(survey_id)}"
        if not fetch_scalar(connection, f"select count(*) from raw.batches where {condition}"):
            raise NoMatchError(f"There is no survey {survey_id!r}. `ssr status` lists them.")
        response_count = _erase_responses(connection, condition)
        connection.execute(f"delete from raw.export_rows where {condition} and row_id is not null")
        for table in KEY_COLUMNS_BY_TABLE:
            connection.execute(f"delete from raw.{table} where {condition}")
        connection.execute(
            "update raw.raters set survey_ids = list_filter(survey_ids, lambda name: name <> ?)",
            [survey_id],
        )
        _erase_batches(connection, condition)
        clamp_theme_batch_ids(connection)
        return response_count


def rewrite_database_file(path: Path) -> None:
    """Copy the raw tables to a new file at `path`, because deleted rows remain in free blocks."""
    with open_replacement_database(path) as connection:
        connection.execute(f"attach {quote_literal(path)} as old")
        query = "select list(table_name) from duckdb_tables() where database_name = 'partial'"
        for table in fetch_scalar(connection, query):
            connection.execute(f"delete from partial.raw.{table}")
            connection.execute(f"insert into partial.raw.{table} from old.raw.{table}")
        connection.execute("checkpoint old; detach old")


def _add_tombstones_for_replaced_rows(connection: Connection, survey_id: str) -> None:
    """Add tombstones, transitively, for the rows that an erased row without an id replaced.

    The erased row may be an edit of those rows, in which case they are the same respondent's.
    """
    replaced_keys_query = f"""
        select {RESPONDENT_KEY_SQL} from raw.responses as old
        where survey_id = $1 and {RESPONDENT_KEY_SQL} not in (from raw.forgotten)
            and response_id = respondent_id
        group by all
        having bool_and(replaced_in is not null) and max(replaced_in) in (
            select first_batch_id from raw.responses
            where survey_id = $1 and {RESPONDENT_KEY_SQL} in (from raw.forgotten)
        )
    """
    while fetch_scalar(connection, f"insert into raw.forgotten {replaced_keys_query}", [survey_id]):
        pass


def _revert_batch(connection: Connection, survey_id: str, batch_id: int) -> None:
    """Delete what one batch supplied. The temporary table `erased` then has its responses."""
    for table in REVERTIBLE_TABLES:
        is_same_row = " and ".join(
            f"old.{key} = erased_version.{key}"
            for key in ["survey_id", *KEY_COLUMNS_BY_TABLE[table]]
        )
        connection.execute(
            f"""
            update raw.{table} as old set replaced_in = erased_version.replaced_in
            from raw.{table} as erased_version
            where old.replaced_in = $1 and erased_version.batch_id = $1 and {is_same_row}
            """,
            [batch_id],
        )
        connection.execute(f"delete from raw.{table} where batch_id = ?", [batch_id])
    is_removed = unlink_batch_versions(connection, survey_id, batch_id)
    _revert_export_rows(connection, batch_id)
    _erase_responses(connection, is_removed)
    placeholders = fetch_records(connection, BATCH_PLACEHOLDER_SQL, [batch_id])
    _erase_batches(connection, f"batch_id = {batch_id:d}")
    insert_rows(connection, "raw.batches", placeholders)


def _revert_export_rows(connection: Connection, batch_id: int) -> None:
    """Restore the export rows that the batch edited or replaced."""
    connection.execute(
        f"""
        update raw.export_rows as old set replaced_in = (
            select any_value(replaced_in) from raw.export_rows as erased_version
            where erased_version.batch_id = {batch_id:d} and erased_version.id_key = old.id_key
        )
        where replaced_in = {batch_id:d};
        delete from raw.export_rows as erased_version where batch_id = {batch_id:d} and (
            row_id is not null
            or id_key in (
                select id_key from raw.export_rows where batch_id < erased_version.batch_id
            )
        );
        update raw.export_rows set seen_in = batch_id, seen_at = 0 where seen_in = {batch_id:d};
        update raw.responses set replaced_in = null where replaced_in = {batch_id:d}
        """
    )


def _erase_batches(connection: Connection, condition: str) -> None:
    """Delete the batches that match `condition`, with tombstones so that the inbox skips them."""
    keys_query = (
        f"select raw.content_key(survey_id || content_hash) from raw.batches where {condition}"
    )
    connection.execute(f"insert into raw.forgotten {keys_query}")
    connection.execute(f"delete from raw.batches where {condition}")


def _erase_responses(connection: Connection, condition: str) -> int:
    """Delete the responses that match `condition` and all derived data, and return their count.

    A text that a remaining response also has keeps its bi-encoder vector and its LLM prompts. Its
    cross-encoder vectors reveal which question it answered, so they are deleted and recomputed.
    """
    connection.execute(
        f"""
        create or replace temp table erased as from raw.responses where {condition};
        delete from raw.responses
        where (row_key, batch_id) in (select (row_key, batch_id) from erased);
        create or replace temp table erased_texts as
        select distinct text_key from erased anti join raw.responses using (text_key);
        delete from raw.embeddings
        where text_key in (from erased_texts)
            or (prompt_key <> 0 and text_key in (select text_key from erased));
        update raw.provider_calls
        set call_key = '', request = null, text_key = null, reply_text = null, raw_reply = null,
            status = if(status = 'pending', 'failed', status)
        where text_key in (from erased_texts)
            or call_key in (select attributes ->> 'generation_key' from erased);
        update raw.quality_checks set detail = null;
        update raw.inbox set signature = '', set_aside_reason = null
        where set_aside_reason is not null;
        delete from raw.batches
        where {IS_PLACEHOLDER_SQL} and batch_id not in (select first_batch_id from raw.responses);
        """
    )
    for table in RESPONSE_CHILD_TABLES:
        connection.execute(
            f"""
            delete from raw.{table}
            where text_key in (from erased_texts)
                or {RESPONSE_TUPLE_SQL} not in (select {RESPONSE_TUPLE_SQL} from raw.responses)
            """
        )
    erase_from_themes(connection)
    return int(fetch_scalar(connection, f"select count(distinct {RESPONSE_TUPLE_SQL}) from erased"))
