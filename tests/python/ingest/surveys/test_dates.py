"""Wave dates are read in any language or field order, and an ambiguous one is never guessed."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.survey_loader import FIRST_LOAD_FLAGS
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.surveys.dates import parse_dates
from ssr_ingest.surveys.definition import SurveyDefinition

MONTHLY_FLAGS = f"{FIRST_LOAD_FLAGS} --date Day --every month"
FORMATS_BY_ORDER = {
    "day-first": ["%d/%m/%y", "%d.%m.%y 09:30", "%d-%b-%y", "%a %d/%m/%Y"],
    "month-first": ["%m/%d/%y", "%m-%d-%Y 9:30 PM", "09:30 %m/%d/%y"],
    "year-first": ["%y-%m-%d", "%y/%m/%d 09:30:15", "%y. %m. %d.", "%y-%b-%d", "%Y-%m-%d"],
}


def parse_cells(cells, **fields):
    return parse_dates(Path("a.csv"), cells, SurveyDefinition(survey="s", **fields))


def make_export(*dates):
    rows = [[f"r{index}", cell, 4, f"Fine {index}"] for index, cell in enumerate(dates)]
    return [["Response ID", "Day", "Score", "Why"], *rows]


@pytest.mark.parametrize("cell", ["1741262400", "1741262400000", "6. März 2025", "2025年3月6日"])
def test_unix_time_or_localized_date_sets_the_wave_date(survey, fetch_attributes, cell):
    survey.load_export(make_export(cell), MONTHLY_FLAGS)
    assert fetch_attributes() == [{"wave_date": "2025-03-06"}]


@pytest.mark.parametrize(
    ("purpose", "expected"), [("year comes", "2025-03-14"), ("day comes", "2014-03-25")]
)
def test_two_digit_year_is_read_in_the_selected_order(survey, fetch_attributes, purpose, expected):
    export = make_export("25-03-14", "25-04-02")
    fixes = survey.expect_validation_error(export, MONTHLY_FLAGS, match="two ways")
    survey.apply_suggested_fix(fixes, purpose)
    assert fetch_attributes()[0] == {"wave_date": expected}


def test_year_first_order_applies_to_later_exports(survey, fetch_attributes):
    survey.load_export(make_export("25-03-14"), f"{MONTHLY_FLAGS} --date-order year-first")
    survey.load_export(make_export("25-03-14", "25-05-06"))
    assert fetch_attributes()[1] == {"wave_date": "2025-05-06"}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["03/04/25", "03/14/25"], "2025-03-04"),
        (["13/04/25", "3/05/25"], "2025-04-13"),
        (["03/04/25", "14/04/2025"], "2025-04-03"),
        (["3. Okt. 25"], "2025-10-03"),
        (["25-03-25"], "2025-03-25"),
    ],
)
def test_two_digit_year_needs_no_order_if_only_one_reading_is_valid(cells, expected):
    assert parse_cells(cells)[0] == expected


@pytest.mark.parametrize(
    ("cells", "order"),
    [(["14-04-25", "31-04-25"], "day-first"), (["25-02-14", "25-02-30"], "year-first")],
)
def test_mistyped_date_does_not_move_the_year_of_the_other_dates(cells, order):
    with pytest.raises(ValidationError, match="two-digit year"):
        parse_cells(cells, date_order=order)


@pytest.mark.parametrize("cell", ["3/4/2025 or 5/4/2025", "31/31/2025", "1.74126E+12", "gestern"])
def test_invalid_date_is_rejected(cell):
    with pytest.raises(SsrError, match="cannot be read"):
        parse_cells([cell], date_order="day-first")


def test_month_without_a_day_is_rejected_for_weekly_waves(survey):
    flags = f"{FIRST_LOAD_FLAGS} --date Day --every week"
    survey.expect_validation_error(make_export("March 2025"), flags, match="has no day")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    dates=st.lists(st.dates(date(2001, 1, 1), date(2040, 1, 1)), min_size=1, max_size=4),
    order_and_format=st.sampled_from(
        [(order, form) for order, formats in FORMATS_BY_ORDER.items() for form in formats]
    ),
    is_declared=st.booleans(),
)
def test_dates_are_read_correctly_or_the_correct_order_is_suggested(
    dates, order_and_format, is_declared
):
    order, date_format = order_and_format
    cells = [value.strftime(date_format) for value in dates]
    try:
        parsed = parse_cells(cells, date_order=order if is_declared else None)
    except ValidationError as error:
        assert {"date_order": order} in [changes for _, changes in error.suggested_fixes]
        parsed = parse_cells(cells, date_order=order)
    assert parsed == [value.isoformat() for value in dates]
