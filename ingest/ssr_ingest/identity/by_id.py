"""Match rows by id, and reject a file in which a stored id may be another submission."""

import json
from collections import Counter
from typing import Literal

from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.fingerprints import hash_row_id
from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile, StoredRow
from ssr_ingest.identity.time_zones import is_exact_zone_shift, is_same_day, list_zone_offsets
from ssr_ingest.identity.times import has_time_of_day, is_same_time

# What an id identifies: a row by the user's word, or a submission or a person by its header.
type IdKind = Literal["confirmed", "submission", "person", "unknown"]
type MatchedRows = dict[ExportRow, StoredRow]

# An id of at most this many digits may be a row number that restarts in each file.
MAX_COUNTER_DIGITS = 5


def match_by_id(
    source: SourceFile,
    row_ids: list[str],
    stored_rows: list[StoredRow],
    column_name: str,
    id_kind: IdKind,
    *,
    has_submission_times: bool,
) -> MatchResult:
    """Match each row to the stored row with its id.

    Unless `has_submission_times`, the rows' times change with each edit, and so show nothing.
    """
    rows_by_key = {stored_row.id_key: stored_row for stored_row in stored_rows}
    keys = zip(source.rows, map(hash_row_id, row_ids), strict=True)
    matched = {row: rows_by_key[key] for row, key in keys if key in rows_by_key}
    if not source.is_loaded:
        is_counter = all(map(_is_counter, row_ids))
        if not source.age and (
            row := _find_other_submission(matched, id_kind, has_submission_times)
        ):
            raise ValidationError(
                f"{source.name}, row {row.number}: its {column_name} is stored with another date "
                "or wave, so it may be another submission.",
                ("If one person can have several rows", {"respondent": column_name}),
                ("If the ids restart in each file", {"id": "none", "files": "incremental"}),
                ("If it corrects the stored row", {"file_is": "newer"}),
            )
        if rows := _find_unproven_rows(source, matched, id_kind, is_counter=is_counter):
            raise ValidationError(
                f"{source.name}: {len(rows):,} of its ids, as in row {rows[0].number}, are stored "
                "already, and nothing shows that they are the same submissions. If this is another "
                "survey, give it a name of its own with --survey.",
                ("If the ids restart in each file", {"id": "none", "files": "incremental"}),
                ("If one person can have several rows", {"respondent": column_name}),
                (
                    "If an id is always the same row, and these are corrections",
                    {"id": column_name} | ({"file_is": "newer"} if source.wave else {}),
                ),
            )
    batch_ids, matched_rows = {row.seen_in for row in matched.values()}, set(matched.values())
    missing = [row for row in stored_rows if row.seen_in in batch_ids and row not in matched_rows]
    return MatchResult(matched, missing=missing)


def _is_counter(row_id: str) -> bool:
    return row_id.isdecimal() and len(row_id) <= MAX_COUNTER_DIGITS


def _find_other_submission(
    matched: MatchedRows, id_kind: IdKind, compares_times: bool
) -> ExportRow | None:
    """Return the first row whose time or wave differs from that of its stored row."""
    offsets = {row: list_zone_offsets(old.times, row.times) for row, old in matched.items()}
    offset_counts = Counter(offset for row_offsets in offsets.values() for offset in row_offsets)
    for row, stored_row in matched.items():
        # A shift by whole quarter hours is a change of time zone, unless it could be chance.
        is_shifted = is_exact_zone_shift(stored_row.times, row.times) or any(
            offset_counts[offset] > max(len(matched) / 4, 1)
            or (id_kind == "submission" and not stored_row.is_changed_by(row))
            for offset in offsets[row]
        )
        has_other_time = compares_times and _has_other_time(row, stored_row)
        if not is_shifted and (has_other_time or _has_other_wave(row, stored_row)):
            return row
    return None


def _has_other_time(row: ExportRow, stored_row: StoredRow) -> bool:
    if not row.times or not stored_row.times:
        return False
    if has_time_of_day(row.times) and has_time_of_day(stored_row.times):
        return not is_same_time(row.times, stored_row.times)
    return not is_same_day(row.times, stored_row.times)


def _has_other_wave(row: ExportRow, stored_row: StoredRow) -> bool:
    if not row.waves or not stored_row.responses:
        return False
    attributes = json.loads(next(iter(stored_row.responses.values()))["attributes"])
    return any(
        str(attributes.get(name, value)).casefold() != str(value).casefold()
        for name, value in row.waves.items()
    )


def _find_unproven_rows(
    source: SourceFile, matched: MatchedRows, id_kind: IdKind, *, is_counter: bool
) -> list[ExportRow]:
    """Return the rows that differ from their stored rows, unless the id proves them the same."""
    untimed = {
        row: stored_row
        for row, stored_row in matched.items()
        if not (has_time_of_day(row.times) and is_same_time(row.times, stored_row.times))
        and not is_exact_zone_shift(stored_row.times, row.times)
    }
    changed = [row for row, stored_row in untimed.items() if stored_row.is_changed_by(row)]
    if id_kind == "confirmed" and source.age:
        return []
    # A person can give the same answer in two waves.
    repeatable = list(untimed) if id_kind == "person" and not source.file_mode else changed
    other_wave_rows = [
        row
        for row in repeatable
        if source.wave
        and any(item["batch_wave"] != source.wave for item in matched[row].responses.values())
    ]
    # Submission ids that are mostly new in this wave are not a panel's ids.
    has_new_ids = id_kind == "submission" and not is_counter and 2 * len(matched) < len(source.rows)
    if other_wave_rows and not has_new_ids:
        return other_wave_rows
    if id_kind == "confirmed":
        return []
    if id_kind == "submission" and not is_counter:
        # Another survey can use the same ids, and then most rows differ.
        return changed if len(changed) > max(len(matched) / 2, 2) else []
    if source.file_mode == "incremental" and (is_counter or id_kind == "person"):
        undated = [row for row, old in matched.items() if not is_same_time(row.times, old.times)]
        return undated or changed
    # With the same columns, a cell that is not stored can also show another respondent.
    changed = [
        row
        for row, stored_row in untimed.items()
        if stored_row.is_changed_by(row)
        or (
            is_counter
            and stored_row.layout == source.layout_key
            and not stored_row.has_version(row)
        )
    ]
    if id_kind == "person":
        return changed
    # Rows that repeat show that the ids are stable from file to file.
    repeated_answers = {
        str(row.answers) for row in matched.keys() - set(changed) if any(row.answers.values())
    }
    is_stable = len(matched) > 2 * len(changed) and (len(repeated_answers) > 1 or source.file_mode)
    return [] if is_stable or len(untimed) < len(matched) else changed
