"""General-purpose options, and a helper that combines several options into one decorator."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ssr_ingest.config.paths import WarehousePaths

type CommandFunction = Callable[..., Any]
type OptionDecorator = Callable[[CommandFunction], CommandFunction]


def combine_options(*decorators: OptionDecorator) -> OptionDecorator:
    """Return one decorator that applies `decorators`. The help lists them in the same order."""

    def apply_decorators(command: CommandFunction) -> CommandFunction:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply_decorators


def _resolve_home(
    context: click.Context, _: click.Parameter, directory: Path | None
) -> WarehousePaths:
    """Resolve --home, which may come before or after the command's name. The later one wins."""
    if directory is None and context.parent:
        parent_paths: WarehousePaths = context.parent.params["home"]
        return parent_paths
    return WarehousePaths.from_directory(directory)


home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_resolve_home,
    help="The state directory.  [default: $SSR_HOME, else ./warehouse]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
local_model_option = click.option(
    "--local-model",
    "--preset",
    "local_model",
    metavar="PRESET|NAME|DIRECTORY",
    envvar="SSR_LOCAL_MODEL",
    help="The built-in raters' model. Presets: fast, accurate, multilingual.  [default: fast]",
)
output_file_option = click.option(
    "--out",
    "output_path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.",
)
