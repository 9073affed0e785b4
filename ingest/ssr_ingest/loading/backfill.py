"""Backfill the values of newly added segments into a survey's stored responses."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.read_context import open_read_context
from ssr_ingest.identity.format_1 import ROW_ID_SQL
from ssr_ingest.storage.database import Record, fetch_records
from ssr_ingest.storage.versions import rows_to_columns
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.columns import find_columns
from ssr_ingest.surveys.definition import WAVE_DATE_SEGMENT, SurveyDefinition
from ssr_ingest.surveys.export_file import open_export
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.segments import read_segment_values, serialize_attributes

# A format 1 response has no row in raw.export_rows, so its own batch and row number are used.
BACKFILL_RESPONSES_SQL = f"""
    select
        responses.* exclude (survey_id, text_key, first_batch_id, row_key, batch_id, replaced_in),
        coalesce(seen_in, responses.batch_id) as last_batch_id,
        coalesce(export_rows.source_row, responses.source_row) as last_row_number
    from raw.responses
    left join raw.export_rows
        on export_rows.survey_id = $1 and export_rows.replaced_in is null and row_id = {ROW_ID_SQL}
    where responses.survey_id = $1 and responses.replaced_in is null and source = 'human'
        and list_contains($2, question_id) and coalesce(seen_in, responses.batch_id) <> $3
"""


def backfill_segments(
    writer: BatchWriter, old_definition: SurveyDefinition, new_definition: SurveyDefinition
) -> None:
    """Read each added segment's values from the file that last contained each stored response."""
    added_names = _find_added_segments(old_definition, new_definition)
    if not added_names or not old_definition.active_questions:
        return
    question_ids = [question.id for question in old_definition.questions if question.text]
    responses = fetch_records(
        writer.connection, BACKFILL_RESPONSES_SQL, [writer.survey_id, question_ids, writer.batch_id]
    )
    responses_by_batch = defaultdict(list)
    for response in responses:
        responses_by_batch[response.pop("last_batch_id")].append(response)
    backfilled: list[Record] = []
    for batch_id, path in _find_source_files(writer, set(responses_by_batch)):
        with suppress(SsrError):
            backfilled += _add_segment_values(
                path, new_definition, added_names, responses_by_batch[batch_id]
            )
    writer.result.changed_count += writer.write_rows("responses", rows_to_columns(backfilled))
    if backfilled:
        writer.result.notes.append(
            f"{len(backfilled):,} earlier responses are filled in from their files."
        )
    if missing_count := len(responses) - len(backfilled):
        writer.result.notes.append(
            f"{missing_count:,} earlier responses have no {', '.join(sorted(added_names))}: their "
            "files are missing, have changed or lack the column. Load a file that has those rows."
        )


def _find_added_segments(
    old_definition: SurveyDefinition, new_definition: SurveyDefinition
) -> set[str]:
    """Return the segments that are new or split differently, and the wave date if it changed."""
    old_keys = {(segment.name, segment.separator) for segment in old_definition.segments}
    new_keys = {(segment.name, segment.separator) for segment in new_definition.segments}
    added_names = {name for name, _ in new_keys - old_keys}
    if new_definition.every:
        wave_date = new_definition.get_or_add_segment(WAVE_DATE_SEGMENT)
        if not old_definition.every or wave_date not in old_definition.segments:
            added_names.add(WAVE_DATE_SEGMENT)
    return added_names


def _find_source_files(writer: BatchWriter, batch_ids: set[int]) -> Iterator[tuple[int, Path]]:
    """Yield the id and file of each of `batch_ids` whose file still exists unchanged.

    The current inbox is searched too, because the state directory may have been moved.
    """
    databases = fetch_records(
        writer.connection, "select path from duckdb_databases() where path is not null"
    )
    inboxes = [Path(database["path"]).parent / "inbox" / writer.survey_id for database in databases]
    query = "from raw.batches where survey_id = ?"
    for batch in fetch_records(writer.connection, query, [writer.survey_id]):
        if batch["batch_id"] not in batch_ids:
            continue
        source_path = Path(batch["source_path"])
        expected_hashes = list(json.loads(batch["file_hashes"]).values())
        candidates = [
            source_path,
            *source_path.glob("responses.*"),
            *(inbox / source_path.name for inbox in inboxes),
        ]
        for path in filter(Path.is_file, candidates):
            if list(find_batch(path).file_hashes.values()) == expected_hashes:
                yield batch["batch_id"], path
                break


def _add_segment_values(
    path: Path, definition: SurveyDefinition, segment_names: set[str], responses: list[Record]
) -> Iterator[Record]:
    """Yield those of `responses` that are in `path`, with `segment_names` in their attributes."""
    # The notes on an earlier file were shown when it was loaded.
    with open_read_context(definition.sheets, []):
        export = open_export(path, definition, LoadOptions(), [])
    segment_columns = {
        (role, name): column
        for (role, name), column in find_columns(export, definition).items()
        if name in segment_names
    }
    values_by_segment = read_segment_values(export, segment_columns, definition)
    if not values_by_segment:
        return
    indexes_by_number = {number: index for index, number in enumerate(export.table.row_numbers)}
    for response in responses:
        index = indexes_by_number.get(response.pop("last_row_number"))
        if index is not None:
            attributes = json.loads(response["attributes"])
            attributes |= {name: values[index] for name, values in values_by_segment.items()}
            yield response | {"attributes": serialize_attributes(attributes)}
