"""Find the new rows that stand where stored rows are missing from a cumulative file."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile, StoredRow


class Gap(NamedTuple):
    missing_rows: list[StoredRow]
    new_rows: list[ExportRow]
    # Whether matched rows are on both sides. Tools add new rows only at the ends of a file.
    is_enclosed: bool


def find_gaps(source: SourceFile, batch: list[StoredRow], result: MatchResult) -> Iterator[Gap]:
    """Yield each run of `batch` that `source` lacks. A re-sorted file is a single gap."""
    indexes = {result.matched.get(row): index for index, row in enumerate(source.rows)}
    batch = [row for row in batch if row in indexes or not row.is_gone]

    def list_new_rows(start: int, end: int) -> list[ExportRow]:
        return [row for row in source.rows[start:end] if row not in result.matched]

    if not is_increasing([indexes[row] for row in batch if row in indexes]):
        missing_rows = [row for row in batch if row not in indexes]
        yield Gap(missing_rows, list_new_rows(0, len(source.rows)), is_enclosed=False)
        return
    runs = [list(run) for _, run in groupby(batch, indexes.__contains__)]
    for index, run in enumerate(runs):
        if run[0] not in indexes:
            start = indexes[runs[index - 1][-1]] + 1 if index else 0
            end = indexes[runs[index + 1][0]] if index + 1 < len(runs) else len(source.rows)
            yield Gap(run, list_new_rows(start, end), is_enclosed=0 < index < len(runs) - 1)


def is_increasing(numbers: Sequence[int]) -> bool:
    return all(first < second for first, second in pairwise(numbers))
