"""The rows of a file, the stored rows that they may be, and the result of matching them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.fingerprints import normalize_cell
from ssr_ingest.identity.times import Timestamps

FileMode = Literal["cumulative", "incremental"]
FileAge = Literal["newer", "older"]
# A text and its reference rating, by question id.
type ResponsesByQuestion = dict[str, tuple[str, int | None]]
# A row without an id gets one from a hash and an occurrence count.
GENERATED_ID_PATTERN = re.compile(r"[0-9a-f]{16,20}-\d+")


@dataclass(eq=False, slots=True)
class ExportRow:
    number: int
    # A hash of every cell except the row's id and timestamp.
    content: int
    times: Timestamps
    answers: ResponsesByQuestion
    # A hash of the cells that are neither answers nor times, or None if all are empty.
    context: int | None = None
    # The value of a column such as "Last modified".
    modified_times: Timestamps = ()
    respondent_id: str | None = None
    # The row's values for the attributes that define its wave.
    waves: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class StoredRow:
    """An erased row has no `row_id` or `answers`, and one from format 1 has no `content`."""

    row_id: str | None
    id_key: int
    content: int | None
    times: Timestamps
    # The last batch that contained the row, that file's time and layout, and the row's number.
    seen_in: int
    seen_at: float | None
    layout: int | None
    number: int
    # Whether a later cumulative file lacked the row.
    is_gone: bool = False
    earlier_contents: Sequence[int] = ()
    context: int | None = None
    modified_times: Timestamps = ()
    answers: ResponsesByQuestion = field(default_factory=dict)
    responses: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def is_erased(self) -> bool:
        return self.row_id is None

    @property
    def respondent_id(self) -> str | None:
        """The id that the file gave the respondent, or None if the id was generated."""
        respondent_id = next((item["respondent_id"] for item in self.responses.values()), None)
        return None if GENERATED_ID_PATTERN.fullmatch(respondent_id or "") else respondent_id

    def has_other_respondent(self, row: ExportRow) -> bool:
        return bool(row.respondent_id) and self.respondent_id not in (None, row.respondent_id)

    def has_version(self, row: ExportRow) -> bool:
        """Return whether `row` has the content that this row has, or once had."""
        return row.content == self.content or row.content in self.earlier_contents

    def is_changed_by(self, row: ExportRow) -> bool:
        """Return whether `row` has another text or rating for a question that both answer."""
        if self.is_erased:
            return not self.has_version(row)
        return self.count_changed_answer_cells(row) > 0

    def count_changed_answer_cells(self, row: ExportRow) -> int:
        question_ids = self.answers.keys() & row.answers.keys()
        old, new = (list_answer_cells(side.answers, question_ids) for side in (self, row))
        return sum(old_cell != new_cell for old_cell, new_cell in zip(old, new, strict=True))


def list_answer_cells(
    answers: ResponsesByQuestion, question_ids: Iterable[str]
) -> tuple[str | int | None, ...]:
    """Return the normalized text and the rating for each of `question_ids`, sorted by id."""
    return tuple(
        cell
        for question_id in sorted(question_ids)
        for cell in (normalize_cell(answers[question_id][0]), answers[question_id][1])
    )


@dataclass(frozen=True)
class SourceFile:
    """A file's rows, with what the user has stated about the file."""

    name: str
    rows: list[ExportRow]
    layout_key: int
    modified_at: float
    file_mode: FileMode | None = None
    is_file_mode_explicit: bool = False
    # Whether a file with the same bytes has been loaded before.
    is_loaded: bool = False
    is_possibly_truncated: bool = False
    age: FileAge | None = None
    erased_row_numbers: Sequence[int] | None = None
    # The value of --edited-rows and of --wave.
    edited_rows: str | None = None
    wave: str | None = None
    # Whether the previous file was loaded from the same path.
    is_rewritten: bool = False
    # Format 1 stored no times, but its ids contain a hash of them.
    is_time_consistent: Callable[[StoredRow, ExportRow], bool] = lambda stored_row, row: True


@dataclass
class MatchResult:
    """A row that is in neither `matched` nor `erased` is a new one."""

    matched: dict[ExportRow, StoredRow] = field(default_factory=dict)
    # Matched rows that are older than their stored row, and so must not replace it.
    outdated: set[ExportRow] = field(default_factory=set)
    # Rows of erased respondents.
    erased: set[ExportRow] = field(default_factory=set)
    # Stored rows that a cumulative file lacks. They stay stored.
    missing: list[StoredRow] = field(default_factory=list)


def build_file_age_error(source: SourceFile, cause: str) -> ValidationError:
    return ValidationError(
        f"{source.name} {cause}",
        ("If it is the newer, to take its values", {"file_is": "newer"}),
        ("If it is the older, to keep the stored ones", {"file_is": "older"}),
    )
