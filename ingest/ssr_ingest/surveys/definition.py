"""The schema of a survey definition, and its YAML form."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BeforeValidator, ConfigDict, ValidationError, field_validator, model_validator

from ssr_ingest.batches.questions import Scale, make_scale
from ssr_ingest.config.settings import StrictModel, format_pydantic_error
from ssr_ingest.errors import SsrError
from ssr_ingest.formats.decoding import read_text, validate_encoding
from ssr_ingest.identity.rows import FileMode

# Also accepts one string. For a column, it lists every header that it has had, oldest first.
StringList = Annotated[
    list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]
WavePeriod = Literal["week", "month", "quarter"]
DateOrder = Literal["day-first", "month-first", "year-first"]
# With `every`, the segment of this name holds each row's date.
WAVE_DATE_SEGMENT = "wave_date"
# Two rows with one id, and different values for one of these attributes, are two submissions.
PERIOD_ATTRIBUTES = (
    "wave",
    WAVE_DATE_SEGMENT,
    "round",
    "period",
    "week",
    "month",
    "quarter",
    "year",
)
MIN_LONG_COLUMN_COUNT = 3


class MutableModel(StrictModel):
    model_config = StrictModel.model_config | ConfigDict(frozen=False)


class QuestionDefinition(MutableModel):
    """One version of a question: its wording, its scale and its columns."""

    id: str
    wording: str
    # If None, the anchors are resolved from the end labels.
    family: str | None = None
    scale: tuple[int, int]
    reversed: bool = False
    labels: dict[int, str] = {}
    # A question loaded from a questions.csv sets none of the following fields.
    text: StringList = []
    reference: StringList = []
    codes: dict[str, int] = {}
    missing: StringList = []
    is_optional: bool = False
    is_direction_checked: bool = True
    replaced_by: str | None = None

    @property
    def rating_scale(self) -> Scale:
        return Scale(*self.scale, tuple(self.labels.items()), self.reversed)

    @model_validator(mode="after")
    def _validate_points(self) -> Self:
        scale = make_scale(*self.scale, None)
        for point in [*self.labels, *self.codes.values()]:
            if point not in scale:
                raise ValueError(f"the point {point} is not on the scale of {scale}")
        return self


class SegmentDefinition(MutableModel):
    """A column that is stored in each response's attributes, under `name`."""

    name: str
    headers: StringList
    is_optional: bool = False
    # What separates the options of a multi-select column. None until one is detected, and "none"
    # for a column that must not be split.
    separator: str | None = None


class SurveyDefinition(MutableModel):
    """How a survey's files are read and scored."""

    survey: str
    files: FileMode | None = None
    encoding: str | None = None
    # The worksheets to read, if the user has named them.
    sheets: StringList = []
    # For files with one row per answer: the submission's key columns, then the question's column
    # and the answer's.
    long: StringList = []
    # The conditions that a row must meet to be loaded, each COLUMN=VALUE or COLUMN!=VALUE.
    where: StringList = []
    id: StringList = []
    # Whether the user confirmed that `id` identifies a row. If not, its header only suggests so.
    is_id_confirmed: bool = False
    # The other columns of a composite row id, such as a REDCap event.
    id_parts: StringList = []
    respondent: StringList = []
    date: StringList = []
    weight: StringList = []
    every: WavePeriod | None = None
    # Used for a file whose dates are ambiguous.
    date_order: DateOrder | None = None
    # The order of the waves, if it cannot be inferred from their names.
    waves: StringList = []
    primary_rater: str | None = None
    segments: list[SegmentDefinition] = []
    questions: list[QuestionDefinition] = []
    # False until the id and date columns have been detected in an export.
    is_complete: bool = True

    _validate_encoding = field_validator("encoding")(validate_encoding)

    @field_validator("long")
    @classmethod
    def _validate_long(cls, headers: list[str]) -> list[str]:
        if 0 < len(headers) < MIN_LONG_COLUMN_COUNT:
            raise ValueError("it needs the headers of the id, question and answer columns")
        return headers

    @model_validator(mode="after")
    def _validate_names(self) -> Self:
        question_ids = [question.id for question in self.questions]
        segment_names = [segment.name for segment in self.segments]
        for names in (question_ids, segment_names):
            if duplicates := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{duplicates[0]!r} is defined twice")
        successor_ids = {question.replaced_by for question in self.questions}
        if unknown_ids := successor_ids - {None, *question_ids}:
            raise ValueError(f"replaced_by names {unknown_ids.pop()!r}, which is not a question")
        if self.every and WAVE_DATE_SEGMENT not in segment_names:
            raise ValueError(
                f"`every` needs a segment named {WAVE_DATE_SEGMENT}, with the date's header"
            )
        return self

    @property
    def active_questions(self) -> list[QuestionDefinition]:
        """The newest version of each question that is read from exports."""
        return [
            question for question in self.questions if question.text and not question.replaced_by
        ]

    def find_question(self, question_id: str) -> QuestionDefinition | None:
        return next((question for question in self.questions if question.id == question_id), None)

    def get_or_add_segment(self, name: str) -> SegmentDefinition:
        for segment in self.segments:
            if segment.name == name:
                return segment
        self.segments.append(SegmentDefinition(name=name, headers=[]))
        return self.segments[-1]

    def list_versions(self, question: QuestionDefinition) -> list[QuestionDefinition]:
        """List `question` and the versions that it replaced, newest first."""
        versions = [question]
        for other in self.questions:
            if other.replaced_by == question.id:
                versions += self.list_versions(other)
        return versions

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, and each `family` and `reversed`."""
        data = self.model_dump(mode="python", exclude_defaults=True)
        data["questions"] = [
            question.model_dump(include={"id", "wording", "family", "reversed", *set_fields})
            | {"scale": list(question.scale)}
            for question, set_fields in zip(self.questions, data.get("questions", []), strict=True)
        ]
        return data

    def to_yaml(self) -> str:
        return yaml.safe_dump(
            self.to_dict(), sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
        )


def read_definition(path: Path) -> SurveyDefinition:
    """Read and validate the YAML definition at `path`."""
    try:
        # BaseLoader keeps every scalar a string. Others convert the label No and the code 01.
        data = yaml.load(read_text(path), yaml.BaseLoader)
        return SurveyDefinition.model_validate(_drop_nulls(data))
    except yaml.YAMLError as error:
        raise SsrError(f"{path} is not valid YAML: {error}") from None
    except ValidationError as error:
        raise SsrError(f"{path}: {format_pydantic_error(error)}") from None


def _drop_nulls(node: object) -> object:
    """Recursively remove the keys whose value is YAML's null, which BaseLoader leaves a string."""
    if isinstance(node, dict):
        return {
            key: _drop_nulls(value) for key, value in node.items() if value not in ("null", "~")
        }
    if isinstance(node, list):
        return [_drop_nulls(item) for item in node]
    return node
