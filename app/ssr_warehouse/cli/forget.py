"""The `ssr forget` command."""

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option
from ssr_warehouse.console import log_info


@main.command("forget")
@click.option("--survey", help="The survey to erase, or the one that --respondent is in.")
@click.option("--respondent", help="A respondent_id, or the response_id of one of their answers.")
@click.option("--batch", type=int, help="A batch_id from dim_batches.")
@home_option
def erase_responses(
    home: WarehousePaths, survey: str | None, respondent: str | None, batch: int | None
) -> None:
    """Permanently erase a respondent, a batch or a survey.

    Files in the inbox are not changed or deleted.
    """
    from ssr_warehouse.pipeline.run import run_erasure

    selects_batch = batch is not None and survey is None and respondent is None
    selects_survey = bool(survey) and batch is None
    if not (selects_batch or selects_survey):
        raise click.UsageError("Pass --survey, or --survey with --respondent, or --batch alone.")
    erased_count = run_erasure(home, {"survey": survey, "respondent": respondent, "batch": batch})
    log_info(f"Erased {erased_count:,} responses.")
