"""Assign dates to the responses of a batch directory, for a survey with calendar waves."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from ssr_ingest.errors import SsrError
from ssr_ingest.formats.table import normalize_column_name
from ssr_ingest.storage.database import fetch_records
from ssr_ingest.storage.versions import ColumnValues, rows_to_columns
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.dates import parse_dates
from ssr_ingest.surveys.definition import WAVE_DATE_SEGMENT, SurveyDefinition
from ssr_ingest.surveys.definition_store import fetch_definition, store_definition
from ssr_ingest.surveys.flags import LoadOptions
from ssr_ingest.surveys.segments import serialize_attributes

STORED_RESPONSES_SQL = """
    select * exclude (survey_id, text_key, first_batch_id, row_key, replaced_in)
    from raw.responses
    where survey_id = $1 and replaced_in is null and batch_id <> $2
        and list_contains(json_keys(attributes), $3)
    order by batch_id, source_row
"""


def assign_wave_dates(
    writer: BatchWriter, path: Path, options: LoadOptions, responses: ColumnValues
) -> ColumnValues:
    """Return `responses` with the wave date in their attributes, if the survey has calendar waves.

    `options.date` names the attribute that holds the date, and applies to stored responses too.
    """
    definition = fetch_definition(writer)
    if options.date and not options.every:
        raise SsrError("For a batch, --date defines waves. Add --every week, month or quarter.")
    if not (options.every or definition.every):
        return responses
    definition.every = options.every or definition.every
    definition.date_order = options.date_order or definition.date_order
    headers = definition.get_or_add_segment(WAVE_DATE_SEGMENT).headers
    if options.date:
        headers[:] = [*(header for header in headers if header != options.date), options.date]
    if not headers:
        raise SsrError("--every needs a date column. Name one with --date.")
    dated_attributes = _add_wave_dates(path, responses.get("attributes", []), definition)
    if options.date:
        stored_responses = fetch_records(
            writer.connection,
            STORED_RESPONSES_SQL,
            [writer.survey_id, writer.batch_id, normalize_column_name(options.date)],
        )
        if not stored_responses and not any(
            WAVE_DATE_SEGMENT in json.loads(attributes) for attributes in dated_attributes
        ):
            raise SsrError(f"{path} has no dates in a column {options.date!r}.")
        for _, rows in groupby(stored_responses, lambda row: row.pop("batch_id")):
            columns = dict(rows_to_columns(list(rows)))
            columns["attributes"] = _add_wave_dates(path, columns["attributes"], definition)
            writer.write_rows("responses", columns)
    store_definition(writer, definition)
    return {**responses, "attributes": dated_attributes} if responses else responses


def _add_wave_dates(
    path: Path, serialized_attributes: Sequence[str], definition: SurveyDefinition
) -> list[str]:
    """Add the wave date to each JSON object, from the most recently named header that it has."""
    headers = definition.get_or_add_segment(WAVE_DATE_SEGMENT).headers
    keys = [normalize_column_name(header) for header in reversed(headers)]
    rows = [json.loads(attributes) for attributes in serialized_attributes]
    cells = [next((row[key] for key in keys if key in row), "") for row in rows]
    dates = parse_dates(path, cells, definition)
    return [
        serialize_attributes(row | {WAVE_DATE_SEGMENT: date})
        for row, date in zip(rows, dates, strict=True)
    ]
