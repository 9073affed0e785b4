"""The `ssr publish` command."""

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option


@main.command("publish")
@home_option
def publish_results(home: WarehousePaths) -> None:
    """Check and publish the marts after `dbt build`."""
    from ssr_warehouse.pipeline.run import run_publish

    run_publish(home)
