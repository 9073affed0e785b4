"""The `ssr sql` command."""

import sys

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, json_option
from ssr_warehouse.console import print_csv, print_json, print_table


@main.command("sql")
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, with spreadsheet formulas escaped.")
@json_option
@home_option
def run_query(home: WarehousePaths, query: str, as_json: bool, as_csv: bool) -> None:
    """Query the published marts, read-only.

    QUERY is SQL, a .sql file, the name of an analysis such as did_it_move, or - for standard input.
    """
    from ssr_warehouse.pipeline.publish import open_published_marts
    from ssr_warehouse.results.analyses import resolve_query

    with open_published_marts(home) as marts:
        result = marts.execute(resolve_query(sys.stdin.read() if query == "-" else query))
        if result is None:
            raise SsrError("The query is empty.")
        column_names = [column[0] for column in result.description]
        rows = result.fetchall()
    if as_json:
        print_json([dict(zip(column_names, row, strict=True)) for row in rows])
    elif as_csv:
        print_csv(column_names, rows)
    else:
        print_table(column_names, rows)
