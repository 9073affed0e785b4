"""Load a survey definition that the user has edited, and format one for a load's notes."""

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import SsrError
from ssr_ingest.loading.backfill import backfill_segments
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition import SurveyDefinition, read_definition
from ssr_ingest.surveys.definition_store import fetch_definition, store_definition


def load_definition(writer: BatchWriter, batch: InputBatch) -> None:
    """Store the definition at `batch.path`. An edited question applies to stored responses too."""
    old_definition, new_definition = fetch_definition(writer), read_definition(batch.path)
    new_definition.survey = batch.survey_id
    for old_question in old_definition.questions:
        new_question = new_definition.find_question(old_question.id)
        if not new_question:
            raise SsrError(
                f"{batch.path} lacks the stored question {old_question.id!r}. Keep it, with "
                "`is_optional: true` if it is no longer asked."
            )
        if old_question.reference and not old_question.codes.items() <= new_question.codes.items():
            writer.result.notes.append(
                f"The stored references of {old_question.id!r} were parsed with its old codes, and "
                "are unchanged until their rows are loaded again."
            )
    store_definition(writer, new_definition)
    writer.validate_stored_references(batch.path)
    backfill_segments(writer, old_definition, new_definition)
    old_names = {segment.name for segment in old_definition.segments}
    for name in old_names - {segment.name for segment in new_definition.segments}:
        _drop_segment(writer, name)


def format_definition_notes(definition: SurveyDefinition) -> list[str]:
    """Return the notes that show `definition` after a survey's first export is loaded."""
    return [
        f"The survey is defined as below. `ssr survey {definition.survey}` prints this.",
        *(f"  {line}" for line in definition.to_yaml().splitlines()),
    ]


def _drop_segment(writer: BatchWriter, name: str) -> None:
    """Remove the attribute `name` from every version of every response of the survey."""
    writer.connection.execute(
        """
        update raw.responses set
            attributes = json_merge_patch(attributes, json_object($2, null)),
            row_key = raw.content_key(row_key || $2)
        where survey_id = $1 and list_contains(json_keys(attributes), $2)
        """,
        [writer.survey_id, name],
    )
