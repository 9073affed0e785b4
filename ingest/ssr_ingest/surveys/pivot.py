"""Pivot an export with one row per answer to one row per submission and one column per question."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple, NoReturn

from ssr_ingest.errors import ValidationError
from ssr_ingest.formats.limits import validate_shape
from ssr_ingest.formats.markup import strip_label_html
from ssr_ingest.formats.table import Table
from ssr_ingest.identity.times import parse_timestamps
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport, normalize_header
from ssr_ingest.surveys.metadata import find_time_column, is_metadata
from ssr_ingest.surveys.suggestions import MAX_CHOICES, infer_scale

# The indexes of one submission's rows, by question.
type Submission = dict[str, list[int]]


class LongColumns(NamedTuple):
    """The columns of a long-format export. Rows with equal `keys` are one submission."""

    keys: tuple[ExportColumn, ...]
    question: ExportColumn
    answer: ExportColumn

    @property
    def columns(self) -> list[ExportColumn]:
        return [*self.keys, self.question, self.answer]

    def format_argument(self) -> str:
        """Return the value of --long that names these columns."""
        return "|".join(
            str(column.position) if "|" in column.name or column.name.isdecimal() else column.name
            for column in self.columns
        )


@dataclass(frozen=True)
class PivotedExport(SurveyExport):
    """A long-format export after the pivot. Its first columns are the submission's keys."""

    # The headers of the file's LongColumns, as a definition stores them.
    long_headers: list[str] = field(default_factory=list)

    @property
    def key_columns(self) -> list[ExportColumn]:
        return self.columns[: len(self.long_headers[:-2])]


def pivot_export(
    export: SurveyExport, long_columns: LongColumns, notes: list[str]
) -> PivotedExport:
    """Return `export` with one row per submission, which has the number of its first source row.

    The submission's other rows are counted as the exclusion `merged`.
    """
    questions = _read_questions(export, long_columns)
    submissions = _group_rows(export, long_columns, questions)
    row_groups = [
        sorted(index for indexes in submission.values() for index in indexes)
        for submission in submissions
    ]
    cells_by_column, varying_columns = _merge_columns(export, long_columns, row_groups)
    value_columns = _select_value_columns(export, varying_columns, questions, notes)
    question_names = list(dict.fromkeys(questions))
    column_count = len(cells_by_column) + len(question_names) * (1 + len(value_columns))
    validate_shape(export.table.path, len(submissions), column_count)
    _validate_repeated_questions(export, long_columns, submissions, notes)

    columns = [
        replace(column, position=position) for position, column in enumerate(cells_by_column, 1)
    ]
    column_cells = list(cells_by_column.values())
    source_cells = {
        column: export.get_cells(column) for column in [*value_columns, long_columns.answer]
    }
    used_names = {column.name for column in columns}
    for question in question_names:
        for source_column, cells in source_cells.items():
            is_plain = source_column == long_columns.answer and question not in used_names
            name = question if is_plain else f"{question} - {source_column.name}"
            aliases = frozenset({normalize_header(name)})
            columns.append(ExportColumn(len(columns) + 1, name, name, aliases, name))
            column_cells.append(
                [_join_answers(cells, submission.get(question, [])) for submission in submissions]
            )
    table = Table(
        export.table.path,
        [column.name for column in columns],
        [export.table.row_numbers[indexes[0]] for indexes in row_groups],
        [list(row) for row in zip(*column_cells, strict=True)],
    )
    exclusions = export.exclusions + Counter(merged=len(questions) - len(submissions))
    headers = [column.header for column in long_columns.columns]
    return PivotedExport(table, columns, None, {}, exclusions, long_headers=headers)


def _read_questions(export: SurveyExport, long_columns: LongColumns) -> list[str]:
    """Return each row's question, in the first spelling of those that differ in case or spacing."""
    column = long_columns.question
    names_by_key: dict[str, str] = {}

    def parse_question(cell: str) -> str:
        if not (name := " ".join(strip_label_html(cell).split())):
            raise ValueError("is empty. Each row of a long-format file must name its question.")
        # A number would be taken for a column's position.
        name = f"{column.name} {name}" if name.isdecimal() else name
        return names_by_key.setdefault(name.casefold(), name)

    return export.table.parse_cells(column.name, export.get_cells(column), parse_question)


def _group_rows(
    export: SurveyExport, long_columns: LongColumns, questions: list[str]
) -> list[Submission]:
    submissions: dict[tuple[str, ...], Submission] = {}
    keys = zip(*map(export.get_cells, long_columns.keys), strict=True)
    for index, (key, question) in enumerate(zip(keys, questions, strict=True)):
        if not key[0]:
            raise export.table.make_row_error(
                index,
                f"{long_columns.keys[0].name} is empty. Each row of a long-format file must name "
                "its submission.",
            )
        submissions.setdefault(key, {}).setdefault(question, []).append(index)
    return list(submissions.values())


