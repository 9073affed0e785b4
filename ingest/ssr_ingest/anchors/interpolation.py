"""Generate anchor statements from templates and a custom scale's two end labels."""

import re
from typing import Any

from ssr_ingest.anchors.labels import is_degree_label
from ssr_ingest.config.project import read_seed

INTERPOLATION_NOTE = (
    "It has no family, so it is rated between its two end labels. "
    "Anchors of your own would steer that."
)


def build_interpolated_anchors(questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return a raw.anchors row for each of `questions` that is resolved by interpolation."""
    return [
        {
            "origin": "labels",
            "target": question["question_id"],
            "statements": build_label_statements(question["low_label"], question["high_label"]),
            "source_row": question.get("source_row"),
        }
        for question in questions
        if question["resolved_by"] == "interpolation"
    ]


def build_label_statements(low_label: str, high_label: str) -> list[dict[str, Any]]:
    """Fill the label_templates seed with the end labels, giving one statement per set and point."""
    kind = "degree" if is_degree_label(low_label) and is_degree_label(high_label) else "worded"
    templates = [row for row in read_seed("label_templates") if row["label_kind"] == kind]
    set_names = list(dict.fromkeys(row["anchor_set"] for row in templates))
    low = _build_label_phrase(low_label, high_label)
    high = _build_label_phrase(high_label, low_label)
    return [
        {
            "anchor_set": row["anchor_set"],
            "set_position": set_names.index(row["anchor_set"]) + 1,
            "scale_points": len(templates) // len(set_names),
            "point": int(row["point"]),
            "text": row["template"].format(
                low=low,
                high=high,
                low_mild=_strip_intensifier(low),
                high_mild=_strip_intensifier(high),
            ),
        }
        for row in templates
    ]


def _build_label_phrase(label: str, opposite_label: str) -> str:
    """Return `label` as a phrase for a template.

    A degree label takes its adjective from `opposite_label`: "Not at all" opposite "Very spicy"
    becomes "not at all spicy".
    """
    phrase = _strip_numbering(label)
    if opposite_label and is_degree_label(label):
        adjective = _strip_intensifier(_strip_numbering(opposite_label)).removeprefix("not ")
        return f"{phrase} {adjective}"
    return phrase


def _strip_numbering(label: str) -> str:
    """Lowercase `label`, and remove a prefix such as "5 - " and any final punctuation."""
    return re.sub(r"^[\d\s=:.()-]*[=:)-]\s*", "", label.lower()).strip(" .!")


def _strip_intensifier(label: str) -> str:
    """Remove an intensifier that would contradict a template's "fairly" or "a bit"."""
    return re.sub(r"^(very|extremely|completely|totally|far|much|strongly) | at all\b", "", label)
