"""The `ssr docs` command."""

import shutil
from pathlib import Path

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, output_file_option
from ssr_warehouse.console import log_info


@main.command("docs")
@output_file_option
@home_option
def write_docs(home: WarehousePaths, output_path: Path) -> None:
    """Write dbt's documentation of every model as one offline HTML file."""
    from ssr_warehouse.dbt_runner.process import DbtProcess

    with home.acquire_lock(), DbtProcess(home) as dbt:
        dbt.run_command("docs", "generate", "--static")
        shutil.copyfile(home.dbt_directory / "target" / "static_index.html", output_path)
    log_info(f"Wrote {output_path}")
