"""Find the sheets that share a header, and read their rows in one column order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from ssr_ingest.formats import limits
from ssr_ingest.formats.sheets import SHEET_ROW_STRIDE, Sheet, pad_row, trim_row
from ssr_ingest.formats.table import (
    NumberedRow,
    count_matching_columns,
    find_header,
    normalize_column_name,
)

# A header row has at least this share of the non-empty cells of the fullest row.
MIN_HEADER_FILL_RATIO = 0.6


def find_shared_headers(
    main_sheet: Sheet, sheets: list[Sheet], expected_columns: Sequence[str]
) -> dict[Sheet, NumberedRow]:
    """Return the header row of each of `sheets` that has the columns of `main_sheet`."""
    rows = main_sheet.leading_rows
    cell_counts = [sum(map(bool, cells)) for _, cells in rows]
    # A title can repeat a column's name, but it has one cell.
    wide_rows = [row for row, count in zip(rows, cell_counts, strict=True) if count > 1] or rows
    if count_matching_columns(wide_rows, expected_columns):
        _, main_header = wide_rows[find_header(wide_rows, expected_columns)[0]]
    else:
        min_count = MIN_HEADER_FILL_RATIO * max(cell_counts)
        main_header = next(cells for _, cells in rows if sum(map(bool, cells)) >= min_count)
    main_names = _normalize_names(main_header)
    headers = {}
    for sheet in sheets:
        for row in sheet.leading_rows:
            if _has_same_columns(_normalize_names(row[1]), main_names):
                headers[sheet] = row
                break
    return headers


def _has_same_columns(names: list[str], other_names: list[str]) -> bool:
    """Return whether two headers are equal, or have the same unique names in another order."""
    sorted_names = sorted(filter(None, names))
    is_unique = len(set(sorted_names)) == len(sorted_names)
    return names == other_names or (is_unique and sorted_names == sorted(filter(None, other_names)))


def read_sheets(
    path: Path, headers: dict[Sheet, NumberedRow]
) -> tuple[list[NumberedRow], dict[Sheet, list[NumberedRow]]]:
    """Return the first sheet's rows down to its header, and each sheet's rows below its header."""
    first_sheet, first_header = next(iter(headers.items()))
    header_rows: list[NumberedRow] = [
        (first_sheet.create_row_number(row_number), cells)
        for row_number, cells in first_sheet.leading_rows
        if row_number <= first_header[0]
    ]
    rows = chain.from_iterable(
        _iter_data_rows(path, sheet, header, first_header[1]) for sheet, header in headers.items()
    )
    rows_by_position = defaultdict(list)
    for row_number, cells in limits.iter_validated_rows(path, rows):
        if cells:
            rows_by_position[row_number // SHEET_ROW_STRIDE].append((row_number, cells))
    return header_rows, {sheet: rows_by_position[sheet.position] for sheet in headers}


def _iter_data_rows(
    path: Path, sheet: Sheet, header: NumberedRow, target_header: list[str]
) -> Iterator[NumberedRow]:
    """Yield the rows of `sheet` below `header`, in the column order of `target_header`."""
    header_number, header_cells = header
    names, target_names = _normalize_names(header_cells), _normalize_names(target_header)
    location = f"{path}: the sheet {sheet.name!r}"
    for row_number, cells in islice(sheet.iter_rows(), header_number, None):
        if cells:
            limits.validate_limit(location, row_number, SHEET_ROW_STRIDE - 1, "rows")
            if names != target_names:
                cells = _reorder_row(cells, names, target_names)
            cells = pad_row(trim_row(cells), len(target_header))
        yield sheet.create_row_number(row_number), cells


def _reorder_row(cells: list[str], names: list[str], target_names: list[str]) -> list[str]:
    """Put `cells`, which are under `names`, in the order of `target_names`.

    A value with no name goes after the last column, where it makes the row invalid.
    """
    cells_by_name = {name: cell for name, cell in zip(names, cells, strict=False) if name}
    unnamed_cells = [cell for name, cell in zip_longest(names, cells) if cell and not name]
    return [cells_by_name.get(name, "") for name in target_names] + unnamed_cells


def find_copied_sheets(data_rows: dict[Sheet, list[NumberedRow]]) -> dict[Sheet, Sheet]:
    """Map each sheet whose rows are all in one other sheet, such as a filtered copy, to that one.

    A single equal row can be a coincidence, so a copy has at least two distinct rows.
    """
    originals = {}
    row_sets: dict[Sheet, set[tuple[str, ...]]] = {}
    for sheet in sorted(data_rows, key=lambda sheet: -len(data_rows[sheet])):
        row_set = {tuple(cells) for _, cells in data_rows[sheet]}
        supersets = [other for other, other_set in row_sets.items() if row_set <= other_set]
        if supersets and len(row_set) > 1:
            originals[sheet] = supersets[0]
        else:
            row_sets[sheet] = row_set
    return originals


def _normalize_names(header: list[str]) -> list[str]:
    return trim_row([normalize_column_name(cell) or cell for cell in header])
