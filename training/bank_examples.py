"""Examples from the project's own bank and anchors. All are model-written and model-labelled."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from examples import (
    FAMILIES,
    UNIFORM,
    Example,
    create_rng,
    discretize_normal,
    is_held_out,
    read_rows,
    smooth_ratings,
)
from ssr_ingest.anchors.interpolation import build_label_statements
from ssr_ingest.config.project import read_seed
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt

BANK_DIRECTORY = Path(__file__).with_name("bank")
# The `feedback` part is labelled by tone, and people give higher ratings than their tone suggests.
RATINGS_BY_TONE = {"1": "1112", "2": "12223", "3": "233345", "4": "445", "5": "5"}
# An export often has only such a header in place of a question.
GENERIC_HEADERS = ("Comments", "Why?", "Feedback", "comment", "Q7", "Please tell us why", "text")
GENERIC_HEADER_FAMILIES = (
    "satisfaction",
    "quality",
    "impression",
    "nps",
    "value",
    "ease",
    "trust",
    "appeal",
)


def load_bank_examples(*, is_multilingual: bool) -> dict[str, list[Example]]:
    questions = {row["question_id"]: row for row in read_rows(BANK_DIRECTORY / "questions.csv")}
    responses = defaultdict(list)
    for row in read_rows(BANK_DIRECTORY / "responses.csv"):
        responses[row["question_id"]].append(row)
    parts = defaultdict(list)
    for question_id, question in questions.items():
        examples = [_build_example(question, row) for row in responses[question_id]]
        if question["part"] == "languages" and not is_multilingual:
            examples = [_mark_abstention(example, "other_language") for example in examples]
        parts[question["part"]] += [
            _augment_prompt(example, question, examples) for example in examples
        ]
        if question["family"] == "custom" and question["part"] != "languages":
            parts["label_anchors"] += _build_label_anchor_examples(examples[0])
    prompts = [_build_prompt(q) for q in questions.values() if q["part"] != "languages"]
    parts["screening"] = [*_load_abstention_examples(prompts, is_multilingual=is_multilingual)]
    parts["anchors"] = [
        Example(
            FAMILIES[row["family"]],
            row["text"],
            discretize_normal(4 * (int(row["point"]) - 1) / (int(row["scale_points"]) - 1), 0.3),
        )
        for row in read_seed("anchor_statements")
    ]
    return parts


def _build_prompt(question: dict[str, str]) -> QuestionPrompt:
    return QuestionPrompt(question["text"], question["low_label"], question["high_label"])


def _build_example(question: dict[str, str], row: dict[str, str]) -> Example:
    ratings = RATINGS_BY_TONE[row["ticks"]] if question["part"] == "feedback" else row["ticks"]
    return Example(
        _build_prompt(question),
        row["text"],
        smooth_ratings(map(int, ratings)) if ratings else UNIFORM,
        "answer" if ratings else "no_answer",
        is_held_out(question["topic"] or question["text"]),
    )


def _mark_abstention(example: Example, abstention_class: str) -> Example:
    return replace(example, distribution=UNIFORM, abstention_class=abstention_class)


def _augment_prompt(example: Example, question: dict[str, str], siblings: list[Example]) -> Example:
    """Return `example` with its question and end labels varied as users vary them."""
    rng, family = create_rng(example.key), question["family"]
    text, low, high = example.prompt
    variant = rng.random()
    if variant < 0.06:
        # A question with custom anchors and no labels uses its end anchors as labels.
        ends = [
            [
                sibling.text
                for sibling in siblings
                if sibling.distribution[end] > 0.6 and sibling != example and len(sibling.text) < 90
            ]
            for end in (0, 4)
        ]
        low, high = map(rng.choice, ends) if all(ends) else (low, high)
    elif variant < 0.3 and family in FAMILIES:
        _, low, high = FAMILIES[family]
    elif (
        variant < 0.38
        and family in GENERIC_HEADER_FAMILIES
        and question["part"] not in ("informal", "service")
    ):
        text = rng.choice([FAMILIES[family].question, rng.choice(GENERIC_HEADERS)])
    example = replace(example, prompt=QuestionPrompt(text, low, high))
    return (
        example.reverse_scale()
        if rng.random() < (0.25 if family == "custom" else 0.04)
        else example
    )


def _build_label_anchor_examples(example: Example) -> list[Example]:
    if create_rng(example.key).random() < 0.25:
        example = example.reverse_scale()
    return [
        replace(
            example,
            text=row["text"],
            distribution=discretize_normal(row["point"] - 1, 0.3),
            abstention_class="answer",
        )
        for row in build_label_statements(example.prompt.low_label, example.prompt.high_label)
    ]


def _load_abstention_examples(
    prompts: list[QuestionPrompt], *, is_multilingual: bool
) -> Iterator[Example]:
    for row in read_rows(BANK_DIRECTORY / "screening.csv"):
        kind, text = row["kind"], row["text"]
        if kind == "answer" or (kind == "other_language" and is_multilingual):
            yield Example(FAMILIES[row["family"]], text, smooth_ratings([int(row["level"])]))
        else:
            yield Example(create_rng(text).choice(prompts), text, UNIFORM, kind, is_held_out(text))
