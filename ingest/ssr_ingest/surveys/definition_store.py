"""Store and fetch a survey definition.

raw.questions has each question's wording and scale, whatever its source. raw.mappings has the rest
of the definition, as JSON.
"""

import json
from contextlib import suppress
from typing import Any

from ssr_ingest.anchors.resolution import CustomAnchors
from ssr_ingest.batches.questions import build_question_row
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition import QuestionDefinition, SurveyDefinition

QUESTION_TABLE_FIELDS = {"wording", "family", "scale", "reversed"}


def fetch_definition(writer: BatchWriter) -> SurveyDefinition:
    """Return the stored definition of the writer's survey, which is empty for a new survey."""
    mappings = [json.loads(row["mapping"]) for row in writer.fetch_current_rows("mappings")]
    mapping: dict[str, Any] = mappings[0] if mappings else {"is_complete": False}
    question_mappings = {question["id"]: question for question in mapping.get("questions", [])}
    rows = {row["question_id"]: row for row in writer.fetch_current_rows("questions")}
    questions = [
        _deserialize_question(rows[question_id], question_mappings.get(question_id, {}))
        # The union keeps the mapping's order, followed by the questions that only have a row.
        for question_id in question_mappings | rows
    ]
    return SurveyDefinition.model_validate(
        mapping | {"survey": writer.survey_id, "questions": questions}
    )


def store_definition(writer: BatchWriter, definition: SurveyDefinition) -> None:
    """Write the mapping of `definition`, and the questions whose row has changed."""
    stored, custom_anchors = fetch_definition(writer), writer.fetch_custom_anchors()
    writer.write_questions(
        [
            serialize_question(question, custom_anchors) | {"source_row": row_number}
            for row_number, question in enumerate(definition.questions, 1)
            if not _has_same_row(question, stored.find_question(question.id))
        ]
    )
    mapping = definition.model_dump(mode="json", exclude_defaults=True, exclude={"survey"})
    mapping["questions"] = [
        {name: value for name, value in question.items() if name not in QUESTION_TABLE_FIELDS}
        for question in mapping.get("questions", [])
        if "text" in question
    ]
    writer.write_rows("mappings", {"mapping": [json.dumps(mapping)], "source_row": [1]})


def serialize_question(
    question: QuestionDefinition, custom_anchors: CustomAnchors
) -> dict[str, Any]:
    """Return the raw.questions row for `question`.

    The direction is recorded as declared, unless the labels imply the same direction.
    """
    low, high = question.scale
    arguments = (
        question.id,
        question.wording,
        question.family,
        low,
        high,
        *_get_end_labels(question),
    )
    try:
        row = build_question_row(*arguments, question.reversed, custom_anchors=custom_anchors)
        with suppress(ValueError):
            inferred_row = build_question_row(*arguments, custom_anchors=custom_anchors)
            if inferred_row["is_reversed"] == question.reversed:
                return inferred_row
    except ValueError as error:
        raise SsrError(f"The question {question.id!r} cannot be rated: {error}") from None
    if row["is_reversed"] != question.reversed:
        raise SsrError(
            f"The question {question.id!r} takes its direction from its custom labels or anchors, "
            "so `reversed` cannot change it. Swap the labels or anchors instead."
        )
    return row


def _deserialize_question(row: dict[str, Any], mapping: dict[str, Any]) -> QuestionDefinition:
    """Combine a raw.questions `row` with the question's `mapping`. The row takes precedence."""
    low, high = row["scale_min"], row["scale_max"]
    inner_labels = {
        int(point): label
        for point, label in mapping.get("labels", {}).items()
        if low < int(point) < high
    }
    labels = {low: row["low_label"], **inner_labels, high: row["high_label"]}
    codes = mapping.get("codes", {})
    return QuestionDefinition.model_validate(
        mapping
        | {
            "id": row["question_id"],
            "wording": row["text"],
            "family": None if row["resolved_by"] == "labels" else row["family"],
            "scale": (low, high),
            "reversed": row["is_reversed"],
            "labels": {point: label for point, label in labels.items() if label},
            "codes": {code: point for code, point in codes.items() if low <= point <= high},
        }
    )


def _has_same_row(question: QuestionDefinition, stored: QuestionDefinition | None) -> bool:
    """Return whether `question` and `stored` agree on everything that raw.questions holds."""
    return (
        stored is not None
        and all(getattr(question, name) == getattr(stored, name) for name in QUESTION_TABLE_FIELDS)
        and _get_end_labels(question) == _get_end_labels(stored)
    )


def _get_end_labels(question: QuestionDefinition) -> tuple[str | None, str | None]:
    low, high = question.scale
    return question.labels.get(low), question.labels.get(high)
