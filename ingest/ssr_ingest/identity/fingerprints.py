"""A hash of a whole row, which moving, renaming or re-saving its columns does not change."""

import hashlib
from collections.abc import Iterable
from datetime import timedelta
from functools import lru_cache

from ssr_ingest.batches import cells
from ssr_ingest.formats.markup import strip_response_html
from ssr_ingest.identity.times import SECONDS_PER_DAY, SERIAL_EPOCH, is_timestamp, parse_timestamps

# A spreadsheet shows a number past this with six digits.
SCIENTIFIC_NOTATION_THRESHOLD = 1e11


def compute_short_hash(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8]) >> 1


def normalize_id(row_id: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return (row_id.lstrip("0") or "0") if row_id.isdecimal() else row_id


def hash_row_id(row_id: str) -> int:
    return compute_short_hash(normalize_id(row_id))


def compute_fingerprint(row: Iterable[str]) -> int:
    return compute_short_hash(*sorted(normalize_cell(cell) for cell in row if cell))


@lru_cache(100_000)
def normalize_cell(cell: str) -> str:
    if is_timestamp(cell):
        days, seconds = divmod(parse_timestamps(cell)[0], SECONDS_PER_DAY)
        day = SERIAL_EPOCH + timedelta(days)
        return f"{day.year} {sorted([day.month, day.day])} {seconds // 60}"
    if cells.NUMBER_PATTERN.fullmatch(cell):
        number = float(cell.replace(",", "."))
        return (
            f"{number:.0f}"
            if number.is_integer() and number < SCIENTIFIC_NOTATION_THRESHOLD
            else f"{number:.5e}"
        )
    return " ".join(strip_response_html(cell).casefold().split())
