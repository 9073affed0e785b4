"""Parse an export's cells according to its survey definition, and convert its rows to responses."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ssr_ingest.batches.cells import make_weight_parser
from ssr_ingest.batches.questions import MAX_SCALE_POINTS
from ssr_ingest.batches.ratings import describe_missing_codes, extract_numbered_labels, split_rating
from ssr_ingest.batches.responses import OPTIONAL_TEXT_COLUMNS
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.formats.decoding import REPLACEMENT_CHARACTER
from ssr_ingest.formats.markup import strip_response_html
from ssr_ingest.formats.table import USER_MISSING
from ssr_ingest.identity.fingerprints import compute_fingerprint
from ssr_ingest.identity.rows import ExportRow, StoredRow
from ssr_ingest.identity.times import parse_timestamps
from ssr_ingest.storage.versions import ColumnValues
from ssr_ingest.surveys.columns import ColumnsByRole
from ssr_ingest.surveys.definition import QuestionDefinition, SurveyDefinition
from ssr_ingest.surveys.flags import OptionChanges, SuggestedFix
from ssr_ingest.surveys.layouts import SurveyExport
from ssr_ingest.surveys.metadata import ID_KEYS, find_column_by_keys
from ssr_ingest.surveys.scales import find_scale_mismatch, make_rating_parser
from ssr_ingest.surveys.segments import read_segment_values, serialize_attributes
from ssr_ingest.surveys.suggestions import infer_scale
from ssr_ingest.surveys.two_point_ratings import detect_two_point_rating

# Survey tools write such a code where a question was seen but not answered.
UNANSWERED_PATTERN = re.compile(rf"-(66|77|88|9\d|9{{3,4}})|9{{3,4}}|{re.escape(USER_MISSING)}")
# A spreadsheet parses a text that starts with "-" or "=" as a formula, and saves one of these.
SPREADSHEET_ERRORS = ("#NAME?", "#VALUE!", "#ERROR!", "#REF!")
# For each row to store: its row id, and the stored row that it matches, if any.
type RowAssignments = dict[ExportRow, tuple[str, StoredRow | None]]


@dataclass
class ExportResponses:
    """The responses in one export."""

    export: SurveyExport
    definition: SurveyDefinition
    columns: ColumnsByRole
    # The questions that the survey had before this file.
    stored_question_ids: frozenset[str]

    def get_cells(self, role: str, name: str = "") -> list[str] | None:
        """Return the cells of the column for `(role, name)`, or None if the export has none."""
        column = self.columns.get((role, name))
        return self.export.get_cells(column) if column else None

    @cached_property
    def rows(self) -> list[ExportRow]:
        """The parsed rows. An invalid rating is None here, and is rejected only when stored."""
        table = self.export.table
        responses_by_version: dict[str, list[tuple[str, int | None]]] = {}
        for question in self._exported_questions:
            cells, texts = self._get_rating_cells(question), self._read_texts(question)
            for version in self.definition.list_versions(question):
                ratings = map(_parse_valid_ratings(version, cells).get, cells)
                responses_by_version[version.id] = list(zip(texts, ratings, strict=True))
        time_cells = self.get_cells("date") or [""] * len(table.rows)
        fingerprints = compute_row_fingerprints(self.export, self.columns)
        return [
            ExportRow(
                row_number,
                fingerprints[index],
                parse_timestamps(time_cells[index]),
                {
                    version_id: responses[index]
                    for version_id, responses in responses_by_version.items()
                },
            )
            for index, row_number in enumerate(table.row_numbers)
        ]

    def build_responses(
        self, assignments: RowAssignments, version_end_times: dict[str, int], notes: list[str]
    ) -> ColumnValues:
        """Return the columns of raw.responses for the rows in `assignments`.

        `version_end_times` has the last time at which each replaced question version was in use.
        A segment or reference column that the export omits keeps its stored values. The counts of
        missing codes are appended to `notes`.
        """
        indexes_by_row = {row: index for index, row in enumerate(self.rows)}
        respondent_ids, weights = self.get_cells("respondent"), self._parse_weights()
        segment_values = read_segment_values(self.export, self.columns, self.definition)
        omitted_segments = [
            segment.name
            for segment in self.definition.segments
            if segment.name not in segment_values
        ]
        null_values = dict.fromkeys(("difficulty", *OPTIONAL_TEXT_COLUMNS))
        column_values = defaultdict[str, list[Any]](list)
        missing_counts = Counter[str]()
        for question, version, rows in self._group_by_version(assignments, version_end_times):
            indexes = [indexes_by_row[row] for row in rows]
            ratings = self._parse_references(question, version, indexes, missing_counts)
            has_reference = ("reference", question.id) in self.columns
            for index, row, rating in zip(indexes, rows, ratings, strict=True):
                row_id, stored_row = assignments[row]
                stored = stored_row.responses.get(version.id, {}) if stored_row else {}
                attributes = {name: values[index] for name, values in segment_values.items()}
                if omitted_segments and stored:
                    stored_attributes = json.loads(stored["attributes"])
                    attributes |= {name: stored_attributes.get(name) for name in omitted_segments}
                text = row.answers[version.id][0]
                if stored and _is_damaged_copy(text, stored["text"]):
                    text = stored["text"]
                response = {
                    "question_id": version.id,
                    "response_id": stored.get("response_id", row_id),
                    "respondent_id": (respondent_ids and respondent_ids[index]) or row_id,
                    "text": text,
                    "reference_rating": rating if has_reference else stored.get("reference_rating"),
                    "attributes": serialize_attributes(attributes),
                    "weight": weights[index],
                    "source": "human",
                    "source_row": row.number,
                }
                for name, value in (null_values | response).items():
                    column_values[name].append(value)
        notes += describe_missing_codes(missing_counts)
        return column_values

    def _group_by_version(
        self, assignments: RowAssignments, version_end_times: dict[str, int]
    ) -> Iterator[tuple[QuestionDefinition, QuestionDefinition, list[ExportRow]]]:
        """Yield (active question, version, rows), from each question's oldest version.

        A stored row keeps its version. A new row gets the version in use at its timestamp.
        """
        for question in self._exported_questions:
            remaining = dict(assignments)
            for version in reversed(self.definition.list_versions(question)):
                end_time = version_end_times.get(version.id, 0)
                rows = [
                    row
                    for row, (_, stored_row) in remaining.items()
                    if version is question
                    or (stored_row and version.id in stored_row.responses)
                    or (not stored_row and row.times and max(row.times) < end_time)
                ]
                yield question, version, rows
                for row in rows:
                    del remaining[row]

    def _parse_references(
        self,
        question: QuestionDefinition,
        version: QuestionDefinition,
        indexes: list[int],
        missing_counts: Counter[str],
    ) -> list[int | None]:
        """Parse the ratings at `indexes` on the scale of `version`, adding to `missing_counts`."""
        if not (column := self.columns.get(("reference", question.id))):
            return [None] * len(indexes)
        table = self.export.table.select_rows(indexes)
        all_cells = self._get_rating_cells(question)
        cells = [all_cells[index] for index in indexes]
        parser = make_rating_parser(version, cells)
        missing_counts += parser.missing_counts
        try:
            ratings = table.parse_cells(column.name, cells, parser)
            if version is question:
                cells += column.header_point_labels
            if mismatch := find_scale_mismatch(version, cells, ratings):
                raise SsrError(f"{table.path}: {column.name} {mismatch}")
        except SsrError as error:
            fixes = _suggest_rating_fixes(
                version,
                cells,
                self.columns["text", question.id].name,
                is_stored=version.id in self.stored_question_ids,
            )
            raise ValidationError(str(error), *fixes) from None
        return ratings

    def _get_rating_cells(self, question: QuestionDefinition) -> list[str]:
        return self.get_cells("reference", question.id) or [""] * len(self.export.table.rows)

    def _parse_weights(self) -> list[float]:
        if (cells := self.get_cells("weight")) is None:
            return [1.0] * len(self.rows)
        column_name = self.columns["weight", ""].name
        return self.export.table.parse_cells(column_name, cells, make_weight_parser(cells))

    @cached_property
    def _exported_questions(self) -> list[QuestionDefinition]:
        """The active questions that have a text column in this export."""
        return [
            question
            for question in self.definition.active_questions
            if ("text", question.id) in self.columns
        ]

    def _read_texts(self, question: QuestionDefinition) -> list[str]:
        """Return each row's text without markup. It is empty if there is no text response."""
        text_column = self.columns["text", question.id]
        reference_column = self.columns.get(("reference", question.id))
        if reference_column and reference_column.position == text_column.position:
            # A rating-only question.
            return [""] * len(self.export.table.rows)
        return [
            "" if UNANSWERED_PATTERN.fullmatch(cell) else strip_response_html(cell)
            for cell in self.export.get_cells(text_column)
        ]


