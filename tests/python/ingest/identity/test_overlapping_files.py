"""Files without ids that repeat part of the stored rows count no one twice."""

from datetime import datetime, timedelta

import pytest

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.erasure.raw_tables import erase_respondent

SECONDS, DATE = "%Y-%m-%d %H:%M:%S", "%Y-%m-%d"


def get_text(number):
    return f"Stay number {number} went more or less as planned"


def build_export(numbers, time_format=SECONDS, hours=0):
    start = datetime(2026, 4, 1, 9, 7, 11) + timedelta(hours=hours)
    rows = [
        [f"{start + number * timedelta(hours=7, minutes=1):{time_format}}", 3, get_text(number)]
        for number in numbers
    ]
    return [["Timestamp", "Score", "Why"], *rows]


def erase_number(survey, number):
    ids_by_text = dict(survey.fetch_rows("text, respondent_id"))
    erase_respondent(survey.connection, "s", ids_by_text[get_text(number)])


def get_texts(survey):
    return sorted(text for _, text in survey.fetch_rows())


@pytest.mark.parametrize(
    "files", [[(0, 1), (0,), (1, 2)], [range(30), range(20, 50), range(15)], [(0, 1, 2, 1, 2, 3)]]
)
def test_each_submission_is_stored_once(survey, files):
    for numbers in files:
        survey.load_export(build_export(numbers), FIRST_LOAD_FLAGS)
    assert get_texts(survey) == sorted({get_text(number) for part in files for number in part})


def test_identical_rows_are_kept_where_different_rows_share_seconds_too(survey):
    rows = " / ".join(f"2026-04-01 09:07:11,{score}," for score in (5, 4, 5, 3))
    assert len(survey.load_export(f"Timestamp,Score,Why / {rows}", FIRST_LOAD_FLAGS)) == 4


def test_an_omitted_row_that_returns_edited_is_corrected(survey):
    for numbers in (range(4), (0, 2, 3)):
        survey.load_export(build_export(numbers), FIRST_LOAD_FLAGS)
    edited = build_export(range(5))
    edited[2][2] = "Edited"
    survey.load_export(edited)
    assert get_texts(survey) == ["Edited", *map(get_text, (0, 2, 3, 4))]


@pytest.mark.parametrize(
    ("first", "second"),
    [((SECONDS, 0), (SECONDS, 1)), ((SECONDS, 0), (DATE, 0)), ((DATE, 0), (SECONDS, 0))],
)
def test_a_window_in_another_zone_or_precision_restores_no_erased_row(survey, first, second):
    survey.load_export(build_export(range(30), *first), f"{FIRST_LOAD_FLAGS} --files cumulative")
    erase_number(survey, 25)
    survey.load_export(build_export(range(20, 50), *second))
    assert get_texts(survey) == sorted(get_text(number) for number in range(50) if number != 25)


def test_long_texts_with_the_same_dates_are_no_coincidence(survey):
    for numbers in (range(15), range(15, 30)):
        survey.load_export(build_export(numbers, DATE), FIRST_LOAD_FLAGS)
    survey.expect_validation_error(build_export(range(24, 45), DATE), match="Say once")


def test_one_file_loads_under_two_filters(survey):
    path = survey.write_export("Ward,Score,Why / N,5,Nice / S,1,Rude / S,3,Hm")
    survey.load_export(path, f"{FIRST_LOAD_FLAGS} --where Ward=N")
    assert len(survey.load_export(path, "--where Ward=S")) == 3
