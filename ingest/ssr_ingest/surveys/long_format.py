"""Find the columns of an export with one row per answer: from --long, or by detecting them."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from ssr_ingest.anchors.resolution import list_built_in_families
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.surveys import metadata
from ssr_ingest.surveys.definition import MIN_LONG_COLUMN_COUNT, SurveyDefinition
from ssr_ingest.surveys.flags import LoadOptions, OptionChanges, OptionsForQuestion
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport, format_column_list
from ssr_ingest.surveys.pivot import LongColumns, pivot_export
from ssr_ingest.surveys.suggestions import classify_columns, infer_scale, suggest_questions

MAX_SAMPLED_ROWS = 2_000
QUESTION_HEADER_PATTERN = re.compile(
    r"(survey_)?(question|frage|pregunta|pergunta|domanda|vraag|prompt|q)"
    r"(_?(text|title|label|name|wording|code|id|key|number|no))?"
)
# These also occur in files with one row per submission, so the answers must be of mixed types.
VARIABLE_HEADER_PATTERN = re.compile(
    r"(item|variable|field|attribute|measure|metric|key|name)(_(text|title|label|name|code|id))?"
)
ANSWER_HEADER_PATTERN = re.compile(
    r"(answer|response|reply|value|antwort|wert|réponse|respuesta|resposta|risposta|antwoord)"
    r"(_?(text|value|label|given))?"
)
# A multiple-choice question repeats a pair of submission and question, once for each option.
MIN_DISTINCT_PAIR_SHARE = 0.5
MIN_QUESTIONS_PER_SUBMISSION = 1.5


def list_long_selectors(definition: SurveyDefinition, options: LoadOptions) -> list[str]:
    """Return the columns that --long or else `definition` names. A wide export has none."""
    if not options.long:
        return definition.long
    if options.long == "none":
        return []
    selectors = [selector.strip() for selector in options.long.split("|")]
    if len(selectors) < MIN_LONG_COLUMN_COUNT:
        raise SsrError(f"--long is {options.long!r}. Name three columns, like ID|QUESTION|ANSWER.")
    return selectors


def resolve_long_columns(
    export: SurveyExport, selectors: list[str], options: LoadOptions
) -> LongColumns:
    """Return the columns that `selectors` name, the last two being the question and the answer."""
    try:
        columns = [export.find_column(selector) for selector in selectors]
    except SsrError as error:
        if options.long:
            raise
        if detected := detect_long_columns(export):
            fix = "If its columns were renamed", {"long": detected.format_argument()}
        else:
            fix = "If it has one row per submission", {"long": "none"}
        raise ValidationError(
            f"{error}\nThe survey's files have one row per answer, in {'|'.join(selectors)}.", fix
        ) from None
    if len(set(columns)) < len(columns):
        raise SsrError(f"--long names a column twice in {'|'.join(selectors)!r}.")
    return LongColumns(tuple(columns[:-2]), columns[-2], columns[-1])


def validate_not_long(export: SurveyExport, options: LoadOptions) -> None:
    """Reject a long-format export, unless `options` already tell its questions apart."""
    long_columns = detect_long_columns(export)
    if not long_columns or _is_named_by_options(export, long_columns.question, options):
        return
    changes: OptionChanges = {"long": long_columns.format_argument()}
    lines = [
        f"{export.table.path} has one row per answer: {long_columns.question.name!r} names the "
        f"question and {long_columns.answer.name!r} holds its answer. Load it with --long, which "
        "makes each question a column."
    ]
    # If the pivot fails, the suggested command reports why.
    with suppress(SsrError):
        pivoted = pivot_export(export, long_columns, [])
        lines += ["The columns are then:", format_column_list(pivoted.columns)]
        texts = [question["text"] for question in options.questions]
        if not texts or not {column.name for column in pivoted.columns}.issuperset(texts):
            changes |= {"discard_options": True, "questions": _suggest_questions(pivoted)}
            lines.append(f"FAMILY is one of: {', '.join(list_built_in_families())}.")
    raise ValidationError(
        "\n".join(lines),
        ("For example", changes),
        ("If each row is a whole submission", {"long": "none"}),
    )


def detect_long_columns(export: SurveyExport) -> LongColumns | None:
    """Return the submission, question and answer columns, if `export` appears to have them."""
    if export.tool:
        return None
    indexes = range(min(len(export.table.rows), MAX_SAMPLED_ROWS))
    sample = replace(export, table=export.table.select_rows(indexes))
    cells_by_column = {column: sample.get_cells(column) for column in sample.named_columns}
    question_columns = [
        column for column, cells in cells_by_column.items() if _is_question_column(column, cells)
    ]
    # A question's wording is preferred to its code.
    question_columns.sort(key=lambda column: -sum(map(len, cells_by_column[column])))
    for question in question_columns[:3]:
        if (answer := _find_answer_column(cells_by_column, question)) and (
            key := _find_key_column(sample, cells_by_column, question, answer)
        ):
            return LongColumns((key,), question, answer)
    return None


def _is_question_column(column: ExportColumn, cells: list[str]) -> bool:
    is_repeated = 1 < len(set(cells)) <= len(cells) / MIN_QUESTIONS_PER_SUBMISSION
    return is_repeated and (
        _names_questions(column, cells) or _has_header(column, VARIABLE_HEADER_PATTERN)
    )


def _names_questions(column: ExportColumn, cells: list[str]) -> bool:
    question_count = sum("?" in cell for cell in cells)
    return _has_header(column, QUESTION_HEADER_PATTERN) or question_count >= len(cells) / 2


def _has_header(column: ExportColumn, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, column.aliases))


def _find_answer_column(
    cells_by_column: dict[ExportColumn, list[str]], question: ExportColumn
) -> ExportColumn | None:
    """Return the column with ratings for only some questions, or else with an answer's header."""
    questions = cells_by_column[question]

    def has_mixed_types(column: ExportColumn) -> bool:
        answers_by_question = defaultdict(list)
        for name, cell in zip(questions, cells_by_column[column], strict=True):
            if cell:
                answers_by_question[name].append(cell)
        scales = list(map(infer_scale, answers_by_question.values()))
        return any(scales) and any(
            not scale and any(" " in answer for answer in answers)
            for scale, answers in zip(scales, answers_by_question.values(), strict=True)
        )

    others = [column for column in cells_by_column if column != question]
    named = [column for column in others if _has_header(column, ANSWER_HEADER_PATTERN)]
    if named and _names_questions(question, questions):
        return max(named, key=lambda column: sum(map(len, cells_by_column[column])))
    return next(filter(has_mixed_types, named or others), None)


