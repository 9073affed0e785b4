"""The `ssr report` command."""

from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, output_file_option
from ssr_warehouse.console import log_info


@main.command("report")
@output_file_option
@click.option("--survey", "survey_ids", multiple=True, help="Only this survey. Repeatable.")
@home_option
def create_report(home: WarehousePaths, output_path: Path, survey_ids: tuple[str, ...]) -> None:
    """Write one self-contained HTML report."""
    from ssr_warehouse.report.page import write_report

    write_report(home, output_path, survey_ids)
    log_info(f"Wrote {output_path}")
