"""The `ssr status` command."""

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, json_option
from ssr_warehouse.console import print_json, print_output, print_records


@main.command("status")
@json_option
@home_option
def show_status(home: WarehousePaths, as_json: bool) -> None:
    """Show what is published, and any failed check."""
    from ssr_warehouse.pipeline.status import read_status

    status = read_status(home)
    if as_json:
        print_json(status)
        return
    for name, value in status.items():
        title = name.replace("_", " ").capitalize()
        if not isinstance(value, list):
            print_output(f"{title}: {value or 'never'}")
        elif value:
            print_output(f"\n{title}")
            print_records(value)
