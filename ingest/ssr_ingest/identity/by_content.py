"""Match the rows of a file that has no ids.

A row replaces a stored row only on proof that it is the same submission. Position and similarity
are only reasons to ask the user.
"""

from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.gaps import find_gaps
from ssr_ingest.identity.pairing import RowMatcher, RowPairs
from ssr_ingest.identity.repeats import find_repeated_rows, group_by_batch, has_second_precision
from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile, StoredRow
from ssr_ingest.identity.suspected_edits import resolve_suspected_edits
from ssr_ingest.identity.suspected_erasures import resolve_suspected_erasures
from ssr_ingest.identity.time_zones import truncate_to_day
from ssr_ingest.identity.times import has_seconds, has_time_of_day


def match_by_content(
    source: SourceFile, stored_rows: list[StoredRow], resumed_batch_id: int | None
) -> MatchResult:
    """Match `source` to `stored_rows`, or raise ValidationError if the match is ambiguous.

    The batch `resumed_batch_id` was loaded from the first bytes of this file or from all of them.
    """
    if not stored_rows or not source.rows:
        return MatchResult()
    original_times = {row: row.times for row in source.rows}
    if _has_other_precision(source.rows, stored_rows):
        timed_rows: list[ExportRow | StoredRow] = [*source.rows, *stored_rows]
        for timed_row in timed_rows:
            timed_row.times = truncate_to_day(timed_row.times)
    result = _match_rows(source, stored_rows, resumed_batch_id)
    for row, times in original_times.items():
        row.times = times
    return result


def _has_other_precision(rows: list[ExportRow], stored_rows: list[StoredRow]) -> bool:
    """Return whether one side has only dates, and the other has times of day."""
    precisions = [
        {has_time_of_day(row.times) for row in side if row.times} for side in (rows, stored_rows)
    ]
    return all(precisions) and any(precisions[0]) != any(precisions[1])


def _match_rows(
    source: SourceFile, stored_rows: list[StoredRow], resumed_batch_id: int | None
) -> MatchResult:
    matcher = RowMatcher(source, stored_rows)
    resumed_rows = [row for row in stored_rows if row.seen_in == resumed_batch_id]
    if source.file_mode == "cumulative" or (
        source.is_loaded and len(resumed_rows) < len(source.rows)
    ):
        repeated_rows = stored_rows
    else:
        repeated_rows = resumed_rows or find_repeated_rows(matcher, stored_rows)

    pairs = _match_identical_rows(matcher, stored_rows, repeated_rows, resumed_rows)
    batches = _select_continued_batches(matcher, repeated_rows, pairs)
    editable_rows = [row for batch in batches for row in batch if not row.is_gone]
    editable_rows += [row for row in repeated_rows if row.is_gone and has_seconds(row.times)]
    similar_pairs = matcher.match_similar_rows(editable_rows, pairs)
    last_time = max((min(row.times) for row in similar_pairs.values() if row.times), default=0)
    # No row repeats whole if a column changes in every export, as one for the export date does.
    has_volatile_column = source.file_mode == "cumulative" and not pairs
    result = MatchResult()
    for stored_row, row in similar_pairs.items():
        if stored_row.is_erased:
            is_proven = _is_erased_submission(stored_row, row, last_time)
        elif stored_row in pairs:
            is_proven = True
        elif has_volatile_column and not stored_row.is_changed_by(row):
            is_proven = matcher.has_same_time(stored_row, row)
        else:
            is_proven = _is_edited_submission(matcher, stored_row, row)
        if is_proven:
            result.matched[row] = stored_row

    if source.file_mode == "cumulative" and not source.is_loaded and not similar_pairs:
        batches = [_get_replaced_batch(source, repeated_rows)]
    else:
        batches = [batch for batch in batches if not similar_pairs.keys().isdisjoint(batch)]
    gaps = [gap for batch in batches for gap in find_gaps(source, batch, result)]
    resolve_suspected_edits(matcher, stored_rows, gaps, similar_pairs, result)
    resolve_suspected_erasures(source, stored_rows, repeated_rows, gaps, result)
    matched_rows = set(result.matched.values())
    result.missing = [row for gap in gaps for row in gap.missing_rows if row not in matched_rows]
    return result


