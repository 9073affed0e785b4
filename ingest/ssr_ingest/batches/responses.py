"""Parse responses.csv: response texts, with their reference ratings and attributes."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from ssr_ingest.batches import cells
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.ratings import RatingParser, describe_missing_codes
from ssr_ingest.formats.table import Table
from ssr_ingest.storage.versions import ColumnValues

REQUIRED_COLUMNS = ("response_id", "question_id", "text")
RESPONSE_SOURCES = ("human", "generated")
OPTIONAL_TEXT_COLUMNS = ("respondent_id", "case_id", "persona", "generator_model")


def read_responses(table: Table, scales: Mapping[str, Scale], notes: list[str]) -> ColumnValues:
    """Return the distinct responses in `table` by column, and append load notes to `notes`.

    Unrecognized columns are collected in the JSON column `attributes`.
    """
    question_ids = table.parse_column(
        "question_id", lambda cell: validate_question_id(cell, scales)
    )
    columns: dict[str, list[Any]] = {
        "question_id": question_ids,
        "response_id": table.parse_column("response_id", cells.parse_required),
        "text": table.get_cells("text"),
        "reference_rating": read_reference_ratings(table, question_ids, scales, notes),
        "source": table.parse_column("source", _parse_source),
        "weight": table.parse_column("weight", cells.make_weight_parser(table.get_cells("weight"))),
        "difficulty": table.parse_column("difficulty", cells.parse_keyword),
        **{name: table.parse_column(name, cells.parse_optional) for name in OPTIONAL_TEXT_COLUMNS},
    }
    attribute_columns = sorted(
        (name, index) for index, name in enumerate(table.header) if name and name not in columns
    )
    columns["attributes"] = [
        json.dumps(
            {name: row[index] for name, index in attribute_columns if row[index]},
            ensure_ascii=False,
        )
        for row in table.rows
    ]
    columns["source_row"] = table.row_numbers
    keys = zip(question_ids, columns["response_id"], strict=True)
    indexes = table.find_distinct_indexes(keys, "response")
    if not indexes:
        return {}
    return {name: [values[index] for index in indexes] for name, values in columns.items()}


def validate_question_id(cell: str, scales: Mapping[str, Scale]) -> str:
    """Return `cell` if it is a key of `scales`. Raise ValueError otherwise."""
    if cells.parse_required(cell) not in scales:
        raise ValueError(f"is {cell!r}, but the survey's questions are {', '.join(scales)}.")
    return cell


def read_reference_ratings(
    table: Table, question_ids: list[str], scales: Mapping[str, Scale], notes: list[str]
) -> list[int | None]:
    """Parse each reference_rating on its question's scale, and note missing codes in `notes`."""
    cells_by_question = defaultdict(list)
    for question_id, cell in zip(question_ids, table.get_cells("reference_rating"), strict=True):
        cells_by_question[question_id].append(cell)
    parsers = {
        question_id: RatingParser(column, scales[question_id])
        for question_id, column in cells_by_question.items()
    }
    missing_counts = sum((parser.missing_counts for parser in parsers.values()), Counter[str]())
    notes.extend(describe_missing_codes(missing_counts))
    return table.parse_column(
        "reference_rating", lambda cell, question_id: parsers[question_id](cell), question_ids
    )


def _parse_source(cell: str) -> str:
    source = cell.casefold() or RESPONSE_SOURCES[0]
    if source not in RESPONSE_SOURCES:
        raise ValueError(f"is {cell!r}. Write {' or '.join(RESPONSE_SOURCES)}.")
    return source
