"""Recognise a survey tool's header rows, and give each column a unique name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise, zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.markup import strip_label_html
from ssr_ingest.formats.read_context import get_read_context
from ssr_ingest.formats.registry import read_rows, read_variable_labels
from ssr_ingest.formats.table import (
    MAX_HEADER_SEARCH_ROWS,
    NumberedRow,
    Table,
    build_table_with_header,
    normalize_column_name,
)

# What SurveyMonkey writes in the second header row of a question that has one column.
PLACEHOLDER_LABELS = ("", "Response", "Open-Ended Response")
QUALTRICS_TAGS = {"start_date", "end_date", "response_id", "finished"}
# A header row has at least this share of the non-empty cells of the fullest row.
MIN_HEADER_FILL_RATIO = 0.6
MAX_LISTED_COLUMNS = 60
LABEL_STRIP_CHARACTERS = " .?:-\"'"

type SurveyTool = Literal["Qualtrics", "SurveyMonkey"]
# A rating can be exported as one column per scale point. This maps a virtual column for the whole
# rating to those columns and their labels.
type OneHotGroups = dict[ExportColumn, dict[ExportColumn, str]]


class HeaderLayout(NamedTuple):
    """The tool that wrote a file, and which rows are its header."""

    tool: SurveyTool | None
    start_index: int
    row_count: int


@dataclass(frozen=True)
class ExportColumn:
    """One column of an export."""

    # Counted from 1.
    position: int
    # Unique in the file.
    name: str
    # The question's wording.
    title: str
    # The normalized header cells, any of which selects the column.
    aliases: frozenset[str]
    # The name as the file has it, which other columns may share.
    raw_name: str
    # The last unique title before this column, if several tags share this column's title.
    preceding_title: str = ""

    @property
    def header(self) -> str:
        """The string that a definition stores for this column.

        It includes the title, since a tag such as Q2 can be reassigned to another question.
        """
        if self.title in self.name:
            return self.name
        suffix = f" (after {self.preceding_title})" if self.preceding_title else ""
        return f"{self.name}: {self.title}{suffix}"

    @property
    def header_point_labels(self) -> list[str]:
        """The labels in a title such as "(1 = poor, 5 = good)", as cells such as "1 - poor"."""
        matches = re.findall(r"\b(\d\d?) ?(?:=|is|being|means) ?([^\d,;()]+)", self.title)
        return [
            f"{point} - {re.sub(r' (and|to)$', '', label.strip(LABEL_STRIP_CHARACTERS))}"
            for point, label in matches
        ]


@dataclass(frozen=True)
class SurveyExport:
    """An export's data rows, with the columns that its header rows describe."""

    table: Table
    columns: list[ExportColumn]
    tool: SurveyTool | None
    one_hot_groups: OneHotGroups
    # The number of the file's data rows that are not in `table`, by reason.
    exclusions: Counter[str] = field(default_factory=Counter)

    def get_cells(self, column: ExportColumn) -> list[str]:
        """Return one cell per row. A one-hot group's non-empty cells are joined with " | "."""
        if column not in self.one_hot_groups:
            return [row[column.position - 1] for row in self.table.rows]
        labels_by_member = self.one_hot_groups[column]
        return [
            " | ".join(
                # A bare number needs its column's label to show the scale's direction.
                f"{cell} - {label}" if cell.isdecimal() and cell != label else cell
                for member, label in labels_by_member.items()
                if (cell := row[member.position - 1])
            )
            for row in self.table.rows
        ]

    def exclude_rows(self, reasons: Sequence[str | None]) -> SurveyExport:
        """Drop and count each row that has a reason, a short label such as `preview`."""
        indexes = [index for index, reason in enumerate(reasons) if reason is None]
        exclusions = self.exclusions + Counter(filter(None, reasons))
        return replace(self, table=self.table.select_rows(indexes), exclusions=exclusions)

    @property
    def named_columns(self) -> list[ExportColumn]:
        """The columns that have a name, in file order, with each one-hot group as one column."""
        members = {member for group in self.one_hot_groups.values() for member in group}
        ungrouped = [column for column in self.columns if column.name and column not in members]
        return sorted([*ungrouped, *self.one_hot_groups], key=lambda column: column.position)

    @property
    def preceding_columns(self) -> dict[ExportColumn, ExportColumn]:
        """The named column before each named column."""
        return {column: preceding for preceding, column in pairwise(self.named_columns)}

    def find_column(self, selector: str, *, is_rating: bool = False) -> ExportColumn:
        """Return the one column that `selector` names: by position, name or any header cell.

        With `is_rating`, a member of a one-hot group selects the whole group.
        """
        if self.is_position(selector):
            matches = [self.columns[int(selector) - 1]]
        else:
            key = normalize_header(selector)
            candidates = [*self.one_hot_groups, *self.columns]
            matches = (
                [column for column in candidates if selector in (column.name, column.header)]
                or [column for column in candidates if key == normalize_header(column.header)]
                or [column for column in self.one_hot_groups if key in column.aliases]
                or [column for column in self.columns if key in column.aliases]
            )
        if len(matches) != 1:
            problem = "several columns" if matches else "no column"
            raise SsrError(
                f"{self.table.path} has {problem} named {selector!r}. Name one by its position:\n"
                + format_column_list(matches or self.named_columns)
            )
        if is_rating:
            for group_column, members in self.one_hot_groups.items():
                if matches[0] in members:
                    return group_column
        return matches[0]

    def is_position(self, selector: str) -> bool:
        return selector.isdecimal() and 1 <= int(selector) <= len(self.columns)


