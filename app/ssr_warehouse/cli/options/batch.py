"""The arguments and options that `ssr run` and `ssr ingest` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.options.common import combine_options, home_option, local_model_option
from ssr_warehouse.cli.options.cost import (
    cost_options,
    pop_setting_overrides,
    repeats_option,
    temperature_option,
)
from ssr_warehouse.cli.options.export import column_options, pop_load_options

if TYPE_CHECKING:
    from ssr_warehouse.pipeline.ingest import RunRequest

batch_options = combine_options(
    click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path)),
    click.option("--survey", help="The survey to load into.  [default: the batch's name]"),
    column_options,
    click.option(
        "--embedder",
        "embedders",
        metavar="PROVIDER:MODEL",
        multiple=True,
        help="Also rate with this embedder. Repeatable.",
    ),
    click.option(
        "--study",
        "is_study",
        is_flag=True,
        help="Also run the ablation and each anchor set, on responses with a reference rating.",
    ),
    click.option(
        "--llm",
        "llms",
        metavar="PROVIDER:MODEL",
        multiple=True,
        help="Also rate with this LLM. Repeatable.",
    ),
    click.option(
        "--labels",
        type=click.Choice(["own", "generic"]),
        help="Show the LLM the question's end labels, or generic ones.  [default: own]",
    ),
    click.option("--no-question", is_flag=True, help="Hide the question from the LLM."),
    temperature_option,
    repeats_option,
    cost_options,
    local_model_option,
    home_option,
)


def build_run_request(
    home: WarehousePaths, llms: tuple[str, ...], no_question: bool, **options: Any
) -> RunRequest:
    """Build a RunRequest from the values of `batch_options`, other than --json."""
    from ssr_ingest.config.settings import LlmRaterConfig
    from ssr_warehouse.pipeline.ingest import RunRequest

    overrides = pop_setting_overrides(options)
    load_options = pop_load_options(options, home)
    llm_options = {name: options.pop(name) for name in ("labels", "temperature", "repeats")}
    llm_raters = tuple(
        LlmRaterConfig(llm=llm, with_question=not no_question, **llm_options) for llm in llms
    )
    return RunRequest(
        **options, load_options=load_options, llm_raters=llm_raters, overrides=overrides
    )
