"""Measure themes: agreement with human coders, planted topics, shuffled waves and CPU cost."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tabulate import tabulate

from history import SURVEY_ID, read_bank_texts, write_batch
from machine import describe_hardware
from ssr_ingest.batches.discovery import find_batch
from ssr_ingest.config.settings import Settings
from ssr_ingest.embeddings.raters import assign_raters
from ssr_ingest.embeddings.registry import create_embedders
from ssr_ingest.formats.csv_output import write_csv
from ssr_ingest.loading.batches import load_batch
from ssr_ingest.providers.session import ProviderSession
from ssr_ingest.storage.database import Connection, fetch_records, open_warehouse
from ssr_warehouse.dbt_runner.inline import InlineProject
from ssr_warehouse.pipeline.discover_themes import open_theme_discovery
from ssr_warehouse.pipeline.embed import embed_requested_texts

type Rows = list[dict[str, Any]]

LABEL_COUNT, WAVE_SIZE = 300, 400
# Waves are drawn from this many of a survey's answers, which bounds the embedding.
MAX_POOL_SIZE = 1200
# Model-written, with as few words in common as the topics allow.
COMPLAINTS = Path(__file__).with_name("planted_complaints.csv")
DISABLE_DISCOVERY_CODE = (
    "from ssr_ingest.theme_discovery import search_plan; "
    "search_plan.MIN_DISCOVERY_RESPONSE_COUNT = 10**9; "
)


def read_csv(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class TrialRunner:
    """Runs the models in memory, and embeds each text once for all trials."""

    def __init__(self, **settings: Any) -> None:
        self._settings, self._vectors = Settings(**settings), None
        self._assignments = assign_raters(self._settings, [], [])
        self._embedders = create_embedders(self._assignments, self._settings)

    @contextmanager
    def open_warehouse(self) -> Iterator[Connection]:
        with open_warehouse(None) as connection:
            if self._vectors is not None:
                connection.from_arrow(self._vectors).insert_into("raw.embeddings")
            yield connection
            self._vectors = connection.sql("from raw.embeddings").to_arrow_table()

    def load_and_embed(self, connection: Connection, **tables: Rows) -> None:
        with tempfile.TemporaryDirectory() as directory:
            for name, rows in tables.items():
                write_csv(Path(directory) / f"{name}.csv", rows)
            load_batch(connection, find_batch(Path(directory), "s"))
        self.embed_texts(connection)

    def embed_texts(self, connection: Connection) -> None:
        with open_theme_discovery(connection):
            embed_requested_texts(
                ProviderSession(connection, self._settings), self._assignments, self._embedders
            )


def build_marts(connection: Connection, *names: str) -> list[Rows]:
    project = InlineProject(connection)
    return [fetch_records(connection, f"from {project.ref(name)} order by all") for name in names]


def compute_micro_f1(runner: TrialRunner, directory: Path) -> tuple[float, float]:
    """Return micro-F1 from names alone, and on the other responses once 300 are labelled."""
    human_codes, responses = (
        read_csv(directory.with_name(f"{directory.name}_coded.csv")),
        read_csv(directory / "responses.csv"),
    )
    labelled_ids = {row["response_id"] for row in responses[:LABEL_COUNT]}

    def compute_f1(excluded_ids: set[str]) -> float:
        predicted, actual = (
            {
                (row["response_id"], row["theme"])
                for row in rows
                if row["response_id"] not in excluded_ids
            }
            for rows in (*build_marts(connection, "fct_response_themes"), human_codes)
        )
        return 2 * len(predicted & actual) / (len(predicted) + len(actual))

    # Ratings play no part in which themes an answer gets, and would take most of the time.
    questions = [row | {"family": "none"} for row in read_csv(directory / "questions.csv")]
    with runner.open_warehouse() as connection:
        themes = read_csv(directory / "themes.csv")
        runner.load_and_embed(connection, questions=questions, responses=responses, themes=themes)
        from_names = compute_f1(set())
        runner.load_and_embed(
            connection,
            theme_labels=[row for row in human_codes if row["response_id"] in labelled_ids],
        )
        return from_names, compute_f1(labelled_ids)


def read_planted_complaints() -> dict[str, list[str]]:
    rows = read_csv(COMPLAINTS)
    topics = dict.fromkeys(row["subject"] for row in rows)
    return {topic: [row["text"] for row in rows if row["subject"] == topic] for topic in topics}


def compare_random_waves(
    runner: TrialRunner, directory: Path, seed: int, planted: Sequence[str] = ()
) -> Rows:
    """Return the theme changes between two random waves, loaded in two runs if `seed` is odd."""
    generator = random.Random(seed)
    real = generator.sample(
        [row["text"] for row in read_csv(directory / "responses.csv")][:MAX_POOL_SIZE],
        2 * WAVE_SIZE,
    )
    texts = {f"real{number}": text for number, text in enumerate(real)}
    texts |= {f"planted{number}": text for number, text in enumerate(planted)}
    rows = [
        {"response_id": name, "question_id": "q1", "text": text, "wave": 1 + (index >= WAVE_SIZE)}
        for index, (name, text) in enumerate(texts.items())
    ]
    questions = [row | {"question_id": "q1"} for row in read_csv(directory / "questions.csv")]
    with runner.open_warehouse() as connection:
        for responses in [rows[:WAVE_SIZE], rows[WAVE_SIZE:]] if seed % 2 else [rows]:
            runner.load_and_embed(connection, questions=questions, responses=responses)
        changes, assignments = build_marts(connection, "fct_theme_changes", "fct_response_themes")
    for change in changes:
        members = [row["response_id"] for row in assignments if row["theme"] == change["theme"]]
        change["answers"] = len(members)
        change["planted"] = sum(name.startswith("planted") for name in members)
    return changes


def run_planted_trial(
    runner: TrialRunner, directory: Path, topic: str, seed: int
) -> dict[str, Any]:
    """Check that the top cause is significant, is mostly planted responses, and quotes one."""
    changes = compare_random_waves(runner, directory, seed, read_planted_complaints()[topic])
    top = min(changes, key=lambda row: row["score_contribution"])
    is_quoted = (top["quote_response_id"] or "").startswith("planted")
    return {
        "survey": directory.name,
        "topic": topic,
        "top cause": top["theme"],
        "planted": top["planted"],
        "answers": top["answers"],
        "right": top["is_significant"] and is_quoted and top["planted"] > top["answers"] / 2,
        "quote": (top["quote"] or "")[:70],
    }


def has_false_cause(runner: TrialRunner, directory: Path, seed: int) -> bool:
    return any(row["is_significant"] for row in compare_random_waves(runner, directory, seed))


def time_runs(history: int, directory: Path, *, has_themes: bool) -> list[float]:
    """Return the CPU seconds of `ssr run` on 1,000 responses, alone and after `history` others."""
    setup_code = "" if has_themes else DISABLE_DISCOVERY_CODE
    run_code = "from ssr_warehouse.cli import main; main()"
    history_code = (
        "import sys, history; "
        "history.make_history(history.WarehousePaths.from_directory(sys.argv[1]), int(sys.argv[2]))"
    )

    def measure_cpu_seconds(code: str, *arguments: object) -> float:
        start = sum(os.times()[2:4])
        command = [sys.executable, "-c", setup_code + code, *map(str, arguments)]
        subprocess.run(command, cwd=Path(__file__).parent, check=True)
        return sum(os.times()[2:4]) - start

    new_batch, state_directory = (
        write_batch(directory / "new-batch", read_bank_texts()[:1000]),
        directory / "home",
    )
    first = measure_cpu_seconds(run_code, "run", new_batch, "--home", directory / "empty")
    measure_cpu_seconds(history_code, state_directory, history)
    measure_cpu_seconds(run_code, "run", "--home", state_directory)
    return [
        first,
        measure_cpu_seconds(
            run_code, "run", new_batch, "--survey", SURVEY_ID, "--home", state_directory
        ),
    ]


def print_theme_cost(history: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        before = time_runs(history, Path(directory) / "without", has_themes=False)
        after = time_runs(history, Path(directory) / "with", has_themes=True)
    names = ["1,000 in a new warehouse", f"1,000 on to {history:,}"]
    rows = [
        [name, without, with_themes, f"{with_themes / without - 1:.0%}"]
        for name, without, with_themes in zip(names, before, after, strict=True)
    ]
    print(tabulate(rows, ["CPU seconds", "without themes", "with", "added"], "github", ".1f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the directory with themes/ and human/")
    parts = ["coded", "planted", "shuffled", "cost"]
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    parser.add_argument("--seed", type=int, default=0, help="that of the first trial")
    parser.add_argument("--history", type=int, default=10_000, help="responses stored beforehand")
    arguments, runner = parser.parse_args(), TrialRunner()
    surveys = [
        arguments.shared / item
        for item in ("themes/nhs", "human/nhs_fft", "human/clothing_reviews")
    ]
    print(describe_hardware(), end="\n\n")
    if "coded" in arguments.parts:
        directories = sorted(item.parent for item in arguments.shared.glob("themes/*/themes.csv"))
        rows = [[directory.name, *compute_micro_f1(runner, directory)] for directory in directories]
        print(tabulate(rows, ["Micro-F1", "names", "300 labels"], "github", ".3f"), end="\n\n")
    if "planted" in arguments.parts:
        trials = [
            run_planted_trial(runner, directory, topic, seed)
            for directory in surveys
            for seed, topic in enumerate([*read_planted_complaints()] * 2, arguments.seed)
        ]
        print(tabulate(trials, "keys", "github"))
        print(f"Right in {sum(item['right'] for item in trials)} of {len(trials)}.", end="\n\n")
    if "shuffled" in arguments.parts:
        for directory in surveys:
            seeds = range(arguments.seed, arguments.seed + 10)
            count = sum(has_false_cause(runner, directory, seed) for seed in seeds)
            print(f"{directory.name}: a false cause in {count} of 10 shuffles.")
    if "cost" in arguments.parts:
        print_theme_cost(arguments.history)


if __name__ == "__main__":
    main()
