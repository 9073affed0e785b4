"""Parse a complete date in any language, such as `3. Oktober 2026` or `2026年10月3日 14:03`."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

MAX_CELL_CHARACTERS = 80
# A later year is of another calendar, such as the Thai year 2569.
MAX_YEAR = 2200
YEAR_PATTERN = re.compile(r"(?<!\d)\d{4}(?!\d)")
LETTER_PATTERN = re.compile(r"[^\W\d_]")
CLOCK_PATTERN = re.compile(
    r"(?<![\d:+-])(\d\d?) ?[:h時时点시] ?(\d\d?)"
    r"(?:(?::|[分분] ?)(\d\d?)(?:[.,]\d+)?)?[分분秒초]?(?!\d)"
)
DOTTED_CLOCK_PATTERN = re.compile(r"(?<= )\d\d?\.\d\d(\.\d\d)?$")
# These Croatian month names are other months in Polish and Czech, which dateparser tries first.
CROATIAN_DATE_PATTERN = re.compile(r"\d\. (listopada|(lis|lip|srp)\.? \d{4}\.)", re.IGNORECASE)


def parse_localized_datetime(cell: str) -> datetime | None:
    """Return the wall-clock time in `cell`, or None unless it has a day, month and 4-digit year.

    dateparser takes milliseconds for each call. So the time of day is subtracted before the call
    and added after it, and the cells of one day share a few cached results.
    """
    if len(cell) > MAX_CELL_CHARACTERS or not (
        YEAR_PATTERN.search(cell) and LETTER_PATTERN.search(cell)
    ):
        return None
    cell = DOTTED_CLOCK_PATTERN.sub(lambda match: match[0].replace(".", ":"), cell)
    if not (clock := CLOCK_PATTERN.search(cell)):
        return _parse_with_dateparser(cell)
    hour, minute, second = (int(number or 0) for number in clock.groups())
    if hour > 23 or minute > 59 or second > 59:
        return None
    # An AM or PM marker shifts the hours from 1 to 11 equally, and none from 13 to 23.
    base_hour = 6 if 0 < hour < 12 else min(hour, 13)
    base_time = _parse_with_dateparser(
        f"{cell[: clock.start()]}{base_hour}:00{cell[clock.end() :]}"
    )
    offset = timedelta(hours=hour - base_hour, minutes=minute, seconds=second)
    return base_time + offset if base_time else None


@lru_cache(100_000)
def _parse_with_dateparser(text: str) -> datetime | None:
    numbers = re.findall(r"\d+", CLOCK_PATTERN.sub(" ", text))
    # A day and a year are required. A month and a UTC offset can add three numbers.
    if not 2 <= len(numbers) <= 5:
        return None
    language = "hr" if CROATIAN_DATE_PATTERN.search(text) else None
    parser = _create_parser(language, is_year_first=len(numbers[0]) == 4)
    moment = parser.get_date_data(text).date_obj
    years = map(int, YEAR_PATTERN.findall(text))
    return moment if moment and moment.year in years and moment.year <= MAX_YEAR else None


@cache
def _create_parser(language: str | None, *, is_year_first: bool) -> DateDataParser:
    """Return a parser that rejects incomplete and relative dates. None detects the language."""
    from dateparser.date import DateDataParser

    return DateDataParser(
        languages=[language] if language else None,
        try_previous_locales=False,
        settings={
            "PARSERS": ["absolute-time"],
            "STRICT_PARSING": True,
            "RETURN_AS_TIMEZONE_AWARE": False,
            # Otherwise a day-first language reads "2026-10-03 14:00 Uhr" as 10 March.
            **({"DATE_ORDER": "YMD"} if is_year_first else {}),
        },
    )