def normalize_header(header: str) -> str:
    """Return the key by which headers are compared. One such as "#" is its own key."""
    return normalize_column_name(strip_label_html(header)) or header


def format_column_list(columns: Sequence[ExportColumn], max_count: int = MAX_LISTED_COLUMNS) -> str:
    """List the position and header of up to `max_count` columns, one per line."""
    lines = [f"  {column.position:>3}  {column.header[:110]}" for column in columns[:max_count]]
    if len(columns) > max_count:
        lines.append(f"  and {len(columns) - max_count:,} more")
    return "\n".join(lines)


def read_export(path: Path, expected_headers: Sequence[str] = ()) -> SurveyExport:
    """Read the export at `path`. `expected_headers` help to locate its header row."""
    keys = [normalize_column_name(header) for header in expected_headers if not header.isdecimal()]
    rows = read_rows(path, keys)
    if not rows:
        raise SsrError(f"{path} is empty.")
    tool, start_index, header_row_count = _detect_layout(rows, keys)
    if start_index:
        get_read_context().add_note(
            f"The header is in row {rows[start_index][0]}. The rows above it are not loaded."
        )
    header_rows = [cells for _, cells in rows[start_index : start_index + header_row_count]]
    width = max(map(len, header_rows))
    names, *other_rows = (
        [*map(strip_label_html, cells), *[""] * (width - len(cells))] for cells in header_rows
    )
    if variable_labels := read_variable_labels(path):
        labels = [strip_label_html(label) for label in variable_labels]
    else:
        labels = other_rows[0] if other_rows else [""] * width
    is_grouped = tool == "SurveyMonkey"
    columns = _build_columns(names, labels, is_grouped=is_grouped)
    table = build_table_with_header(
        path,
        [column.name for column in columns],
        rows[start_index:],
        header_row_count,
        min_cell_count=0,
    )
    one_hot_groups = _find_one_hot_groups(table, columns, names, labels) if is_grouped else {}
    return SurveyExport(table, columns, tool, one_hot_groups)


def _detect_layout(rows: list[NumberedRow], expected_keys: list[str]) -> HeaderLayout:
    leading_rows = [cells for _, cells in rows[:MAX_HEADER_SEARCH_ROWS]]
    padded_rows = [*leading_rows, [], []]
    for index in range(len(leading_rows)):
        first_row, second_row, third_row = padded_rows[index : index + 3]
        if any(re.match(r"\{\W*ImportId\W", cell) for cell in third_row):
            return HeaderLayout("Qualtrics", index, 3)
        if _is_two_row_qualtrics_header(first_row, second_row):
            return HeaderLayout("Qualtrics", index, 2)
        if _is_surveymonkey_header(first_row, second_row):
            return HeaderLayout("SurveyMonkey", index, 2)
    return HeaderLayout(None, _find_header_index(rows[:MAX_HEADER_SEARCH_ROWS], expected_keys), 1)


def _is_two_row_qualtrics_header(first_row: list[str], second_row: list[str]) -> bool:
    if first_row[:2] == ["V1", "V2"] and "response_id" in map(normalize_column_name, second_row):
        return True  # The legacy format.
    # Under these tags a data row has digits, and a header row in any language has none.
    cells = [
        cell
        for tag, cell in zip(first_row, second_row, strict=False)
        if normalize_column_name(tag) in QUALTRICS_TAGS
    ]
    tags = QUALTRICS_TAGS & set(map(normalize_column_name, first_row))
    return len(tags) > 1 and len(cells) > 1 and all(re.fullmatch(r"\D+", cell) for cell in cells)


def _is_surveymonkey_header(first_row: list[str], second_row: list[str]) -> bool:
    if not second_row:
        return False
    cell_pairs = list(zip_longest(first_row, second_row, fillvalue=""))
    # A title above a one-row header is one cell. Questions above their labels are several.
    has_several_questions = sum(map(bool, first_row)) > 1
    if "Open-Ended Response" in second_row:
        return bool(first_row[0]) or has_several_questions or second_row[0] in PLACEHOLDER_LABELS
    has_marker = "Response" in second_row or "collector_id" in map(normalize_column_name, first_row)
    if not second_row[0]:
        return has_marker and (bool(first_row[0]) or has_several_questions)
    # The id columns were deleted. A question's later columns have only a label.
    return (
        second_row[0] == "Response"
        and has_several_questions
        and any(label and not question for question, label in cell_pairs)
        and all(question for question, label in cell_pairs if label == "Response")
    )


