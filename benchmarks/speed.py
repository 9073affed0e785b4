"""Time what users call, at each size, and print every speed target beside its measurement."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path

import duckdb
import psutil
from tabulate import tabulate

from embedding import read_texts
from history import SURVEY_ID, make_history, read_bank_texts, write_batch
from machine import describe_hardware
from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.config.project import PROJECT_DIR
from stars import STAR_MODEL

BIN = Path(sys.executable).parent
STAR_MODEL_SCRIPT = f"""
import csv, sys
from transformers import pipeline
rows = csv.DictReader(open(sys.argv[1], encoding="utf-8"))
texts = sorted((row["text"] for row in rows), key=len)
pipeline("text-classification", {STAR_MODEL!r}, truncation=True)(texts, batch_size=32)
"""
FIRST_RELEASE = "fa8c9a5"
RESPONSES_PER_SURVEY = 5000
DASHBOARD_QUERIES = ("from rpt_accuracy", "from rpt_compression", "from rpt_estimates")


def measure_command(*command: object, state_directory: Path | None = None) -> tuple[float, float]:
    """Return the seconds taken, and the peak memory in GB of the process and its children."""
    environment = os.environ | ({"SSR_HOME": str(state_directory)} if state_directory else {})
    with tempfile.TemporaryFile("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([*map(str, command)], env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                processes = [process, *process.children(recursive=True)]
                peak = max(peak, sum(item.memory_info().rss for item in processes))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return time.perf_counter() - start, peak / 1e9


def time_ssr(state_directory: Path, *arguments: object, rounds: int = 1) -> float:
    return min(
        measure_command(BIN / "ssr", *arguments, home=state_directory)[0] for _ in range(rounds)
    )


def time_dashboard_queries(state_directory: Path) -> float:
    """Return the seconds that the slowest query takes, including opening the file."""
    slowest = 0.0
    for query in DASHBOARD_QUERIES:
        start = time.perf_counter()
        with duckdb.connect(
            (state_directory / "published/current/marts.duckdb").resolve(), True
        ) as marts:
            marts.execute(query).fetchall()
        slowest = max(slowest, time.perf_counter() - start)
    return slowest


def time_commands_on_history(
    directory: Path, size: int, new_batch: Path, time_empty_run: Callable[[], float]
) -> dict[str, float]:
    state_directory = directory / f"history-{size}"
    make_history(WarehousePaths(state_directory), size, max(size // RESPONSES_PER_SURVEY, 1))
    timings = dict(
        zip(
            ("first build", "GB"),
            measure_command(BIN / "ssr", "run", home=state_directory),
            strict=True,
        )
    )
    timings["1,000 new"], timings["their GB"] = measure_command(
        BIN / "ssr", "run", new_batch, "--survey", SURVEY_ID, home=state_directory
    )
    timings["on none"] = time_empty_run()
    timings["nothing new"] = time_ssr(state_directory, "run", rounds=2)
    timings["dashboard"] = time_dashboard_queries(state_directory)
    commands = {
        "sql": ["select rater_id, avg(rating) from fct_ratings group by all"],
        "status": [],
        "survey": [SURVEY_ID],
        "report": ["--survey", SURVEY_ID, "--out", directory / "report.html"],
        "export": ["rpt_estimates", "--out", directory / "scores.csv"],
        "sample": ["--survey", SURVEY_ID, "--out", state_directory / "sample"],
        "themes": ["--survey", SURVEY_ID, "--out", state_directory / "codebook"],
        "publish": [],
    }
    timings |= {
        name: time_ssr(state_directory, name, *arguments) for name, arguments in commands.items()
    }
    timings["forget"] = time_ssr(
        state_directory, "forget", "--survey", SURVEY_ID, "--respondent", "seed-1"
    )
    options = {"project-dir": PROJECT_DIR, "profiles-dir": PROJECT_DIR}
    options |= {
        "target-path": state_directory / "dbt/target",
        "log-path": state_directory / "dbt/logs",
    }
    flags = ["--selector=nightly", *(f"--{name}={value}" for name, value in options.items())]
    timings["dbt build"] = measure_command(BIN / "dbt", "build", *flags, home=state_directory)[0]
    shutil.rmtree(state_directory)
    return timings


def time_small_runs(directory: Path, texts: list[str]) -> list[list[str]]:
    """Time this release and the first one alternately, and compare the best of two runs."""
    release_directory = directory / "first-release"
    release_directory.mkdir()
    archive = subprocess.check_output(["git", "-C", PROJECT_DIR, "archive", FIRST_RELEASE])
    subprocess.run(["tar", "-xC", release_directory], input=archive, check=True)
    path = f"PYTHONPATH={release_directory / 'ingest'}{os.pathsep}{release_directory / 'app'}"
    # The first release declares an older dbt, but runs on this one.
    releases = {
        "now": [BIN / "ssr"],
        "first": ["env", path, "DBT_VERSION_CHECK=false", BIN / "ssr"],
    }
    batches = [write_batch(directory / f"batch-{n}", texts[100 * n :][:100]) for n in range(2)]
    seconds = defaultdict(list)
    for attempt, name, batch in product(range(3), releases, batches):
        state_directory = directory / f"{name}-{attempt}"
        elapsed = measure_command(
            *releases[name], "run", batch, "--survey", SURVEY_ID, home=state_directory
        )[0]
        # The first attempt fills the machine's caches.
        seconds[name, batch] += [elapsed] * bool(attempt)
    titles = "100 answers into a new warehouse", "100 more in a later run"
    return [
        format_ratio_row(
            f"{title}, against {FIRST_RELEASE}",
            target,
            *(min(seconds[n, batch]) for n in ("first", "now")),
        )
        for title, target, batch in zip(titles, ("2x", "1.6x"), batches, strict=True)
    ]


def time_against_star_model(directory: Path, texts: list[str]) -> list[str]:
    batch = write_batch(directory / "large", texts[:4000])
    ssr_seconds = time_ssr(directory / "large-home", "run", batch)
    star_seconds = measure_command(
        sys.executable, "-c", STAR_MODEL_SCRIPT, batch / "responses.csv"
    )[0]
    return format_ratio_row(
        "4,000 to marts, against the star-rating model only rating them",
        "2x",
        star_seconds,
        ssr_seconds,
    )


def format_ratio_row(title: str, target: str, numerator: float, denominator: float) -> list[str]:
    return [
        title,
        target,
        f"{numerator / denominator:.2f}x ({numerator:.1f} s over {denominator:.1f} s)",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 1_000_000])
    parser.add_argument("--no-peer", action="store_true", help="skip what needs PyTorch")
    parser.add_argument(
        "--texts", type=Path, nargs="+", help="CSV files to use in place of the bank"
    )
    arguments = parser.parse_args()
    texts = read_texts(arguments.texts, 4000) if arguments.texts else read_bank_texts()
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        rows = time_small_runs(directory, texts)
        rows += [] if arguments.no_peer else [time_against_star_model(directory, texts)]
        new_batch = write_batch(directory / "new-batch", texts[:1000])
        time_empty_run = cache(lambda: time_ssr(directory / "empty", "run", new_batch))
        sizes = {
            size: time_commands_on_history(directory, size, new_batch, time_empty_run)
            for size in arguments.sizes
        }
        rate = time_ssr(directory / "empty", "rate", texts[0], "--family", "ease", rounds=3)
    size, large = [*sizes.items()][-1]
    survey_count = max(size // RESPONSES_PER_SURVEY, 1)
    title = f"1,000 new on {size:,} in {survey_count} surveys, against an empty warehouse"
    rows += [
        format_ratio_row(title, "at most 1.3x", large["1,000 new"], large["on none"]),
        [
            "Peak memory at that size",
            "2 GB",
            "{their GB:.2f} GB, or {GB:.2f} GB to build it all".format(**large),
        ],
        ["ssr rate", "", f"{rate:.1f} s"],
    ]
    print(f"{describe_hardware()}. The histories' stored vectors are synthetic.\n")
    print(tabulate(rows, ["What", "Target", "Measured"], "github"), end="\n\n")
    table = [[name, *(item[name] for item in sizes.values())] for name in large]
    print(tabulate(table, ["Seconds", *(f"{size:,}" for size in sizes)], "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
