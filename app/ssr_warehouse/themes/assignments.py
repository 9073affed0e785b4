"""One question's answers from one source, with their themes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssr_ingest.theme_discovery.sample import FloatArray
from ssr_ingest.theme_discovery.terms import BoolArray
from ssr_warehouse.estimates.question_estimator import QuestionEstimator
from ssr_warehouse.estimates.responses import WAVE_ATTRIBUTE, Segment


@dataclass(frozen=True)
class ThemeAssignments:
    """`table` has the rows of int_theme_estimate_inputs_joined, in the estimator's row order."""

    themes: list[str]
    # Whether labels could have named each.
    is_label_option: BoolArray
    table: pa.Table
    question_estimator: QuestionEstimator
    is_scored: bool

    @cached_property
    def has_text(self) -> BoolArray:
        return np.asarray(self.table["themes"].is_valid())

    @cached_property
    def is_labelled(self) -> BoolArray:
        return np.asarray(self.table["predicted_themes"].is_valid())

    @cached_property
    def has_theme(self) -> BoolArray:
        """Answers by themes. A labelled answer has the themes of its label."""
        return np.asarray(self._build_theme_matrix("themes", True))

    @cached_property
    def has_predicted_theme(self) -> BoolArray:
        """The same without the labels."""
        return np.where(
            self.is_labelled[:, None],
            self._build_theme_matrix("predicted_themes", True),
            self.has_theme,
        )

    @cached_property
    def has_training_labels(self) -> BoolArray:
        """By theme. One that no label names may be newer than the labels."""
        return np.asarray(self.has_theme[self.is_labelled].any(axis=0) & self.is_label_option)

    @cached_property
    def strengths(self) -> FloatArray:
        return np.asarray(
            self._build_theme_matrix("themes", pc.list_flatten(self.table["strengths"]))
        )

    @cached_property
    def waves(self) -> list[Segment]:
        return self.question_estimator.segments_by_attribute.get(WAVE_ATTRIBUTE, [])

    @cached_property
    def segments(self) -> list[Segment | None]:
        """None stands for everyone."""
        return [
            None,
            *(
                segment
                for group in self.question_estimator.segments_by_attribute.values()
                for segment in group
            ),
        ]

    @cached_property
    def ratings(self) -> FloatArray:
        """Each answer's reference if the question's score uses it, and else its text's rating."""
        answers = self.question_estimator.responses
        from_text = np.where(answers.is_rated, answers.expected_rating, np.nan)
        points = np.where(
            self.question_estimator.selection.uses_label, answers.reference, from_text
        )
        return np.asarray(points + self.question_estimator.question.scale_min)

    def _build_theme_matrix(self, column: str, values: Any) -> Any:
        lists, values = self.table[column].combine_chunks(), np.asarray(values)
        columns = pc.index_in(pc.list_flatten(lists), pa.array(self.themes)).to_numpy()
        matrix = np.zeros((len(lists), len(self.themes)), values.dtype, order="F")
        matrix[pc.list_parent_indices(lists).to_numpy(), columns] = values
        return matrix
