"""Exclude the rows that a survey tool marks as disqualified, over quota, previews or spam."""

import re
import shlex
from collections import Counter

from ssr_ingest.batches.cells import FALSE_VALUES, TRUE_VALUES, is_blank
from ssr_ingest.formats.table import normalize_column_name
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport
from ssr_ingest.surveys.metadata import find_column_by_keys
from ssr_ingest.surveys.row_filter import RowCondition

# The patterns in this module match text in snake case.
STATUS_HEADER_PATTERN = re.compile(
    r"((response|respondent|survey|interview|completion|submission|participant|entry|final|sys)_?)?"
    r"(status|state|disposition|statut|estado|stato)|response_type|(q_)?terminate_?flag"
)
# Each pattern matches the start of a status, which may go on to give a cause.
EXCLUDED_STATUS_PATTERNS = {
    "disqualified": r"dis_?qualifi\w+|dq|ineligible|not_(eligible|qualified)|de(s|sc)[cq]u?alifi\w+"
    r"|squalificat\w|quality_(fail|term)\w*",
    "screened out": r"screen(ed)?_?out|screened|aus(ge)?screent|ausgefiltert",
    "over quota": r"over_?quota|quota_?(full|met|reached|exceeded|out|fail\w*)|quote_(voll|erfüllt)"
    r"|hors_quota|cuota_(llena|completa)",
    "preview": r"(survey_)?preview|(umfrage)?vorschau|aperçu|vista_previa|anteprima",
    "spam": r"spam|indésirable",
    "terminated": r"terminated?",
}
COMPLETE_STATUS_PATTERN = re.compile(
    r"complet\w*|finished|submitted|abgeschlossen|beendet|vollständig|terminée?|voltooid"
)
OTHER_STATUS_PATTERN = re.compile(
    r"partial\w*|incomplete|in_progress|(not_)?started|abandoned|drop(ped)?_?out|timed?_?out"
    r"|qualified|valid|ok|normal|approved|deleted|test\w*"
)
# Qualtrics' codes: 1 preview, 2 test, 8 spam, and their sums with 4 imported and 16 offline.
QUALTRICS_STATUS_CODES = {
    **dict.fromkeys(["1", "17"], "preview"),
    "2": "test",
    **dict.fromkeys(["8", "9", "12"], "spam"),
}
QUALTRICS_STATUS_PATTERNS = {
    "spam": "spam|indésirable",
    "preview": "preview|vorschau|aperçu|vista previa|anteprima|voorbeeld|visualiza",
    "test": "test|prueba",
}
# A column with more distinct values than this is not a status.
MAX_STATUS_COUNT = 30


def exclude_by_status(
    export: SurveyExport, conditions: list[RowCondition], notes: list[str]
) -> SurveyExport:
    """Exclude rows by each status column. An `=` condition on a column overrides its statuses.

    Test rows are kept, and so are the rows of a column that may be a question. Both go in `notes`.
    """
    overridden = {condition.column for condition in conditions if not condition.is_negated}
    for column in export.columns:
        if column in overridden or not _is_candidate(column):
            continue
        cells = export.get_cells(column)
        reasons = _classify_values(export, column, set(cells))
        if not _is_tool_status(export, column, set(cells), reasons):
            if all(condition.column != column for condition in conditions):
                notes += _suggest_conditions(column, cells, reasons)
            continue
        row_reasons = [reasons.get(cell) for cell in cells]
        if test_count := row_reasons.count("test"):
            notes.append(f"{test_count:,} test rows are kept.")
        export = export.exclude_rows(
            [None if reason == "test" else reason for reason in row_reasons]
        )
    return export


def _is_candidate(column: ExportColumn) -> bool:
    """Return whether the header of `column` mentions a status, or is itself an excluded status."""
    return bool(_classify_flag_header(column)) or any(
        STATUS_HEADER_PATTERN.fullmatch(alias) or "status" in alias for alias in column.aliases
    )


def _classify_values(
    export: SurveyExport, column: ExportColumn, values: set[str]
) -> dict[str, str]:
    """Return the reason for each of `values` that has one."""
    if len(values) > MAX_STATUS_COUNT:
        return {}
    if reason := _classify_flag_header(column):
        is_boolean = all(
            is_blank(value) or value.casefold() in TRUE_VALUES | FALSE_VALUES for value in values
        )
        return {value: reason for value in values if is_boolean and value.casefold() in TRUE_VALUES}
    is_qualtrics = _is_qualtrics_status(export, column)
    classify = _classify_qualtrics_status if is_qualtrics else _classify_status
    return {value: reason for value in values if (reason := classify(value))}


def _is_tool_status(
    export: SurveyExport, column: ExportColumn, values: set[str], reasons: dict[str, str]
) -> bool:
    """Return whether a survey tool wrote `column`. Otherwise it may be a question."""
    if _is_qualtrics_status(export, column):
        return True
    if "?" in column.title:
        return False
    if reason := _classify_flag_header(column):
        return reason != "terminated"
    if not any(map(STATUS_HEADER_PATTERN.fullmatch, column.aliases)):
        return False
    other_keys = {
        normalize_column_name(value) for value in values - reasons.keys() if not is_blank(value)
    }
    complete_keys = set(filter(COMPLETE_STATUS_PATTERN.fullmatch, other_keys))
    is_all_recognized = all(map(OTHER_STATUS_PATTERN.fullmatch, other_keys - complete_keys))
    # An employee or a contract can be terminated too, so that word alone needs more evidence.
    if set(reasons.values()) == {"terminated"}:
        return bool(complete_keys) and is_all_recognized
    return bool(complete_keys) or is_all_recognized


def _is_qualtrics_status(export: SurveyExport, column: ExportColumn) -> bool:
    return column == find_column_by_keys(export, ("status",)) and (
        export.tool == "Qualtrics" or bool(find_column_by_keys(export, ("distribution_channel",)))
    )


def _classify_flag_header(column: ExportColumn) -> str | None:
    """Return the reason that a header such as `Screened out` or `is_spam` names."""
    key = normalize_column_name(column.name).removeprefix("is_")
    patterns = EXCLUDED_STATUS_PATTERNS.items()
    # A column named `Screened` may mark the respondents who passed the screening.
    if key == "screened":
        return None
    return next((reason for reason, pattern in patterns if re.fullmatch(pattern, key)), None)


def _classify_status(status: str) -> str | None:
    key = normalize_column_name(status)
    if key == "screened_in":
        return None
    patterns = EXCLUDED_STATUS_PATTERNS.items()
    return next(
        (reason for reason, pattern in patterns if re.match(f"({pattern})(_|$)", key)), None
    )


def _classify_qualtrics_status(status: str) -> str | None:
    for reason, pattern in QUALTRICS_STATUS_PATTERNS.items():
        if re.search(pattern, status.lower()):
            return reason
    return QUALTRICS_STATUS_CODES.get(status) or _classify_status(status)


def _suggest_conditions(
    column: ExportColumn, cells: list[str], reasons: dict[str, str]
) -> list[str]:
    """Return a note with the flags that exclude the rows whose cell is in `reasons`, if any."""
    counts = Counter(cell for cell in cells if cell in reasons)
    if not counts:
        return []
    arguments = shlex.join(
        word for value in counts for word in ("--where", f"{column.name}!={value}")
    )
    return [
        f"{counts.total():,} rows whose {column.name!r} is {' or '.join(map(repr, counts))} are "
        f"kept, because that column may be a question. To exclude them, add: {arguments}"
    ]
