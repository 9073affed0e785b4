"""Load one export according to its survey's definition."""

import re
import shlex

from ssr_ingest.batches.cells import is_blank
from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import ValidationError
from ssr_ingest.formats.registry import is_possibly_truncated
from ssr_ingest.identity.fingerprints import compute_short_hash
from ssr_ingest.loading.backfill import backfill_segments
from ssr_ingest.loading.definitions import format_definition_notes
from ssr_ingest.loading.directions import DirectionCheck, create_direction_check
from ssr_ingest.loading.rows import store_export_rows
from ssr_ingest.loading.suggested_fixes import restore_text_arguments
from ssr_ingest.loading.weights import validate_weight_consistency
from ssr_ingest.storage.database import fetch_records
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.amendment import DefinitionAmendment
from ssr_ingest.surveys.columns import ColumnsByRole, validate_follow_ups, validate_required_columns
from ssr_ingest.surveys.definition import SurveyDefinition
from ssr_ingest.surveys.definition_store import fetch_definition, store_definition
from ssr_ingest.surveys.export_file import open_export
from ssr_ingest.surveys.export_responses import ExportResponses
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.layouts import SurveyExport
from ssr_ingest.surveys.suggestions import build_suggestion_error, infer_segment_columns

MAX_SUGGESTED_SEGMENT_COUNT = 12


def load_export(
    writer: BatchWriter, batch: InputBatch, options: LoadOptions
) -> DirectionCheck | None:
    """Apply `options` to the survey's definition, and store the rows of the file in `batch`."""
    (path,) = batch.files.values()
    stored_definition = fetch_definition(writer)
    export = open_export(path, stored_definition, options, writer.result.notes)
    if not options.questions and not stored_definition.active_questions:
        raise build_suggestion_error(export)
    try:
        return _store_export(writer, batch, options, export, stored_definition)
    except ValidationError as error:
        restore_text_arguments(error, export, options)
        raise


def _store_export(
    writer: BatchWriter,
    batch: InputBatch,
    options: LoadOptions,
    export: SurveyExport,
    stored_definition: SurveyDefinition,
) -> DirectionCheck | None:
    path, notes = export.table.path, writer.result.notes
    previous_batches = fetch_records(
        writer.connection,
        "from raw.batches where survey_id = ? order by batch_id",
        [batch.survey_id],
    )
    layout_key = compute_short_hash(*(column.header for column in export.columns))
    is_loaded = any(row["content_hash"] == batch.content_hash for row in previous_batches)
    has_previous_layout = is_loaded or (
        bool(previous_batches) and previous_batches[-1]["layout_key"] == layout_key
    )

    definition = stored_definition.model_copy(deep=True)
    custom_anchors = writer.fetch_custom_anchors()
    columns = DefinitionAmendment(
        definition, export, options, custom_anchors, is_loaded, has_previous_layout, notes
    ).apply_options()
    validate_required_columns(export, definition, columns)
    has_question_option = any("question" in question for question in options.questions)
    if stored_definition.active_questions and not has_previous_layout and not has_question_option:
        validate_follow_ups(export, columns)
    export = _select_response_rows(export, columns)
    store_definition(writer, definition)

    writer.file_metadata = {
        "layout_key": layout_key,
        "cut_size": path.stat().st_size if is_possibly_truncated(path) else None,
        "titles": {
            name: column.title for (role, name), column in columns.items() if role == "segment"
        },
    }
    stored_question_ids = frozenset(question.id for question in stored_definition.questions)
    export_responses = ExportResponses(export, definition, columns, stored_question_ids)
    store_export_rows(writer, batch, options, export_responses, previous_batches)
    writer.validate_stored_references(path)
    if not options.mix_weights:
        validate_weight_consistency(writer, path, has_weights=("weight", "") in columns)

    # Sample before the backfill, which rewrites earlier responses under this batch id.
    checked_ids = {
        question.id for question in definition.active_questions if question.is_direction_checked
    }
    direction_check = create_direction_check(writer, batch, options, checked_ids, export_responses)
    # Parsing the rows may have set the definition's `date_order`.
    store_definition(writer, definition)
    backfill_segments(writer, stored_definition, definition)

    if not stored_definition.active_questions:
        notes += format_definition_notes(definition)
    if not has_previous_layout:
        _suggest_segments(export, columns, notes)
    return direction_check


def _select_response_rows(export: SurveyExport, columns: ColumnsByRole) -> SurveyExport:
    """Drop the rows that are empty in all `columns`, such as a row of units, if rows have times.

    If most rows have a time, a time cell without digits marks a total or a footer, and is an error.
    """
    times = export.get_cells(columns["date", ""]) if ("date", "") in columns else []
    text_indexes = [
        index for index, time in enumerate(times) if time and not re.search(r"\d", time)
    ]
    invalid_indexes = [
        index for index in text_indexes if not is_blank(times[index]) and "[" not in times[index]
    ]
    if invalid_indexes and len(text_indexes) < len(times) / 2:
        index = invalid_indexes[0]
        raise export.table.make_row_error(
            index, f"its time is {times[index]!r}. If the row is not a response, remove it."
        )
    if not any(times):
        return export
    rows = zip(*map(export.get_cells, columns.values()), strict=True)
    return export.exclude_rows([None if set(cells) - {"", "-"} else "empty" for cells in rows])


def _suggest_segments(export: SurveyExport, columns: ColumnsByRole, notes: list[str]) -> None:
    candidates = [
        column for column in infer_segment_columns(export) if column not in columns.values()
    ][:MAX_SUGGESTED_SEGMENT_COUNT]
    if candidates:
        arguments = shlex.join(word for column in candidates for word in ("--keep", column.name))
        notes.append(f"No other column is stored. To segment by a likely one, add: {arguments}")
