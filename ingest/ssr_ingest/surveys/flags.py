"""The command-line options for loading a file, and the commands that error messages suggest."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ssr_ingest.errors import SsrError
from ssr_ingest.identity.rows import FileAge, FileMode
from ssr_ingest.surveys.definition import DateOrder, WavePeriod

PER_QUESTION_OPTIONS = (
    "question",
    "reference",
    "family",
    "scale",
    "low_label",
    "high_label",
    "levels",
    "reversed",
)
# One value of these cannot apply to several questions, which would then share an id or a column.
NON_BROADCAST_OPTIONS = ("question", "reference")
# These apply to a batch directory as well as to an export.
BATCH_OPTIONS = (
    "date",
    "every",
    "date_order",
    "wave",
    "mix_weights",
    "file_is",
    "encoding",
    "sheet",
)
# A suggested fix that discards the user's column options keeps these.
UNDISCARDED_OPTIONS = ("home", "encoding", "sheet", "long", "where", "wave")

# `text`, and those of PER_QUESTION_OPTIONS that are set.
type OptionsForQuestion = Mapping[str, Any]
# New values for LoadOptions fields, as `LoadOptions.format_command` takes them.
type OptionChanges = dict[str, Any]
# A description of when the fix applies, and the options that it changes.
type SuggestedFix = tuple[str, OptionChanges]


@dataclass(frozen=True)
class LoadOptions:
    """Options for loading one file. Each field but `questions` is named after its flag."""

    questions: tuple[OptionsForQuestion, ...] = ()
    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    segment: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    long: str | None = None
    where: tuple[str, ...] = ()
    id: str | None = None
    respondent: str | None = None
    date: str | None = None
    every: WavePeriod | None = None
    date_order: DateOrder | None = None
    wave: str | None = None
    weight: str | None = None
    mix_weights: bool = False
    files: FileMode | None = None
    file_is: FileAge | None = None
    erased_rows: str | None = None
    edited_rows: str | None = None
    encoding: str | None = None
    sheet: tuple[str, ...] = ()
    correct: bool = False
    # These apply to the survey, and need no file.
    waves: str | None = field(default=None, compare=False)
    primary_rater: str | None = field(default=None, compare=False)
    # Used only to repeat --home in suggested commands.
    home: Path | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self != LoadOptions()

    @property
    def has_export_options(self) -> bool:
        """Whether an option is set that applies only to an export."""
        return self != LoadOptions(**{name: getattr(self, name) for name in BATCH_OPTIONS})

    @property
    def erased_row_numbers(self) -> list[int] | None:
        """The row numbers in --erased-rows, or None if it is not set."""
        if self.erased_rows is None:
            return None
        numbers = [] if self.erased_rows == "none" else self.erased_rows.split(",")
        if not all(number.strip().isdecimal() for number in numbers):
            raise SsrError(f"--erased-rows is {self.erased_rows!r}. Write it like 7,12 or none.")
        return [int(number) for number in numbers]

    def format_command(self, path: Path, survey_id: str, changes: Mapping[str, Any]) -> str:
        """Return the `ssr run` command for these options with `changes` applied.

        A change to a question is matched by its `text`, and a change to a repeatable option is
        appended. If `changes` has the key `discard_options`, the current options are discarded
        first, except for UNDISCARDED_OPTIONS.
        """
        base = self
        if "discard_options" in changes:
            base = LoadOptions(**{name: getattr(self, name) for name in UNDISCARDED_OPTIONS})
        values = {option.name: getattr(base, option.name) for option in fields(self)}
        questions = {str(question["text"]): dict(question) for question in values.pop("questions")}
        for question in changes.get("questions", []):
            questions.setdefault(str(question["text"]), {}).update(question)
        for name in changes.keys() - {"questions", "discard_options", "survey"}:
            is_repeatable = isinstance(values[name], tuple)
            values[name] = (*values[name], *changes[name]) if is_repeatable else changes[name]

        arguments = ["ssr", "run", str(path), "--survey", changes.get("survey", survey_id)]
        # Per-question flags pair up by order, so one that any question has is written for all.
        used_names = [
            name
            for name in ("text", *PER_QUESTION_OPTIONS)
            if any(question.get(name) for question in questions.values())
        ]
        for question in questions.values():
            for name in used_names:
                arguments += _format_option(name, question.get(name) or "")
        for name, value in values.items():
            for item in value if isinstance(value, tuple) else [value]:
                if item:
                    arguments += _format_option(name, item)
        return shlex.join(arguments)


def group_options_by_question(
    texts: tuple[str, ...], **values_by_option: tuple[Any, ...]
) -> tuple[OptionsForQuestion, ...]:
    """Return one mapping of options for each of `texts`.

    Each option has either one value for all questions, or one for each question in order.
    """
    values_by_option = {name: values for name, values in values_by_option.items() if values}
    # A question with no text column is identified by its reference column.
    references = values_by_option.get("reference", ())
    if len(texts) in (0, len(references)):
        texts = tuple(text or reference for text, reference in zip_longest(texts, references))
    if values_by_option and not texts:
        raise SsrError("Per-question flags need a column. Name one with --text or --reference.")
    for name, values in values_by_option.items():
        if len(values) != len(texts) and (name in NON_BROADCAST_OPTIONS or len(values) > 1):
            raise SsrError(
                f"Give {_format_flag(name)} once for each --text, in the same order. "
                "Write '' for a question that has none."
            )
    questions = []
    for index, text in enumerate(texts):
        question = {"text": text}
        for name, values in values_by_option.items():
            if value := values[0] if len(values) == 1 else values[index]:
                question[name] = value
        questions.append(question)
    return tuple(questions)


def _format_option(name: str, value: object) -> list[str]:
    """Return the command-line arguments that set the option `name` to `value`."""
    if value is True:
        return [_format_flag(name)]
    text = "-".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return [_format_flag(name), text]


def _format_flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
