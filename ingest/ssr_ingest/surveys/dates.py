"""Parse each row's date, from which dbt derives weekly, monthly or quarterly waves."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path

from ssr_ingest.batches.cells import is_blank
from ssr_ingest.errors import SsrError, ValidationError
from ssr_ingest.identity.times import SERIAL_EPOCH, parse_timestamps
from ssr_ingest.surveys.definition import DateOrder, SurveyDefinition

# A date whose meaning depends on the order of its fields, such as 3/4/2027 or 26-Nov-03. A weekday
# or a time of day may precede it.
ORDERED_DATE_PATTERN = re.compile(
    r"(?:\D*\d\d?:\d\d(?::\d\d)?(?!\d))?\D*"
    r"(?P<date>(?P<first>\d\d?)(?:"
    r"(?P<separator>[-/. ]) ?(?P<second>\d\d?)[-/. ] ?(?=\d{4}|\d\d?(?![\d:]))"
    r"|[-/. ]{0,2}(?P<month_name>[^\W\d_]{3,})[-/., ]{0,2}(?=\d\d?(?![\d:]))"
    r")(?P<third>\d+))"
)
MONTH_ONLY_PATTERN = re.compile(r"\d{4}\W+(\d\d?|[^\W\d]+)|(\d\d?|[^\W\d]+)\W+\d{4}")
# A two-digit year from this one up is in the 20th century.
CENTURY_PIVOT = 69
MAX_CELL_CHARACTERS = 100
DATE_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")

# A cell's date in each order in which it is valid.
type DatesByOrder = dict[DateOrder, date]


def parse_dates(path: Path, cells: Sequence[str], definition: SurveyDefinition) -> list[str]:
    """Return each cell as an ISO date, or as "" if it is blank.

    Sets `definition.date_order`, if it is unset, to the order that `cells` show.
    """
    readings = {
        cell: _parse_cell(path, cell, definition)
        for cell in dict.fromkeys(cells)
        if not is_blank(cell)
    }
    orders = _list_valid_orders(path, readings)
    order = _select_order(path, readings, orders, definition.date_order)
    if len(orders) == 1:
        definition.date_order = definition.date_order or order
    return [readings[cell][order].isoformat() if cell in readings else "" for cell in cells]


def _parse_cell(path: Path, cell: str, definition: SurveyDefinition) -> DatesByOrder:
    """Return the dates that `cell` can mean. Raise SsrError if there are none."""
    dates: DatesByOrder = {}
    if len(cell) <= MAX_CELL_CHARACTERS and not re.fullmatch(r"\d{4}", cell):
        if match := ORDERED_DATE_PATTERN.match(cell):
            start, end = match.span("date")
            # The rest of the cell must be valid too.
            if parse_timestamps(f"{cell[:start]}2000-01-01{cell[end:]}"):
                dates = _parse_fields(*match.groups()[1:])
        elif parsed_date := _parse_unordered_date(cell):
            dates = dict.fromkeys(DATE_ORDERS, parsed_date)
    if not dates:
        raise SsrError(f"{path}: the date {cell!r} cannot be read. Write it like 2027-01-31.")
    if definition.every == "week" and MONTH_ONLY_PATTERN.fullmatch(cell):
        raise ValidationError(
            f"{path}: the date {cell!r} has no day, so it has no week.",
            ("For monthly waves", {"every": "month"}),
        )
    return dates


def _parse_unordered_date(cell: str) -> date | None:
    times = parse_timestamps(cell)
    return (SERIAL_EPOCH + timedelta(seconds=times[0])).date() if times else None


@lru_cache(10_000)
def _parse_fields(
    first: str, separator: str | None, second: str, month_name: str | None, third: str
) -> DatesByOrder:
    """Return the date that the groups of ORDERED_DATE_PATTERN form in each valid order."""
    if month_name:
        if not (sample_date := _parse_unordered_date(f"15 {month_name} 2000")):
            return {}
        second = str(sample_date.month)
    fields_by_order: dict[DateOrder, tuple[str, str, str]] = {
        "day-first": (third, second, first),
        "month-first": (third, second, first) if month_name else (third, first, second),
        "year-first": (first, second, third),
    }
    # No country that writes dates with dots puts the month first.
    if separator == "." and int(second) <= 12:
        del fields_by_order["month-first"]
    dates = {}
    for order, (year, month, day) in fields_by_order.items():
        if len(year) in (2, 4) and len(day) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_PIVOT else 1900
            with suppress(ValueError):
                dates[order] = date(century + int(year), int(month), int(day))
    return {order: value for order, value in dates.items() if value.year >= 1950}


def _list_valid_orders(path: Path, readings: dict[str, DatesByOrder]) -> list[DateOrder]:
    """Return the orders in which every cell is valid. Raise SsrError if there are none."""
    orders, limiting_cell = list(DATE_ORDERS), ""
    for cell, dates in readings.items():
        remaining_orders = [order for order in orders if order in dates]
        if not remaining_orders:
            raise SsrError(
                f"{path} has dates that are {' or '.join(orders)}, as {limiting_cell!r}, and dates "
                f"that are {' or '.join(dates)}, as {cell!r}. Write them one way."
            )
        if remaining_orders != orders:
            orders, limiting_cell = remaining_orders, cell
    return orders


def _select_order(
    path: Path,
    readings: dict[str, DatesByOrder],
    orders: list[DateOrder],
    declared_order: DateOrder | None,
) -> DateOrder:
    """Return `declared_order` if it is among the valid `orders`, or else the one that they imply.

    One mistyped date such as 31-11-26 can be valid only with its year at the other end, so the
    cells alone never select year-first or override it.
    """
    if declared_order in orders:
        return declared_order
    is_year_moved = orders == ["year-first"] or declared_order == "year-first"
    for cell, dates in readings.items():
        is_ambiguous = len({dates[order] for order in orders}) > 1
        if is_ambiguous:
            problem = "can be read two ways, and no other row shows which"
        elif is_year_moved and "year-first" in dates and len({*map(dates.get, DATE_ORDERS)}) > 1:
            problem = f"has a two-digit year, and some dates are valid only as {orders[0]}"
        else:
            continue
        orders_by_date = {dates[order]: order for order in reversed(orders)}
        raise ValidationError(
            f"{path}: the date {cell!r} {problem}.",
            *(
                (
                    f"If the {order.removesuffix('-first')} comes first ({dates[order]})",
                    {"date_order": order},
                )
                for order in orders
                if order in orders_by_date.values()
            ),
        )
    return orders[0]
