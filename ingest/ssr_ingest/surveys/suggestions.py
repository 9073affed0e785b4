"""Infer which columns hold free text, ratings and segments.

The results appear only in messages. No column is loaded until the user names it.
"""

import re
from collections import Counter

from ssr_ingest.anchors.resolution import UNSCORED_FAMILY, list_built_in_families
from ssr_ingest.batches.ratings import list_standard_scales, normalize_label, split_rating
from ssr_ingest.errors import ValidationError
from ssr_ingest.identity.times import is_timestamp
from ssr_ingest.surveys.flags import OptionsForQuestion
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport, format_column_list
from ssr_ingest.surveys.metadata import PERSONAL_DATA_PATTERN, is_metadata
from ssr_ingest.surveys.multi_select import infer_separator, is_multi_select, split_cells

MAX_CHOICES = 20
MAX_CHOICE_CHARACTERS = 60
MIN_SCALE_MATCH_SHARE = 0.7
# A question that asks only for praise or only for complaints fixes its responses' sentiment, so
# they cannot be scored.
TOPIC_QUESTION_PATTERN = re.compile(
    r"^(?!.*\b(why|reasons?|explain)\b).*\b(improve\w*|suggest\w*|ideas?|(do|done) (better|"
    r"differently|well)|(dis)?liked? (\w+ ){0,4}(most|least|best)|(most|least) (like|enjoy)|"
    r"what (\w+ ){0,4}(change|add|missing)|(features?|topics?) (would|should|do)|"
    r"(biggest|main) (challenge|problem|obstacle|barrier)s?|like to see)\b",
    re.IGNORECASE | re.DOTALL,
)


def build_suggestion_error(export: SurveyExport) -> ValidationError:
    """Return the error for a new survey without --text, with likely columns and a command."""
    text_columns, scales_by_column = classify_columns(export)
    lines = [f"{export.table.path}: say which column holds the answers, with --text."]
    if text_columns:
        lines += ["Likely text columns:", format_column_list(text_columns, len(text_columns))]
    else:
        lines += ["Its columns:", format_column_list(export.named_columns)]
    if scales_by_column:
        lines += ["Likely rating columns:", format_column_list(list(scales_by_column))]
    lines.append(f"FAMILY is one of: {', '.join(list_built_in_families())}.")
    lines.append(f"The family {UNSCORED_FAMILY} gives a question themes and no score.")
    questions = suggest_questions(export, text_columns, scales_by_column)
    return ValidationError("\n".join(lines), ("For example", {"questions": questions}))


def classify_columns(export: SurveyExport) -> tuple[list[ExportColumn], dict[ExportColumn, str]]:
    """Return the likely text columns, and the scale of each likely rating column."""
    cells_by_column = get_populated_columns(export)
    scales_by_column = {
        column: scale for column, cells in cells_by_column.items() if (scale := infer_scale(cells))
    }
    text_columns = [
        column
        for column, cells in cells_by_column.items()
        if column not in scales_by_column and is_free_text(column, cells)
    ]
    return text_columns, scales_by_column


def suggest_questions(
    export: SurveyExport,
    text_columns: list[ExportColumn],
    scales_by_column: dict[ExportColumn, str],
) -> list[OptionsForQuestion]:
    """Suggest each text column that follows a rating, or else the one with the most text.

    Every column that matches TOPIC_QUESTION_PATTERN is suggested too, as an unscored question.
    """
    unscored = [column for column in text_columns if TOPIC_QUESTION_PATTERN.search(column.title)]
    scored = [column for column in text_columns if column not in unscored]
    preceding_columns = export.preceding_columns
    questions: list[OptionsForQuestion] = [
        {
            "text": column.position,
            "reference": preceding.position,
            "scale": scales_by_column[preceding],
            "family": "FAMILY",
        }
        for column in scored
        if (preceding := preceding_columns.get(column)) in scales_by_column
    ]
    if scored and not questions:
        longest = max(scored, key=lambda column: sum(map(len, export.get_cells(column))))
        questions.append({"text": longest.position, "family": "FAMILY"})
    questions += [{"text": column.position, "family": UNSCORED_FAMILY} for column in unscored]
    return questions or [{"text": "COLUMN", "family": "FAMILY"}]


def get_populated_columns(export: SurveyExport) -> dict[ExportColumn, list[str]]:
    """Return the non-missing cells of each column that has any and is not metadata."""
    return {
        column: cells
        for column in export.named_columns
        if not is_metadata(column)
        if (cells := [cell for cell in export.get_cells(column) if cell not in ("", "-99")])
    }


def is_free_text(column: ExportColumn, cells: list[str]) -> bool:
    """Return whether `cells` look like free text.

    Checkbox cells repeat a few choices, alone or joined, and free text does not.
    """
    choice_counts = Counter(choice for cell in cells for choice in re.split(r"\s*[;,]\s*", cell))
    repeated_count = sum(count for count in choice_counts.values() if count > 2)
    is_checkbox = repeated_count > 0.9 * choice_counts.total()
    repeats_title = all(cell in column.title for cell in cells)
    is_varied = len(set(cells)) > min(len(cells) / 3, 15)
    phrase_count = sum(
        (" " in cell or not cell.isascii()) and not is_timestamp(cell) for cell in cells
    )
    is_prose = is_varied and phrase_count > len(cells) / 4
    return is_prose and not (is_checkbox or repeats_title or is_multi_select(column.title, cells))


def infer_scale(cells: list[str]) -> str | None:
    """Return a scale such as "1-5" that at least MIN_SCALE_MATCH_SHARE of `cells` fit, or None."""
    min_match_count = MIN_SCALE_MATCH_SHARE * len(cells)
    numbers = [
        int(number)
        for number, _ in map(split_rating, cells)
        if number.isdecimal() and int(number) <= 10
    ]
    if len(numbers) >= min_match_count and max(numbers) > 2:
        high = next(high for high in (5, 7, 10) if high >= max(numbers))
        return f"{min(1, *numbers)}-{high}"
    label_counts = Counter(map(normalize_label, cells))
    candidates = [
        (sum(label_counts[label] for label in labels), len(labels))
        for labels in list_standard_scales(0)
        if len(labels) > 2
    ]
    match_count, point_count = max(candidates, key=lambda candidate: candidate[0])
    return f"1-{point_count}" if match_count >= min_match_count else None


def infer_segment_columns(export: SurveyExport) -> list[ExportColumn]:
    """Return the columns that look like closed questions: a few short values that repeat."""
    columns = []
    for column, cells in get_populated_columns(export).items():
        options_by_cell = split_cells(cells, infer_separator(column.title, cells))
        value_counts = Counter(
            option.casefold() for cell in cells for option in options_by_cell[cell]
        )
        if (
            1 < len(value_counts) <= min(MAX_CHOICES, value_counts.total() / 2)
            and not any(map(PERSONAL_DATA_PATTERN.search, column.aliases))
            and all(_is_choice(value, count) for value, count in value_counts.items())
        ):
            columns.append(column)
    return columns


def _is_choice(value: str, count: int) -> bool:
    """Return whether `value`, which occurs `count` times, looks like a predefined choice."""
    # A sentence that occurs once was typed by a respondent.
    is_typed = count == 1 and len(value.split()) > 4
    return len(value) <= MAX_CHOICE_CHARACTERS and "@" not in value and not is_typed
