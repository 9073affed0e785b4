"""Read what identifies each row of an export: its id, respondent, wave and modification time."""

import re
from dataclasses import replace

from ssr_ingest.batches import cells
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.identity.by_id import IdKind
from ssr_ingest.identity.fingerprints import compute_fingerprint, normalize_id
from ssr_ingest.identity.spellings import restore_id_spellings
from ssr_ingest.identity.times import Timestamps, has_seconds, parse_timestamps
from ssr_ingest.storage.writer import BatchWriter
from ssr_ingest.surveys.amendment import has_scientific_notation
from ssr_ingest.surveys.definition import PERIOD_ATTRIBUTES
from ssr_ingest.surveys.export_responses import ExportResponses
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport
from ssr_ingest.surveys.segments import read_segment_values

PERSON_ID_PATTERN = re.compile(r"(respondent|record|participant|member|user|customer)_id")
GENERIC_ID_KEYS = {"id", "#", "key"}
MODIFIED_TIME_PATTERN = re.compile(
    r"((date|time)_)?(last_?)?(modified|updated?|edit(ed)?|changed|saved|action)"
    r"(_?(at|on|date|time|timestamp|utc))*|datestamp"
)


def read_row_ids(
    writer: BatchWriter, export_responses: ExportResponses
) -> tuple[ExportResponses, list[str] | None]:
    """Return the export without exact duplicates of an id, and its ids, or None if it has none."""
    export, columns = export_responses.export, export_responses.columns
    for role in ("id", "respondent"):
        if not (column := columns.get((role, ""))):
            continue
        if has_scientific_notation(export, column):
            raise ValidationError(
                f"{export.table.path}: a spreadsheet has rounded the ids in {column.name!r}, so "
                "they are no longer unique. Export the file again, and do not re-save it.",
                ("Or, to identify each row by its contents", {role: "none"}),
            )
        ids = restore_id_spellings(writer.connection, writer.survey_id, export.get_cells(column))
        for row, row_id in zip(export.table.rows, ids, strict=True):
            row[column.position - 1] = row_id
    id_column = columns.get(("id", ""))
    if not id_column:
        return _exclude_repeated_submissions(export_responses), None
    id_parts = [
        export.get_cells(column) for (role, _), column in columns.items() if role == "id_parts"
    ]
    try:
        base_ids = export.table.parse_cells(
            id_column.name, export.get_cells(id_column), cells.parse_required
        )
    except SsrError as error:
        raise ValidationError(
            str(error), ("To identify each row by its contents", {"id": "none"})
        ) from None
    row_ids = ["/".join(parts).rstrip("/") for parts in zip(base_ids, *id_parts, strict=True)]
    try:
        indexes = export.table.find_distinct_indexes(map(normalize_id, row_ids), "the id")
    except SsrError as error:
        raise ValidationError(
            str(error).removesuffix(" Keep one of the two."),
            ("If one person can have several rows", {"respondent": id_column.name}),
        ) from None
    kept_indexes = set(indexes)
    reasons = [None if index in kept_indexes else "duplicate" for index in range(len(row_ids))]
    distinct_responses = replace(export_responses, export=export.exclude_rows(reasons))
    return distinct_responses, [row_ids[index] for index in indexes]


def _exclude_repeated_submissions(export_responses: ExportResponses) -> ExportResponses:
    """Exclude each row that repeats another to the second, as where two exports are concatenated.

    In a busy survey, different rows share a second as often, and then identical ones are kept too.
    """
    first_contents: dict[Timestamps, set[int]] = {}
    reasons: list[str | None] = []
    collision_count = 0
    for row in export_responses.rows:
        contents = first_contents.setdefault(row.times, set()) if has_seconds(row.times) else set()
        reasons.append("duplicate" if row.content in contents else None)
        collision_count += bool(contents) and row.content not in contents
        contents.add(row.content)
    if reasons.count("duplicate") <= collision_count:
        return export_responses
    return replace(export_responses, export=export_responses.export.exclude_rows(reasons))


def classify_id_column(column: ExportColumn, *, is_confirmed: bool) -> IdKind:
    if is_confirmed:
        return "confirmed"
    if any(PERSON_ID_PATTERN.fullmatch(alias) for alias in column.aliases):
        return "person"
    return "unknown" if column.aliases & GENERIC_ID_KEYS else "submission"


def find_modified_time_column(export: SurveyExport) -> ExportColumn | None:
    return next(
        (
            column
            for column in export.named_columns
            if any(MODIFIED_TIME_PATTERN.fullmatch(alias) for alias in column.aliases)
        ),
        None,
    )


def add_row_evidence(export_responses: ExportResponses) -> None:
    """Set each row's `context`, `modified_times`, `respondent_id` and `waves`."""
    export, columns = export_responses.export, export_responses.columns
    modified_column = find_modified_time_column(export)
    ignored_columns = [
        column for (role, _), column in columns.items() if role in ("text", "reference", "date")
    ]
    ignored_columns += [
        member for column in ignored_columns for member in export.one_hot_groups.get(column, ())
    ]
    ignored_positions = {
        column.position for column in [*ignored_columns, modified_column] if column
    }
    # A wave that follows the modification time changes with each edit.
    wave_columns = {
        role: column
        for role, column in columns.items()
        if role[0] == "segment" and role[1] in PERIOD_ATTRIBUTES and column != modified_column
    }
    waves = read_segment_values(export, wave_columns, export_responses.definition)
    respondent_ids = export_responses.get_cells("respondent")
    for index, (row, row_cells) in enumerate(
        zip(export_responses.rows, export.table.rows, strict=True)
    ):
        row.waves = {name: str(values[index]) for name, values in waves.items() if values[index]}
        if respondent_ids:
            row.respondent_id = respondent_ids[index]
        if modified_column:
            row.modified_times = parse_timestamps(row_cells[modified_column.position - 1])
        if ("id", "") not in columns:
            other_cells = [
                cell
                for position, cell in enumerate(row_cells, 1)
                if cell and position not in ignored_positions
            ]
            row.context = compute_fingerprint(other_cells) if other_cells else None
