"""Parse a scale's end labels, to infer its anchor family and direction."""

import re
from dataclasses import dataclass
from functools import cache

from ssr_ingest.config.project import read_seed

INTENSIFIER_PATTERN = re.compile(
    r"\b(at all|very much|very|extremely|completely|totally|strongly|highly|entirely|absolutely"
    r"|definitely|certainly|really|fully|quite|somewhat|muy|totalmente|très|sehr)\b"
)
NEGATION_PATTERN = re.compile(r"\b(not|no|nada|pas du tout|gar nicht|nicht)\b")
# Words that carry no meaning of their own in "I do not agree" or "Would definitely buy it".
STOP_WORD_PATTERN = re.compile(r"\b(i|am|do|it|is|the|a|to|me|for money)\b")
# A high value in one family of a pair is a low value in the other.
INVERSE_FAMILY_PAIRS = [{"effort", "ease"}] + [
    {"concern", other} for other in ("confidence", "trust", "satisfaction", "impression")
]


@dataclass(frozen=True)
class EndLabel:
    """The meaning of an end label. `family` is None for a degree label, such as "Not at all"."""

    family: str | None
    is_high: bool


def normalize_words(label: str) -> str:
    """Reduce `label` to lowercase words: `5 - Very good!` becomes `very good`."""
    expanded = re.sub(r"n['\N{RIGHT SINGLE QUOTATION MARK}]t\b", " not", label.casefold())
    return " ".join(re.findall(r"[^\W\d_]+", expanded))


def parse_end_label(label: str) -> EndLabel | None:
    """Look up `label` in the scale_labels seed, or return None if it is not recognized.

    Intensifiers and stop words are ignored, and each negation inverts `is_high`. The rest must
    equal a seed label, because a substring match would find "ease" in "please".
    """
    end_labels = _load_end_labels()
    normalized = normalize_words(label)
    if normalized in end_labels:
        return end_labels[normalized]
    remainder, negation_count = NEGATION_PATTERN.subn("", INTENSIFIER_PATTERN.sub("", normalized))
    base_label = end_labels.get(" ".join(STOP_WORD_PATTERN.sub("", remainder).split()))
    if base_label is None or negation_count % 2 == 0:
        return base_label
    return EndLabel(base_label.family, not base_label.is_high)


def is_degree_label(label: str) -> bool:
    """Return whether `label`, like "Not at all", states a degree and names no construct."""
    end_label = parse_end_label(label)
    return end_label is not None and end_label.family is None


def infer_scale_directions(low_label: str, high_label: str, family: str | None = None) -> set[bool]:
    """Return the direction that each recognized label implies: True if `family` ascends.

    The set is empty if neither label is recognized, and has both values if they contradict.
    """
    ends = [
        (_parse_distinguishing_words(low_label, high_label), False),
        (_parse_distinguishing_words(high_label, low_label), True),
    ]
    directions = set()
    for end_label, is_scale_max in ends:
        if end_label is not None:
            is_ascending = end_label.is_high == is_scale_max
            is_inverse = {end_label.family, family} in INVERSE_FAMILY_PAIRS
            directions.add(not is_ascending if is_inverse else is_ascending)
    return directions


def _parse_distinguishing_words(label: str, opposite_label: str) -> EndLabel | None:
    """Parse `label`, or else only the words that `opposite_label` lacks.

    "Very poor service" and "Excellent service" are recognized once "service" is removed.
    """
    opposite_words = normalize_words(opposite_label).split()
    words = [word for word in normalize_words(label).split() if word not in opposite_words]
    return parse_end_label(label) or parse_end_label(" ".join(words))


@cache
def _load_end_labels() -> dict[str, EndLabel]:
    return {
        row["label"]: EndLabel(row["family"] or None, row["scale_end"] == "high")
        for row in read_seed("scale_labels")
    }
