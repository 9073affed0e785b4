"""Match the rows of an export to stored rows, and store those that are new or corrected."""

from collections import Counter

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.ages import find_outdated_rows, is_file_older
from ssr_ingest.identity.by_content import match_by_content
from ssr_ingest.identity.by_id import match_by_id
from ssr_ingest.identity.fingerprints import hash_row_id
from ssr_ingest.identity.format_1 import adapt_format_1_rows
from ssr_ingest.identity.other_surveys import find_rows_erased_elsewhere
from ssr_ingest.identity.rows import ExportRow, MatchResult, SourceFile
from ssr_ingest.identity.stored_rows import (
    fetch_id_keys,
    fetch_last_response_times,
    fetch_stored_rows,
    record_export_rows,
)
from ssr_ingest.loading.damaged_files import (
    find_resumed_batch_id,
    validate_columns_not_emptied,
    validate_not_truncated,
    validate_ratings_not_recoded,
)
from ssr_ingest.loading.row_ids import (
    add_row_evidence,
    classify_id_column,
    find_modified_time_column,
    read_row_ids,
)
from ssr_ingest.storage.database import Record
from ssr_ingest.storage.row_counts import RowCounts
from ssr_ingest.storage.versions import RESPONDENT_KEY_SQL, find_erased_ids
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.export_responses import ExportResponses, RowAssignments
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.metadata import TIME_KEYS, find_column_by_keys


def store_export_rows(
    writer: BatchWriter,
    batch: InputBatch,
    options: LoadOptions,
    export_responses: ExportResponses,
    previous_batches: list[Record],
) -> None:
    """Write the new and corrected rows. `previous_batches` are the survey's, oldest first."""
    connection, survey_id = writer.connection, writer.survey_id
    export_responses, row_ids = read_row_ids(writer, export_responses)
    add_row_evidence(export_responses)
    definition, export = export_responses.definition, export_responses.export
    previous_path = previous_batches[-1]["source_path"] if previous_batches else None
    source = SourceFile(
        str(export.table.path),
        export_responses.rows,
        writer.file_metadata["layout_key"],
        batch.modified_at,
        definition.files,
        is_file_mode_explicit=bool(options.files),
        is_loaded=any(record["content_hash"] == batch.content_hash for record in previous_batches),
        is_possibly_truncated=bool(writer.file_metadata["cut_size"]),
        age=options.file_is,
        erased_row_numbers=options.erased_row_numbers,
        edited_rows=options.edited_rows,
        wave=options.wave,
        is_rewritten=str(batch.path) == previous_path,
    )
    match_result = _match_rows(writer, batch, source, export_responses, row_ids, previous_batches)
    if not batch.has_explicit_survey_id and options.questions and not match_result.matched:
        _validate_no_name_collision(batch, previous_batches)
    respondent_ids = export_responses.get_cells("respondent") or row_ids or []
    match_result.erased |= _find_erased_rows(writer, source, match_result, respondent_ids)
    if erased_elsewhere := find_rows_erased_elsewhere(connection, survey_id, source.rows, row_ids):
        if not batch.has_explicit_survey_id and not previous_batches:
            raise _build_renamed_file_error(batch, next(iter(erased_elsewhere.values())))
        match_result.erased |= erased_elsewhere.keys() - match_result.matched.keys()

    assignments = _assign_row_ids(writer, source, match_result, row_ids)
    replaced_ids = [question.id for question in definition.questions if question.replaced_by]
    last_times = fetch_last_response_times(connection, survey_id, replaced_ids)
    responses = export_responses.build_responses(assignments, last_times, writer.result.notes)
    if source.rows and not options.file_is:
        validate_columns_not_emptied(source, match_result, responses)
        # Options passed with an already loaded file are intended to change how it is parsed.
        if not (options.correct or source.is_loaded):
            validate_ratings_not_recoded(source, match_result, export_responses)
        if source.is_possibly_truncated:
            validate_not_truncated(source, match_result, responses)
    writer.write_responses(responses)
    writer.result.row_counts = _count_rows(writer, source, match_result, export.exclusions)

    # An id shows nothing about missing rows, since a file may hold only new and corrected ones.
    missing_rows = [
        row for row in match_result.missing if row_ids is None and not is_file_older(source, row)
    ]
    recorded_ids: dict[ExportRow, str | None] = {
        row: row_id for row, (row_id, _) in assignments.items()
    } | dict.fromkeys(match_result.erased)
    record_export_rows(
        connection, survey_id, writer.batch_id, source, recorded_ids, match_result, missing_rows
    )
    if missing_count := sum(not row.is_erased for row in missing_rows):
        writer.result.notes.append(
            f"{missing_count:,} stored rows are no longer in the file, and are kept."
        )


