"""The `ssr generate` command."""

from pathlib import Path
from typing import Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option
from ssr_warehouse.cli.options.cost import (
    cost_options,
    pop_setting_overrides,
    print_outcome,
    repeats_option,
    temperature_option,
)
from ssr_warehouse.console import log_info

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@main.command("generate")
@click.argument("questions", type=EXISTING_FILE)
@click.option(
    "--llm", required=True, metavar="PROVIDER:MODEL", help="The LLM that writes the answers."
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The batch directory to write.",
)
@click.option(
    "--mode",
    type=click.Choice(["targeted", "panel"]),
    help="Write answers for each target rating, or simulate a panel of personas.  "
    "[default: targeted; panel with --concept, --quotas or --direct]",
)
@click.option("--personas", type=EXISTING_FILE, help="A CSV of personas.  [default: five built in]")
@click.option(
    "--quotas", type=EXISTING_FILE, help="A CSV of sampling quotas: attribute, value and share."
)
@click.option(
    "--size", type=click.IntRange(1, 100_000), default=100, help="Number of personas to sample."
)
@click.option(
    "--concept",
    "concepts",
    type=EXISTING_FILE,
    multiple=True,
    help="A text file that describes a concept to show the panel. Repeatable.",
)
@click.option("--direct", is_flag=True, help="Also ask the panel for numeric ratings without text.")
@click.option("--seed", default=0, help="The random seed. Change it for a new sample and answers.")
@repeats_option
@temperature_option
@cost_options
@home_option
def generate_responses(
    home: WarehousePaths, is_dry_run: bool, as_json: bool, **options: Any
) -> None:
    """Have an LLM answer QUESTIONS, and write the answers as a batch."""
    from ssr_ingest.config.settings import load_settings
    from ssr_ingest.llm_jobs.generation.job import GenerationOptions, generate_batch
    from ssr_ingest.providers.session import ProviderSession
    from ssr_ingest.storage.database import open_warehouse
    from ssr_warehouse.pipeline.cost_summary import report_provider_usage
    from ssr_warehouse.pipeline.erasure_marker import validate_no_pending_erasure

    settings = load_settings(home.settings_path, **pop_setting_overrides(options))
    with home.acquire_lock(), open_warehouse(home.database_path) as connection:
        # A stored reply, which is reused, may be the text of a response that is being erased.
        validate_no_pending_erasure(home)
        session = ProviderSession(connection, settings, is_dry_run)
        responses = generate_batch(session, GenerationOptions(**options))
    outcome = report_provider_usage(session)
    counts = {
        "answered_count": sum(bool(row["text"]) for row in responses),
        "unanswered_count": sum(not row["text"] for row in responses),
        "states_number_count": sum(row["states_number"] == "true" for row in responses),
    }
    if not is_dry_run:
        log_info(
            f"Wrote {counts['answered_count']:,} answers to {options['out']}. "
            f"{counts['unanswered_count']:,} have no text, and "
            f"{counts['states_number_count']:,} state a number."
        )
        if not counts["answered_count"] and not session.status_counts["pending"]:
            outcome["problems"].append(
                "No answer was generated. See the generation_status column for the reason."
            )
    print_outcome(counts | outcome, is_dry_run=is_dry_run, as_json=as_json)
