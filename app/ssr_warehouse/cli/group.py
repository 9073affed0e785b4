"""The root command group, its process settings and its error handling."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_warehouse.cli.options.common import home_option
from ssr_warehouse.console import escape_control_characters, print_json


class ErrorHandlingGroup(click.Group):
    """A group that reports expected errors without a traceback, and also as JSON with --json."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Exception as error:
            if not _is_expected_error(error):
                raise
            if "--json" in ctx.meta["arguments"]:
                print_json({"error": str(error)})
            raise click.ClickException(escape_control_characters(str(error))) from error


def _is_expected_error(error: Exception) -> bool:
    # Importing duckdb is slow, and it cannot have raised the error unless it is already imported.
    duckdb = sys.modules.get("duckdb")
    is_database_error = duckdb is not None and isinstance(error, duckdb.Error)
    return is_database_error or isinstance(error, SsrError | OSError)


@click.group(cls=ErrorHandlingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ssr-warehouse")
@home_option
def main(home: WarehousePaths) -> None:
    """Turn free-text survey answers into ratings, by their similarity to anchor statements."""
    # dbt and OpenVINO already use every core, so BLAS threads would only contend with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The imports create millions of objects, which the garbage collector would otherwise traverse
    # repeatedly during the run and once more at exit.
    gc.set_threshold(100_000, 50, 100)
    atexit.register(gc.freeze)
    # Under cron the locale is often ASCII, but responses contain non-ASCII characters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
