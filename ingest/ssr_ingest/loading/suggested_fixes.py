"""Turn the suggested fixes of a ValidationError into complete `ssr run` commands."""

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import ValidationError
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.layouts import SurveyExport


def format_validation_error(error: ValidationError, batch: InputBatch, options: LoadOptions) -> str:
    """Return the message of `error`, followed by one command per suggested fix."""
    commands = [
        f"{purpose}:\n  {options.format_command(batch.path, batch.survey_id, changes)}"
        for purpose, changes in error.suggested_fixes
    ]
    return "\n".join([str(error), *commands])


def restore_text_arguments(
    error: ValidationError, export: SurveyExport, options: LoadOptions
) -> None:
    """Make the fixes of `error` identify each question by its --text argument in `options`.

    A fix identifies a question by its header, but the user may have passed the column's position.
    """
    arguments_by_header = {
        export.find_column(question["text"]).name: question["text"]
        for question in options.questions
    }
    for _, changes in error.suggested_fixes:
        if "discard_options" not in changes:
            for question in changes.get("questions", []):
                question["text"] = arguments_by_header.get(question["text"], question["text"])
