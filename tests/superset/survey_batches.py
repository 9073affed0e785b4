"""Batches with several scales and sources, and waves whose order is not alphabetical."""

import csv

from helpers.support import REPOSITORY_ROOT, write_batch

VISIT, RECOMMEND, IMPROVE = "A visit: how was it?", "Would you recommend us?", "What could improve?"
QUESTIONS = [
    {"question_id": "visit", "text": VISIT, "family": "satisfaction"},
    {"question_id": "recommend", "text": RECOMMEND, "family": "nps"},
    {"question_id": "improve", "text": IMPROVE, "family": "none"},
]
MARKUP = "<b>really</b>"
TEAMS = ["<i>Members</i>", "Guests"]


def read_demo_texts(wave):
    with (REPOSITORY_ROOT / "examples/demo/responses.csv").open(encoding="utf-8-sig") as file:
        return [row["text"] for row in csv.DictReader(file) if row["Wave"] == wave]


def make_wave_responses(question, wave, texts, source="human"):
    return [
        {
            "response_id": f"{question}-{source}-{wave}-{index}",
            "question_id": question,
            "text": f"{text} {MARKUP}" if index % 2 else text,
            "source": source,
            "wave": wave,
            "Team": TEAMS[index % 3 == 0],
        }
        for index, text in enumerate(texts)
    ]


def write_first_batch(directory):
    positive_texts, negative_texts = read_demo_texts("2026-10"), read_demo_texts("2026-11")
    rows = [
        *make_wave_responses("visit", "Nov", positive_texts),
        *make_wave_responses("visit", "Dec", positive_texts[::-1][:80]),
        *make_wave_responses("visit", "Nov", negative_texts[:30], "generated"),
        *make_wave_responses("recommend", "Nov", positive_texts[:40]),
        *make_wave_responses("recommend", "Dec", negative_texts[:40]),
        *make_wave_responses("improve", "Nov", positive_texts[:60]),
        *make_wave_responses("improve", "Dec", negative_texts[:60]),
    ]
    return write_batch(directory, questions=QUESTIONS, responses=rows)


def write_second_batch(directory):
    return write_batch(
        directory, responses=make_wave_responses("visit", "Jan", read_demo_texts("2026-11"))
    )
