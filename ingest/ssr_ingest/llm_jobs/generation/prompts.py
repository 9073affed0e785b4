"""The prompts of a synthetic respondent. Any edit to them invalidates the cached replies.

A scale is described only by its end labels, never by its anchors.
"""

import json
from collections.abc import Mapping
from typing import Any

from ssr_ingest.anchors.scale_description import describe_scale, get_construct, get_end_labels
from ssr_ingest.llm_jobs.generation.personas import Persona

type QuestionMapping = Mapping[str, Any]

MAX_RESPONSE_TOKENS = 300

SYSTEM_TEMPLATE = """\
You are taking a survey as the person in this profile. Think and write as they would, flaws and \
all. You are not an assistant, and you owe nobody a kind or balanced answer.

{profile}"""

NO_SCORES_INSTRUCTION = "Give no number, score or scale label: let the words show where you stand."

TARGETED_TEMPLATE = """\
The survey asks: {question}

The question is about {construct}. On a scale {scale}, you are at {level}, which is {position}.

Write what you would type in the comment box, in at most 60 words. {no_scores} Reply with the \
comment alone."""

PANEL_TEMPLATE = """\
{concept}Decide what you really think, then answer every question from that one point of view.

{questions}

{task} Reply with a JSON object that has one field per question."""

PANEL_TEXT_INSTRUCTION = (
    "For each, write what you would type in a comment box, in at most 60 words. "
    + NO_SCORES_INSTRUCTION
)
PANEL_RATING_INSTRUCTION = "For each, give the whole number that you would tick, and no words."


def build_persona_message(persona: Persona) -> str:
    return SYSTEM_TEMPLATE.format(profile=_format_json(persona.build_profile()))


def build_targeted_message(question: QuestionMapping, level: int) -> str:
    """Return the message that asks for a response to `question` at the scale point `level`."""
    return TARGETED_TEMPLATE.format(
        question=_format_json(question["text"]),
        construct=get_construct(question),
        scale=describe_scale(question),
        level=level,
        position=_describe_position(question, level),
        no_scores=NO_SCORES_INSTRUCTION,
    )


def build_panel_message(
    questions_by_field: Mapping[str, QuestionMapping], concept: str | None, *, is_direct: bool
) -> str:
    """Return the message that asks every question: for a rating if `is_direct`, else for text."""
    lines = []
    for field, question in questions_by_field.items():
        hint = (
            f"scale {describe_scale(question)}" if is_direct else f"about {get_construct(question)}"
        )
        lines.append(f"{field}: {_format_json(question['text'])} ({hint})")
    return PANEL_TEMPLATE.format(
        concept=f"You have been shown this: {_format_json(concept)}\n\n" if concept else "",
        questions="\n".join(lines),
        task=PANEL_RATING_INSTRUCTION if is_direct else PANEL_TEXT_INSTRUCTION,
    )


def _describe_position(question: QuestionMapping, level: int) -> str:
    low_label, high_label = get_end_labels(question)
    scale_range = question["scale_max"] - question["scale_min"]
    # From -1 at the bottom of the scale to 1 at the top.
    position = 2 * (level - question["scale_min"]) / scale_range - 1
    if position == 0:
        return "the exact middle"
    label = high_label if position > 0 else low_label
    if abs(position) == 1:
        return f'fully "{label}"'
    return f'{"clearly" if abs(position) >= 0.5 else "slightly"} towards "{label}", but short of it'


def _format_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
