"""Infer which stored rows a file without ids repeats, or ask the user if that is ambiguous."""

from itertools import groupby

from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.gaps import is_increasing
from ssr_ingest.identity.pairing import RowMatcher, RowPairs, has_long_text
from ssr_ingest.identity.rows import ExportRow, SourceFile, StoredRow
from ssr_ingest.identity.times import has_seconds, has_time_of_day

# How many distinct rows must repeat to rule out chance: in order, and in any order.
MIN_ORDERED_MATCH_COUNT, MIN_UNORDERED_MATCH_COUNT = 3, 6


def find_repeated_rows(matcher: RowMatcher, stored_rows: list[StoredRow]) -> list[StoredRow]:
    """Return the stored rows that the file would contain if nothing had been edited or deleted."""
    source, present_rows = matcher.source, [row for row in stored_rows if not row.is_gone]
    if not present_rows:
        return stored_rows
    all_pairs = matcher.match_identical_rows(present_rows)
    if not source.file_mode and _is_repeated_batch(source, present_rows, all_pairs):
        return stored_rows
    # A filtered or rolling export omitted the gone rows, and this file can bring them back.
    comparable_rows = [row for row in stored_rows if not row.is_gone or row.times]
    if len(comparable_rows) > len(present_rows):
        all_pairs = matcher.match_identical_rows(comparable_rows)
    batches = group_by_batch(comparable_rows)
    matches = [
        (batch, matcher.match_identical_rows(batch) if len(batches) > 1 else all_pairs)
        for batch in batches
    ]
    repeats = [
        (batch, pairs) for batch, pairs in matches if _is_repeated_batch(source, batch, pairs)
    ]
    if source.file_mode == "incremental":
        overlapping = [item for item in repeats if _has_timestamp_overlap(source, *item)]
        is_unexpected = any(
            _is_conclusive_match(item[1]) for item in repeats if item not in overlapping
        )
        if is_unexpected and not source.is_file_mode_explicit:
            raise _build_file_mode_error(
                source, "repeats an earlier file, though this survey's are incremental."
            )
        return [row for batch, _ in overlapping for row in batch]
    is_minority = len(all_pairs) <= len(comparable_rows) / 2
    repeated_rows = [row for batch, _ in repeats for row in batch]
    # Any identical row outside `repeated_rows` would be stored a second time.
    is_complete = len(comparable_rows) > len(present_rows) and all_pairs.keys() <= {*repeated_rows}
    if repeats and (is_minority or is_complete):
        return repeated_rows
    ambiguous_rows = [pair[1] for pair in all_pairs.items() if not has_second_precision(pair)]
    # After files that held only new rows, a few common answers that occur again are new too.
    is_coincidence = (
        len(group_by_batch(present_rows)) > 1
        and not any(has_long_text(row) and row.times for row in all_pairs)
        and len({row.content for row in all_pairs if has_long_text(row)}) < MIN_ORDERED_MATCH_COUNT
        and is_minority
        and len(all_pairs) < len(source.rows)
        and not any(has_time_of_day(row.times) for row in ambiguous_rows)
        and not any(len(pairs) == len(batch) > 1 for batch, pairs in matches)
    )
    if (ambiguous_rows and not is_coincidence) or any(
        _is_edited_batch(matcher, batch, pairs) for batch, pairs in matches
    ):
        raise _build_file_mode_error(
            source,
            "has no id column, and some of its rows are like stored ones. They may be the same "
            "rows, or other people's.",
        )
    return []


def group_by_batch(stored_rows: list[StoredRow]) -> list[list[StoredRow]]:
    return [list(rows) for _, rows in groupby(stored_rows, lambda row: row.seen_in)]


def has_second_precision(pair: tuple[StoredRow, ExportRow]) -> bool:
    return all(has_seconds(row.times) for row in pair)


def _is_repeated_batch(source: SourceFile, batch: list[StoredRow], pairs: RowPairs) -> bool:
    if _has_timestamp_overlap(source, batch, pairs):
        return True
    if len(pairs) <= min(len(batch), len(source.rows)) / 2:
        return False
    if _is_conclusive_match(pairs):
        return True
    indexes_by_row = {row: index for index, row in enumerate(source.rows)}
    indexes = [indexes_by_row[pairs[row]] for row in batch if row in pairs]
    is_at_an_end = indexes[-1] < len(batch) or indexes[0] >= len(source.rows) - len(batch)
    min_count = MIN_ORDERED_MATCH_COUNT + (len(pairs) < len(batch))
    is_varied = len({row.content for row in pairs.values()}) >= min_count
    return len(pairs) >= 0.75 * len(batch) and is_varied and is_increasing(indexes) and is_at_an_end


def _has_timestamp_overlap(source: SourceFile, batch: list[StoredRow], pairs: RowPairs) -> bool:
    """Return whether more rows agree to the second than two busy sites would share by chance."""
    if not (match_count := sum(map(has_second_precision, pairs.items()))):
        return False
    times = [time for row in batch for time in row.times]
    start, end = min(times), max(times)
    overlap_count = sum(any(start <= time <= end for time in row.times) for row in source.rows)
    return 4 * match_count >= overlap_count


def _is_conclusive_match(pairs: RowPairs) -> bool:
    timed_pairs = [pair for pair in pairs.items() if has_time_of_day(pair[1].times)]
    long_contents = {row.content for stored_row, row in pairs.items() if has_long_text(stored_row)}
    return (
        len({row.times[0] // 60 for _, row in timed_pairs}) > 1
        or any(map(has_second_precision, timed_pairs))
        or len(long_contents) >= MIN_UNORDERED_MATCH_COUNT
    )


def _is_edited_batch(matcher: RowMatcher, batch: list[StoredRow], pairs: RowPairs) -> bool:
    """Return whether most rows kept a time or a long text, though other cells changed."""
    similar_rows = matcher.match_similar_rows(batch, pairs).keys()
    has_evidence = any(
        has_time_of_day(row.times) or has_long_text(row) for row in similar_rows - pairs.keys()
    )
    return has_evidence and len(similar_rows) > min(len(batch), len(matcher.source.rows)) / 2


def _build_file_mode_error(source: SourceFile, cause: str) -> ValidationError:
    return ValidationError(
        f"{source.name} {cause} Say once which kind of file this survey has.",
        ("If each file repeats the earlier rows", {"files": "cumulative"}),
        ("If each file holds only new rows", {"files": "incremental"}),
    )
