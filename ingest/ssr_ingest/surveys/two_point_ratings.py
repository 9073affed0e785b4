"""Detect a rating column that has two points, so that it is not read on a longer default scale."""

from dataclasses import dataclass

from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.ratings import (
    RatingParser,
    list_standard_scales,
    normalize_label,
    split_rating,
)
from ssr_ingest.batches.two_point_labels import (
    TWO_POINT_SCALES,
    find_label_pair,
    list_two_point_scales,
)
from ssr_ingest.errors import ValidationError
from ssr_ingest.surveys.flags import OptionChanges, SuggestedFix

# In fewer ratings than this, a longer scale can have only 1s and 2s by chance.
MIN_NUMERIC_RATING_COUNT = 30
MAX_OTHER_VALUES = 3


@dataclass(frozen=True)
class TwoPointRating:
    # The two labels or codes, as --levels takes them.
    levels: list[str]
    scale: tuple[int, int] = (1, 2)
    # The column's other values, such as "Offered", which probably mean no answer.
    other_values: tuple[str, ...] = ()
    # Whether the cells could also be some of the points of a longer scale.
    is_ambiguous: bool = False

    def build_fix(self, text_column_name: str) -> SuggestedFix:
        """Return the options that load the column on a two-point scale."""
        purpose = f"If {' and '.join(map(repr, self.levels))} are the points of a 2-point scale"
        if self.other_values:
            purpose += f", and {' or '.join(map(repr, self.other_values))} means no answer"
        question = {"text": text_column_name, "scale": self.scale, "levels": "|".join(self.levels)}
        changes: OptionChanges = {"questions": [question], "missing": self.other_values}
        return purpose, changes


def infer_two_point_range(
    cells: list[str], missing_codes: list[str], text_column_name: str, default_scale: Scale
) -> tuple[int, int] | None:
    """Return the range of `cells` if they are a two-point rating, or None if they are not.

    Raises ValidationError if they could also be points of `default_scale`.
    """
    rating = detect_two_point_rating(cells, missing_codes)
    if rating and rating.is_ambiguous:
        longer_scale = {"text": text_column_name, "scale": (default_scale.low, default_scale.high)}
        raise ValidationError(
            f"The ratings for --text {text_column_name!r} do not show how many points their scale "
            f"has: they use no point but {' and '.join(map(repr, rating.levels))}.",
            rating.build_fix(text_column_name),
            (
                f"If the scale is {default_scale}, and nobody chose the other points",
                {"questions": [longer_scale], "missing": rating.other_values},
            ),
        )
    return rating.scale if rating else None


def detect_two_point_rating(cells: list[str], missing_codes: list[str]) -> TwoPointRating | None:
    """Return the two points that `cells` use, or None if they show more or are not recognized."""
    # On this scale -1 is a rating, and not a missing code.
    missing_counts = RatingParser(cells, Scale(-1, 10), missing_codes).missing_counts
    rating_cells = [cell for cell in cells if cell and cell not in missing_counts]
    parts = {cell: split_rating(cell) for cell in sorted(set(rating_cells))}
    if any(number for number, _ in parts.values()):
        return _detect_numbered_points(set(parts.values()), len(rating_cells))
    return _detect_unnumbered_points({cell: label for cell, (_, label) in parts.items()})


def _detect_numbered_points(parts: set[tuple[str, str]], count: int) -> TwoPointRating | None:
    """Detect two points in `count` ratings, whose distinct (number, label) pairs are `parts`."""
    labels = {number.removesuffix(".0"): label for number, label in sorted(parts)}
    numbers = list(labels)
    if numbers not in (["0", "1"], ["1", "2"], ["-1", "1"]):
        return None
    if find_label_pair({*map(normalize_label, labels.values())}) and "-1" not in numbers:
        levels = [f"{number} - {label}" for number, label in labels.items()]
        return TwoPointRating(levels, (int(numbers[0]), int(numbers[1])))
    if any(labels.values()) or (numbers == ["1", "2"] and count < MIN_NUMERIC_RATING_COUNT):
        return None
    return TwoPointRating(numbers, (0, 1) if "0" in numbers else (1, 2), is_ambiguous=True)


def _detect_unnumbered_points(labels_by_cell: dict[str, str]) -> TwoPointRating | None:
    labels = {normalize_label(label): label for label in labels_by_cell.values()}
    standard_labels = {label for scale in list_standard_scales(0) for label in scale}
    pair = find_label_pair(labels.keys())
    if not pair:
        # Opposites such as Difficult and Easy are the second and fourth of five standard labels.
        inner_pairs = [tuple(scale[1::2]) for scale in list_standard_scales(5)]
        pairs = [pair for pair in inner_pairs if labels.keys() >= {*pair}]
        # A small file may have only one of the two labels.
        pairs += [pair for label in labels for pair in list_two_point_scales({label})]
        if not (pair := next(iter(pairs), None)):
            return None
    other_values = tuple(
        cell for cell, label in labels_by_cell.items() if normalize_label(label) not in pair
    )
    other_labels = labels.keys() - {*pair}
    if len(other_values) > MAX_OTHER_VALUES or other_labels & standard_labels:
        return None
    is_complete = labels.keys() >= {*pair}
    if other_labels and not is_complete:
        return None
    return TwoPointRating(
        [labels.get(label, label.capitalize()) for label in pair],
        other_values=other_values,
        is_ambiguous=standard_labels >= {*pair} and not (is_complete and pair in TWO_POINT_SCALES),
    )
