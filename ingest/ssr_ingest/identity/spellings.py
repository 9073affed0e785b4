"""Restore the numeric ids that a spreadsheet has reformatted, such as 1001.0 or 1,001 for 1001."""

import re

from ssr_ingest.storage.database import Connection, fetch_scalar
from ssr_ingest.storage.versions import RESPONDENT_KEY_SQL, RESPONSE_KEY_SQL, find_erased_ids

THOUSANDS_SEPARATORS = ",. '\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
INTEGER_PATTERN = re.compile(
    rf"(\d{{1,3}}([{THOUSANDS_SEPARATORS}])\d{{3}}(?:\2\d{{3}})*|\d{{1,30}})(?:[.,]00?)?", re.ASCII
)
NUMERIC_IDS_SQL = """
    select list(distinct id)
    from raw.responses, unnest([response_id, respondent_id]) as ids(id)
    where survey_id = ? and regexp_matches(id, '^[0-9][^a-zA-Z-]*$')
"""


def parse_integer_id(row_id: str) -> int | None:
    """Return the integer that `row_id` spells, or None if it is not one."""
    match = INTEGER_PATTERN.fullmatch(row_id)
    return int(re.sub(r"\D", "", match[1])) if match else None


def restore_id_spellings(connection: Connection, survey_id: str, row_ids: list[str]) -> list[str]:
    """Return `row_ids`, with each integer spelled as the survey's stored or erased id is.

    Ids are left as they are if the file itself has several spellings of one integer.
    """
    numbers = {
        row_id: number
        for row_id in set(row_ids)
        if (number := parse_integer_id(row_id)) is not None
    }
    if not numbers or len(set(numbers.values())) < len(numbers):
        return row_ids
    stored_ids = set(fetch_scalar(connection, NUMERIC_IDS_SQL, [survey_id]) or [])
    spellings = {parse_integer_id(row_id): row_id for row_id in sorted(stored_ids, reverse=True)}
    unmatched = {row_id: n for row_id, n in numbers.items() if row_id not in stored_ids}
    if fetch_scalar(connection, "select count(*) from raw.forgotten"):
        # A tombstone is a hash of the exact id, so each plausible spelling is tried.
        widths = {len(row_id) for row_id in [*stored_ids, *numbers] if row_id.startswith("0")}
        candidates = [
            spelling
            for number in unmatched.values()
            if number not in spellings
            for spelling in _list_spellings(number, widths)
        ]
        for key_sql in (RESPONDENT_KEY_SQL, RESPONSE_KEY_SQL):
            erased_ids = find_erased_ids(connection, key_sql, survey_id, candidates)
            spellings |= {parse_integer_id(row_id): row_id for row_id in erased_ids}
    restored = {row_id: spellings.get(number, row_id) for row_id, number in unmatched.items()}
    return [restored.get(row_id, row_id) for row_id in row_ids]


def _list_spellings(number: int, widths: set[int]) -> set[str]:
    return {
        *(f"{number}{suffix}" for suffix in ("", ".0", ",0", ".00", ",00")),
        *(f"{number:,}".replace(",", separator) for separator in THOUSANDS_SEPARATORS),
        *(str(number).zfill(width) for width in widths),
    }
