"""The `ssr anchors check` and `ssr anchors draft` commands."""

from pathlib import Path
from typing import Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import (
    home_option,
    json_option,
    local_model_option,
    output_file_option,
)
from ssr_warehouse.cli.options.cost import cost_options, pop_setting_overrides, print_outcome
from ssr_warehouse.console import log_info, print_json, print_output, print_records


@main.group("anchors")
@home_option
def manage_anchors(home: WarehousePaths) -> None:
    """Check or draft anchor statements."""


@manage_anchors.command("check")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@local_model_option
@json_option
@home_option
def check_anchor_file(
    home: WarehousePaths, path: Path, local_model: str | None, as_json: bool
) -> None:
    """List the misordered or indistinct points of an anchors.csv.

    Exits with status 1 if there are any.
    """
    from ssr_ingest.batches.anchors import read_anchors
    from ssr_ingest.config.settings import load_settings
    from ssr_ingest.embeddings.anchor_check import check_anchors
    from ssr_ingest.embeddings.factory import create_local_models

    rows = read_anchors(path / "anchors.csv" if path.is_dir() else path)
    settings = load_settings(home.settings_path, local_model=local_model)
    findings = check_anchors(*create_local_models(settings.local_model, settings), rows)
    if as_json:
        print_json(findings)
    elif findings:
        print_records(findings)
    else:
        print_output("Every anchor set is in order and distinct.")
    if findings:
        raise click.exceptions.Exit(1)


@manage_anchors.command("draft")
@click.argument("construct")
@click.option(
    "--llm", required=True, metavar="PROVIDER:MODEL", help="The LLM that drafts the anchors."
)
@output_file_option
@click.option("--low-label", default="The least", help="The label of the lowest point.")
@click.option("--high-label", default="The most", help="The label of the highest point.")
@click.option(
    "--points",
    type=click.IntRange(2, 11),
    default=5,
    show_default=True,
    help="Number of scale points.",
)
@click.option(
    "--sets",
    "set_count",
    type=click.IntRange(1, 6),
    default=3,
    show_default=True,
    help="Number of anchor sets.",
)
@cost_options
@home_option
def draft_anchor_file(
    home: WarehousePaths,
    llm: str,
    output_path: Path,
    set_count: int,
    is_dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Have an LLM write an anchors.csv for CONSTRUCT, for you to review."""
    from ssr_ingest.config.settings import load_settings
    from ssr_ingest.formats.csv_output import write_csv
    from ssr_ingest.formats.table import normalize_column_name
    from ssr_ingest.llm_jobs.anchor_drafts import draft_anchors
    from ssr_ingest.providers.completions import create_chat_provider
    from ssr_ingest.providers.session import ProviderSession
    from ssr_ingest.storage.database import open_warehouse
    from ssr_warehouse.pipeline.cost_summary import report_provider_usage

    if output_path.exists():
        raise SsrError(f"{output_path} exists, and may hold your edits. Choose another --out.")
    settings = load_settings(home.settings_path, **pop_setting_overrides(options))
    # The remaining options (construct, end labels, points) go into the prompt under their names,
    # so renaming one changes the request's cache key.
    family = normalize_column_name(options["construct"])
    with home.acquire_lock(), open_warehouse(home.database_path) as connection:
        session = ProviderSession(connection, settings, is_dry_run)
        provider = create_chat_provider(llm, settings)
        rows = draft_anchors(session, provider, family, options, set_count)
    if not is_dry_run:
        write_csv(output_path, rows)
        log_info(
            f"Wrote {len(rows) // options['points']} of {set_count} model-written sets for the "
            f"family {family} to {output_path}. "
            "Review them, then run `ssr anchors check` on the file."
        )
    print_outcome(report_provider_usage(session), is_dry_run=is_dry_run, as_json=as_json)
