"""Read an export's segment columns, and serialize them as a response's attributes."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ssr_ingest.batches.cells import NULL_VALUES
from ssr_ingest.formats.markup import strip_label_html
from ssr_ingest.formats.table import USER_MISSING
from ssr_ingest.surveys.columns import ColumnsByRole
from ssr_ingest.surveys.dates import parse_dates
from ssr_ingest.surveys.definition import WAVE_DATE_SEGMENT, SegmentDefinition, SurveyDefinition
from ssr_ingest.surveys.layouts import SurveyExport
from ssr_ingest.surveys.multi_select import infer_separator, split_cells

# int_segments_extracted.sql has the same limit and missing values.
MAX_SEGMENT_VALUE_COUNT = 50
MISSING_SEGMENT_VALUES = (NULL_VALUES | {"n.a.", "--", "-99"}) - {"none"}
# A response belongs to exactly one wave and one concept.
SINGLE_VALUED_SEGMENTS = ("wave", WAVE_DATE_SEGMENT, "concept")

# A list holds the options of a multi-select cell that has more than one.
type SegmentValue = str | list[str]


def read_segment_values(
    export: SurveyExport, columns: ColumnsByRole, definition: SurveyDefinition
) -> dict[str, Sequence[SegmentValue]]:
    """Return each row's value for each segment in `columns`, with wave dates in ISO format."""
    values: dict[str, Sequence[SegmentValue]] = {}
    for segment, cells in _iter_segment_cells(export, columns, definition):
        if definition.every and segment.name == WAVE_DATE_SEGMENT:
            values[segment.name] = parse_dates(export.table.path, cells, definition)
            continue
        values_by_cell = {
            cell: sorted(options) if len(options) > 1 else "".join(options)
            for cell, options in _split_options(segment, cells).items()
        }
        values[segment.name] = [values_by_cell[cell] for cell in cells]
    return values


def detect_separators(
    export: SurveyExport, columns: ColumnsByRole, definition: SurveyDefinition, notes: list[str]
) -> None:
    """Set the `separator` of each segment whose column is first seen to be multi-select."""
    for segment, cells in _iter_segment_cells(export, columns, definition):
        if segment.separator is not None or segment.name in SINGLE_VALUED_SEGMENTS:
            continue
        column = columns["segment", segment.name]
        segment.separator = infer_separator(column.title, cells)
        if segment.separator:
            notes.append(
                f"{column.name!r} lists options separated by {segment.separator!r}, and each is a "
                "segment. To keep its cells whole, set `separator: none` in the definition."
            )


def describe_unreported_segments(
    export: SurveyExport, columns: ColumnsByRole, definition: SurveyDefinition
) -> Iterator[str]:
    """Yield a note for each kept column that gives no segment in `export`, with the cause."""
    for segment, cells in _iter_segment_cells(export, columns, definition):
        if not cells or segment.name in ("wave", WAVE_DATE_SEGMENT):
            continue
        name = columns["segment", segment.name].name
        options_by_cell = _split_options(segment, cells)
        values = {option.lower() for options in options_by_cell.values() for option in options}
        if len(values) > MAX_SEGMENT_VALUE_COUNT:
            yield (
                f"{name!r} is stored, but gives no segments: it has {len(values):,} different "
                f"values, over the limit of {MAX_SEGMENT_VALUE_COUNT}. Group its values, or if "
                "each cell lists options, set the segment's `separator` in the definition."
            )
        elif values <= MISSING_SEGMENT_VALUES:
            yield f"{name!r} gives no segments in this file: every cell is empty or a missing code."


def _iter_segment_cells(
    export: SurveyExport, columns: ColumnsByRole, definition: SurveyDefinition
) -> Iterator[tuple[SegmentDefinition, list[str]]]:
    for segment in definition.segments:
        if column := columns.get(("segment", segment.name)):
            cells = export.get_cells(column)
            yield segment, [strip_label_html(cell) if "</" in cell else cell for cell in cells]


def _split_options(segment: SegmentDefinition, cells: list[str]) -> dict[str, list[str]]:
    if segment.separator == "none" or segment.name in SINGLE_VALUED_SEGMENTS:
        return {cell: [cell] for cell in cells}
    return split_cells(cells, segment.separator)


def serialize_attributes(attributes: dict[str, Any]) -> str:
    """Return `attributes` as JSON, sorted by name and without missing values."""
    present = {
        name: value
        for name, value in sorted(attributes.items())
        if value not in (None, "", USER_MISSING)
    }
    return json.dumps(present, ensure_ascii=False)
