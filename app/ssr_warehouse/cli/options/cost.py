"""The options and output of commands that can call a paid provider."""

from typing import Any

import click

from ssr_warehouse.cli.options.common import combine_options, json_option
from ssr_warehouse.console import log_info, print_json, print_output, print_records

# The command produced results, but some of its work is incomplete.
EXIT_CODE_INCOMPLETE = 3
SETTING_OVERRIDE_NAMES = ("max_cost_usd", "concurrency", "batch_api", "local_model")

cost_options = combine_options(
    click.option("--dry-run", "is_dry_run", is_flag=True, help="Only print the estimated cost."),
    click.option(
        "--max-cost", "max_cost_usd", type=float, help="Spending cap in US dollars.  [default: 5]"
    ),
    click.option("--concurrency", type=int, help="Maximum concurrent requests.  [default: 8]"),
    click.option(
        "--batch-api",
        is_flag=True,
        default=None,
        help="Use the provider's half-price batch API. A later run collects the replies.",
    ),
    json_option,
)
temperature_option = click.option(
    "--temperature", type=click.FloatRange(0, 2), help="The LLM's sampling temperature."
)
repeats_option = click.option(
    "--repeats", type=click.IntRange(1, 100), default=1, help="How many times to send each prompt."
)


def pop_setting_overrides(options: dict[str, Any]) -> dict[str, object]:
    """Remove the values that override ssr.yml from `options`, and return them."""
    return {name: options.pop(name, None) for name in SETTING_OVERRIDE_NAMES}


def print_outcome(outcome: dict[str, Any], *, is_dry_run: bool, as_json: bool) -> None:
    """Print `outcome`, and exit with EXIT_CODE_INCOMPLETE if it has any `problems`."""
    if as_json:
        print_json(outcome)
    elif is_dry_run:
        estimates = outcome["estimates"]
        print_records(estimates)
        low_usd = sum(estimate["low_usd"] for estimate in estimates)
        high_usd = sum(estimate["high_usd"] for estimate in estimates)
        print_output(
            f"This would cost from ${low_usd:.4f} to ${high_usd:.4f}. Nothing was sent or stored."
        )
    for problem in outcome["problems"]:
        log_info(problem)
    if outcome["problems"]:
        raise click.exceptions.Exit(EXIT_CODE_INCOMPLETE)
