"""The `ssr survey` command."""

from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, json_option
from ssr_warehouse.console import log_info, print_json, print_output


@main.command("survey")
@click.argument("name")
@click.option(
    "--from",
    "definition_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Store this edited definition first.",
)
@json_option
@home_option
def show_survey(
    home: WarehousePaths, name: str, definition_path: Path | None, as_json: bool
) -> None:
    """Print the definition of the survey NAME, as YAML."""
    from ssr_ingest.storage.database import fetch_scalar, open_warehouse
    from ssr_ingest.storage.writer import BatchWriter
    from ssr_ingest.surveys.definition_store import fetch_definition

    if definition_path:
        from ssr_warehouse.pipeline.run import apply_survey_definition

        apply_survey_definition(home, name, definition_path)
        log_info("The definition is stored. The next `ssr run` publishes the changes.")
    if not home.database_path.exists():
        raise SsrError(f"Nothing is loaded in {home.root}.")
    with home.acquire_lock(), open_warehouse(home.database_path) as connection:
        definition = fetch_definition(BatchWriter(connection, name))
        survey_ids = fetch_scalar(
            connection, "select list(distinct survey_id order by survey_id) from raw.batches"
        )
    if not definition.questions:
        raise SsrError(
            f"There is no survey {name!r}. Stored surveys: {', '.join(survey_ids or ['none'])}."
        )
    if as_json:
        print_json(definition.to_dict())
    else:
        print_output(definition.to_yaml().rstrip())
