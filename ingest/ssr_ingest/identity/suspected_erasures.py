"""Ask the user about each new row that may belong to an erased respondent."""

from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.gaps import Gap, is_increasing
from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile, StoredRow
from ssr_ingest.identity.time_zones import is_same_day
from ssr_ingest.identity.times import has_time_of_day, is_same_time

MAX_LISTED_ROWS = 20


def resolve_suspected_erasures(
    source: SourceFile,
    stored_rows: list[StoredRow],
    repeated_rows: list[StoredRow],
    gaps: list[Gap],
    result: MatchResult,
) -> None:
    """Add the rows that --erased-rows names to `result`, or raise if the option is needed."""
    suspects = _find_moved_rows(result)
    for row in suspects:
        del result.matched[row]
    matched_rows, expected_rows = set(result.matched.values()), set(repeated_rows)
    new_rows = [row for row in source.rows if row not in result.matched]
    for stored_row in stored_rows:
        if not stored_row.is_erased or stored_row in matched_rows:
            continue
        if has_time_of_day(stored_row.times):
            suspects += [row for row in new_rows if is_same_time(stored_row.times, row.times)]
        else:
            suspects += [
                row
                for row in new_rows
                if stored_row.has_version(row)
                and (stored_row in expected_rows or is_same_day(stored_row.times, row.times))
            ]
    # Some tools give an edited row a new timestamp, so any row in an erased row's place may be it.
    for gap in gaps:
        if any(stored_row.is_erased for stored_row in gap.missing_rows):
            suspects += [row for row in gap.new_rows if row not in result.matched]

    if source.erased_row_numbers is not None:
        result.erased.update(row for row in source.rows if row.number in source.erased_row_numbers)
    elif numbers := [str(number) for number in sorted({row.number for row in suspects})]:
        suffix = " or a later one" if len(numbers) > MAX_LISTED_ROWS else ""
        theirs = numbers[0] if len(numbers) == 1 else "ROW"
        raise ValidationError(
            f"{source.name} has no ids, and an erased person's row has changed or moved. It may "
            f"now be row {', '.join(numbers[:MAX_LISTED_ROWS])}{suffix}.",
            ("If all of those are other people's", {"erased_rows": "none"}),
            ("If a row is theirs, give its number", {"erased_rows": theirs}),
        )


def _find_moved_rows(result: MatchResult) -> list[ExportRow]:
    """Return the matches of untimed erased rows that alone break the stored order of their file."""
    moved_rows = []
    for row, erased_row in result.matched.items():
        if erased_row.is_erased and not has_time_of_day(erased_row.times):
            order = sorted(
                (stored_row.number, other.number)
                for other, stored_row in result.matched.items()
                if stored_row.seen_in == erased_row.seen_in
            )
            numbers = [number for _, number in order]
            others = [number for number in numbers if number != row.number]
            if not is_increasing(numbers) and is_increasing(others):
                moved_rows.append(row)
    return moved_rows
