"""Reject reference ratings that correlate negatively with the ratings predicted from their texts.

Predicting a rating needs the dbt models, which this package cannot import. `load_batch` therefore
returns a DirectionCheck. Its caller predicts a rating for each sampled response and passes those
to `validate_directions`, in the same transaction as the load.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ssr_ingest.anchors.resolution import UNSCORED_FAMILY
from ssr_ingest.batches.discovery import InputBatch
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.loading.definitions import format_definition_notes
from ssr_ingest.loading.suggested_fixes import format_validation_error, restore_text_arguments
from ssr_ingest.storage.database import Connection, Record, fetch_records
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.definition import QuestionDefinition
from ssr_ingest.surveys.definition_store import store_definition
from ssr_ingest.surveys.export_responses import ExportResponses
from ssr_ingest.surveys.flags import LoadOptions

MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE = 8, 40
# A prefix of this length is enough to show the polarity of a text.
MAX_TEXT_CHARACTERS = 300
CORRELATION_THRESHOLD, SIGNIFICANCE_LEVEL = -0.4, 0.005

# Round-robin over the scale points, so that rare reference ratings are in the sample.
DIRECTION_SAMPLE_SQL = f"""
    select
        question_id, left(text, {MAX_TEXT_CHARACTERS}) as text, reference_rating,
        row_number() over (
            partition by question_id, reference_rating order by row_key
        ) as rank_in_rating
    from raw.responses
    where batch_id = $1 and replaced_in is null and source = 'human' and text <> ''
        and reference_rating is not null and list_contains($2, question_id)
    qualify rank_in_rating <= {MAX_SAMPLE_SIZE}
    order by rank_in_rating, row_key
