"""Parse a column of ratings written as numbers, labels, codes or a mixture of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from ssr_ingest.anchors.labels import normalize_words
from ssr_ingest.batches import cells
from ssr_ingest.batches.questions import Scale
from ssr_ingest.batches.two_point_labels import TWO_POINT_SCALES, list_two_point_scales
from ssr_ingest.config.project import read_seed
from ssr_ingest.formats.markup import strip_label_html
from ssr_ingest.formats.table import USER_MISSING

INTEGER_PATTERN = r"([+-]?\d+(?:[.,]0+)?)"
NUMBER_FIRST_PATTERN = re.compile(rf"\(?{INTEGER_PATTERN}(?:\s*[-\N{{EN DASH}}=:.)(]\s*|\s+)(\D+)")
NUMBER_LAST_PATTERN = re.compile(rf"(\D+?)\s*(?:[(=:]|\s[-\N{{EN DASH}}]\s)\s*{INTEGER_PATTERN}\)?")
# The `code - label` form of an SPSS or Stata value, where the label also contains digits.
CODE_AND_LABEL_PATTERN = re.compile(rf"{INTEGER_PATTERN} [-=] (.*\d.*)")
NUMBERED_LABEL_PATTERN = re.compile(r"\d+( stars?)?|\d+\s*[-\N{EN DASH}=:(]\D+|\D+ [-=(] ?\d+\)?")
UNSURE_PATTERN = "unsure|not sure|no opinion"
NO_OPINION_PATTERN = re.compile(
    rf"(({UNSURE_PATTERN}|n a|na|(not|does not) (applicable|apply|answered)|no (answer|response)"
    r"|(i )?(do not|dont) know|(can not|ca not|cannot) say|prefer not to (say|answer)|refused"
    r"|skipped|missing|weiss nicht|keine angabe|(je )?ne sais? pas|no (lo )?s[eé]|no sabe)"
    r"( or)? ?)+"
)
MISSING_CODES = {77, 88, 97, 98, 99, 888, 997, 998, 999, 9999}
# Skin tones, and the selector of emoji presentation.
EMOJI_MODIFIER_PATTERN = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")


def split_rating(cell: str) -> tuple[str, str]:
    """Split a cell such as `4 - Agree` into its number and its label. Either may be empty."""
    cell = strip_label_html(cell)
    if match := NUMBER_FIRST_PATTERN.fullmatch(cell):
        return match[1], match[2].strip(" )")
    if match := NUMBER_LAST_PATTERN.fullmatch(cell):
        return match[2], match[1]
    if match := CODE_AND_LABEL_PATTERN.fullmatch(cell):
        code, label = match[1], match[2]
        # Code 11 with the label "10 - Extremely likely" is 10, the number the respondent saw.
        if NUMBERED_LABEL_PATTERN.fullmatch(label) or label.startswith(f"{code} "):
            return split_rating(label)
        return code, label
    return (cell, "") if any(map(str.isdigit, cell)) else ("", cell)


def extract_numbered_labels(column: Iterable[str]) -> dict[int, str]:
    """Return the label of each number, from the cells of `column` such as `4 - Agree`."""
    pairs = [split_rating(cell) for cell in sorted(set(column))]
    return {int(re.split("[.,]", number)[0]): label for number, label in pairs if number and label}


def is_no_opinion(label: str, *, is_inner_point: bool = False) -> bool:
    """Return whether `label` is a non-response, such as "Don't know".

    "Not sure" is the midpoint of some scales, so it is a valid rating if `is_inner_point` is true.
    """
    normalized = normalize_words(label)
    if is_inner_point and re.fullmatch(UNSURE_PATTERN, normalized):
        return False
    return bool(NO_OPINION_PATTERN.fullmatch(normalized))


def list_standard_scales(point_count: int) -> list[list[str]]:
    """Return the ascending labels of each standard scale with `point_count` points; 0 for all."""
    scales = [row["labels"].split("|") for row in read_seed("point_labels")]
    return [labels for labels in scales if point_count in (0, len(labels))]


class RatingParser:
    """A callable that converts each cell of `column` to a point of `scale`, or None if missing.

    `missing_codes` adds to the built-in missing codes, and `codes` maps cell values to points.
    Unless `is_scale_declared`, a two-point rating such as Bad and Good is not mapped to a longer
    scale whose labels do not show that it contains them.

    Attributes:
        missing_counts: The number of occurrences in `column` of each missing code.
        points_by_label: The point of each normalized label.
    """

    def __init__(
        self,
        column: list[str],
        scale: Scale,
        missing_codes: Iterable[str] = (),
        codes: Mapping[str, int] | None = None,
        *,
        is_scale_declared: bool = False,
    ) -> None:
        self._scale = scale
        self._is_scale_declared = is_scale_declared
        self._missing_codes = {code.casefold() for code in missing_codes}
        self._points_by_code = {code.casefold(): point for code, point in (codes or {}).items()}
        cell_counts = Counter(column)
        self.missing_counts = Counter(
            {cell: total for cell, total in cell_counts.items() if cell and self._is_missing(cell)}
        )
        rating_cells = [cell for cell in cell_counts if cell and cell not in self.missing_counts]
        self.points_by_label = {
            normalize_label(label): self._points_by_code.get(str(number), number)
            for number, label in extract_numbered_labels(rating_cells).items()
        }
        self.points_by_label |= {normalize_label(label): point for point, label in scale.labels}
        pairs = [split_rating(cell) for cell in rating_cells]
        unnumbered_labels = {normalize_label(label) for number, label in pairs if not number}
        if unnumbered_labels - self.points_by_label.keys():
            has_numbers = any(number for number, _ in pairs)
            inferred_points = self._infer_standard_points(unnumbered_labels, has_numbers)
            self.points_by_label = inferred_points | self.points_by_label

    def __call__(self, cell: str) -> int | None:
        if not cell or cell in self.missing_counts:
            return None
        rating = self._find_point(cell)
        if rating is None:
            raise ValueError(f"is {cell!r}, which is not clearly one point of {self._scale}.")
        if rating not in self._scale:
            raise ValueError(
                f"is {cell!r}, outside the question's scale of {self._scale}. The column does not "
                "fit that scale."
            )
        return rating

    def _find_point(self, cell: str) -> int | None:
        """Return the point that the code, label or number in `cell` denotes, or None."""
        if (point := self._get_coded_point(cell)) is not None:
            return point
        number, label = split_rating(cell)
        if not number:
            return self.points_by_label.get(normalize_label(label))
        # If any code is numeric, a number is an unmapped code and not a point.
        has_numeric_codes = any(map(str.isdecimal, self._points_by_code))
        if cells.NUMBER_PATTERN.fullmatch(number) and not has_numeric_codes:
            return cells.parse_integer(number)
        return None

    def _get_coded_point(self, cell: str) -> int | None:
        """Return the point that `codes` assigns to the whole cell, or else to its number."""
        number = re.sub(r"[.,]0+$", "", split_rating(cell)[0])
        return self._points_by_code.get(cell.casefold(), self._points_by_code.get(number))

    def _is_missing(self, cell: str) -> bool:
        number, label = split_rating(cell)
        if (
            cell == USER_MISSING
            or {cell.casefold(), number, label.casefold()} & self._missing_codes
        ):
            return True
        if self._get_coded_point(cell) is not None and not is_no_opinion(label):
            return False
        if not cells.NUMBER_PATTERN.fullmatch(number):
            scale_labels = [normalize_label(text) for _, text in self._scale.labels]
            is_scale_label = normalize_label(label) in scale_labels
            return (cells.is_blank(cell) or is_no_opinion(label)) and not is_scale_label
        value = float(number.replace(",", "."))
        if is_no_opinion(label, is_inner_point=self._scale.low < value < self._scale.high):
            return True
        # On a scale with negative points, -3 is out of range, while -9 and -99 are missing codes.
        code_threshold = 0 if self._scale.low >= 0 else -8
        return value not in self._scale and (value in MISSING_CODES or value < code_threshold)

    def _infer_standard_points(self, labels: set[str], has_numbers: bool) -> dict[str, int]:
        """Return the point of each of `labels` on which all matching standard scales agree."""
        scale = self._scale
        step = -1 if scale.is_reversed else 1
        two_point_scales = list_two_point_scales(labels) if scale.point_count == 2 else []
        standard_scales = [
            scale_labels[::step]
            for scale_labels in [*list_standard_scales(0), *map(list, two_point_scales)]
        ]
        labels = labels & {label for scale_labels in standard_scales for label in scale_labels}
        mappings = [
            dict(zip(scale_labels, count(scale.low)))
            for scale_labels in standard_scales
            if len(scale_labels) == scale.point_count
        ]
        # Exclude the scales that contradict `points_by_label`, and prefer those that contain it.
        candidates = [
            mapping
            for mapping in mappings
            if labels <= mapping.keys()
            and all(
                mapping.get(label, point) == point for label, point in self.points_by_label.items()
            )
        ]
        preferred = [
            mapping for mapping in candidates if self.points_by_label.items() <= mapping.items()
        ]
        # With a midpoint, Bad and Good may be the ends of three points.
        polar_labels = labels - {"neutral"}
        is_pair = bool(polar_labels) and any(polar_labels <= {*pair} for pair in TWO_POINT_SCALES)
        is_scale_confirmed = self._is_scale_declared or bool(preferred and self.points_by_label)
        if is_pair and scale.point_count > 2 and not has_numbers and not is_scale_confirmed:
            return {}
        if has_numbers and not candidates:
            # Survey tools export the two ends of a numbered scale as their labels.
            end_mappings = [
                {scale_labels[0]: scale.low, scale_labels[-1]: scale.high}
                for scale_labels in standard_scales
            ]
            candidates = [mapping for mapping in end_mappings if labels <= mapping.keys()]
        possible_points = {
            label: {mapping[label] for mapping in preferred or candidates} for label in labels
        }
        return {
            label: points.pop() for label, points in possible_points.items() if len(points) == 1
        }


def normalize_label(label: str) -> str:
    """Return the words of `label` in lowercase, mapping midpoint synonyms to "neutral"."""
    normalized = normalize_words(label) or EMOJI_MODIFIER_PATTERN.sub("", label)
    return "neutral" if re.fullmatch(r"neither \w+ n?or \w+|undecided", normalized) else normalized


def describe_missing_codes(missing_counts: Counter[str]) -> list[str]:
    """Return one load note that lists the most frequent missing codes, or [] if there are none."""
    if not missing_counts:
        return []
    codes = ", ".join(f"{code} ({total:,})" for code, total in missing_counts.most_common(6))
    return [f"{missing_counts.total():,} ratings are missing codes: {codes}."]
