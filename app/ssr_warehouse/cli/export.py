"""The `ssr export` command."""

from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, output_file_option
from ssr_warehouse.console import log_info


@main.command("export")
@click.argument("mart_or_query", metavar="MART|QUERY")
@output_file_option
@home_option
def export_rows(home: WarehousePaths, mart_or_query: str, output_path: Path) -> None:
    """Write a mart or a query's result as .csv, .parquet or .xlsx."""
    from ssr_warehouse.pipeline.publish import open_published_marts
    from ssr_warehouse.results.export import export_result

    with open_published_marts(home) as marts:
        export_result(marts, mart_or_query, output_path)
    log_info(f"Wrote {output_path}")
