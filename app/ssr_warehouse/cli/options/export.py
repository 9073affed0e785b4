"""The options that describe the columns of a survey tool's export file."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from ssr_ingest.config.paths import WarehousePaths
from ssr_warehouse.cli.options.common import OptionDecorator, combine_options
from ssr_warehouse.cli.options.scale import parse_scale

if TYPE_CHECKING:
    from ssr_ingest.surveys.flags import LoadOptions


def _create_repeatable_option(
    *names: str, help: str, metavar: str = "COLUMN", **attributes: Any
) -> OptionDecorator:
    return click.option(*names, multiple=True, metavar=metavar, help=help, **attributes)


def _create_column_option(name: str, help: str) -> OptionDecorator:
    return click.option(name, metavar="COLUMN|none", help=help)


def _parse_scales(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> tuple[tuple[int, int] | None, ...]:
    return tuple(parse_scale(context, option, text or None) for text in texts)


column_options = combine_options(
    _create_repeatable_option(
        "--text", "texts", help="A column of free-text answers, by header or position. Repeatable."
    ),
    _create_repeatable_option(
        "--question", metavar="ID", help="The question that each --text belongs to."
    ),
    _create_repeatable_option(
        "--reference", help="The column of respondents' ratings, once for each --text."
    ),
    _create_repeatable_option(
        "--family", metavar="F", help="The construct, such as satisfaction or nps."
    ),
    _create_repeatable_option(
        "--scale",
        metavar="1-5",
        callback=_parse_scales,
        help="The range of ratings.  [default: 1-5; nps: 0-10]",
    ),
    _create_repeatable_option("--low-label", metavar="TEXT", help="The label of the lowest point."),
    _create_repeatable_option(
        "--high-label", metavar="TEXT", help="The label of the highest point."
    ),
    _create_repeatable_option(
        "--levels", metavar="A|B|C", help="The label or code of every point, lowest first."
    ),
    _create_repeatable_option(
        "--reversed",
        metavar="yes|no",
        type=click.Choice(["yes", "no", ""]),
        help="Whether the scale is reversed, as in 1 = very satisfied.",
    ),
    click.option("--correct", is_flag=True, help="Apply a changed scale to the stored rows too."),
    _create_repeatable_option(
        "--missing", metavar="CODE", help="A rating value that means no answer."
    ),
    _create_repeatable_option("--keep", help="Also store this column as a segment."),
    _create_repeatable_option(
        "--segment", metavar="NAME=COLUMN", help="The column of a segment whose header changed."
    ),
    _create_repeatable_option(
        "--without", metavar="NAME", help="A question or segment that files may omit."
    ),
    click.option(
        "--long",
        metavar="ID|QUESTION|ANSWER",
        help="The columns of a file that has one row per answer, or none.",
    ),
    _create_repeatable_option(
        "--where",
        metavar="COLUMN=VALUE|none",
        help="Load only rows with this value, or with != those without it. Repeatable.",
    ),
    _create_column_option("--id", "The column that identifies a row."),
    _create_column_option(
        "--respondent", "The column that identifies a respondent, who may have several rows."
    ),
    _create_column_option("--date", "The column of response dates."),
    click.option(
        "--every",
        type=click.Choice(["week", "month", "quarter"]),
        help="Group rows by --date into waves of this length.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first", "year-first"]),
        help="How to parse 3/4/2027.  [default: inferred from other dates]",
    ),
    click.option("--wave", metavar="NAME", help="The wave of the rows that this file adds."),
    click.option(
        "--waves", metavar="A|B|C", help="The order of the waves, if their names do not imply it."
    ),
    click.option("--primary-rater", metavar="ID", help="The rater used for the survey's scores."),
    _create_column_option("--weight", "The column of survey weights."),
    click.option("--mix-weights", is_flag=True, help="Use weight 1 for rows that have no weight."),
    click.option(
        "--files",
        type=click.Choice(["cumulative", "incremental"]),
        help="Whether each export repeats the earlier rows.",
    ),
    click.option(
        "--file-is",
        type=click.Choice(["newer", "older"]),
        help="Whether this file's values replace the stored ones.  [default: by its date]",
    ),
    click.option(
        "--edited-rows", metavar="7=ID|all|none", help="The rows that are edits of stored rows."
    ),
    click.option(
        "--erased-rows", metavar="7,12|none", help="The rows that belong to erased respondents."
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The text encoding, such as utf-8 or cp1252.  [default: detected]",
    ),
    _create_repeatable_option("--sheet", metavar="NAME", help="A worksheet to read. Repeatable."),
)


def pop_load_options(options: dict[str, Any], paths: WarehousePaths) -> LoadOptions:
    """Remove the values of `column_options` from `options`, and return them as LoadOptions."""
    from ssr_ingest.surveys.flags import (
        PER_QUESTION_OPTIONS,
        LoadOptions,
        group_options_by_question,
    )

    question_options = {name: options.pop(name) for name in PER_QUESTION_OPTIONS}
    questions = group_options_by_question(options.pop("texts"), **question_options)
    file_options = {
        field.name: options.pop(field.name)
        for field in fields(LoadOptions)
        if field.name in options
    }
    is_default_home = paths == WarehousePaths.from_directory()
    return LoadOptions(questions, home=None if is_default_home else paths.root, **file_options)