def _match_identical_rows(
    matcher: RowMatcher,
    stored_rows: list[StoredRow],
    repeated_rows: list[StoredRow],
    resumed_rows: list[StoredRow],
) -> RowPairs:
    present_rows = [row for row in repeated_rows if not row.is_gone]
    pairs = matcher.match_identical_rows(
        present_rows, _match_reread_rows(matcher.source, resumed_rows)
    )
    # A row can return after a filtered export. An erased row with a time matches in any file.
    expected_rows = set(repeated_rows)
    other_rows = [
        row
        for row in stored_rows
        if row not in pairs
        and (has_time_of_day(row.times) if row.is_erased else row.is_gone and row in expected_rows)
    ]
    pairs = matcher.match_identical_rows(other_rows, pairs)
    return matcher.match_earlier_versions(present_rows, pairs)


def _match_reread_rows(source: SourceFile, resumed_rows: list[StoredRow]) -> RowPairs:
    """Match the rows that were read from the same bytes, including a last row that was cut off."""
    rows_by_number = {row.number: row for row in source.rows}
    return {
        stored_row: row
        for stored_row in resumed_rows
        if stored_row.content is not None and (row := rows_by_number.get(stored_row.number))
        if stored_row.has_version(row)
        or not stored_row.is_changed_by(row)
        or (stored_row is resumed_rows[-1] and not source.is_loaded)
    }


def _select_continued_batches(
    matcher: RowMatcher, repeated_rows: list[StoredRow], pairs: RowPairs
) -> list[list[StoredRow]]:
    """Return the stored rows of each earlier file that this one repeats at least a quarter of."""
    batches = group_by_batch(repeated_rows)
    if len(batches) == 1:
        return batches
    present_rows = [row for row in repeated_rows if not row.is_gone]
    similar_rows = matcher.match_similar_rows(present_rows, pairs).keys()
    return [
        batch
        for batch in batches
        if 4 * len(similar_rows & set(batch))
        >= min(sum(not row.is_gone for row in batch), len(matcher.source.rows))
    ]


def _is_edited_submission(matcher: RowMatcher, stored_row: StoredRow, row: ExportRow) -> bool:
    """Return whether the rows have the same time to the second, and their other cells agree."""
    if not has_second_precision((stored_row, row)) or not matcher.has_same_time(stored_row, row):
        return False
    if stored_row.has_other_respondent(row):
        return False
    changed_count = stored_row.count_changed_answer_cells(row)
    if stored_row.layout != matcher.source.layout_key or stored_row.context is None:
        return changed_count <= 1
    return changed_count == 0 or stored_row.context == row.context


def _is_erased_submission(stored_row: StoredRow, row: ExportRow, last_time: int) -> bool:
    # No new submission is earlier than the last stored one.
    is_in_the_past = has_time_of_day(row.times) and max(row.times) < last_time - 60
    return stored_row.has_version(row) or has_second_precision((stored_row, row)) or is_in_the_past


def _get_replaced_batch(source: SourceFile, repeated_rows: list[StoredRow]) -> list[StoredRow]:
    """Return the last file's rows, for a cumulative file that repeats no stored row."""
    last_rows = [row for row in group_by_batch(repeated_rows)[-1] if not row.is_gone]
    if source.age or source.edited_rows or all(row.is_erased for row in last_rows):
        return last_rows
    raise ValidationError(
        f"{source.name} repeats no stored row, though the survey's files are cumulative.",
        ("If it holds only new rows", {"files": "incremental"}),
        ("If it is a later export, which lacks the stored rows", {"file_is": "newer"}),
    )
