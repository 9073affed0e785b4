"""Open an export as its survey's definition describes: header row, encoding, shape and filter."""

from pathlib import Path

from ssr_ingest.formats.decoding import override_encoding
from ssr_ingest.surveys.columns import list_column_specs
from ssr_ingest.surveys.definition import SurveyDefinition
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.layouts import SurveyExport, read_export
from ssr_ingest.surveys.long_format import (
    MAX_SAMPLED_ROWS,
    list_long_selectors,
    resolve_long_columns,
    validate_not_long,
)
from ssr_ingest.surveys.pivot import pivot_export
from ssr_ingest.surveys.row_filter import (
    apply_conditions,
    resolve_conditions,
    validate_condition_values,
)
from ssr_ingest.surveys.statuses import exclude_by_status


def open_export(
    path: Path, definition: SurveyDefinition, options: LoadOptions, notes: list[str]
) -> SurveyExport:
    """Read the export at `path` with one row per submission.

    The rows that their status or the row filter excludes are dropped and counted.
    """
    with override_encoding(options.encoding or definition.encoding):
        if selectors := list_long_selectors(definition, options):
            export = read_export(path, selectors)
            export = pivot_export(export, resolve_long_columns(export, selectors, options), notes)
        else:
            export = _read_wide_export(path, definition, options)
    conditions = resolve_conditions(export, definition, options)
    validate_condition_values(export, conditions, definition)
    return apply_conditions(exclude_by_status(export, conditions, notes), conditions, notes)


def _read_wide_export(
    path: Path, definition: SurveyDefinition, options: LoadOptions
) -> SurveyExport:
    """Read an export that is expected to have one row per submission, and reject a long one."""
    text_headers = [question["text"] for question in options.questions]
    for spec in list_column_specs(definition):
        if spec.role[0] == "text":
            text_headers += spec.headers
    export = read_export(path, [header.partition(" (after ")[0] for header in text_headers])
    if options.long:
        return export
    # In a long file, the search for a text column's header finds a data row with that question.
    if text_headers and _has_header_cell_in_rows(export):
        validate_not_long(read_export(path), options)
    elif not definition.active_questions:
        validate_not_long(export, options)
    return export


def _has_header_cell_in_rows(export: SurveyExport) -> bool:
    return any(
        name and name == cell
        for row in export.table.rows[:MAX_SAMPLED_ROWS]
        for name, cell in zip(export.table.header, row, strict=True)
    )