def _match_rows(
    writer: BatchWriter,
    batch: InputBatch,
    source: SourceFile,
    export_responses: ExportResponses,
    row_ids: list[str] | None,
    previous_batches: list[Record],
) -> MatchResult:
    connection, survey_id = writer.connection, writer.survey_id
    definition, export = export_responses.definition, export_responses.export
    question_ids = [question.id for question in definition.questions if question.text]
    stored_rows = fetch_stored_rows(connection, survey_id, question_ids, row_ids)
    if row_ids is not None:
        column, time_column = (export_responses.columns.get((role, "")) for role in ("id", "date"))
        assert column
        result = match_by_id(
            source,
            row_ids,
            stored_rows,
            column.name,
            classify_id_column(column, is_confirmed=definition.is_id_confirmed),
            has_submission_times=time_column != find_modified_time_column(export),
        )
    else:
        # Only batches that format 1 loaded have no `modified_at`.
        if any(record["modified_at"] is None for record in previous_batches):
            time_column = find_column_by_keys(export, TIME_KEYS)
            source, stored_rows = adapt_format_1_rows(
                connection,
                survey_id,
                source,
                stored_rows,
                first_question_id=question_ids[0],
                time_cells=export.get_cells(time_column) if time_column else None,
            )
        resumed_batch_id = find_resumed_batch_id(batch, export.table.path, previous_batches)
        result = match_by_content(source, stored_rows, resumed_batch_id)
    result.outdated = find_outdated_rows(source, result)
    return result


def _find_erased_rows(
    writer: BatchWriter, source: SourceFile, match_result: MatchResult, respondent_ids: list[str]
) -> set[ExportRow]:
    """Return the rows that match an erased row, belong to an erased id, or are named as erased."""
    erased_ids = find_erased_ids(
        writer.connection, RESPONDENT_KEY_SQL, writer.survey_id, respondent_ids
    )
    return {
        row
        for index, row in enumerate(source.rows)
        if (row in match_result.matched and match_result.matched[row].is_erased)
        or row.number in (source.erased_row_numbers or ())
        or (erased_ids and respondent_ids[index] in erased_ids)
    }


def _assign_row_ids(
    writer: BatchWriter, source: SourceFile, match_result: MatchResult, row_ids: list[str] | None
) -> RowAssignments:
    """Return the rows to store, each with its id.

    If `row_ids` is None, a new row gets an unused id from its fingerprint and an occurrence count.
    """
    used_id_keys = set() if row_ids else fetch_id_keys(writer.connection, writer.survey_id)
    assignments: RowAssignments = {}
    occurrence_counts = Counter[int]()
    for index, row in enumerate(source.rows):
        if row in match_result.erased or row in match_result.outdated:
            continue
        stored_row = match_result.matched.get(row)
        row_id = stored_row.row_id if stored_row else row_ids[index] if row_ids else None
        while not row_id or (not stored_row and hash_row_id(row_id) in used_id_keys):
            occurrence_counts[row.content] += 1
            row_id = f"{row.content:016x}-{occurrence_counts[row.content]}"
        assignments[row] = row_id, stored_row
    return assignments


def _count_rows(
    writer: BatchWriter, source: SourceFile, match_result: MatchResult, exclusions: Counter[str]
) -> RowCounts:
    """Count the file's rows by what was written. A row that was lost would be in no category."""
    written_numbers = writer.fetch_written_rows()
    counts = RowCounts(len(source.rows) + exclusions.total(), exclusions=exclusions.copy())
    for row in source.rows:
        stored_row = match_result.matched.get(row)
        if row in match_result.erased:
            counts.erased_row_count += 1
        elif stored_row is None:
            counts.new_row_count += row.number in written_numbers
        elif row.number in written_numbers:
            counts.corrected_row_count += 1
        elif row in match_result.outdated and stored_row.is_changed_by(row):
            counts.exclusions["older than the stored row"] += 1
        else:
            counts.unchanged_row_count += 1
    if "older than the stored row" in counts.exclusions:
        writer.result.notes.append("To take the values of older rows, add --file-is newer.")
    return counts


def _validate_no_name_collision(batch: InputBatch, previous_batches: list[Record]) -> None:
    """Reject a file that has only its name in common with an existing survey.

    Many tools name every download export.csv, so the name does not identify the survey.
    """
    previous_paths = [record["source_path"] for record in previous_batches]
    if previous_paths and str(batch.path) not in previous_paths:
        raise ValidationError(
            f"{batch.path} has the name of the survey {batch.survey_id!r}, which came from "
            f"{previous_paths[0]} and shares no row with it. If it is another survey, give "
            "it a name of its own with --survey.",
            ("If it is the same survey", {}),
        )


def _build_renamed_file_error(batch: InputBatch, other_survey_id: str) -> ValidationError:
    return ValidationError(
        f"{batch.path} would start the survey {batch.survey_id!r}, but it has rows that were "
        f"erased from the survey {other_survey_id!r}. Either command leaves those rows out.",
        ("If it is an export of that survey", {"survey": other_survey_id}),
        ("If it is to be a separate survey", {}),
    )
