"""Detect the columns that a survey tool adds: ids, timestamps and personal data."""

import re

from ssr_ingest.identity.times import is_timestamp
from ssr_ingest.surveys.layouts import ExportColumn, SurveyExport

# Format 1 recognised ID_KEYS, but not EXTENDED_ID_KEYS.
ID_KEYS = ("response_id", "respondent_id", "submission_id", "#", "id")
EXTENDED_ID_KEYS = (
    *("key", "meta_instance_id", "instance_id", "uuid", "review_id"),
    *("antwort_id", "id_de_la_réponse", "id_de_respuesta", "record_id"),
)
# These name one submission, so a new survey prefers them to every other id.
SUBMISSION_KEYS = (
    *("response_id", "submission_id", "entry_id", "interview_id", "response_uuid"),
    *("submission_uuid", "submission_key", "meta_instance_id", "instance_id", "review_id"),
    *("response_number", "submission_number", "antwort_id", "id_de_la_réponse", "id_de_respuesta"),
)
GENERIC_ID_KEYS = ("#", "id", "key", "uuid")
# These name a person. Each serves as the row id only in an export that has no submission id.
RESPONDENT_KEYS = ("respondent_id", "record_id")
PARTICIPANT_KEYS = (
    *("respondent_id", "participant_id", "panelist_id", "panellist_id", "panel_member_id"),
    "person_id",
)
# These may identify a person outside the survey, so they are stored only with --respondent.
ACCOUNT_KEYS = ("user_id", "customer_id", "member_id", "client_id", "employee_id", "student_id")
# With the record id, these identify one of a respondent's REDCap rows.
REDCAP_KEYS = ("redcap_event_name", "redcap_repeat_instrument", "redcap_repeat_instance")
TIME_KEYS = ("timestamp", "start_time", "start_date", "submitted_at", "completion_time", "date")
PERSONAL_DATA_PATTERN = re.compile(
    r"(^|_)(names?|first_?name|last_?name|surname|username|e_?mail|ip|ipaddress|addr|address|phone"
    r"|telephone|mobile|location|latitude|longitude|lat|lon|lng|city|town|street|zip|zipcode"
    r"|postcode|postal|birth|birthday|dob|patient|recipient|contact|external|custom_data|nombre"
    r"|nom|vorname|nachname)(_|$)"
)
METADATA_PATTERN = re.compile(
    r"(^|_)(id|date|time|timestamp|duration|utc)(_|$)|^q_|^v\d+$|^redcap_repeat"
    r"|^(status|progress|finished|response_set|response_type|distribution_channel|user_language"
    r"|submitdate|lastpage|startlanguage|seed|token|key|uuid)$"
)


def find_column_by_keys(export: SurveyExport, keys: tuple[str, ...]) -> ExportColumn | None:
    """Return the first column with the earliest of `keys` among its aliases."""
    return next(
        (column for key in keys for column in export.columns if key in column.aliases), None
    )


def find_id_column(export: SurveyExport) -> ExportColumn | None:
    """Return the column that identifies a row of a new survey, preferring a submission's id."""
    if column := find_column_by_keys(export, SUBMISSION_KEYS):
        return column
    # SurveyMonkey issues a new respondent id for each submission.
    if export.tool != "SurveyMonkey" and (column := find_column_by_keys(export, GENERIC_ID_KEYS)):
        cells = export.get_cells(column)
        if all(cells) and len(set(cells)) == len(cells):
            return column
    return find_column_by_keys(export, ID_KEYS + EXTENDED_ID_KEYS)


def find_time_column(export: SurveyExport) -> ExportColumn | None:
    """Return the timestamp column: by its name, or else by its cells, in any language."""

    def has_timestamps(column: ExportColumn) -> bool:
        cells = [cell for cell in export.get_cells(column)[:50] if cell]
        return bool(cells) and all(
            is_timestamp(cell) and re.search(r"\d:\d", cell) for cell in cells
        )

    return find_column_by_keys(export, TIME_KEYS) or next(
        filter(has_timestamps, export.named_columns), None
    )


def is_metadata(column: ExportColumn) -> bool:
    """Return whether the header of `column` indicates metadata or personal data.

    A long header, or one with a question mark, is a question whatever words it contains.
    """
    if "?" in column.title:
        return False
    short_aliases = [alias for alias in column.aliases if alias.count("_") < 4]
    return "#" in short_aliases or any(
        METADATA_PATTERN.search(alias) or PERSONAL_DATA_PATTERN.search(alias)
        for alias in short_aliases
    )
