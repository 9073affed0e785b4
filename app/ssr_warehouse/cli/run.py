"""The `ssr run` command."""

from typing import Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.batch import batch_options, build_run_request
from ssr_warehouse.cli.options.cost import print_outcome


@main.command("run")
@batch_options
@click.option("--full-refresh", is_flag=True, help="Rebuild every mart from the stored vectors.")
def run(home: WarehousePaths, full_refresh: bool, as_json: bool, **options: Any) -> None:
    """Ingest, check, build and publish.

    With no PATH, loads new files from inbox/SURVEY/ in the state directory. Exit status 3 means
    that the results are published but some work is incomplete.
    """
    from ssr_warehouse.pipeline.run import run_pipeline

    request = build_run_request(home, **options)
    outcome = run_pipeline(home, request, full_refresh=full_refresh)
    print_outcome(vars(outcome), is_dry_run=request.is_dry_run, as_json=as_json)
