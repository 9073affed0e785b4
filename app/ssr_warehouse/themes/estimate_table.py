"""Everything that the marts say of each theme, as one row with a list for each grain."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from ssr_warehouse.estimates.inputs import read_question_responses
from ssr_warehouse.estimates.levels import compute_metric_rows
from ssr_warehouse.estimates.responses import WAVE_ATTRIBUTE, Segment
from ssr_warehouse.statistics.frames import RelationRow, build_interval_columns, build_typed_table
from ssr_warehouse.statistics.significance import apply_holm_correction
from ssr_warehouse.themes.assignments import ThemeAssignments
from ssr_warehouse.themes.contributions import compute_contribution_rows
from ssr_warehouse.themes.emergence import find_emergence_waves
from ssr_warehouse.themes.from_names import get_general_sentiment
from ssr_warehouse.themes.quote_selection import QUOTE_COLUMNS, QuoteSelector
from ssr_warehouse.themes.shares import ThemeShareEstimator, extract_interval_columns


def _build_typed_columns(kind: Any, *names: str) -> dict[str, Any]:
    return dict.fromkeys(names, kind)


LEVEL_COLUMNS = {
    **_build_typed_columns(pa.string(), "segment_name", "segment_value", "share_estimator", "note"),
    **_build_typed_columns(pa.int64(), "response_count", "answer_count"),
    **build_interval_columns(["share", "mean"]),
    "is_too_small": pa.bool_(),
}
CHANGE_COLUMNS = {
    **_build_typed_columns(pa.string(), "baseline_wave", "wave"),
    **_build_typed_columns(
        pa.float64(), "baseline_share", "share", "baseline_mean", "mean", "score_change"
    ),
    **_build_typed_columns(pa.float64(), "adjusted_p_value", "adjusted_share_p_value"),
    **build_interval_columns(["share_change", "score_contribution"]),
    "quotes": pa.list_(pa.struct(QUOTE_COLUMNS)),
}
COLUMNS = {
    **_build_typed_columns(pa.int64(), "estimates_key", "answer_count", "label_count"),
    **_build_typed_columns(pa.int64(), "predicted_positive_count", "true_positive_count"),
    **_build_typed_columns(pa.string(), "theme", "emerged_in_wave"),
    "is_general": pa.bool_(),
    "levels": pa.list_(pa.struct(LEVEL_COLUMNS)),
    "changes": pa.list_(pa.struct(CHANGE_COLUMNS)),
    "quotes": pa.list_(pa.struct(QUOTE_COLUMNS)),
}


def build_theme_estimate_table(
    questions: Any, answers: Any, segments: Any, responses: Any
) -> pa.Table:
    """`questions` are the rows of int_theme_estimate_hashes to compute."""
    rows, quote_selector = [], QuoteSelector()
    for question, table, estimator in read_question_responses(
        questions, answers, segments, ["mean"]
    ):
        themes = question["themes"]
        assignments = ThemeAssignments(
            [theme["theme"] for theme in themes],
            np.array([theme["is_label_option"] for theme in themes]),
            table,
            estimator,
            question["is_scored"],
        )
        quote_selector.set_question(assignments, themes)
        metadata = {"estimates_key": question["estimates_key"]}
        for theme, row in zip(themes, compute_theme_rows(assignments, quote_selector), strict=True):
            is_general = not theme["keywords"] and get_general_sentiment(theme["theme"]) is not None
            rows.append(metadata | row | {"is_general": is_general})
    quote_selector.resolve_requests(responses)
    return build_typed_table(rows, COLUMNS)


def compute_theme_rows(
    assignments: ThemeAssignments, quote_selector: QuoteSelector
) -> Iterator[RelationRow]:
    shares = ThemeShareEstimator(assignments)
    min_count = assignments.question_estimator.question.min_segment_size
    levels: dict[Segment | None, list[RelationRow]] = {}
    changes, waves = [], []
    for segment in assignments.segments:
        levels[segment] = _compute_level_rows(assignments, shares, segment)
        if segment in assignments.waves and _has_min_response_count(
            assignments, segment, min_count
        ):
            waves.append(segment)
            for before, after in pairwise(waves[-2:]):
                changes.append(
                    _compute_change_rows(assignments, shares, quote_selector, before, after, levels)
                )
    has_theme, predicted = (
        assignments.has_theme[assignments.is_labelled],
        assignments.has_predicted_theme[assignments.is_labelled],
    )
    for theme_index, emerged_in in enumerate(find_emergence_waves(assignments)):
        row = {
            "theme": assignments.themes[theme_index],
            "emerged_in_wave": emerged_in,
            "answer_count": int(assignments.has_theme[:, theme_index].sum()),
            "levels": [theme_rows[theme_index] for theme_rows in levels.values()],
            "changes": [theme_rows[theme_index] for theme_rows in changes],
            "quotes": quote_selector.request_theme_quotes(theme_index),
        }
        if len(has_theme) and assignments.is_label_option[theme_index]:
            row["label_count"], row["predicted_positive_count"] = (
                int(has_theme[:, theme_index].sum()),
                int(predicted[:, theme_index].sum()),
            )
            row["true_positive_count"] = int((has_theme & predicted)[:, theme_index].sum())
        yield row


def _has_min_response_count(assignments: ThemeAssignments, wave: Segment, min_count: int) -> bool:
    if assignments.is_scored:
        return not assignments.question_estimator.is_too_small(wave.row_indices)
    return bool(assignments.has_text[wave.row_indices].sum() >= min_count)


def _compute_level_rows(
    assignments: ThemeAssignments, shares: ThemeShareEstimator, segment: Segment | None
) -> list[RelationRow]:
    rows = segment.row_indices if segment else np.arange(len(assignments.has_theme))
    has_theme, count = assignments.has_theme[rows], int(assignments.has_text[rows].sum())
    min_count = assignments.question_estimator.question.min_segment_size
    metadata: RelationRow = (
        {"segment_name": segment.name, "segment_value": segment.value} if segment else {}
    )
    metadata |= {"response_count": count, "is_too_small": bool(segment) and count < min_count}
    if metadata["is_too_small"]:
        note = f"Too small to report: fewer than {min_count} answers with text."
        return [metadata | {"note": note} for _ in assignments.themes]
    return [
        metadata
        | share
        | {"answer_count": int(theme_mask.sum()), "note": share["note"] or None}
        | _estimate_mean_rating(assignments, segment, rows[theme_mask])
        for share, theme_mask in zip(
            shares.compute_estimate_rows(segment), has_theme.T, strict=True
        )
    ]


def _estimate_mean_rating(
    assignments: ThemeAssignments, segment: Segment | None, rows: Any
) -> RelationRow:
    """Estimate the mean of `rows` with the question's estimator, so that the two are comparable."""
    estimator = assignments.question_estimator
    if not assignments.is_scored or estimator.is_too_small(rows):
        return {}
    wave = segment if segment and segment.name == WAVE_ATTRIBUTE else None
    name, value = (segment.name, segment.value) if segment and not wave else ("", "")
    (row,) = compute_metric_rows(
        estimator, estimator.estimate_group(Segment(name, value, rows, is_reported=False), wave)
    )
    return extract_interval_columns(row, "estimate", "mean")


