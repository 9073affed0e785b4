"""Derive a question's scale from its options and first ratings, and validate later ratings."""

import re
from dataclasses import replace

from ssr_ingest.anchors.labels import infer_scale_directions
from ssr_ingest.anchors.resolution import CustomAnchors
from ssr_ingest.batches.cells import parse_keyword
from ssr_ingest.batches.questions import QuestionOptions, Scale, make_scale
from ssr_ingest.batches.ratings import (
    RatingParser,
    extract_numbered_labels,
    is_no_opinion,
    list_standard_scales,
    normalize_label,
    split_rating,
)
from ssr_ingest.batches.two_point_labels import find_label_pair
from ssr_ingest.errors import SsrError
from ssr_ingest.surveys.definition import QuestionDefinition
from ssr_ingest.surveys.flags import OptionsForQuestion
from ssr_ingest.surveys.two_point_ratings import infer_two_point_range

SCALE_OPTIONS = ("scale", "levels", "low_label", "high_label", "reversed")

type LabelsByPoint = dict[int, str]


def apply_scale_options(
    question: QuestionDefinition,
    options: OptionsForQuestion,
    cells: list[str],
    custom_anchors: CustomAnchors,
    *,
    is_new: bool,
) -> QuestionDefinition:
    """Return a copy of `question` with `options` applied.

    What `options` omit is inferred from the rating `cells` if the question `is_new` or its range
    changes, and is otherwise kept.
    """
    levels = [level.strip() for level in options.get("levels", "").split("|") if level.strip()]
    family = parse_keyword(options.get("family") or "") or question.family
    declared_range = options.get("scale") or (None if is_new else question.scale)
    if (
        levels
        and "scale" not in options
        and (not declared_range or Scale(*declared_range).point_count != len(levels))
    ):
        declared_range = 1, len(levels)
    if not declared_range:
        default_scale = _build_scale(None, family, [])
        declared_range = infer_two_point_range(
            cells, question.missing, options["text"], default_scale
        )
    scale = _build_scale(declared_range, family, levels)
    levels_by_point = dict(enumerate(levels, scale.low))
    codes = {level: point for point, level in levels_by_point.items() if re.search(r"\d", level)}

    is_new_range = is_new or (scale.low, scale.high) != question.scale
    labels, missing = dict(question.labels), list(question.missing)
    if is_new_range or _find_label_conflict(question, cells):
        cell_labels = extract_numbered_labels(cells)
        point_labels = {
            number: label
            for number, label in cell_labels.items()
            if not is_no_opinion(label, is_inner_point=scale.low < number < scale.high)
            and str(number) not in missing
            and label not in missing
        }
        missing_numbers = cell_labels.keys() - point_labels.keys()
        # A "5 - Don't know" after "4 - Very satisfied" is not a point of the scale.
        while not declared_range and scale.high in missing_numbers:
            scale = Scale(scale.low, scale.high - 1)
        missing += [str(number) for number in missing_numbers]
        labels = {codes.get(str(number), number): label for number, label in point_labels.items()}

    for point, level in levels_by_point.items():
        if level_label := split_rating(level)[1]:
            labels[point] = level_label
    labels = {point: label for point, label in labels.items() if point in scale}
    end_labels = {scale.low: options.get("low_label"), scale.high: options.get("high_label")}
    labels |= {point: label for point, label in end_labels.items() if label}

    is_reversed = {"yes": True, "no": False}.get(options.get("reversed", ""))
    is_unchanged = not is_new_range and labels == question.labels and family == question.family
    if is_reversed is None and is_unchanged:
        is_reversed = question.reversed
    if is_reversed is None and _is_descending_pair(labels, scale):
        is_reversed = True
    labels = _infer_end_labels(labels, scale) | labels
    row = QuestionOptions(
        family, (scale.low, scale.high), labels.get(scale.low), labels.get(scale.high), is_reversed
    ).build_row(question.id, question.wording, custom_anchors)
    if is_new_range:
        labelled_scale = replace(Scale.from_row(row), labels=tuple(labels.items()))
        parser = RatingParser(
            cells, labelled_scale, missing, is_scale_declared=bool(declared_range)
        )
        labels = _resolve_unnumbered_labels(cells, parser) | labels
    return question.model_copy(
        update={
            "family": None if row["resolved_by"] == "labels" else row["family"],
            "scale": (scale.low, scale.high),
            "reversed": row["is_reversed"],
            "labels": dict(sorted(labels.items())),
            "codes": codes if levels or is_new_range else question.codes,
            "missing": list(dict.fromkeys(missing)),
        }
    )


