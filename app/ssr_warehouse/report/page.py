"""Assemble the report."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ssr_ingest.config.paths import WarehousePaths
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import fetch_records
from ssr_warehouse.pipeline.publish import open_published_marts, read_manifest
from ssr_warehouse.report import charts, data, methods, panels, questions, summary
from ssr_warehouse.themes.quotes import UNQUOTABLE_PATTERN


def write_report(paths: WarehousePaths, out: Path, survey_ids: Sequence[str] = ()) -> None:
    """Write one self-contained HTML page for `survey_ids`, or for every survey if it is empty."""
    with open_published_marts(paths) as marts:
        surveys_by_id = {
            row["survey_id"]: row for row in fetch_records(marts, "from dim_surveys order by all")
        }
        if unknown_ids := [name for name in survey_ids if name not in surveys_by_id]:
            choices = ", ".join(surveys_by_id)
            raise SsrError(f"The survey {unknown_ids[0]!r} is unknown. Choose from: {choices}.")
        surveys = [
            data.read_survey(marts, surveys_by_id[name]) for name in survey_ids or surveys_by_id
        ]
        checks = data.read_checks(marts)
    template = _create_environment().get_template("page.html")
    html = template.render(
        surveys=[
            survey | {"report_questions": questions.list_report_questions(survey)}
            for survey in surveys
        ],
        checks=checks,
        published_on=read_manifest(paths)["published_at"][:10],
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(html, "utf-8")


def _create_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        filter_rows=data.filter_rows, group_rows=_group_rows, format_number=_format_number
    )
    environment.globals.update(
        summary=summary,
        charts=charts,
        methods=methods,
        panels=panels,
        UNFIT=UNQUOTABLE_PATTERN,
        MAX_QUESTIONS=questions.MAX_QUESTIONS,
    )
    return environment


def _group_rows(rows: data.MartRows, *names: str) -> list[data.MartRows]:
    def get_key(row: dict[str, Any]) -> list[Any]:
        return [row[name] for name in names]

    return [list(group) for _, group in groupby(sorted(rows, key=get_key), get_key)]


def _format_number(value: float | None, style: str = ".2f") -> str:
    return "\N{EN DASH}" if value is None else format(value, style)
