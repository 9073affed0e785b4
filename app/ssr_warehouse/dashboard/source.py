"""Read the dashboard's description and its queries."""

from pathlib import Path
from typing import Literal

import jinja2
import yaml
from pydantic import BaseModel

DASHBOARD_DIRECTORY = Path(__file__).parent


class Filter(BaseModel, extra="forbid"):
    dataset: str
    within: tuple[str, ...] = ()
    is_required: bool = False


class Chart(BaseModel, extra="forbid"):
    title: str
    kind: Literal["number", "table", "line", "bar", "column"]
    """Bars lie in order of size. Columns stand on an axis from 0 to 100%."""
    dataset: str
    values: tuple[str, ...]
    axis: str | None = None
    series: str | None = None
    where: str | None = None
    """A boolean column."""
    order: tuple[str, ...] = ()
    """A table's sort columns. A leading minus means descending."""
    width: int = 12
    height: int | None = None


class Dashboard(BaseModel, extra="forbid"):
    filters: dict[str, Filter]
    tabs: dict[str, list[str | list[Chart]]]
    labels: dict[str, str]
    formats: dict[str, list[str]]
    colors: dict[str, str]
    css: str

    @property
    def charts(self) -> list[Chart]:
        rows = [row for tab in self.tabs.values() for row in tab if isinstance(row, list)]
        return [chart for row in rows for chart in row]

    def get_label(self, column: str) -> str:
        if column.endswith("_interval"):
            return "95% interval"
        return self.labels.get(column, column.replace("_", " ").capitalize())

    def get_number_format(self, column: str, data_type: str) -> str:
        default_format = ".2f" if data_type == "DOUBLE" else ",d"
        return next(
            (number_format for number_format, columns in self.formats.items() if column in columns),
            default_format,
        )


def read_dashboard() -> Dashboard:
    return Dashboard(**yaml.safe_load((DASHBOARD_DIRECTORY / "dashboard.yml").read_bytes()))


def read_queries() -> dict[str, str]:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(DASHBOARD_DIRECTORY / "datasets"),
        undefined=jinja2.StrictUndefined,
    )
    shared = vars(templates.get_template("_shared.sql").module)
    return {
        path.stem: templates.get_template(path.name).render(shared)
        for path in sorted(DASHBOARD_DIRECTORY.glob("datasets/[a-z]*.sql"))
    }