def compute_row_fingerprints(export: SurveyExport, columns: ColumnsByRole) -> list[int]:
    """Return a hash of each row's cells, excluding its timestamp and its row id.

    The timestamp is compared separately, and a row id is not part of the row's content.
    """
    excluded_indexes = {
        column.position - 1
        for column in (columns.get(("date", "")), find_column_by_keys(export, ID_KEYS))
        if column and column != columns.get(("respondent", ""))
    }
    return [
        compute_fingerprint(cell for index, cell in enumerate(row) if index not in excluded_indexes)
        for row in export.table.rows
    ]


def _parse_valid_ratings(question: QuestionDefinition, cells: list[str]) -> dict[str, int | None]:
    """Return the rating of each distinct cell, omitting the cells that do not parse."""
    parser = make_rating_parser(question, cells)
    ratings = {}
    for cell in set(cells):
        with suppress(ValueError):
            ratings[cell] = parser(cell)
    return ratings


def _is_damaged_copy(text: str, stored_text: str) -> bool:
    """Return whether `text` is `stored_text` with undecodable bytes, or a spreadsheet error."""
    if REPLACEMENT_CHARACTER not in text:
        return text in SPREADSHEET_ERRORS
    prefix, *_, suffix = text.split(REPLACEMENT_CHARACTER)
    return stored_text.startswith(prefix) and stored_text.endswith(suffix)


