"""Load one batch into the raw tables atomically."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.batches.responses import REQUIRED_COLUMNS
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.formats.decoding import override_encoding, validate_encoding
from ssr_ingest.formats.read_context import open_read_context
from ssr_ingest.formats.registry import read_rows
from ssr_ingest.formats.table import count_matching_columns
from ssr_ingest.loading.definitions import load_definition
from ssr_ingest.loading.directions import DirectionCheck
from ssr_ingest.loading.directories import load_directory
from ssr_ingest.loading.exports import load_export
from ssr_ingest.loading.suggested_fixes import format_validation_error
from ssr_ingest.storage.database import (
    Connection,
    fetch_scalar,
    get_last_batch_id,
    insert_rows,
    open_revision,
    set_rollback_only,
)
from ssr_ingest.storage.writer import BatchWriter, LoadResult
from ssr_ingest.surveys.definition_store import fetch_definition
from ssr_ingest.surveys.flags import LoadOptions

HEADER_SEARCH_ROW_COUNT = 50

RENAME_WAVE_SQL = """
    update raw.batches set wave = $3
    where survey_id = $1 and content_hash = $2 and wave is distinct from $3
"""


@dataclass
class LoadedBatch(LoadResult):
    """The result of a load, with the sample for `validate_directions` if there is one."""

    direction_check: DirectionCheck | None = None


def load_batch(
    connection: Connection, batch: InputBatch, options: LoadOptions | None = None
) -> LoadedBatch | None:
    """Load `batch` in one transaction, without validating the direction of its reference ratings.

    Returns None if the batch is already loaded and `options` change nothing. The transaction is
    then rolled back, and so is an enclosing one: do not commit two loads in one transaction.
    """
    options = options if options is not None else LoadOptions()
    was_loaded = _is_loaded(connection, batch)
    if was_loaded and not options and "definition" not in batch.files:
        return None
    is_wave_rename_only = was_loaded and options.wave and options == LoadOptions(wave=options.wave)
    with open_revision(connection) as revision:
        writer = BatchWriter(connection, batch.survey_id, get_last_batch_id(connection) + 1)
        try:
            direction_check = None if is_wave_rename_only else _load_files(writer, batch, options)
        except ValidationError as error:
            raise SsrError(format_validation_error(error, batch, options)) from None
        if was_loaded and options.wave:
            writer.written_count += fetch_scalar(
                connection, RENAME_WAVE_SQL, [batch.survey_id, batch.content_hash, options.wave]
            )
        if was_loaded and not writer.written_count:
            # Undo the new revision, and the references in raw.export_rows to an unused batch id.
            set_rollback_only(connection)
            return None
        batch_record = {
            "batch_id": writer.batch_id,
            "revision": revision,
            "survey_id": batch.survey_id,
            "source_path": str(batch.path),
            "content_hash": batch.content_hash,
            "file_hashes": batch.file_hashes,
            "response_count": writer.result.response_count,
            "changed_response_count": writer.result.changed_count,
            "loader_version": version("ssr-warehouse"),
            "loaded_at": datetime.now(UTC),
            "modified_at": batch.modified_at,
            "wave": options.wave,
        }
        if writer.result.row_counts:
            batch_record |= vars(writer.result.row_counts)
        insert_rows(connection, "raw.batches", [batch_record | writer.file_metadata])
        return LoadedBatch(**vars(writer.result), direction_check=direction_check)


def _load_files(
    writer: BatchWriter, batch: InputBatch, options: LoadOptions
) -> DirectionCheck | None:
    """Load `batch` as a survey definition, an export or a batch directory."""
    if "definition" in batch.files:
        load_definition(writer, batch)
        return None
    writer.result.notes += [
        f"{path.name} is not read, because the batch has tables in another format."
        for path in batch.ignored_files
    ]
    definition = fetch_definition(writer)
    with (
        override_encoding(validate_encoding(options.encoding) or definition.encoding),
        open_read_context(options.sheet or definition.sheets, writer.result.notes),
    ):
        # The inbox presents an export named responses.* as a directory with that one file.
        is_single_file = list(batch.files) == ["responses"]
        if is_single_file and (
            options.questions or not _has_batch_columns(batch, bool(definition.active_questions))
        ):
            return load_export(writer, batch, options)
        if options.has_export_options:
            raise SsrError(f"{batch.path} is a batch. Flags such as --text are for an export.")
        return load_directory(writer, batch, options)


def _has_batch_columns(batch: InputBatch, survey_has_exports: bool) -> bool:
    if batch.path.is_dir() and not survey_has_exports:
        return True
    rows = read_rows(batch.files["responses"], REQUIRED_COLUMNS, HEADER_SEARCH_ROW_COUNT)
    return count_matching_columns(rows, REQUIRED_COLUMNS) == len(REQUIRED_COLUMNS)


def _is_loaded(connection: Connection, batch: InputBatch) -> bool:
    """Return whether the survey has this content. A file reverted to earlier content is new."""
    loads = connection.execute(
        "select source_path, content_hash from raw.batches where survey_id = ? order by batch_id",
        [batch.survey_id],
    ).fetchall()
    hashes_at_path = [content_hash for path, content_hash in loads if path == str(batch.path)]
    if batch.content_hash in hashes_at_path:
        return bool(hashes_at_path[-1] == batch.content_hash)
    return any(content_hash == batch.content_hash for _, content_hash in loads)
