"""Unix times and dates in other languages are parsed without changing any row's fingerprint."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssr_ingest.identity import localized_times
from ssr_ingest.identity.times import SERIAL_EPOCH, UNIX_EPOCH, is_timestamp, parse_timestamps


def parse_datetimes(cell):
    return [SERIAL_EPOCH + timedelta(seconds=time) for time in parse_timestamps(cell)]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("6 de marzo de 2025", "2025-03-06"),
        ("6 mars 2025 à 17h45", "2025-03-06 17:45"),
        ("6 марта 2025, 09:05:07", "2025-03-06 09:05:07"),
        ("2025年3月6日 17時45分10秒", "2025-03-06 17:45:10"),
        ("2025. 3. 6 오전 12:05:07", "2025-03-06 00:05:07"),
        ("2025-03-06 17:45 Uhr", "2025-03-06 17:45"),
        ("6. März 2025 23:30 +02:00", "2025-03-06 23:30"),
        ("16.3.2025 klo 17.45.10", "2025-03-16 17:45:10"),
        ("6 listopada 2025", "2025-11-06"),
        ("6. listopada 2025.", "2025-10-06"),
        ("1741283110.25", "2025-03-06 17:45:10"),
    ],
)
def test_time_is_parsed_as_written(cell, expected):
    assert parse_datetimes(cell) == [datetime.fromisoformat(expected)]


@pytest.mark.parametrize(
    "cell",
    ["vor 3 Tagen", "März 2025", "6. März", "2025年3月", "März 2025 17:45", "30. Februar 2025"],
)
def test_incomplete_relative_or_invalid_date_has_no_timestamp(cell):
    assert parse_timestamps(cell) == ()


@pytest.mark.parametrize("cell", ["1741262400", "6 marzo 2025", "2025/03/06 5:45:10 午後"])
def test_unix_time_or_localized_date_is_fingerprinted_as_plain_text(cell):
    assert not is_timestamp(cell)


def test_times_of_one_day_share_four_dateparser_calls():
    localized_times._parse_with_dateparser.cache_clear()
    for minute in range(24 * 60):
        parse_timestamps(f"7. Mai 2025, {minute // 60}:{minute % 60:02}:09")
    assert localized_times._parse_with_dateparser.cache_info().misses == 4


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1_000_000_000, 1_999_999_999))
def test_every_format_of_a_time_parses_to_that_time(seconds):
    moment = UNIX_EPOCH + timedelta(seconds=seconds)
    marker = "午後" if moment.hour >= 12 else "午前"
    cells = [
        str(seconds),
        f"{seconds}123",
        f"{moment.year}年{moment.month}月{moment.day}日 {moment:%H:%M:%S}",
        f"{moment:%Y/%m/%d %I:%M:%S} {marker} GMT+9",
    ]
    assert [parse_datetimes(cell) for cell in cells] == [[moment]] * len(cells)
