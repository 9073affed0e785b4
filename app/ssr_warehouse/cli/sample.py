"""The `ssr sample` command."""

import shlex
from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option
from ssr_warehouse.console import log_info


@main.command("sample")
@click.option("--survey", "survey_id", required=True, help="The survey to sample from.")
@click.option("--question", "question_id", help="Only this question.")
@click.option(
    "--size", type=click.IntRange(1), default=150, show_default=True, help="Answers per question."
)
@click.option("--seed", default=0, show_default=True, help="The random seed.")
@click.option(
    "--out",
    "output_directory",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The directory to write labels.csv to.",
)
@home_option
def sample_responses(
    home: WarehousePaths,
    survey_id: str,
    question_id: str | None,
    size: int,
    seed: int,
    output_directory: Path,
) -> None:
    """Write a random sample of answers for annotators to label."""
    from ssr_warehouse.pipeline.sample import write_sample

    row_count = write_sample(home, survey_id, question_id, size, seed, output_directory)
    command = shlex.join(["ssr", "run", str(output_directory), "--survey", survey_id])
    log_info(
        f"Wrote {row_count:,} answers to {output_directory / 'labels.csv'}. "
        f"Fill in reference_rating, then run: {command}"
    )