def _find_header_index(leading_rows: list[NumberedRow], expected_keys: list[str]) -> int:
    """Return the index of a one-row header, which title rows may precede."""
    rows = [cells for _, cells in leading_rows]
    widths = [max(position for position, cell in enumerate(row, 1) if cell) for row in rows]
    is_single_column = max(widths) == 1
    for index, row in enumerate(rows):
        has_expected_key = any(normalize_column_name(cell) in expected_keys for cell in row)
        if has_expected_key and (widths[index] > 1 or is_single_column):
            return index
    # Above a single column, a title can be detected only by the blank row after it.
    if is_single_column and len(rows) > 2:
        first_number, second_number, third_number = (number for number, _ in leading_rows[:3])
        if second_number - first_number > 1 and third_number - second_number == 1:
            return 1
    # Otherwise a title row has few non-empty cells.
    cell_counts = [sum(map(bool, row)) for row in rows]
    min_cell_count = MIN_HEADER_FILL_RATIO * max(cell_counts)
    return next(index for index, count in enumerate(cell_counts) if count >= min_cell_count)


def _build_columns(names: list[str], labels: list[str], *, is_grouped: bool) -> list[ExportColumn]:
    """Build the columns from the first header row, `names`, and the second, `labels`."""
    columns, group_name = [], ""
    for position, (first_cell, label) in enumerate(zip(names, labels, strict=True), 1):
        name, title, aliases = first_cell or label, label or first_cell, {first_cell, label}
        if is_grouped:
            # A question is named once, above the first of its columns.
            group_name = first_cell or group_name
            name = title = group_name if label in PLACEHOLDER_LABELS else f"{group_name} {label}"
            aliases = {name, first_cell, label} - set(PLACEHOLDER_LABELS)
        keys = frozenset(normalize_header(alias) for alias in aliases if alias)
        columns.append(ExportColumn(position, name, title, keys, name))
    return _deduplicate_names(_add_preceding_titles(columns))


def _add_preceding_titles(columns: list[ExportColumn]) -> list[ExportColumn]:
    """Set `preceding_title` on each tagged column whose title is repeated."""
    title_counts = Counter(column.title for column in columns)
    preceding_title = "the start"
    for index, column in enumerate(columns):
        if title_counts[column.title] == 1:
            preceding_title = column.title
        elif column.title != column.name:
            columns[index] = replace(column, preceding_title=preceding_title)
    return columns


def _deduplicate_names(columns: list[ExportColumn]) -> list[ExportColumn]:
    """Suffix each repeated name with the last unique name before it.

    Unlike a position or a count, that suffix is stable when a rating and its follow-up move.
    """
    name_counts = Counter(column.name for column in columns)
    occurrences = Counter[str]()
    preceding_name = "the start"
    for index, column in enumerate(columns):
        if name_counts[column.name] == 1:
            preceding_name = column.name
        elif column.name:
            name = f"{column.name} (after {preceding_name})"
            occurrences.update([name, column.name])
            # Format 1 stored a repeated name with its occurrence number.
            numbered_alias = normalize_header(f"{column.name} #{occurrences[column.name]}")
            if occurrences[name] > 1:
                name += f" #{occurrences[name]}"
            columns[index] = replace(column, name=name, aliases=column.aliases | {numbered_alias})
    return columns


def _find_one_hot_groups(
    table: Table, columns: list[ExportColumn], names: list[str], labels: list[str]
) -> OneHotGroups:
    """Find the ratings that SurveyMonkey exported as one column per point, filled if selected."""

    def is_scale_point(column: ExportColumn) -> bool:
        label = labels[column.position - 1]
        cells = {row[column.position - 1] for row in table.rows}
        codes = {strip_label_html(cell) for cell in cells} - {"", label}
        return label not in PLACEHOLDER_LABELS and len(codes) < 2 and all(map(str.isdecimal, codes))

    one_hot_groups: OneHotGroups = {}
    # Columns belong to one question until the first header row names another.
    question_numbers = list(accumulate(1 if name else 0 for name in names))
    for _, group in groupby(columns, lambda column: question_numbers[column.position - 1]):
        question_columns = list(group)
        name = names[question_columns[0].position - 1]
        members = [column for column in question_columns if is_scale_point(column)]
        if len(members) > 2 and all(column.name != name for column in question_columns):
            aliases = frozenset({normalize_header(name)})
            group_column = ExportColumn(members[0].position, name, name, aliases, name)
            one_hot_groups[group_column] = {
                member: labels[member.position - 1] for member in members
            }
    return one_hot_groups
