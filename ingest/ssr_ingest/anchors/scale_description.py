"""Describe a question's scale for an LLM prompt. Anchor statements are never included."""

from collections.abc import Mapping
from typing import Any

from ssr_ingest.config.project import read_seed

GENERIC_LABELS = ("Very negative", "Very positive")
FALLBACK_LABELS = ("The least", "The most")


def get_end_labels(question: Mapping[str, Any], *, generic: bool = False) -> tuple[str, str]:
    """Return the labels of scale_min and scale_max: the question's, or else its family's.

    If `generic` is true, return GENERIC_LABELS in the question's direction instead.
    """
    if generic:
        low, high = GENERIC_LABELS
    elif family_row := _get_family_row(question):
        low, high = family_row["low_label"], family_row["high_label"]
    else:
        low, high = FALLBACK_LABELS
    if question["is_reversed"]:
        low, high = high, low
    if generic:
        return low, high
    return question["low_label"] or low, question["high_label"] or high


def describe_scale(question: Mapping[str, Any], *, generic: bool = False) -> str:
    """Return a phrase such as `from 1 ("Poor") to 5 ("Excellent")`."""
    low, high = get_end_labels(question, generic=generic)
    return f'from {question["scale_min"]} ("{low}") to {question["scale_max"]} ("{high}")'


def get_construct(question: Mapping[str, Any]) -> str:
    """Return a phrase for what the question's family measures."""
    return _get_family_row(question).get("construct", "where you stand between the two labels")


def _get_family_row(question: Mapping[str, Any]) -> dict[str, str]:
    """Return the question's row of the families seed, or {} if its family is not built in."""
    return next((row for row in read_seed("families") if row["family"] == question["family"]), {})
