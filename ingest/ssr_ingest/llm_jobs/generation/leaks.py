"""Detect generated responses that state their rating, which makes them trivial to rate."""

import re

from ssr_ingest.batches.questions import Scale

NUMBER_WORDS_REGEX = "zero|one|two|three|four|five|six|seven|eight|nine|ten"
UNITS_REGEX = (
    r"%|percent|sec|min|hour|hr|day|week|month|year|yr|time|mile|km|kid|child|people|[ap]m"
)

# Matches "4/5", "two stars" and "a solid four.", but not "24/7".
SCORE_PATTERN = re.compile(
    rf"\b(?:\d+(?:\.\d)?|{NUMBER_WORDS_REGEX})[ -]*"
    rf"(?:/ *\d+|out of (?:\d+|{NUMBER_WORDS_REGEX})|stars?)\b(?<!24/7)"
    rf"|\b(?:rat(?:e|ed|ing)|scor(?:e|ed)|g[ia]ve|giving|call|say|solid)"
    rf"(?: it| this| them| of| is)?(?: an?)? (?:{NUMBER_WORDS_REGEX})\b"
    r"(?=\s*(?:[.,!;]|$|because|for|overall))",
    re.IGNORECASE,
)
# Matches a number of one or two digits that is not a price, date, time or quantity with a unit.
BARE_NUMBER_PATTERN = re.compile(
    rf"(?<![\w$£€.,:/-])\d{{1,2}}(?:\.\d)?(?![\w/]|[.,:]\d|[ -]*(?:{UNITS_REGEX}))",
    re.IGNORECASE,
)


def has_explicit_rating(text: str, scale: Scale) -> bool:
    """Return whether `text` has a score, or a bare number on `scale`. "3 hours" is neither."""
    return bool(SCORE_PATTERN.search(text)) or any(
        float(number) in scale for number in BARE_NUMBER_PATTERN.findall(text)
    )
