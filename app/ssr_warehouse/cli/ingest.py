"""The `ssr ingest` command."""

from typing import Any

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.batch import batch_options, build_run_request
from ssr_warehouse.cli.options.cost import print_outcome


@main.command("ingest")
@batch_options
def ingest_batches(home: WarehousePaths, as_json: bool, **options: Any) -> None:
    """Load, embed and check batches, ready for `dbt build`."""
    from ssr_warehouse.pipeline.run import run_ingest

    request = build_run_request(home, **options)
    outcome = run_ingest(home, request)
    print_outcome(vars(outcome), is_dry_run=request.is_dry_run, as_json=as_json)
