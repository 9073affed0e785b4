"""Ask the user about each new row that may be an edit of a missing stored row."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.identity.gaps import Gap
from ssr_ingest.identity.pairing import RowMatcher, RowPairs
from ssr_ingest.identity.rows import (
    ExportRow,
    MatchResult,
    SourceFile,
    StoredRow,
    list_answer_cells,
)
from ssr_ingest.identity.times import has_time_of_day

MAX_LISTED_ROWS = 10
MAX_CANDIDATES_PER_KEY = 5
MAX_EXCERPT_CHARACTERS = 30

type CandidatesByRow = dict[ExportRow, list[StoredRow]]


def resolve_suspected_edits(
    matcher: RowMatcher,
    stored_rows: list[StoredRow],
    gaps: list[Gap],
    similar_pairs: RowPairs,
    result: MatchResult,
) -> None:
    """Add the edits that --edited-rows names to `result`, or raise if the option is needed."""
    source, matched_rows = matcher.source, set(result.matched.values())
    candidates: CandidatesByRow = {}
    for gap in gaps:
        for row, stored_row in _list_candidates(matcher, gap):
            candidates.setdefault(row, []).append(stored_row)
    # A kept time or long text identifies the candidate better than the position does.
    candidates |= {
        row: [stored_row]
        for stored_row, row in similar_pairs.items()
        if not stored_row.is_erased and stored_row not in matched_rows and row not in result.matched
    }
    for row in source.rows:
        if row.number in (source.erased_row_numbers or ()):
            candidates.pop(row, None)

    claim_counts = Counter(stored_row for rows in candidates.values() for stored_row in rows)
    is_one_to_one = all(len(rows) == 1 == claim_counts[rows[0]] for rows in candidates.values())
    if source.edited_rows == "all" and is_one_to_one:
        result.matched |= {row: rows[0] for row, rows in candidates.items()}
    elif source.edited_rows not in (None, "all"):
        _apply_named_edits(matcher, stored_rows, result)
    elif candidates:
        raise _build_error(source, candidates, is_one_to_one=is_one_to_one)


def _list_candidates(matcher: RowMatcher, gap: Gap) -> Iterator[tuple[ExportRow, StoredRow]]:
    """Yield the pairs in `gap` with compatible times and something else in common."""
    has_times = any(row.times for row in gap.new_rows)

    def list_keys(row: ExportRow | StoredRow, minutes: list[int | None]) -> list[Hashable]:
        cells = list_answer_cells(row.answers, matcher.question_ids & row.answers.keys())
        links: list[Hashable] = [item for item in enumerate(cells) if item[1] not in ("", None)]
        if row.context is not None:
            links.append(row.context)
        if gap.is_enclosed or has_time_of_day(row.times):
            links.append("position or time")
        return [(minute, link) for minute in minutes for link in links]

    index = defaultdict(list)
    for stored_row in gap.missing_rows:
        if not stored_row.is_erased:
            times = matcher.list_shifted_times(stored_row) if has_times else []
            for key in list_keys(stored_row, [time // 60 for time in times] or [None]):
                index[key].append(stored_row)
    for row in gap.new_rows:
        keys = list_keys(row, [None, *(time // 60 for time in row.times)])
        stored_rows = [item for key in keys for item in index.get(key, [])[:MAX_CANDIDATES_PER_KEY]]
        for stored_row in dict.fromkeys(stored_rows):
            if matcher.has_same_time(stored_row, row) and not stored_row.has_other_respondent(row):
                yield row, stored_row


def _apply_named_edits(
    matcher: RowMatcher, stored_rows: list[StoredRow], result: MatchResult
) -> None:
    source, matched_rows = matcher.source, set(result.matched.values())
    new_rows = {str(row.number): row for row in source.rows if row not in result.matched}
    missing_rows = {row.row_id: row for row in stored_rows if row not in matched_rows}
    for item in [] if source.edited_rows == "none" else str(source.edited_rows).split(","):
        number, _, row_id = item.strip().partition("=")
        if number not in new_rows or row_id not in missing_rows:
            raise SsrError(
                f"--edited-rows has {item!r}, which does not pair a new row of {source.name} with "
                "the id of a stored row that the file lacks. Write it like 7=ID,12=ID, all or none."
            )
        result.matched[new_rows.pop(number)] = missing_rows.pop(row_id)


def _build_error(
    source: SourceFile, candidates: CandidatesByRow, *, is_one_to_one: bool
) -> ValidationError:
    lines = [
        f"{source.name} has no ids, and some new rows may be edits of stored rows that it lacks:"
    ]
    for row, stored_rows in islice(candidates.items(), MAX_LISTED_ROWS):
        choices = " or ".join(f"{item.row_id} {_describe_row(item)}" for item in stored_rows)
        lines.append(f"  row {row.number:d} {_describe_row(row)} may be {choices}")
    if len(candidates) > MAX_LISTED_ROWS:
        lines.append(f"  and {len(candidates) - MAX_LISTED_ROWS:,} more")
    if source.is_possibly_truncated and source.rows[-1] in candidates:
        lines.append(
            "The file may end in mid-row, as it has no final line end. If so, copy it again."
        )
    if is_one_to_one:
        edit_fix = "If all of those are edits", {"edited_rows": "all"}
    else:
        edit_fix = "If some are edits, pair each with its stored id", {"edited_rows": "ROW=ID,..."}
    return ValidationError(
        "\n".join(lines), ("If they are other submissions", {"edited_rows": "none"}), edit_fix
    )


def _describe_row(row: ExportRow | StoredRow) -> str:
    text, rating = next(iter(row.answers.values()), ("", None))
    return f"({'no rating' if rating is None else rating}, {text[:MAX_EXCERPT_CHARACTERS]!r})"