def _merge_columns(
    export: SurveyExport, long_columns: LongColumns, row_groups: list[list[int]]
) -> tuple[dict[ExportColumn, list[str]], list[ExportColumn]]:
    """Return the cells of the columns that have one value per submission, and the other columns.

    A submission's time is the earliest of its answers' times.
    """
    time_column = find_time_column(export)
    cells_by_column, varying_columns = {}, []
    for column in [*long_columns.keys, *_list_other_columns(export, long_columns)]:
        cells = export.get_cells(column)
        value_sets = [{cells[index] for index in indexes} - {""} for indexes in row_groups]
        if all(len(values) < 2 for values in value_sets):
            cells_by_column[column] = [min(values, default="") for values in value_sets]
        elif column == time_column:
            cells_by_column[column] = [
                min(values, key=lambda cell: (parse_timestamps(cell), cell), default="")
                for values in value_sets
            ]
        else:
            varying_columns.append(column)
    return cells_by_column, varying_columns


def _list_other_columns(export: SurveyExport, long_columns: LongColumns) -> list[ExportColumn]:
    named_columns = long_columns.columns
    return [column for column in export.columns if column.name and column not in named_columns]


def _select_value_columns(
    export: SurveyExport, columns: list[ExportColumn], questions: list[str], notes: list[str]
) -> list[ExportColumn]:
    """Return those of `columns` that hold answers, unlike an answer's id or a question's type."""
    question_count = len(set(questions))
    value_columns = [
        column
        for column in columns
        if not is_metadata(column)
        and len(set(zip(questions, export.get_cells(column), strict=True))) > question_count
    ]
    if names := [repr(column.name) for column in columns if column not in value_columns]:
        notes.append(
            f"These columns differ within a submission, and are not read: {', '.join(names)}."
        )
    return value_columns


def _validate_repeated_questions(
    export: SurveyExport, long_columns: LongColumns, submissions: list[Submission], notes: list[str]
) -> None:
    """Reject differing rows for one submission and question, unless they are selected options."""
    rows, answers = export.table.rows, export.get_cells(long_columns.answer)
    answers_by_question = defaultdict[str, list[str]](list)
    repeats_by_question = defaultdict(list)
    for submission in submissions:
        repeats = {}
        for question, indexes in submission.items():
            answers_by_question[question] += [answers[index] for index in indexes if answers[index]]
            if any(rows[index] != rows[indexes[0]] for index in indexes):
                repeats[question] = indexes
                repeats_by_question[question].append(indexes)
        if len(repeats) == len(submission) > 1:
            _reject_repeats(export, long_columns, *next(iter(repeats.items())))
    for question, index_lists in repeats_by_question.items():
        values = answers_by_question[question]
        is_choice = 0 < len(set(values)) <= min(MAX_CHOICES, len(values) / 2)
        if not is_choice or infer_scale(values):
            _reject_repeats(export, long_columns, question, index_lists[0])
        notes.append(f"Several answers to {question!r} in one submission are read as its options.")


def _reject_repeats(
    export: SurveyExport, long_columns: LongColumns, question: str, indexes: list[int]
) -> NoReturn:
    """Raise a ValidationError that suggests each column which tells the rows at `indexes` apart."""
    table = export.table
    fixes = [
        (
            f"If {column.name!r} tells a person's submissions apart",
            {"long": long_columns._replace(keys=(*long_columns.keys, column)).format_argument()},
        )
        for column in _list_other_columns(export, long_columns)
        if len({table.rows[index][column.position - 1] for index in indexes}) > 1
    ]
    other_index = next(index for index in indexes if table.rows[index] != table.rows[indexes[0]])
    key_names = " and ".join(repr(column.name) for column in long_columns.keys)
    raise ValidationError(
        f"{table.path}: rows {table.row_numbers[indexes[0]]} and {table.row_numbers[other_index]} "
        f"both answer {question!r}, and have the same {key_names}. Remove one, or name in --long "
        "the columns that identify a submission.",
        *fixes,
    )


def _join_answers(cells: list[str], indexes: list[int]) -> str:
    """Return the one answer at `indexes`, or a JSON array if there are several."""
    answers = sorted({cells[index] for index in indexes} - {""})
    return json.dumps(answers, ensure_ascii=False) if len(answers) > 1 else "".join(answers)
