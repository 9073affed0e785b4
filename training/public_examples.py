"""Examples from public sets of real texts. Most had no question, so each is given a fitting one.

Where a set's labels are coarser than five levels, their spread over the levels is an assumption.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from examples import (
    FAMILIES,
    Distribution,
    Example,
    create_rng,
    discretize_normal,
    is_held_out,
    read_rows,
    smooth_ratings,
)
from ssr_ingest.embeddings.cross_encoder.tokens import QuestionPrompt

type DatasetRow = dict[str, str]
MAX_WORD_COUNT = 90
FILES = {"recipe_fives": "recipes"}
REVIEW_PROMPTS = (
    ("How satisfied are you with {}?", "Very dissatisfied", "Very satisfied"),
    ("How would you rate {}?", "Very poor", "Excellent"),
    ("Overall, how was {}? Tell us more.", "Terrible", "Great"),
    ("Please review {}.", "1 star", "5 stars"),
    ("What did you think of {}?", "Very bad", "Very good"),
    ("Your rating of {}", "Lowest", "Highest"),
    ("Would you recommend {}? Why?", "Would never recommend", "Would definitely recommend"),
    ("How likely are you to recommend {}?", "Not at all likely", "Extremely likely"),
)
COMPLAINTS = ("{} was a disappointment.", "I was unhappy with {}.", "{} needs to improve a lot.")
TONES: dict[str, Distribution] = {
    "1": (0.4, 0.36, 0.17, 0.05, 0.02),
    "2": (0.07, 0.1, 0.2, 0.26, 0.37),
    "3": (0.005, 0.005, 0.03, 0.2, 0.76),
}
AGREE_DISTRIBUTION: Distribution = (0.02, 0.03, 0.07, 0.38, 0.5)
JUDGEMENTS = {"Yes": "5554", "No": "1112", "Probably no": "2222", "Probably yes": "4444"}
JUDGEMENTS |= {"In the middle": "3333", "Yes, subject": "4443"}
WORRY = {"fear": 3.6, "nervousness": 3.3, "sadness": 2.8, "optimism": 1.5, "relief": 0.9}


def load_public_examples(directory: Path) -> dict[str, list[Example]]:
    return {
        name: [
            replace(example, is_held_out=is_row_held_out(name, row))
            for row in read_rows(directory / f"{FILES.get(name, name)}.csv")
            if len(row["text"].split()) <= MAX_WORD_COUNT
            for example in convert(row)
        ]
        for name, (convert, _) in DATASETS.items()
    }


def is_row_held_out(name: str, row: DatasetRow) -> bool:
    # Both CEBaB files hold edits of the same reviews, which must fall on the same side.
    topic = row.get("group") or (row["question"] if name == "circa" else row["text"])
    return is_held_out(topic, 8 if DATASETS[name][1] else 32)


def _build_review_example(text: str, distribution: Distribution, *subjects: str) -> Example:
    rng = create_rng(text, *subjects)
    subject = rng.choice(subjects)
    if rng.random() < 0.08:
        claim = rng.choice(COMPLAINTS).format(subject).capitalize()
        prompt = FAMILIES["agreement"]._replace(question=f"Do you agree? {claim}")
        return Example(prompt, text, distribution[::-1])
    question, low, high = rng.choice(REVIEW_PROMPTS)
    return Example(QuestionPrompt(question.format(subject), low, high), text, distribution)


def _smooth_star_rating(rating: str) -> Distribution:
    return smooth_ratings([int(float(rating))])


def _convert_cebab_writers(row: DatasetRow) -> Iterator[Example]:
    rng = create_rng(row["text"])
    # The set was drawn to be half two-star reviews, which no survey is.
    if row["rating"] != "2" or rng.random() < 0.3:
        yield _build_review_example(
            row["text"], _smooth_star_rating(row["rating"]), "this restaurant", "your visit"
        )
        aspect = rng.choice(["food", "service", "ambiance"])
        if row[f"rating_{aspect}"] in set("12345") and rng.random() < 0.4:
            yield _build_review_example(
                row["text"], _smooth_star_rating(row[f"rating_{aspect}"]), f"the {aspect}"
            )


def _convert_cebab_annotators(row: DatasetRow) -> Iterator[Example]:
    ratings = [
        int(rating) for rating, count in json.loads(row["votes"]).items() for _ in range(count)
    ]
    yield _build_review_example(
        row["text"], smooth_ratings(ratings), "this restaurant", "your meal", "your visit"
    )


def _convert_dynasent(row: DatasetRow) -> Iterator[Example]:
    yield _build_review_example(
        row["text"], TONES[row["rating"]], "your experience", "this place", "our service"
    )


def _convert_recipes(row: DatasetRow, is_surplus_five: bool = False) -> Iterator[Example]:
    """Put most five-star reviews in a separate part, as they would dominate the other levels."""
    if is_surplus_five == (row["rating"] == "5" and create_rng(row["text"]).random() >= 0.3):
        yield _build_review_example(
            row["text"], _smooth_star_rating(row["rating"]), "this recipe", "this dish"
        )


def _convert_finefood(row: DatasetRow) -> Iterator[Example]:
    for text in (row["text"], row["summary"]):
        yield _build_review_example(
            text, _smooth_star_rating(row["rating"]), "this product", "your purchase", "this item"
        )


def _convert_circa(row: DatasetRow) -> Iterator[Example]:
    ratings = "".join(
        JUDGEMENTS[max(starts, key=len)]
        for judgement in row["judgements"].split("#")
        if (starts := [start for start in JUDGEMENTS if judgement.startswith(start)])
    )
    labels = [("Definitely not", "Definitely yes"), ("No", "Yes"), ("Not at all", "Very much")]
    prompt = QuestionPrompt(row["question"], *create_rng(row["text"]).choice(labels))
    yield Example(prompt, row["text"], smooth_ratings(map(int, ratings or row["rating"])))


def _convert_argkp(row: DatasetRow) -> Iterator[Example]:
    wording = create_rng(row["text"]).choice(
        ["{}.", "Do you agree: {}?", 'How far do you agree: "{}"?']
    )
    prompt = FAMILIES["agreement"]._replace(question=wording.format(row["question"]))
    yield Example(
        prompt,
        row["text"],
        AGREE_DISTRIBUTION if row["rating"] == "2" else AGREE_DISTRIBUTION[::-1],
    )


def _convert_stress(row: DatasetRow) -> Iterator[Example]:
    prompts = [
        QuestionPrompt(
            "What is stressing you, and how badly?", "Not stressful", "Extremely stressful"
        ),
        QuestionPrompt("How serious is your problem?", "Trivial", "Very severe"),
    ]
    level = float(row["rating"]) * 0.4
    yield Example(
        create_rng(row["text"]).choice(prompts), row["text"], discretize_normal(level, 0.8)
    )


def _convert_distress(row: DatasetRow) -> Iterator[Example]:
    wording = ["How worried does this news make you?", "How upset are you about this story?"]
    prompt = FAMILIES["concern"]._replace(question=create_rng(row["text"]).choice(wording))
    yield Example(prompt, row["text"], discretize_normal((float(row["rating"]) - 1) / 1.5, 0.6))


def _convert_goemotions(row: DatasetRow) -> Iterator[Example]:
    levels = [WORRY[emotion] for emotion in row["emotions"].split("|") if emotion in WORRY]
    if levels:
        prompt = FAMILIES["concern"]._replace(question="How worried are you about the situation?")
        yield Example(prompt, row["text"], discretize_normal(levels[0], 1.1))
    elif not row["text"].isascii() or create_rng(row["text"]).random() < 0.15:
        prompt = FAMILIES["impression"]._replace(question="How do you feel about it?")
        distribution = (
            discretize_normal(2, 1.3)
            if row["rating"] == "2"
            else discretize_normal(1.6 * int(row["rating"]) - 1.1, 0.9)
        )
        yield Example(prompt, row["text"], distribution)


# Beside each set is whether it has full-scale ratings to check on, so that more of it is held out.
DATASETS: dict[str, tuple[Callable[[DatasetRow], Iterator[Example]], bool]] = {
    "cebab_writers": (_convert_cebab_writers, True),
    "cebab_readers": (_convert_cebab_annotators, True),
    "recipes": (_convert_recipes, True),
    "recipe_fives": (partial(_convert_recipes, is_surplus_five=True), True),
    "finefood": (_convert_finefood, True),
    "dynasent": (_convert_dynasent, False),
    "circa": (_convert_circa, False),
    "argkp": (_convert_argkp, False),
    "stress": (_convert_stress, False),
    "distress": (_convert_distress, True),
    "goemotions": (_convert_goemotions, False),
}
