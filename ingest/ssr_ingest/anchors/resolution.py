"""Resolve a question's anchor family and scale direction."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from ssr_ingest.anchors.labels import (
    infer_scale_directions,
    is_degree_label,
    normalize_words,
    parse_end_label,
)
from ssr_ingest.config.project import read_seed

CUSTOM_FAMILY = "custom"
# The family of a question that has themes and no score.
UNSCORED_FAMILY = "none"


@dataclass(frozen=True)
class CustomAnchors:
    """The families and questions for which a survey's anchors.csv defines anchors."""

    families: Set[str] = frozenset()
    question_ids: Set[str] = frozenset()

    @classmethod
    def from_rows(cls, anchors: list[dict[str, Any]]) -> CustomAnchors:
        """Collect the targets of the user-defined rows among `anchors`, rows of raw.anchors."""
        return cls(
            families={row["target"] for row in anchors if row["origin"] == "own_family"},
            question_ids={row["target"] for row in anchors if row["origin"] == "own_question"},
        )


@dataclass(frozen=True)
class AnchorResolution:
    """The result of `resolve_anchors`. Each field is stored as a column of raw.questions."""

    family: str
    resolved_by: str
    is_reversed: bool = False
    direction_basis: str = "as_written"


def list_built_in_families() -> list[str]:
    return sorted({row["family"] for row in read_seed("anchor_statements")})


def resolve_anchors(
    question_id: str,
    family: str | None,
    low_label: str | None,
    high_label: str | None,
    is_reversed: bool | None,
    custom_anchors: CustomAnchors,
) -> AnchorResolution:
    """Select the anchors for a question. Raise ValueError, listing the choices, if none apply.

    The order of precedence is: custom anchors for `question_id`, the explicit `family`, the family
    that the end labels imply, and interpolation between the end labels. The question's text is
    never used.
    """
    low, high = low_label or "", high_label or ""
    if question_id in custom_anchors.question_ids and family != UNSCORED_FAMILY:
        return AnchorResolution(family or CUSTOM_FAMILY, "own_anchors")
    if family in list_built_in_families():
        direction = _resolve_direction(low, high, is_reversed, family)
        return AnchorResolution(str(family), "family", *direction)
    if family in custom_anchors.families:
        # The scale_labels seed cannot give the direction of a user-defined construct.
        return AnchorResolution(str(family), "family", *_resolve_direction("", "", is_reversed))
    if family == UNSCORED_FAMILY:
        return AnchorResolution(UNSCORED_FAMILY, "unscored")
    if family in (None, CUSTOM_FAMILY):
        if family is None and (inferred_family := _infer_family(low, high)):
            direction = _resolve_direction(low, high, is_reversed)
            return AnchorResolution(inferred_family, "labels", *direction)
        if is_degree_label(low) and is_degree_label(high):
            direction = _resolve_direction(low, high, is_reversed)
            return AnchorResolution(CUSTOM_FAMILY, "interpolation", *direction)
        low_words, high_words = normalize_words(low), normalize_words(high)
        if low_words and high_words and low_words != high_words:
            return AnchorResolution(CUSTOM_FAMILY, "interpolation")
    problem = f"the family {family!r} is unknown" if family else "it has no family or end labels"
    choices = ", ".join(sorted({*list_built_in_families(), *custom_anchors.families}))
    raise ValueError(
        f"{problem}. Set family to one of {choices}; or leave it empty and give low_label and "
        "high_label in words; or add its anchors to anchors.csv. For themes and no score, set "
        f"family to {UNSCORED_FAMILY}."
    )


def _infer_family(low_label: str, high_label: str) -> str | None:
    """Return the family whose opposite ends the labels name, if there is exactly one."""
    low, high = parse_end_label(low_label), parse_end_label(high_label)
    if low is None or high is None or low.is_high == high.is_high:
        return None
    families = {low.family, high.family} - {None}
    return families.pop() if len(families) == 1 else None


def _resolve_direction(
    low_label: str, high_label: str, is_reversed: bool | None, family: str | None = None
) -> tuple[bool, str]:
    """Return the `is_reversed` and `direction_basis` fields of an AnchorResolution."""
    if is_reversed is not None:
        return is_reversed, "declared"
    directions = infer_scale_directions(low_label, high_label, family)
    if len(directions) > 1:
        raise ValueError(
            f"the labels {low_label!r} and {high_label!r} name the same end of the scale. "
            "Correct one, or add a `reversed` column with true or false."
        )
    if directions:
        is_ascending = directions.pop()
        return not is_ascending, "labels"
    if normalize_words(low_label) and normalize_words(high_label):
        return False, "unfamiliar_labels"
    return False, "as_written"