def has_scale_changed(
    before: QuestionDefinition, after: QuestionDefinition, cells: list[str]
) -> bool:
    """Return whether a number in an export means something different under `after`."""
    if (
        before.scale != after.scale
        or before.reversed != after.reversed
        or _get_remapped_codes(before) != _get_remapped_codes(after)
    ):
        return True
    previous_ends = _get_end_labels(before)
    if any(previous_ends) and previous_ends == _get_end_labels(after)[::-1]:
        return True
    label_cells = [f"{point} - {label}" for point, label in after.labels.items()]
    return _find_label_conflict(before, cells + label_cells) is not None


def make_rating_parser(question: QuestionDefinition, cells: list[str]) -> RatingParser:
    return RatingParser(cells, question.rating_scale, question.missing, question.codes)


def find_scale_mismatch(
    question: QuestionDefinition, cells: list[str], ratings: list[int | None]
) -> str | None:
    """Return why individually valid `ratings` do not fit the scale as a whole, or None."""
    scale = question.rating_scale
    points = [rating for rating in ratings if rating is not None]
    if scale.point_count >= 10 and len(points) >= 30 and max(points) == 5 and min(points) >= 1:
        return f"has {len(points):,} ratings, all from 1 to 5, which does not fit {scale}."
    return _find_label_conflict(question, cells)


def _build_scale(
    declared_range: tuple[int, int] | None, family: str | None, levels: list[str]
) -> Scale:
    """Return the declared scale or the family's default, which `levels` must fit."""
    low, high = declared_range or (None, None)
    try:
        scale = make_scale(low, high, family)
    except ValueError as error:
        raise SsrError(f"The question cannot be rated: {error}") from None
    if levels and len(levels) != scale.point_count:
        raise SsrError(
            f"--levels has {len(levels)} labels, but {scale} has {scale.point_count} points."
        )
    return scale


def _is_descending_pair(labels: LabelsByPoint, scale: Scale) -> bool:
    """Return whether the ends are like "Thumbs up" to "Thumbs down", and not in scale_labels."""
    low, high = (normalize_label(labels.get(point, "")) for point in (scale.low, scale.high))
    return find_label_pair({low, high}) == (high, low) and not infer_scale_directions(low, high)


def _get_remapped_codes(question: QuestionDefinition) -> dict[str, int]:
    """Return the numeric codes that differ from the point that they map to."""
    return {
        code: point
        for code, point in question.codes.items()
        if code.isdecimal() and int(code) != point
    }


def _get_end_labels(question: QuestionDefinition) -> list[str]:
    return [normalize_label(question.labels.get(point, "")) for point in question.scale]


def _find_label_conflict(question: QuestionDefinition, cells: list[str]) -> str | None:
    """Return how the numbered labels in `cells` contradict `question`, or None."""
    scale = question.rating_scale
    points_by_label = {normalize_label(label): point for point, label in question.labels.items()}
    cell_labels = {
        question.codes.get(str(number), number): label
        for number, label in extract_numbered_labels(cells).items()
        if not is_no_opinion(label)
    }
    for point, label in cell_labels.items():
        key = normalize_label(label)
        stored_point = points_by_label.get(key, point)
        if stored_point != point and key != normalize_label(question.labels.get(point, "")):
            return f"has {label!r} as {point}, which is {stored_point} in this survey."
    if all(normalize_label(label) in points_by_label for label in cell_labels.values()):
        return None
    labels = _infer_end_labels(cell_labels, scale) | cell_labels
    low_label, high_label = labels.get(scale.low, ""), labels.get(scale.high, "")
    if infer_scale_directions(low_label, high_label, question.family) == {question.reversed}:
        return "has labels in the opposite direction to this survey's scale."
    return None


def _resolve_unnumbered_labels(cells: list[str], parser: RatingParser) -> LabelsByPoint:
    """Return the points that the labels without a number parse to.

    These are stored, so that later exports parse the same labels to the same points.
    """
    return {
        parser.points_by_label[normalize_label(label)]: label
        for number, label in map(split_rating, sorted(set(cells)))
        if not number and normalize_label(label) in parser.points_by_label
    }


def _infer_end_labels(labels: LabelsByPoint, scale: Scale) -> LabelsByPoint:
    """Infer the end labels from inner `labels` such as "2 - Satisfied".

    Returns none unless all the standard scales that match `labels` have the same direction.
    """
    if not labels or labels.keys() & {scale.low, scale.high}:
        return {}
    matches = [
        (direction, standard_labels[::direction])
        for standard_labels in list_standard_scales(scale.point_count)
        for direction in (1, -1)
        if all(
            point in scale
            and standard_labels[::direction][point - scale.low] == normalize_label(label)
            for point, label in labels.items()
        )
    ]
    if len({direction for direction, _ in matches}) != 1:
        return {}
    _, matched_labels = matches[0]
    return {scale.low: matched_labels[0].capitalize(), scale.high: matched_labels[-1].capitalize()}
