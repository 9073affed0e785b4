"""Apply a survey's erasures to the same data when it is loaded under another survey name."""

from collections import defaultdict
from collections.abc import Sequence

from ssr_ingest.identity.fingerprints import hash_row_id
from ssr_ingest.identity.rows import ExportRow
from ssr_ingest.identity.time_zones import is_exact_zone_shift, is_same_day
from ssr_ingest.identity.times import Timestamps, has_time_of_day, is_same_time
from ssr_ingest.storage.database import Connection, Record, fetch_records, fetch_scalar
from ssr_ingest.storage.versions import RESPONDENT_KEY_SQL, ColumnValues, find_erased_ids

TOMBSTONES_SQL = """
    select survey_id, id_key, content_key, times from raw.export_rows
    where survey_id <> ? and (survey_id, id_key) in (
        select (survey_id, id_key) from raw.export_rows where row_id is null
    )
"""
# The other surveys that have most of a file's texts, or most of whose texts it has. If the file
# has ids, they must agree too.
COPIED_SURVEYS_SQL = """
    with file_texts as (
        select distinct * from (select unnest($2::varchar[]) as id, unnest($3::varchar[]) as text)
        where text <> ''
    ),
    stored_texts as (
        select distinct survey_id, if($4, response_id, '') as id, text from raw.responses
        where survey_id <> $1 and replaced_in is null and text <> ''
    )
    select survey_id
    from stored_texts left join file_texts using (id, text)
    group by survey_id
    having 2 * count(file_texts.text) > least(count(*), (select count(*) from file_texts))
"""


def find_rows_erased_elsewhere(
    connection: Connection,
    survey_id: str,
    rows: Sequence[ExportRow],
    row_ids: Sequence[str] | None,
) -> dict[ExportRow, str]:
    """Return the export rows that were erased from another survey, each with that survey's id.

    A row must agree with the tombstone in two of its id, content and time of day. One is enough if
    the file is a copy of that survey's data.
    """
    tombstones = fetch_records(connection, TOMBSTONES_SQL, [survey_id])
    if not tombstones or not rows:
        return {}
    ids_by_row = dict(zip(rows, row_ids or [], strict=False))
    responses = [(row, text) for row in rows for text, _ in row.answers.values()]
    ids = [ids_by_row[row] for row, _ in responses] if row_ids else None
    copied_ids = _find_copied_surveys(connection, survey_id, ids, [text for _, text in responses])
    id_keys = {row: hash_row_id(row_id) for row, row_id in ids_by_row.items()}
    rows_by_key = defaultdict(list)
    for row in rows:
        for key in _list_lookup_keys(row.content, id_keys.get(row), row.times):
            rows_by_key[key].append(row)
    return {
        row: tombstone["survey_id"]
        for tombstone in tombstones
        for key in _list_lookup_keys(
            tombstone["content_key"], tombstone["id_key"], tuple(tombstone["times"])
        )
        for row in rows_by_key.get(key, [])
        if _is_erased_row(row, id_keys.get(row), tombstone, tombstone["survey_id"] in copied_ids)
    }


def find_ids_erased_elsewhere(
    connection: Connection, survey_id: str, responses: ColumnValues, respondent_ids: list[str]
) -> set[str]:
    """Return the `respondent_ids` that were erased from a survey of which `responses` is a copy."""
    if not fetch_scalar(connection, "select count(*) from raw.forgotten"):
        return set()
    erased_ids = set()
    ids, texts = responses["response_id"], responses["text"]
    for other_id in _find_copied_surveys(connection, survey_id, ids, texts):
        erased_ids |= find_erased_ids(connection, RESPONDENT_KEY_SQL, other_id, respondent_ids)
    return erased_ids


def _find_copied_surveys(
    connection: Connection, survey_id: str, ids: Sequence[str] | None, texts: Sequence[str]
) -> set[str]:
    parameters = [survey_id, ids or [""] * len(texts), texts, bool(ids)]
    return {name for (name,) in connection.execute(COPIED_SURVEYS_SQL, parameters).fetchall()}


def _list_lookup_keys(content: int, id_key: int | None, times: Timestamps) -> set[int]:
    # No time zone changes the minute within a quarter hour.
    minutes = {time // 60 % 15 for time in times if has_time_of_day(times)}
    return {content, id_key or content, *minutes}


def _is_erased_row(row: ExportRow, id_key: int | None, tombstone: Record, is_copy: bool) -> bool:
    times = tuple(tombstone["times"])
    has_same_id = id_key == tombstone["id_key"]
    has_same_content = row.content == tombstone["content_key"]
    has_same_time = has_time_of_day(times) and is_same_time(times, row.times)
    if has_same_id + has_same_content + has_same_time >= 2:
        return True
    if not is_copy or id_key is not None:
        return is_copy and has_same_id
    if has_time_of_day(times) and has_time_of_day(row.times):
        return has_same_time or is_exact_zone_shift(times, row.times)
    return has_same_content and (not times or not row.times or is_same_day(times, row.times))