def _suggest_rating_fixes(
    question: QuestionDefinition, cells: list[str], text_column_name: str, *, is_stored: bool
) -> list[SuggestedFix]:
    """Return the options under which the rating `cells` might be valid, most likely first."""

    def build_changes(**question_options: str) -> OptionChanges:
        return {"questions": [{"text": text_column_name, **question_options}]}

    parser = make_rating_parser(question, cells)
    values = sorted(set(cells) - {"", *parser.missing_counts})
    invalid_values = []
    for value in values:
        try:
            parser(value)
        except ValueError:
            invalid_values.append(value)
    has_only_invalid_labels = bool(invalid_values) and not any(
        split_rating(value)[0].isdecimal() for value in invalid_values
    )

    # Only the questionnaire has the order: choice ids need not increase along the scale.
    levels_fix = (
        f"If {', '.join(values)} are labels or codes, give each point's, from the lowest",
        build_changes(levels="LOWEST|...|HIGHEST"),
    )
    two_point_rating = detect_two_point_rating(cells, question.missing)
    if two_point_rating and (question.rating_scale.point_count > 2 or not is_stored):
        return [two_point_rating.build_fix(text_column_name), levels_fix]

    fixes: list[SuggestedFix] = []
    if not has_only_invalid_labels:
        changes = build_changes(scale=_suggest_scale(values))
        fixes.append(("If the scale is different (a stored question gets a new version)", changes))
        # Labels that came with the stored rows cannot have been a mistake.
        if is_stored and (invalid_values or not question.labels):
            fixes.append(("If it was so for the stored rows too", changes | {"correct": True}))
    if 0 < len(invalid_values) < len(values) and len(invalid_values) <= 3:
        purpose = f"If {' and '.join(map(repr, invalid_values))} means no answer"
        fixes.append((purpose, {"missing": invalid_values}))
    if invalid_values and len(values) <= MAX_SCALE_POINTS:
        index = 0 if len(values) == question.rating_scale.point_count else len(fixes)
        fixes.insert(index, levels_fix)
    return fixes


def _suggest_scale(values: list[str]) -> str:
    """Return a --scale argument that fits the distinct rating `values`."""
    labels = extract_numbered_labels(values)
    if len(labels) == len(values) > 2 and min(labels) in (0, 1) and max(labels) <= 10:
        return f"{min(labels)}-{max(max(labels), 4)}"
    return infer_scale(values) or "1-5"
