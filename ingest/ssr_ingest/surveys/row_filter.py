"""Parse the conditions of --where, and exclude the rows of an export that do not meet them."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass

from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.formats.markup import strip_label_html
from ssr_ingest.formats.table import clean_cell
from ssr_ingest.surveys.definition import SurveyDefinition
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport, format_column_list

MAX_LISTED_VALUES = 20
MAX_LISTED_VALUE_CHARACTERS = 60


@dataclass(frozen=True)
class RowCondition:
    """COLUMN=VALUE, or COLUMN!=VALUE if `is_negated`."""

    column: ExportColumn
    value: str
    is_negated: bool

    def __str__(self) -> str:
        return f"{self.column.header}{'!=' if self.is_negated else '='}{self.value}"


def resolve_conditions(
    export: SurveyExport, definition: SurveyDefinition, options: LoadOptions
) -> list[RowCondition]:
    """Return the conditions of --where if it is set, or else those of `definition`."""
    if options.where:
        texts = dict.fromkeys(text for text in options.where if text != "none")
        return [parse_condition(export, text) for text in texts]
    try:
        return [parse_condition(export, text) for text in definition.where]
    except SsrError as error:
        raise ValidationError(
            f"{error}\nThe survey's filter is {', '.join(definition.where)}. If a column was "
            "renamed, give the whole filter again with --where.",
            ("To load every row, of later files too", {"where": ["none"]}),
        ) from None


def parse_condition(export: SurveyExport, text: str) -> RowCondition:
    """Split `text` at the first operator that follows a column's name, which may contain `=`."""
    operators = list(re.finditer(r"!=|==?", text))
    if not operators:
        raise SsrError(f"--where is {text!r}. Write it like COLUMN=VALUE or COLUMN!=VALUE.")
    for operator in operators:
        with suppress(SsrError):
            column = export.find_column(text[: operator.start()].strip())
            return RowCondition(column, clean_cell(text[operator.end() :]), operator[0] == "!=")
    raise SsrError(
        f"{export.table.path}: the condition {text!r} does not name exactly one column. "
        f"The columns are:\n{format_column_list(export.named_columns)}"
    )


def validate_condition_values(
    export: SurveyExport, conditions: list[RowCondition], definition: SurveyDefinition
) -> None:
    """Reject a new condition whose value no row has, since it is probably mistyped."""
    for condition in conditions:
        if not condition.value or str(condition) in definition.where:
            continue
        cells = export.get_cells(condition.column)
        if cells and _normalize_value(condition.value) not in map(_normalize_value, set(cells)):
            raise SsrError(
                f"{export.table.path}: --where has the value {condition.value!r}, which no row has "
                f"in {condition.column.name!r}. Its values are: {_format_values(cells)}."
            )


def apply_conditions(
    export: SurveyExport, conditions: list[RowCondition], notes: list[str]
) -> SurveyExport:
    """Keep the rows that have one of each column's `=` values, and none of its `!=` values."""
    values_by_test = defaultdict[tuple[ExportColumn, bool], set[str]](set)
    for condition in conditions:
        test = condition.column, condition.is_negated
        values_by_test[test].add(_normalize_value(condition.value))
    for (column, is_negated), values in values_by_test.items():
        cells = export.get_cells(column)
        kept_cells = {
            cell for cell in set(cells) if (_normalize_value(cell) in values) != is_negated
        }
        if cells and not kept_cells:
            notes.append(
                f"No row meets the filter on {column.name!r}. Its values are: "
                f"{_format_values(cells)}."
            )
        export = export.exclude_rows([None if cell in kept_cells else "filtered" for cell in cells])
    return export


def _normalize_value(value: str) -> str:
    """Return the key by which values are compared, which re-saving a file does not change."""
    if integer := re.fullmatch(r"(\d+)(\.0+)?", value):
        return integer[1].lstrip("0") or "0"
    return " ".join((strip_label_html(value) if "</" in value else value).casefold().split())


def _format_values(cells: list[str]) -> str:
    """List the most frequent of `cells`, with their counts."""
    counts = Counter(cells)
    items = [
        f"{value[:MAX_LISTED_VALUE_CHARACTERS]!r} ({count:,})"
        for value, count in counts.most_common(MAX_LISTED_VALUES)
    ]
    if len(counts) > MAX_LISTED_VALUES:
        items.append(f"and {len(counts) - MAX_LISTED_VALUES:,} more")
    return ", ".join(items)
