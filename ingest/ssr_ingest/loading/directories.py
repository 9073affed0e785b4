"""Load the tables of a batch directory in dependency order."""

from ssr_ingest.batches.anchors import read_anchors
from ssr_ingest.batches.cells import is_blank
from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.batches.questions import Scale, read_questions
from ssr_ingest.batches.recorded import read_labels, read_recorded_ratings, read_similarities
from ssr_ingest.batches.responses import REQUIRED_COLUMNS, read_responses
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.registry import read_table
from ssr_ingest.loading.dated_batches import assign_wave_dates
from ssr_ingest.loading.directions import DirectionCheck, create_direction_check
from ssr_ingest.loading.directory_responses import store_directory_responses
from ssr_ingest.loading.targets import load_targets
from ssr_ingest.loading.themes import load_themes
from ssr_ingest.loading.weights import validate_weight_consistency
from ssr_ingest.storage.database import fetch_records
from ssr_ingest.storage.versions import rows_to_columns
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.flags import LoadOptions

# Questions whose scale this batch changed, and which have both earlier and new responses.
MIXED_SCALE_QUESTIONS_SQL = """
    select new.question_id, new.source_row
    from raw.questions as new
    join raw.questions as old using (survey_id, question_id)
    join raw.responses using (survey_id, question_id)
    where new.batch_id = $1 and old.replaced_in = $1 and responses.replaced_in is null
        and (new.scale_min, new.scale_max, new.is_reversed)
            <> (old.scale_min, old.scale_max, old.is_reversed)
    group by all
    having bool_or(first_batch_id = $1) and bool_or(responses.batch_id < $1)
"""


def load_directory(
    writer: BatchWriter, batch: InputBatch, options: LoadOptions
) -> DirectionCheck | None:
    """Validate and store each table in `batch.files`."""
    files = batch.files
    if not writer.fetch_current_rows("questions"):
        for table in ("questions", "responses"):
            if table not in files:
                raise SsrError(
                    f"{batch.path} has no {table}.csv, and {batch.survey_id!r} is a new survey. "
                    "To add to an existing survey, name it with --survey."
                )
    if "anchors" in files:
        writer.write_rows("anchors", rows_to_columns(read_anchors(files["anchors"])))
    questions = []
    if "questions" in files:
        questions = read_questions(files["questions"], writer.fetch_custom_anchors())
        writer.write_questions(questions)
    scales = {
        row["question_id"]: Scale.from_row(row) for row in writer.fetch_current_rows("questions")
    }
    _validate_anchor_targets(writer, batch, scales)
    if "responses" in files:
        _load_responses(writer, batch, options, scales)
    elif options.every:
        assign_wave_dates(writer, batch.path, options, {})
    if "questions" in files:
        writer.validate_stored_references(files["questions"])
        _validate_scales_not_mixed(writer, batch)
    _load_response_child_tables(writer, batch, scales)
    if "targets" in files:
        load_targets(writer, files["targets"])
    load_themes(writer, files, scales)
    confirmed_ids = {
        row["question_id"] for row in questions if row["direction_basis"] == "declared"
    }
    return create_direction_check(writer, batch, options, scales.keys() - confirmed_ids)


def _load_responses(
    writer: BatchWriter, batch: InputBatch, options: LoadOptions, scales: dict[str, Scale]
) -> None:
    table = read_table(batch.files["responses"], REQUIRED_COLUMNS)
    responses = read_responses(table, scales, writer.result.notes)
    responses = assign_wave_dates(writer, table.path, options, responses)
    store_directory_responses(writer, batch, options, responses, len(table.rows))
    writer.file_metadata = {"titles": dict(zip(table.header, table.raw_header, strict=True))}
    if not options.mix_weights:
        has_weights = not all(map(is_blank, table.get_cells("weight")))
        validate_weight_consistency(writer, table.path, has_weights=has_weights)


def _load_response_child_tables(
    writer: BatchWriter, batch: InputBatch, scales: dict[str, Scale]
) -> None:
    """Load the recorded ratings, similarities and labels, which refer to stored responses."""
    files, connection, survey_id = batch.files, writer.connection, batch.survey_id
    if "llm_ratings" in files:
        ratings = read_recorded_ratings(files["llm_ratings"], connection, survey_id, scales)
        writer.write_rows("recorded_ratings", rows_to_columns(ratings))
        if failed_count := sum(row["rating"] is None for row in ratings):
            writer.result.notes.append(
                f"{failed_count:,} recorded LLM ratings are kept as failures."
            )
    if "similarities" in files:
        similarities = read_similarities(files["similarities"], connection, survey_id, scales)
        writer.write_rows("recorded_similarities", rows_to_columns(similarities))
    if "labels" in files:
        labels = read_labels(files["labels"], connection, survey_id, scales)
        label_count = writer.write_rows("labels", rows_to_columns(labels))
        writer.result.notes.append(f"{label_count:,} new labels.")


def _validate_scales_not_mixed(writer: BatchWriter, batch: InputBatch) -> None:
    if questions := fetch_records(writer.connection, MIXED_SCALE_QUESTIONS_SQL, [writer.batch_id]):
        row = questions[0]
        raise SsrError(
            f"{batch.files['questions']}, row {row['source_row']}: {row['question_id']!r} has "
            "another scale or direction than its stored responses had. Give the question a new id. "
            "Or, if the stored scale was a mistake, load this questions file by itself first."
        )


def _validate_anchor_targets(
    writer: BatchWriter, batch: InputBatch, scales: dict[str, Scale]
) -> None:
    for row in writer.fetch_current_rows("anchors"):
        if row["origin"] == "own_question" and row["target"] not in scales:
            raise SsrError(
                f"{batch.files['anchors']}, row {row['source_row']}: question_id is "
                f"{row['target']!r}, but the survey's questions are {', '.join(scales)}."
            )
