"""Build a `QuestionEstimator` for each question from dbt's relations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from ssr_ingest.storage.database import quote_literal
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import (
    WAVE_ATTRIBUTE,
    EstimatedQuestion,
    ResponseArrays,
    Segment,
)
from ssr_warehouse.statistics.frames import RelationRow

RESPONSES_PER_CHUNK = 300_000


def build_question_estimators(
    questions: DuckDBPyRelation,
    responses: DuckDBPyRelation,
    segments: DuckDBPyRelation,
    metrics: Sequence[str] | None = None,
) -> Iterator[tuple[RelationRow, QuestionEstimator]]:
    """Yield each row of `questions` that has responses, with its estimator."""
    for question, _, estimator in read_question_responses(questions, responses, segments, metrics):
        yield question, estimator


def read_question_responses(
    questions: DuckDBPyRelation,
    responses: DuckDBPyRelation,
    segments: DuckDBPyRelation,
    metrics: Sequence[str] | None = None,
) -> Iterator[tuple[RelationRow, pa.Table, QuestionEstimator]]:
    """Yield each row of `questions` that has responses, with those responses and its estimator.

    The table of responses has the same row order as the estimator's arrays.
    """
    question_rows = questions.order("survey_id, estimates_key").to_arrow_table().to_pylist()
    for chunk in _split_into_chunks(question_rows):
        keys = ", ".join(str(question["estimates_key"]) for question in chunk)
        survey_ids = ", ".join(sorted({quote_literal(question["survey_id"]) for question in chunk}))
        chunk_filter = f"estimates_key in ({keys}) and survey_id in ({survey_ids})"
        chunk_table = (
            responses.filter(chunk_filter)
            # Floating-point sums depend on row order, and a rebuild must be bit-identical.
            .order("estimates_key, respondent_key, response_key")
            .select("* exclude (survey_id)")
            .to_arrow_table()
        )
        segment_rows_by_key = _read_segment_rows(segments, questions.filter(chunk_filter))
        for question in chunk:
            key = question["estimates_key"]
            start, end = np.searchsorted(chunk_table["estimates_key"], [key, key + 1])
            if end > start:
                table = chunk_table[start:end]
                estimator = _build_estimator(question, table, segment_rows_by_key[key], metrics)
                yield question, table, estimator


def _split_into_chunks(questions: list[RelationRow]) -> list[list[RelationRow]]:
    """Split `questions` into chunks of about RESPONSES_PER_CHUNK responses, to bound memory use."""
    chunks = defaultdict(list)
    cumulative_response_count = 0
    for question in questions:
        cumulative_response_count += question["response_count"]
        chunks[cumulative_response_count // RESPONSES_PER_CHUNK].append(question)
    return list(chunks.values())


def _read_segment_rows(
    segments: DuckDBPyRelation, questions: DuckDBPyRelation
) -> dict[int, list[RelationRow]]:
    """Return each question's segments by `estimates_key`, with `response_keys` as an array."""
    question_keys = questions.select("estimates_key, survey_id, question_id, source")
    table = (
        segments.join(question_keys, "survey_id, question_id, source")
        .order("segment_name, segment_order")
        .to_arrow_table()
    )
    rows_by_key = defaultdict(list)
    rows = table.drop_columns("response_keys").to_pylist()
    for row, response_keys in zip(rows, table["response_keys"], strict=True):
        row["response_keys"] = response_keys.values.to_numpy()
        rows_by_key[row["estimates_key"]].append(row)
    return rows_by_key


def _build_estimator(
    question_row: RelationRow,
    table: pa.Table,
    segment_rows: list[RelationRow],
    metrics: Sequence[str] | None,
) -> QuestionEstimator:
    question = EstimatedQuestion(*(question_row[field.name] for field in fields(EstimatedQuestion)))

    response_keys = table["response_key"].to_numpy()
    sort_order = np.argsort(response_keys)
    wave_numbers = np.zeros(len(table), int)
    segments = []
    for row in segment_rows:
        sorted_indices = np.searchsorted(response_keys, row["response_keys"], sorter=sort_order)
        segment = Segment(
            name=row["segment_name"],
            value=row["segment_value"],
            row_indices=np.sort(sort_order[sorted_indices]),
            target_share=row["target_share"],
            is_reported=row["is_reported"],
        )
        segments.append(segment)
        if segment.name == WAVE_ATTRIBUTE:
            wave_numbers[segment.row_indices] = row["segment_order"]

    point_count = question.scale_max - question.scale_min + 1
    probabilities = np.zeros((len(table), point_count))
    is_rated = table["probabilities"].is_valid().to_numpy()
    flat_probabilities = pc.list_flatten(table["probabilities"]).to_numpy()
    probabilities[is_rated] = flat_probabilities.reshape(-1, point_count)
    responses = ResponseArrays(
        probabilities=probabilities,
        reference=table["reference"].fill_null(-1).to_numpy(),
        weight=table["weight"].to_numpy(),
        cluster=table["respondent_key"].to_numpy(),
        text_length=table["text_length"].to_numpy(),
        batch=table["first_batch_id"].to_numpy(),
        wave=wave_numbers,
        is_randomly_sampled=table["is_randomly_sampled"].to_numpy(),
    )
    return QuestionEstimator(question, responses, segments, metrics)
