"""Match an export to the rows and erasures that storage format 1 recorded for files without ids.

Format 1 stored no fingerprint or timestamp. It generated each response id from a hash of the row's
time and text, and an erasure kept only a hash of that id. Generating the same ids for a later
export is what prevents an erased respondent from being loaded again.
"""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from functools import cache

from ssr_ingest.identity.fingerprints import hash_row_id
from ssr_ingest.identity.rows import ExportRow, SourceFile, StoredRow
from ssr_ingest.identity.times import parse_datetime
from ssr_ingest.storage.database import Connection
from ssr_ingest.storage.versions import RESPONSE_KEY_SQL, find_erased_ids

# The hash of the time, the hash of the text, and an occurrence count.
FORMAT_1_ID_PATTERN = r"[0-9a-f]{20}-\d+"
HASH_CHARACTERS = 10

# The id of the export row behind a row of raw.responses. This is the response_id, except that
# format 1 generated one id per response, and stored the row's first one as the respondent_id.
ROW_ID_SQL = (
    f"if(regexp_full_match(response_id, '{FORMAT_1_ID_PATTERN}'), respondent_id, response_id)"
)


def adapt_format_1_rows(
    connection: Connection,
    survey_id: str,
    source: SourceFile,
    stored_rows: list[StoredRow],
    *,
    first_question_id: str,
    time_cells: list[str] | None,
) -> tuple[SourceFile, list[StoredRow]]:
    """Return `source` and `stored_rows`, prepared for `match_by_content`.

    The source compares times by the hash in a format 1 id. The stored rows get the timestamps that
    those hashes identify, and are extended with the rows of `source` that format 1 erased.
    `time_cells` has one cell per row of `source`, or is None if the file has no time column.
    """
    times = [""] * len(source.rows) if time_cells is None else time_cells
    time_hashes = dict(zip(source.rows, map(_hash_timestamp, times), strict=True))
    timestamps_by_hash = {}
    if time_cells is not None:
        timestamps_by_hash = {time_hash: row.times for row, time_hash in time_hashes.items()}
    for stored_row in filter(_is_format_1_row, stored_rows):
        timestamps = timestamps_by_hash.get(str(stored_row.row_id)[:HASH_CHARACTERS], ())
        # The hash covers the time only to the minute.
        stored_row.times = tuple(timestamp // 60 * 60 for timestamp in timestamps)

    def is_time_consistent(stored_row: StoredRow, row: ExportRow) -> bool:
        if not _is_format_1_row(stored_row):
            return True
        return str(stored_row.row_id).startswith(time_hashes[row])

    texts = [row.answers.get(first_question_id, ("",))[0] for row in source.rows]
    row_ids = _generate_row_ids(texts, times)
    erased_rows = _find_erased_rows(connection, survey_id, source, stored_rows, row_ids)
    all_rows = sorted([*stored_rows, *erased_rows], key=_get_file_position)
    return replace(source, is_time_consistent=is_time_consistent), all_rows


def _find_erased_rows(
    connection: Connection,
    survey_id: str,
    source: SourceFile,
    stored_rows: list[StoredRow],
    row_ids: list[str],
) -> list[StoredRow]:
    """Return an erased StoredRow for each of `row_ids` that has a tombstone and no stored row."""
    erased_ids = find_erased_ids(connection, RESPONSE_KEY_SQL, survey_id, row_ids)
    stored_keys = {stored_row.id_key for stored_row in stored_rows}
    first_batch_id = min((stored_row.seen_in for stored_row in stored_rows), default=0)
    return [
        StoredRow(
            row_id=None,
            id_key=hash_row_id(row_id),
            content=row.content,
            times=row.times,
            seen_in=first_batch_id,
            seen_at=None,
            layout=source.layout_key,
            number=row.number,
        )
        for row, row_id in zip(source.rows, row_ids, strict=True)
        if row_id in erased_ids and hash_row_id(row_id) not in stored_keys
    ]


def _get_file_position(stored_row: StoredRow) -> tuple[int, int]:
    return stored_row.seen_in, stored_row.number


def _is_format_1_row(stored_row: StoredRow) -> bool:
    if stored_row.content is not None:
        return False
    return bool(re.fullmatch(FORMAT_1_ID_PATTERN, stored_row.row_id or ""))


def _generate_row_ids(texts: list[str], times: list[str]) -> list[str]:
    """Return the id that format 1 would generate for each pair of text and time."""
    row_ids, occurrence_counts = [], Counter[str]()
    for text, time in zip(texts, times, strict=True):
        digest = _hash_timestamp(time) + _hash_text(text)
        occurrence_counts[digest] += 1
        row_ids.append(f"{digest}-{occurrence_counts[digest]}")
    return row_ids


@cache
def _hash_timestamp(time: str) -> str:
    """Hash `time` to the minute, independently of the order of its day and month."""
    parsed = parse_datetime(time)
    return _hash_text(
        f"{parsed.year} {sorted([parsed.month, parsed.day])} {parsed:%H:%M}" if parsed else time
    )


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:HASH_CHARACTERS]