def _compute_change_rows(
    assignments: ThemeAssignments,
    shares: ThemeShareEstimator,
    quote_selector: QuoteSelector,
    before: Segment,
    after: Segment,
    levels: dict[Segment | None, list[RelationRow]],
) -> list[RelationRow]:
    """All themes' changes into one wave are one family of tests."""
    rows: list[RelationRow] = [
        change
        | {"baseline_wave": before.value, "wave": after.value}
        | {f"baseline_{name}": old.get(name) for name in ("share", "mean")}
        | {name: new.get(name) for name in ("share", "mean")}
        for change, old, new in zip(
            shares.compute_change_rows(before, after), levels[before], levels[after], strict=True
        )
    ]
    groups, baseline = (
        [assignments.question_estimator.estimate_group(wave) for wave in (before, after)],
        0.0,
    )
    if assignments.is_scored and groups[0].estimate and groups[1].estimate:
        baseline = groups[0].estimate.values[0]
        for row, part in zip(rows, compute_contribution_rows(assignments, *groups), strict=True):
            row |= part
    apply_holm_correction(rows, "p_value")
    apply_holm_correction(rows, "share_p_value")
    for theme_index, row in enumerate(rows):
        direction = np.sign(row.get("score_contribution", 0))
        row["quotes"] = quote_selector.request_change_quotes(
            theme_index, after.row_indices, direction, baseline
        )
    return rows
