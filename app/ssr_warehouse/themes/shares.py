"""Each theme's share of the answers that have text, by the estimators of the scores."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ssr_warehouse.estimates.comparisons import compute_difference_rows
from ssr_warehouse.estimates.levels import compute_metric_rows
from ssr_warehouse.estimates.question_estimator import GroupEstimate, QuestionEstimator
from ssr_warehouse.estimates.responses import EstimatedQuestion, Segment
from ssr_warehouse.statistics.arrays import Float64Array
from ssr_warehouse.statistics.frames import RelationRow
from ssr_warehouse.themes.assignments import ThemeAssignments


@dataclass(frozen=True)
class ThemeIndicatorQuestion(EstimatedQuestion):
    """A question with one indicator per theme, after a first that is 1 for any answer with text."""

    @cached_property
    def metric_values(self) -> dict[str, Float64Array]:
        indicators = np.eye(self.scale_max + 1)
        return {f"share_{index}": indicators[index] for index in range(1, len(indicators))}


class ThemeShareEstimator:
    """Counts the zero-shot themes together, and corrects each supervised theme with its labels."""

    def __init__(self, assignments: ThemeAssignments) -> None:
        self._assignments = assignments
        supervised_indices, zero_shot_indices = (
            np.flatnonzero(assignments.has_training_labels),
            np.flatnonzero(~assignments.has_training_labels),
        )
        self._theme_estimators = [
            (theme_indices, self._build_ppi_estimator(theme_indices[0]))
            for theme_indices in supervised_indices[:, None]
        ]
        if len(zero_shot_indices):
            indicators = np.column_stack(
                [assignments.has_text, assignments.has_theme[:, zero_shot_indices]]
            )
            self._theme_estimators.append(
                (zero_shot_indices, self._build_estimator(indicators, np.full(len(indicators), -1)))
            )
        self._group_estimate_cache: dict[Segment | None, list[GroupEstimate]] = {}

    def compute_estimate_rows(self, segment: Segment | None) -> list[RelationRow]:
        """One row per theme."""
        rows: list[RelationRow] = [{}] * len(self._assignments.themes)
        for (themes, estimator), group in zip(
            self._theme_estimators, self._get_group_estimates(segment), strict=True
        ):
            metadata = {
                "share_estimator": estimator.selection.estimator,
                "note": estimator.selection.warning,
            }
            if group.estimate and estimator.selection.estimator == "text_only":
                group = replace(group, estimate=replace(group.estimate, is_direct_count=True))
            for theme, row in zip(themes, compute_metric_rows(estimator, group), strict=True):
                rows[theme] = metadata | extract_interval_columns(row, "estimate", "share")
        return rows

    def compute_change_rows(self, baseline: Segment, wave: Segment) -> list[RelationRow]:
        rows: list[RelationRow] = [{}] * len(self._assignments.themes)
        pairs = zip(
            self._theme_estimators,
            self._get_group_estimates(baseline),
            self._get_group_estimates(wave),
            strict=True,
        )
        for (themes, estimator), before, after in pairs:
            if before.estimate and after.estimate:
                changes = compute_difference_rows(estimator, after.estimate, before.estimate)
                for theme, row in zip(themes, changes, strict=True):
                    rows[theme] = extract_interval_columns(row, "difference", "share_change")
                    rows[theme]["share_p_value"] = row.get("p_value")
        return rows

    def _get_group_estimates(self, segment: Segment | None) -> list[GroupEstimate]:
        """The last two are kept, which is enough to go through the waves in turn."""
        if segment not in self._group_estimate_cache:
            groups = [estimator.estimate_group(segment) for _, estimator in self._theme_estimators]
            self._group_estimate_cache = dict([*self._group_estimate_cache.items()][-1:]) | {
                segment: groups
            }
        return self._group_estimate_cache[segment]

    def _build_ppi_estimator(self, theme: int) -> QuestionEstimator:
        assignments = self._assignments
        is_predicted = assignments.has_predicted_theme[:, theme]
        reference = np.where(assignments.is_labelled, assignments.has_theme[:, theme], -1)
        return self._build_estimator(
            np.column_stack([assignments.has_text & ~is_predicted, is_predicted]), reference
        )

    def _build_estimator(self, indicators: Any, reference: Any) -> QuestionEstimator:
        question_estimator = self._assignments.question_estimator
        question_fields = {
            field.name: getattr(question_estimator.question, field.name)
            for field in fields(EstimatedQuestion)
        }
        question_fields |= {
            "scale_min": 0,
            "scale_max": indicators.shape[1] - 1,
            "is_adapted": False,
        }
        question_fields["share_allowance"] = 0.0
        answers = replace(
            question_estimator.unadjusted_responses,
            probabilities=indicators.astype(float),
            reference=reference,
            is_randomly_sampled=np.zeros(len(indicators), bool),
        )
        return QuestionEstimator(
            ThemeIndicatorQuestion(**question_fields), answers, question_estimator.segments
        )


def extract_interval_columns(row: RelationRow, value: str, name: str) -> RelationRow:
    """A value and its limits, under another name. One respondent alone gives no limits."""
    prefix = "" if value == "estimate" else f"{value}_"
    ends = {f"{name}_{end}": row.get(prefix + end, np.nan) for end in ("ci_low", "ci_high")}
    return {name: row.get(value)} | {
        end: limit for end, limit in ends.items() if np.isfinite(limit)
    }
