"""The `ssr dashboard` command."""

import shlex
from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, output_file_option
from ssr_warehouse.console import log_info


@main.command("dashboard")
@output_file_option
@click.option("--title", default="Surveys", show_default=True, help="The dashboard's title.")
@click.option(
    "--published",
    "published_directory",
    metavar="DIRECTORY",
    help="The path at which Superset reads the `published` directory, if it is mounted elsewhere.",
)
@home_option
def write_dashboard(
    home: WarehousePaths, output_path: Path, title: str, published_directory: str | None
) -> None:
    """Write a dashboard for Apache Superset to import, as a .zip file."""
    from ssr_warehouse.dashboard.bundle import write_bundle
    from ssr_warehouse.pipeline.publish import open_published_marts

    with open_published_marts(home) as marts:
        write_bundle(
            marts, published_directory or str(home.published_directory), title, output_path
        )
    command = shlex.join(["superset", "import-dashboards", "--path", str(output_path)])
    log_info(
        f"Wrote {output_path}. "
        f"Import it on Superset's Dashboards page, or run: {command} --username NAME"
    )
