"""Prevent a truncated file, or an emptied or recoded column, from overwriting stored values."""

import hashlib
import json
from pathlib import Path

from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.rows import MatchResult, SourceFile
from ssr_ingest.storage.database import Record
from ssr_ingest.storage.versions import ColumnValues
from ssr_ingest.surveys.export_responses import ExportResponses

BLANK_VALUES = ("", None)


def find_resumed_batch_id(
    batch: InputBatch, path: Path, previous_batches: list[Record]
) -> int | None:
    """Return the last batch that loaded the file at `path`, or a truncated copy of it."""
    for record in reversed(previous_batches):
        if record["content_hash"] == batch.content_hash:
            return int(record["batch_id"])
        if record["cut_size"] and record["source_path"] == str(batch.path):
            with path.open("rb") as file:
                prefix_hash = hashlib.sha256(file.read(record["cut_size"])).hexdigest()
            if prefix_hash in json.loads(record["file_hashes"]).values():
                return int(record["batch_id"])
    return None


def validate_not_truncated(
    source: SourceFile, match_result: MatchResult, responses: ColumnValues
) -> None:
    """Reject a file whose last row changes exactly one stored value, to a prefix of that value."""
    last_row = source.rows[-1]
    last_responses = [
        {name: values[index] for name, values in responses.items()}
        for index, row_number in enumerate(responses.get("source_row", []))
        if row_number == last_row.number
    ]
    matched_row = match_result.matched.get(last_row)
    candidates = [matched_row] if matched_row else match_result.missing
    for stored_row in candidates:
        changes = {
            (stored_value, _format_values(response).get(name, ""))
            for response in last_responses
            if (stored_response := stored_row.responses.get(response["question_id"]))
            for name, stored_value in _format_values(stored_response).items()
            if stored_value != _format_values(response).get(name)
        }
        if len(changes) == 1 and all(old.startswith(new) for old, new in changes):
            raise ValidationError(
                f"{source.name}, row {last_row.number}: the file ends in mid-row, with only a "
                "prefix of a stored value. Copy the complete file again.",
                ("If the file is complete", {"file_is": "newer"}),
            )


def validate_columns_not_emptied(
    source: SourceFile, match_result: MatchResult, responses: ColumnValues
) -> None:
    """Reject a file in which a column is blank in every row, if it has several stored values.

    One respondent may withdraw an answer, but a wholly blank column is a fault in the export.
    """
    question_ids = responses.get("question_id", [])
    row_numbers = set(responses.get("source_row", []))
    overwritten_rows = [
        stored_row for row, stored_row in match_result.matched.items() if row.number in row_numbers
    ]
    for column in ("text", "reference_rating"):
        non_blank_ids = {
            question_id
            for question_id, value in zip(question_ids, responses.get(column, []), strict=True)
            if value not in BLANK_VALUES
        }
        for question_id in set(question_ids) - non_blank_ids:
            stored_count = sum(
                stored_row.responses.get(question_id, {}).get(column) not in BLANK_VALUES
                for stored_row in overwritten_rows
            )
            if stored_count > 1:
                raise ValidationError(
                    f"{source.name} has no {column} for {question_id!r} in any row, and would "
                    f"blank {stored_count:,} stored values.",
                    ("If that is intended", {"file_is": "newer"}),
                )


def validate_ratings_not_recoded(
    source: SourceFile, match_result: MatchResult, export_responses: ExportResponses
) -> None:
    """Reject a file that changes most ratings of unchanged texts, which indicates new codes."""
    for question in export_responses.definition.active_questions:
        compared_count = changed_count = 0
        for row, stored_row in match_result.matched.items():
            old_text, old_rating = stored_row.answers.get(question.id, ("", None))
            new_text, new_rating = row.answers.get(question.id, ("", None))
            is_comparable = old_text == new_text and None not in (old_rating, new_rating)
            if is_comparable and row not in match_result.outdated:
                compared_count += 1
                changed_count += old_rating != new_rating
        if changed_count > max(compared_count / 2, 2):
            question_options = {
                "text": export_responses.columns["text", question.id].name,
                "levels": "LOWEST|...|HIGHEST",
            }
            raise ValidationError(
                f"{source.name} changes {changed_count:,} of {compared_count:,} stored ratings of "
                f"{question.id!r}, and none of their texts.",
                (
                    "If its codes differ, list the code of each point, from the lowest",
                    {"questions": [question_options], "correct": True},
                ),
                ("If the new ratings are correct", {"file_is": "newer"}),
            )


def _format_values(response: Record) -> dict[str, str]:
    """Return the non-null segments, text, reference rating and weight of `response` as strings."""
    attributes = json.loads(response["attributes"])
    values = {f"segment {name}": value for name, value in attributes.items()}
    values |= {name: response[name] for name in ("text", "reference_rating")}
    values["weight"] = f"{response['weight']:g}"
    return {name: str(value) for name, value in values.items() if value is not None}
