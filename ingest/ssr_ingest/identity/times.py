"""When a row was answered, as far as that survives a spreadsheet."""

import re
import warnings
from datetime import datetime, timedelta
from functools import lru_cache

from dateutil import parser

from ssr_ingest.identity.localized_times import parse_localized_datetime

# Every way to read a cell, in seconds on the wall clock. 3/4/2026 has two, and a blank has none.
type Timestamps = tuple[int, ...]

SECONDS_PER_DAY = 86_400
# A spreadsheet cell that has lost its format shows the days since this one.
SERIAL_EPOCH = datetime(1899, 12, 30)
SERIAL_DATE_PATTERN = re.compile(r"\d{5}([.,]\d+)?")
DATE_PATTERN = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ]\w{3,9}[- ]\d{2,4}|\w{3,9} \d\d?, \d{4}"
)
AMBIGUOUS_DATE_PATTERN = re.compile(r"\d\d?[-/.]\d\d?[-/.]")
UNIX_EPOCH = datetime(1970, 1, 1)
# Seconds, milliseconds, microseconds or nanoseconds, from 2001 to 2033. The group is the seconds.
# With another first digit, the number could be a date and an hour, such as 2026100314.
UNIX_TIME_PATTERN = re.compile(r"(1\d{9})(?:\d{3}){0,3}(?:[.,]\d+)?")


def is_timestamp(cell: str) -> bool:
    """Stored fingerprints depend on this result, so it excludes Unix times and localized dates."""
    return len(cell) < 40 and bool(DATE_PATTERN.match(cell)) and bool(_parse_standard_formats(cell))


def parse_datetime(cell: str) -> datetime | None:
    try:
        if SERIAL_DATE_PATTERN.fullmatch(cell):
            return SERIAL_EPOCH + timedelta(
                seconds=round(float(cell.replace(",", ".")) * SECONDS_PER_DAY)
            )
        if cell[4:5] == "-" and len(cell) in (10, 19):
            return datetime.fromisoformat(cell)
        with warnings.catch_warnings(action="ignore"):
            return parser.parse(cell, ignoretz=True, default=SERIAL_EPOCH)
    except ValueError, OverflowError:
        return None


@lru_cache(100_000)
def parse_timestamps(cell: str) -> Timestamps:
    """Parse a date in any language, a spreadsheet's serial date, or a Unix time (as UTC)."""
    if match := UNIX_TIME_PATTERN.fullmatch(cell):
        return _list_timestamps(cell, UNIX_EPOCH + timedelta(seconds=int(match[1])))
    return _parse_standard_formats(cell) or _list_timestamps(cell, parse_localized_datetime(cell))


@lru_cache(100_000)
def _parse_standard_formats(cell: str) -> Timestamps:
    # Google Forms writes "p. m." in Spanish.
    moment = parse_datetime(re.sub(r"\b([ap])\.\s?m\.", r"\1m", cell)) if cell else None
    return _list_timestamps(cell, moment)


def _list_timestamps(cell: str, moment: datetime | None) -> Timestamps:
    """Return `moment`, and also its day and month swapped if `cell` allows either order."""
    if moment is None or moment.year < 1950:
        return ()
    readings = {moment}
    if AMBIGUOUS_DATE_PATTERN.match(cell) and moment.day <= 12:
        readings.add(moment.replace(month=moment.day, day=moment.month))
    return tuple(sorted(int((reading - SERIAL_EPOCH).total_seconds()) for reading in readings))


def has_time_of_day(times: Timestamps) -> bool:
    return bool(times and times[0] % SECONDS_PER_DAY)


def has_seconds(times: Timestamps) -> bool:
    return bool(times and times[0] % 60)


def compute_time_difference(first: Timestamps, second: Timestamps) -> int:
    """The least number of seconds between two rows' times. 0 if either has none."""
    return min((abs(one - other) for one in first for other in second), default=0)


def is_same_time(first: Timestamps, second: Timestamps) -> bool:
    """To the second where both have seconds, which a spreadsheet drops, and else to the minute."""
    unit = 1 if has_seconds(first) and has_seconds(second) else 60
    return bool({one // unit for one in first} & {other // unit for other in second})