"""


@dataclass(frozen=True)
class DirectionCheck:
    """A sample of the responses that one batch wrote, whose direction is not yet validated."""

    # Rows of the raw tables: the inputs of the prediction.
    questions: list[Record]
    anchors: list[Record]
    responses: list[Record]
    # The load, for error messages and for storing a confirmed direction.
    batch: InputBatch
    batch_id: int
    options: LoadOptions
    notes: list[str]  # The same list as in the result of the load.
    export_responses: ExportResponses | None  # None for a batch directory.


class DirectionConflict(NamedTuple):
    """A row of raw.questions whose reference and predicted ratings correlate negatively."""

    question: Record
    correlation: float

    def __str__(self) -> str:
        polarity = "least" if self.question["is_reversed"] else "most"
        return (
            f"the references of {self.question['question_id']!r} run against their texts "
            f"(rank correlation {self.correlation:.2f}), if {self.question['scale_max']} is the "
            f"{polarity} {self.question['family']}."
        )


def create_direction_check(
    writer: BatchWriter,
    batch: InputBatch,
    options: LoadOptions,
    question_ids: set[str],
    export_responses: ExportResponses | None = None,
) -> DirectionCheck | None:
    """Sample the responses to `question_ids` that `writer` has written.

    Returns None if no scored question has MIN_SAMPLE_SIZE responses with varying reference ratings.
    """
    all_questions = writer.fetch_current_rows("questions")
    unscored_ids = {row["question_id"] for row in all_questions if row["family"] == UNSCORED_FAMILY}
    parameters = [writer.batch_id, list(question_ids - unscored_ids)]
    samples = defaultdict(list)
    for row in fetch_records(writer.connection, DIRECTION_SAMPLE_SQL, parameters):
        samples[row["question_id"]].append(row)
    questions, responses = [], []
    for question in all_questions:
        sample = samples[question["question_id"]]
        if len(sample) >= MIN_SAMPLE_SIZE and len({row["reference_rating"] for row in sample}) > 1:
            questions.append(question)
            responses += sample[:MAX_SAMPLE_SIZE]
    if not questions:
        return None
    anchors = writer.fetch_current_rows("anchors")
    return DirectionCheck(
        questions,
        anchors,
        responses,
        batch,
        writer.batch_id,
        options,
        writer.result.notes,
        export_responses,
    )


def validate_directions(
    connection: Connection, check: DirectionCheck, predicted_ratings: Sequence[float | None]
) -> None:
    """Raise SsrError if a question has a direction conflict that the user has not confirmed.

    `predicted_ratings` has one element per row of `check.responses`. A direction that is confirmed
    with --reversed is stored in the survey definition, so that later exports skip the check.
    """
    conflicts = list(_find_conflicts(check, predicted_ratings))
    if not conflicts:
        return
    if check.export_responses is None:
        raise _build_directory_error(check.batch, conflicts[0])
    export, definition = check.export_responses.export, check.export_responses.definition
    confirmed_columns = [
        export.find_column(question_options["text"])
        for question_options in check.options.questions
        if "reversed" in question_options
    ]
    questions_by_id = {question.id: question for question in definition.active_questions}
    old_notes = format_definition_notes(definition)
    for conflict in conflicts:
        question = questions_by_id[conflict.question["question_id"]]
        text_column = check.export_responses.columns["text", question.id]
        if text_column not in confirmed_columns:
            error = _build_export_error(
                f"{export.table.path}: {conflict}", question, text_column.name
            )
            restore_text_arguments(error, export, check.options)
            raise SsrError(format_validation_error(error, check.batch, check.options))
        question.is_direction_checked = False
    store_definition(BatchWriter(connection, check.batch.survey_id, check.batch_id), definition)
    # The notes of a survey's first load show its definition, which has just changed.
    if old_notes[0] in check.notes:
        start = check.notes.index(old_notes[0])
        check.notes[start : start + len(old_notes)] = format_definition_notes(definition)


def _find_conflicts(
    check: DirectionCheck, predicted_ratings: Sequence[float | None]
) -> Iterator[DirectionConflict]:
    """Yield the questions whose Spearman correlation is significantly negative."""
    from scipy import stats

    references_by_question, predictions_by_question = defaultdict(list), defaultdict(list)
    for response, predicted_rating in zip(check.responses, predicted_ratings, strict=True):
        if predicted_rating is not None:
            references_by_question[response["question_id"]].append(response["reference_rating"])
            predictions_by_question[response["question_id"]].append(predicted_rating)
    for question in check.questions:
        references = references_by_question[question["question_id"]]
        predictions = predictions_by_question[question["question_id"]]
        is_constant = len(set(references)) == 1 or len(set(predictions)) == 1
        if len(references) < MIN_SAMPLE_SIZE or is_constant:
            continue
        result = stats.spearmanr(references, predictions, alternative="less")
        if result.statistic < CORRELATION_THRESHOLD and result.pvalue < SIGNIFICANCE_LEVEL:
            yield DirectionConflict(question, result.statistic)


def _build_directory_error(batch: InputBatch, conflict: DirectionConflict) -> SsrError:
    current, flipped = ("true", "false") if conflict.question["is_reversed"] else ("false", "true")
    return SsrError(
        f"{batch.path}: {conflict} Give the batch a questions.csv whose `reversed` column has "
        f"{flipped} for it if the scale runs the other way, or {current} if the direction is right."
    )


def _build_export_error(message: str, question: QuestionDefinition, header: str) -> ValidationError:
    points = range(question.scale[0], question.scale[1] + 1)
    codes = sorted(question.codes, key=question.codes.__getitem__) or list(map(str, points))
    current, flipped = ("yes", "no") if question.reversed else ("no", "yes")
    return ValidationError(
        message,
        (
            "If the codes run the other way, to turn them round",
            {"questions": [{"text": header, "levels": "|".join(reversed(codes))}]},
        ),
        (
            "Or, to keep the codes and turn the scale round",
            {"questions": [{"text": header, "reversed": flipped}]},
        ),
        ("If the direction is right", {"questions": [{"text": header, "reversed": current}]}),
    )
