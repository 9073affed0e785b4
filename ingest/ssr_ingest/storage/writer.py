"""Write one batch's rows for one survey, and count the changes."""

from dataclasses import dataclass, field
from pathlib import Path

from ssr_ingest.anchors.interpolation import INTERPOLATION_NOTE, build_interpolated_anchors
from ssr_ingest.anchors.resolution import CustomAnchors
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import Connection, Record, fetch_records, fetch_scalar
from ssr_ingest.storage.row_counts import RowCounts
from ssr_ingest.storage.versions import ColumnValues, rows_to_columns, write_row_versions


@dataclass
class LoadResult:
    """The responses that a load read and changed, and its messages for the user."""

    response_count: int = 0
    changed_count: int = 0
    # None if the batch has no responses file.
    row_counts: RowCounts | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class BatchWriter:
    """Reads the current rows of one survey, and writes new versions under `batch_id`."""

    connection: Connection
    survey_id: str
    batch_id: int = 0
    # The number of rows changed in any table.
    written_count: int = 0
    result: LoadResult = field(default_factory=LoadResult)
    # Additional columns for the batch's row in raw.batches.
    file_metadata: Record = field(default_factory=dict)

    def fetch_current_rows(self, table: str) -> list[Record]:
        query = f"from raw.{table} where survey_id = ? and replaced_in is null order by source_row"
        return fetch_records(self.connection, query, [self.survey_id])

    def fetch_custom_anchors(self) -> CustomAnchors:
        return CustomAnchors.from_rows(self.fetch_current_rows("anchors"))

    def write_rows(self, table: str, columns: ColumnValues) -> int:
        """Write `columns` to raw.`table`, and return the number of new or corrected rows."""
        row_count = write_row_versions(
            self.connection, table, columns, self.survey_id, self.batch_id
        )
        self.written_count += row_count
        return row_count

    def write_responses(self, responses: ColumnValues) -> None:
        self.result.response_count += len(responses.get("text", []))
        self.result.changed_count += self.write_rows("responses", responses)

    def fetch_written_rows(self) -> set[int]:
        """Return the `source_row` of each response that this batch has written."""
        query = "select list(distinct source_row) from raw.responses where batch_id = ?"
        return set(fetch_scalar(self.connection, query, [self.batch_id]) or [])

    def write_questions(self, questions: list[Record]) -> None:
        """Write `questions` and their interpolated anchors, and note any assumption made."""
        self.write_rows("questions", rows_to_columns(questions))
        self.write_rows("anchors", rows_to_columns(build_interpolated_anchors(questions)))
        self.result.notes += [
            f"Question {question['question_id']!r}: its end labels are unfamiliar, so "
            f"{question['high_label']!r} is taken as the most {question['family']}. "
            "If it is the least, set `reversed` to true."
            for question in questions
            if question["direction_basis"] == "unfamiliar_labels"
        ]
        self.result.notes += [
            f"Question {question['question_id']!r}: {INTERPOLATION_NOTE}"
            for question in questions
            if question["resolved_by"] == "interpolation"
        ]

    def validate_stored_references(self, path: Path) -> None:
        """Raise SsrError if a scale that this batch changed excludes a stored reference rating."""
        rows = fetch_records(
            self.connection,
            """
            select question_id, response_id, reference_rating
            from raw.questions join raw.responses using (survey_id, question_id)
            where questions.batch_id = ? and responses.replaced_in is null
                and questions.replaced_in is null
                and reference_rating not between scale_min and scale_max
            limit 1
            """,
            [self.batch_id],
        )
        if rows:
            (row,) = rows
            raise SsrError(
                f"{path}: the new scale of {row['question_id']!r} leaves out the reference rating "
                f"{row['reference_rating']} of the stored response {row['response_id']!r}. "
                "Give the question a new id."
            )
