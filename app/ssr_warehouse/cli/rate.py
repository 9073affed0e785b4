"""The `ssr rate` command."""

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.group import main
from ssr_warehouse.cli.options.common import home_option, json_option, local_model_option
from ssr_warehouse.cli.options.scale import scale_options
from ssr_warehouse.console import log_info, print_json, print_output

# The width in characters of the bar for a probability of 1.
MAX_BAR_WIDTH = 40


@main.command("rate")
@click.argument("text")
@scale_options
@click.option("--question", default="", help="The question's wording, for raters that use it.")
@click.option("--rater", default="default", show_default=True, help="An SSR rater's id.")
@local_model_option
@json_option
@home_option
def rate_text(
    home: WarehousePaths,
    text: str,
    family: str | None,
    scale: tuple[int, int] | None,
    low_label: str | None,
    high_label: str | None,
    question: str,
    rater: str,
    local_model: str | None,
    as_json: bool,
) -> None:
    """Rate one text, with the same SQL as `ssr run`. The text is not stored."""
    from ssr_ingest.anchors.interpolation import INTERPOLATION_NOTE
    from ssr_ingest.batches.questions import QuestionOptions
    from ssr_warehouse.pipeline.rate_in_memory import rate_texts

    question_row = QuestionOptions(family, scale, low_label, high_label).build_row("q", question)
    if question_row["resolved_by"] == "interpolation":
        log_info(INTERPOLATION_NOTE)
    (result,) = rate_texts(home, [text], question_row, rater, local_model)
    if as_json:
        print_json(result)
    elif result["status"] != "rated":
        print_output(f"Not rated: {result['status']}")
    else:
        print_output(
            f"Rating {result['rating']} (expected {result['expected_rating']:.2f}, "
            f"confidence {result['confidence']:.2f})"
        )
        for point, probability in result["probabilities"].items():
            bar = "#" * round(MAX_BAR_WIDTH * probability)
            print_output(f"{point:>3}  {probability:.3f}  {bar}".rstrip())
