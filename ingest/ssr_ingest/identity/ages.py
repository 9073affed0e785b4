"""Decide whether each matched row is older or newer than its stored row."""

from collections import defaultdict

from ssr_ingest.identity.rows import (
    ExportRow,
    MatchResult,
    SourceFile,
    StoredRow,
    build_file_age_error,
)
from ssr_ingest.identity.times import is_same_time

# Files that are copied together get nearly equal times, in an arbitrary order.
FILE_TIME_TOLERANCE_SECONDS = 0.1


def find_outdated_rows(source: SourceFile, result: MatchResult) -> set[ExportRow]:
    """Return the matched rows that must not replace their stored rows.

    The evidence is, in order: --file-is, the row's own modification time, submissions later than
    every row of the stored file, and the file's modification time.
    """
    if source.age:
        return set(result.matched) if source.age == "older" else set()
    superseded_batch_ids = _find_superseded_batch_ids(source, result)
    outdated_rows, undecided = set(), {}
    for row, stored_row in result.matched.items():
        old, new = stored_row.modified_times, row.modified_times
        if old and new and not is_same_time(old, new):
            # 3/4/2027 has two readings. Unless they agree, the time decides nothing.
            if max(new) < min(old):
                outdated_rows.add(row)
            if max(new) < min(old) or min(new) > max(old):
                continue
        if stored_row.seen_in not in superseded_batch_ids:
            undecided[row] = stored_row
    _validate_file_time(source, result, undecided)
    return outdated_rows | {
        row for row, stored_row in undecided.items() if is_file_older(source, stored_row)
    }


def is_earlier_file_time(modified_at: float, stored_modified_at: float | None) -> bool:
    return stored_modified_at is not None and (
        modified_at < stored_modified_at - FILE_TIME_TOLERANCE_SECONDS
    )


def is_file_older(source: SourceFile, stored_row: StoredRow) -> bool:
    if source.age:
        return source.age == "older"
    return is_earlier_file_time(source.modified_at, stored_row.seen_at)


def _find_superseded_batch_ids(source: SourceFile, result: MatchResult) -> set[int]:
    """Return the batches whose rows were all submitted before some new row of `source`."""
    new_times = [min(row.times) for row in source.rows if row.times and row not in result.matched]
    last_times = defaultdict[int, int](int)
    for stored_row in [*result.matched.values(), *result.missing]:
        for time in [*stored_row.times, *stored_row.modified_times]:
            last_times[stored_row.seen_in] = max(last_times[stored_row.seen_in], time)
    latest_time = max(new_times, default=0)
    return {batch_id for batch_id, time in last_times.items() if time < latest_time}


def _validate_file_time(
    source: SourceFile, result: MatchResult, pairs: dict[ExportRow, StoredRow]
) -> None:
    """Reject a file whose rows contradict its modification time, which copying a file resets."""
    live = {row: stored_row for row, stored_row in pairs.items() if not stored_row.is_erased}
    changed = {row: stored_row for row, stored_row in live.items() if stored_row.is_changed_by(row)}
    if not changed:
        return
    has_new_rows = len(result.matched.keys() | result.erased) < len(source.rows)
    has_unchanged_rows = len(changed) < len(live)
    row_number = next(iter(changed)).number
    if all(is_file_older(source, stored_row) for stored_row in changed.values()):
        if has_new_rows and has_unchanged_rows and not result.missing:
            raise build_file_age_error(
                source,
                f"is dated before a loaded file and differs from it in row {row_number}, yet it "
                "has all of that file's rows and more.",
            )
    elif not has_new_rows and not source.is_rewritten:
        lacks_rows = any(not stored_row.is_erased for stored_row in result.missing)
        is_reverted = any(row.content in old.earlier_contents for row, old in changed.items())
        if is_reverted or (has_unchanged_rows and lacks_rows and _lacks_an_end(result)):
            raise build_file_age_error(
                source,
                "looks like an earlier export than one that is loaded, and would change row "
                f"{row_number}.",
            )


def _lacks_an_end(result: MatchResult) -> bool:
    """Return whether a missing row is later than every matched one, or outside their positions."""
    matched_rows = result.matched.values()
    numbers = [stored_row.number for stored_row in matched_rows]
    first_number, last_number = min(numbers), max(numbers)
    last_time = max((time for stored_row in matched_rows for time in stored_row.times), default=0)
    return any(
        not first_number <= stored_row.number <= last_number
        or min(stored_row.times, default=0) > last_time
        for stored_row in result.missing
        if not stored_row.is_erased
    )
