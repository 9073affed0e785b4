"""The `ssr replay` command."""

from pathlib import Path

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, json_option, local_model_option
from ssr_warehouse.cli.options.cost import print_outcome
from ssr_warehouse.console import print_output, print_records


@main.command("replay")
@click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--survey", default="paper", show_default=True, help="The survey to load into.")
@click.option("--study", "is_study", is_flag=True, help="Also run the ablation on the local model.")
@local_model_option
@json_option
@home_option
def replay_paper(
    home: WarehousePaths,
    directory: Path,
    survey: str,
    is_study: bool,
    local_model: str | None,
    as_json: bool,
) -> None:
    """Publish the paper's study from its authors' files, and print its headline figures.

    DIRECTORY is a clone of github.com/Lalitronico/ssr-replication. It is read as data, and none of
    its code is run.
    """
    from ssr_ingest.replication.tables import write_paper_batch
    from ssr_warehouse.pipeline.ingest import RunRequest
    from ssr_warehouse.pipeline.publish import open_published_marts
    from ssr_warehouse.pipeline.run import run_pipeline
    from ssr_warehouse.results.paper_figures import compare_headline_figures, fetch_rater_accuracy

    batch_directory = home.root / "replay"
    write_paper_batch(directory, batch_directory)
    request = RunRequest(
        (batch_directory,), survey, is_study=is_study, overrides={"local_model": local_model}
    )
    outcome = run_pipeline(home, request)
    with open_published_marts(home) as marts:
        figures = compare_headline_figures(marts, survey)
        raters = fetch_rater_accuracy(marts, survey)
    if not as_json:
        print_output("The paper's figures, and the same from its recorded ratings and similarities")
        print_records([row | {"agrees": "yes" if row["agrees"] else "NO"} for row in figures])
        print_output("\nOur raters on the same texts, with the authors' anchors")
        print_records(raters)
    results = {"figures": figures, "raters": raters}
    print_outcome(vars(outcome) | results, is_dry_run=False, as_json=as_json)
