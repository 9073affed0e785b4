"""The options that describe one question's rating scale."""

import re

import click

from ssr_warehouse.cli.options.common import combine_options


def parse_scale(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    """Parse a --scale value such as "1-5", "0..10" or "-2 to 2" into (minimum, maximum)."""
    if text is None:
        return None
    match = re.fullmatch(r"\s*(-?\d+)\s*(?:-|\.\.|to|\N{EN DASH})\s*(-?\d+)\s*", text)
    if not match:
        raise click.BadParameter(f"{text!r} is not a scale. Use MIN-MAX, such as 1-5 or 0-10.")
    return int(match[1]), int(match[2])


scale_options = combine_options(
    click.option("--family", help="The construct, such as satisfaction or nps."),
    click.option(
        "--scale",
        callback=parse_scale,
        help="The range of ratings, such as 1-7.  [default: 1-5; nps: 0-10]",
    ),
    click.option("--low-label", help="The label of the lowest point."),
    click.option("--high-label", help="The label of the highest point."),
)
