"""Parse questions.csv, validating each question's scale and resolving its anchors."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ssr_ingest.anchors.resolution import CustomAnchors, resolve_anchors
from ssr_ingest.batches import cells
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.registry import read_table

MAX_SCALE_POINTS = 11


@dataclass(frozen=True)
class Scale:
    """An inclusive range of integer ratings. `labels` holds (point, label) pairs."""

    low: int
    high: int
    labels: tuple[tuple[int, str], ...] = ()
    is_reversed: bool = False

    @classmethod
    def from_row(cls, question: Mapping[str, Any]) -> Scale:
        """Return the scale of `question`, a row of raw.questions."""
        low, high = question["scale_min"], question["scale_max"]
        ends = (low, question["low_label"]), (high, question["high_label"])
        labels = tuple((point, label) for point, label in ends if label)
        return cls(low, high, labels, question["is_reversed"])

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"

    @property
    def point_count(self) -> int:
        return self.high - self.low + 1


def make_scale(low: int | None, high: int | None, family: str | None) -> Scale:
    """Validate `low` and `high`. If both are None, return the default scale of `family`."""
    if low is None and high is None:
        return Scale(0, 10) if family == "nps" else Scale(1, 5)
    if low is None or high is None:
        raise ValueError("give both scale_min and scale_max, or neither.")
    if low > high:
        raise ValueError(
            f"scale_min {low} is above scale_max {high}. For a reversed scale keep the smaller "
            "number in scale_min, and put its label in low_label."
        )
    if not 2 <= high - low + 1 <= MAX_SCALE_POINTS:
        raise ValueError(f"the scale {low} to {high} must have 2 to {MAX_SCALE_POINTS} points.")
    return Scale(low, high)


def build_question_row(
    question_id: str,
    text: str,
    family: str | None = None,
    scale_min: int | None = None,
    scale_max: int | None = None,
    low_label: str | None = None,
    high_label: str | None = None,
    is_reversed: bool | None = None,
    *,
    custom_anchors: CustomAnchors,
) -> dict[str, Any]:
    """Return a row of raw.questions. Raise ValueError if its scale or anchors are invalid."""
    scale = make_scale(scale_min, scale_max, family)
    resolution = resolve_anchors(
        question_id, family, low_label, high_label, is_reversed, custom_anchors
    )
    return {
        "question_id": question_id,
        "text": text,
        "scale_min": scale.low,
        "scale_max": scale.high,
        "low_label": low_label,
        "high_label": high_label,
        **asdict(resolution),
    }


@dataclass(frozen=True)
class QuestionOptions:
    """The command-line options that describe a question."""

    family: str | None = None
    scale: tuple[int, int] | None = None
    low_label: str | None = None
    high_label: str | None = None
    is_reversed: bool | None = None

    def build_row(
        self, question_id: str, text: str, custom_anchors: CustomAnchors | None = None
    ) -> dict[str, Any]:
        """Return a row of raw.questions. Raise SsrError, naming the flags, if it is invalid."""
        low, high = self.scale or (None, None)
        family = cells.parse_keyword(self.family or "")
        try:
            return build_question_row(
                question_id,
                text,
                family,
                low,
                high,
                self.low_label,
                self.high_label,
                self.is_reversed,
                custom_anchors=custom_anchors or CustomAnchors(),
            )
        except ValueError as error:
            hint = "The flags are --family, --low-label and --high-label."
            raise SsrError(f"The question cannot be rated: {error} {hint}") from None


def read_questions(path: Path, custom_anchors: CustomAnchors) -> list[dict[str, Any]]:
    """Return one raw.questions row per distinct question_id in the file."""
    table = read_table(path, ["question_id", "text"])
    if not table.rows:
        raise SsrError(f"{path} has a header but no questions.")
    question_ids = table.parse_column("question_id", cells.parse_required)
    parsed_rows = list(
        zip(
            question_ids,
            table.parse_column("text", cells.parse_required),
            table.parse_column("family", cells.parse_keyword),
            table.parse_column("scale_min", cells.parse_integer),
            table.parse_column("scale_max", cells.parse_integer),
            table.parse_column("low_label", cells.parse_optional),
            table.parse_column("high_label", cells.parse_optional),
            table.parse_column("reversed", cells.parse_boolean),
            strict=True,
        )
    )
    questions = []
    for index in table.find_distinct_indexes(question_ids, "question_id"):
        try:
            question = build_question_row(*parsed_rows[index], custom_anchors=custom_anchors)
        except ValueError as error:
            raise table.make_row_error(
                index, f"question {question_ids[index]!r}: {error}"
            ) from None
        questions.append(question | {"source_row": table.row_numbers[index]})
    return questions
