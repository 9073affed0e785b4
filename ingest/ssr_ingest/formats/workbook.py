"""Select the sheets to read from a workbook in any format, and name the others in a note."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats import limits
from ssr_ingest.formats.read_context import get_read_context
from ssr_ingest.formats.sheet_concatenation import (
    find_copied_sheets,
    find_shared_headers,
    read_sheets,
)
from ssr_ingest.formats.sheets import MAX_SHEETS, Sheet
from ssr_ingest.formats.table import (
    MAX_HEADER_SEARCH_ROWS,
    NumberedRow,
    count_matching_columns,
    format_names,
)


def iter_workbook_rows(
    path: Path, sheets: list[Sheet], expected_columns: Sequence[str]
) -> Iterator[NumberedRow]:
    """Yield the rows of the sheets that the user named, or else of those that share a header.

    That header is the main sheet's: a visible sheet is preferred, then the most
    `expected_columns`, then the most non-blank leading rows. A note names every unread sheet.
    """

    def score_sheet(sheet: Sheet) -> tuple[bool, int, int]:
        rows = [row for row in sheet.leading_rows if row[0] <= MAX_HEADER_SEARCH_ROWS]
        return sheet.is_visible, count_matching_columns(rows, expected_columns), len(rows)

    limits.validate_limit(path, len(sheets), MAX_SHEETS, "sheets")
    named_sheets = _find_named_sheets(path, sheets)
    candidates = named_sheets or [sheet for sheet in sheets if sheet.is_visible] or sheets
    candidates = [sheet for sheet in candidates if sheet.leading_rows]
    if not candidates:
        raise SsrError(f"{path} is empty in the sheets that are read. {_list_choices(sheets)}")
    main_sheet = max(candidates, key=score_sheet)
    headers = find_shared_headers(main_sheet, candidates, expected_columns)
    if named_sheets and (
        other_names := [sheet.name for sheet in candidates if sheet not in headers]
    ):
        raise SsrError(
            f"{path}: the header of the sheet {main_sheet.name!r} differs from that of "
            f"{format_names(other_names)}. Give them the same columns, or load one at a time."
        )

    # With --sheet, the same file can be loaded again for another sheet, so its numbers must differ.
    if len(sheets) == 1 or (len(headers) == 1 and not named_sheets):
        _add_sheet_note(path, sheets, headers, {})
        yield from main_sheet.iter_rows()
        return
    header_rows, data_rows = read_sheets(path, headers)
    yield from header_rows
    originals = {} if named_sheets else find_copied_sheets(data_rows)
    _add_sheet_note(path, sheets, headers, originals)
    for sheet, rows in data_rows.items():
        if sheet not in originals:
            yield from rows


def _find_named_sheets(path: Path, sheets: list[Sheet]) -> list[Sheet]:
    """Return the sheets that --sheet names, ignoring case, in the workbook's order."""
    names_by_key = {name.strip().casefold(): name for name in get_read_context().sheets}
    keys = {sheet: sheet.name.strip().casefold() for sheet in sheets}
    if missing_names := [name for key, name in names_by_key.items() if key not in keys.values()]:
        raise SsrError(
            f"{path} has no sheet named {format_names(missing_names)}. {_list_choices(sheets)}"
        )
    return [sheet for sheet in sheets if keys[sheet] in names_by_key]


def _list_choices(sheets: list[Sheet]) -> str:
    return f"Name one with --sheet: {format_names([sheet.name for sheet in sheets])}."


def _add_sheet_note(
    path: Path,
    sheets: list[Sheet],
    headers: dict[Sheet, NumberedRow],
    originals: dict[Sheet, Sheet],
) -> None:
    """Name the sheets that are read and those that are not, unless there is only one."""
    context = get_read_context()
    read_names, unread_names = [], defaultdict(list)
    for sheet in sheets:
        if sheet in originals:
            unread_names[f"all rows are also in {originals[sheet].name!r}"].append(sheet.name)
        elif sheet in headers:
            read_names.append(sheet.name)
        elif not sheet.is_visible:
            unread_names["hidden"].append(sheet.name)
        elif sheet.leading_rows:
            reason = "not selected" if context.sheets else "different header"
            unread_names[reason].append(sheet.name)
    note = f"{path.name}: sheets read: {format_names(read_names)}."
    if unread_names:
        groups = (f"{format_names(names)} ({reason})" for reason, names in unread_names.items())
        context.add_note(f"{note} Not read: {'; '.join(groups)}. To select sheets, pass --sheet.")
    elif len(read_names) > 1:
        context.add_note(note)
