"""Parse llm_ratings.csv, similarities.csv and labels.csv: external results for stored responses."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ssr_ingest.batches import cells
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.response_lookup import match_responses
from ssr_ingest.batches.responses import read_reference_ratings
from ssr_ingest.formats.registry import read_table
from ssr_ingest.storage.database import Connection


def read_recorded_ratings(
    path: Path, connection: Connection, survey_id: str, scales: Mapping[str, Scale]
) -> list[dict[str, Any]]:
    """Return one raw.recorded_ratings row per response and rater in llm_ratings.csv."""
    table = read_table(path, ["response_id", "model", "rating"])
    table, responses = match_responses(table, connection, survey_id, scales)
    raters = [
        {
            "rater_id": _build_rater_id(
                model, variant, "no_question" if with_question is False else None, run
            ),
            "model": model,
            "prompt_variant": variant,
            "with_question": with_question,
            "run": run,
        }
        for model, variant, with_question, run in zip(
            table.parse_column("model", cells.parse_required),
            table.parse_column("prompt_variant", cells.parse_optional),
            table.parse_column("with_question", cells.parse_boolean),
            table.parse_column("run", cells.parse_optional),
            strict=True,
        )
    ]
    rating_cells = table.get_cells("rating")
    recorded_statuses = table.parse_column("status", cells.parse_keyword)
    confidences = table.parse_column("confidence", cells.make_range_parser(0, 1))
    rows = []
    for index in table.find_distinct_indexes(_build_row_keys(responses, raters), "the rating of"):
        status, rating = _parse_recorded_rating(
            rating_cells[index], scales[responses[index]["question_id"]]
        )
        if status == "missing" and recorded_statuses[index] not in (None, "rated"):
            status = str(recorded_statuses[index])
        rows.append(
            responses[index]
            | raters[index]
            | {
                "written_rating": rating_cells[index],
                "status": status,
                "rating": rating,
                "confidence": None if rating is None else confidences[index],
                "source_row": table.row_numbers[index],
            }
        )
    return rows


def read_similarities(
    path: Path, connection: Connection, survey_id: str, scales: Mapping[str, Scale]
) -> list[dict[str, Any]]:
    """Return one row per response and rater in similarities.csv, with values ordered by point."""
    table = read_table(path, ["response_id", "embedding_model", "point", "similarity"])
    table, responses = match_responses(table, connection, survey_id, scales)
    raters = [
        {
            "rater_id": _build_rater_id(
                model, mode, "with_question" if with_question else None, anchor_set, run
            ),
            "model": model,
            "mode": mode,
            "with_question": with_question,
            "anchor_set": anchor_set,
            "run": run,
        }
        for model, mode, with_question, anchor_set, run in zip(
            table.parse_column("embedding_model", cells.parse_required),
            table.parse_column("mode", cells.parse_keyword),
            table.parse_column("contextualized", cells.parse_boolean),
            table.parse_column("anchor_set", cells.parse_optional),
            table.parse_column("run", cells.parse_optional),
            strict=True,
        )
    ]
    points = table.parse_column("point", cells.parse_integer)
    values = table.parse_column("similarity", cells.make_range_parser(-1.001, 1.001))
    keys = _build_row_keys(responses, raters)
    indexes_by_key = defaultdict(list)
    for index in table.find_distinct_indexes(zip(keys, points, strict=True), "the similarity of"):
        if points[index] is None or values[index] is None:
            raise table.make_row_error(index, "point and similarity must both be numbers.")
        indexes_by_key[keys[index]].append(index)

    rows = []
    for indexes in indexes_by_key.values():
        first_index = indexes[0]
        scale = scales[responses[first_index]["question_id"]]
        indexes.sort(key=lambda index: points[index] or 0)
        actual_points = [points[index] for index in indexes]
        scale_points = list(range(scale.low, scale.high + 1))
        one_based_points = list(range(1, scale.point_count + 1))
        if actual_points not in (scale_points, one_based_points):
            raise table.make_row_error(
                first_index,
                f"this response has similarities for points {actual_points}, not for {scale}.",
            )
        similarities = [values[index] for index in indexes]
        rows.append(
            responses[first_index]
            | raters[first_index]
            | {"similarities": similarities, "source_row": table.row_numbers[first_index]}
        )
    return rows


def read_labels(
    path: Path, connection: Connection, survey_id: str, scales: Mapping[str, Scale]
) -> list[dict[str, Any]]:
    """Return one row per response in labels.csv, skipping those with no reference_rating."""
    table = read_table(path, ["response_id", "reference_rating"])
    table, responses = match_responses(table, connection, survey_id, scales)
    ratings = read_reference_ratings(table, [row["question_id"] for row in responses], scales, [])
    keys = [(response["question_id"], response["response_id"]) for response in responses]
    return [
        responses[index]
        | {"reference_rating": ratings[index], "source_row": table.row_numbers[index]}
        for index in table.find_distinct_indexes(keys, "the label of")
        if ratings[index] is not None
    ]


def _parse_recorded_rating(cell: str, scale: Scale) -> tuple[str, int | None]:
    """Return the status and rating of `cell`. An invalid rating is None and is never clamped."""
    try:
        rating = cells.parse_integer(cell)
    except ValueError:
        return "unreadable", None
    if rating is None:
        return "missing", None
    return ("rated", rating) if rating in scale else ("off_scale", None)


def _build_rater_id(*parts: str | None) -> str:
    return "recorded:" + "/".join(filter(None, parts))


def _build_row_keys(
    responses: list[dict[str, Any]], raters: list[dict[str, Any]]
) -> list[tuple[str, ...]]:
    return [
        (response["question_id"], response["response_id"], rater["rater_id"])
        for response, rater in zip(responses, raters, strict=True)
    ]
