"""Parsers for a single cell.

Each raises ValueError with a message such as "is empty.", which `Table.parse_cells` prefixes with
the row number and column name.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence

from ssr_ingest.formats.table import USER_MISSING, normalize_column_name

NULL_VALUES = {"", USER_MISSING, "na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "\\n"}
NUMBER_PATTERN = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
# The comma in `1,234` may be a thousands separator or a decimal comma.
AMBIGUOUS_COMMA_PATTERN = re.compile(r"[1-9]\d{0,2},\d{3}")
TRUE_VALUES = {"true", "t", "yes", "y", "1"}
FALSE_VALUES = {"false", "f", "no", "n", "0"}


def parse_required(cell: str) -> str:
    if not cell:
        raise ValueError("is empty.")
    return cell


def parse_optional(cell: str) -> str | None:
    return cell or None


def parse_keyword(cell: str) -> str | None:
    """Return `cell` in snake case, or None if it has no letter or digit."""
    return normalize_column_name(cell) or None


def is_blank(cell: str) -> bool:
    """Return whether `cell` is empty or a null marker such as `N/A`."""
    return cell.casefold() in NULL_VALUES


def parse_number(cell: str) -> float | None:
    """Parse a finite number with a decimal point or comma. Return None for a blank cell."""
    if is_blank(cell):
        return None
    normalized = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if NUMBER_PATTERN.fullmatch(normalized):
        value = float(normalized.replace(",", "."))
        if math.isfinite(value):
            return value
    raise ValueError(f"is {cell!r}, which is not a number.")


def parse_integer(cell: str) -> int | None:
    """Parse a 32-bit integer, such as `4` or `4.0`. Return None for a blank cell."""
    value = parse_number(cell)
    if value is not None and not (value.is_integer() and abs(value) < 2**31):
        raise ValueError(f"is {cell!r}, which is not a whole number in the 32-bit range.")
    return None if value is None else int(value)


def make_range_parser(low: float, high: float) -> Callable[[str], float | None]:
    """Return a parser for an optional number from `low` to `high`, inclusive."""

    def parse_bounded_number(cell: str) -> float | None:
        value = parse_number(cell)
        if value is not None and not low <= value <= high:
            raise ValueError(f"is {cell!r}, outside {low} to {high}.")
        return value

    return parse_bounded_number


def make_weight_parser(column: Sequence[str]) -> Callable[[str], float]:
    """Return a parser for the non-negative weights in `column`.

    Every weight is 1 if the whole column is blank. `1,234` is accepted, as 1.234, only if another
    cell has an unambiguous decimal comma.
    """
    has_decimal_comma = any(
        "," in cell and not AMBIGUOUS_COMMA_PATTERN.fullmatch(cell) for cell in column
    )
    is_weighted = not all(map(is_blank, column))

    def parse_weight(cell: str) -> float:
        if is_weighted and is_blank(cell):
            raise ValueError("is missing, though other rows have one. Write 0 to leave a row out.")
        if AMBIGUOUS_COMMA_PATTERN.fullmatch(cell) and not has_decimal_comma:
            raise ValueError(f"is {cell!r}, which is ambiguous. Write it without the comma.")
        value = parse_number(cell)
        if value is not None and value < 0:
            raise ValueError(f"is {cell!r}, and cannot be negative.")
        return 1.0 if value is None else value

    return parse_weight


def parse_boolean(cell: str) -> bool | None:
    """Parse one of TRUE_VALUES or FALSE_VALUES, in any case. Return None for a blank cell."""
    if is_blank(cell):
        return None
    if cell.casefold() not in TRUE_VALUES | FALSE_VALUES:
        raise ValueError(f"is {cell!r}. Write true or false.")
    return cell.casefold() in TRUE_VALUES