def _find_key_column(
    sample: SurveyExport,
    cells_by_column: dict[ExportColumn, list[str]],
    question: ExportColumn,
    answer: ExportColumn,
) -> ExportColumn | None:
    """Return the column whose values each occur with several questions, about once with each."""
    questions = cells_by_column[question]
    pair_counts = {}
    for column, cells in cells_by_column.items():
        pair_count = len(set(zip(cells, questions, strict=True)))
        if (
            column not in (question, answer)
            and pair_count >= MIN_DISTINCT_PAIR_SHARE * len(cells)
            and pair_count >= MIN_QUESTIONS_PER_SUBMISSION * len(set(cells))
        ):
            pair_counts[column] = pair_count
    time_column = metadata.find_time_column(sample)
    return max(
        pair_counts,
        key=lambda column: (
            not column.aliases.isdisjoint(metadata.SUBMISSION_KEYS),
            column != time_column,
            pair_counts[column],
        ),
        default=None,
    )


def _is_named_by_options(export: SurveyExport, column: ExportColumn, options: LoadOptions) -> bool:
    """Return whether --keep, --segment or --where names `column`."""
    selectors = [
        *options.keep,
        *(assignment.partition("=")[2] for assignment in options.segment),
        *(re.split("!?=", condition)[0].strip() for condition in options.where),
    ]
    for selector in selectors:
        with suppress(SsrError):
            if export.find_column(selector) == column:
                return True
    return False


def _suggest_questions(pivoted: SurveyExport) -> list[OptionsForQuestion]:
    """Suggest questions by name, since the positions of pivoted columns are not in the file."""
    return [
        {
            name: pivoted.columns[value - 1].name if isinstance(value, int) else value
            for name, value in question.items()
        }
        for question in suggest_questions(pivoted, *classify_columns(pivoted))
    ]
