"""Turn a chart's description into Superset's parameters."""

import json
from typing import Any

from ssr_warehouse.dashboard.source import Chart, Dashboard

type Json = dict[str, Any]
type ColumnTypes = dict[str, str]
"""A dataset's column names, with their types."""

ROW_LIMIT = 10_000
NO_WRAP_COLUMN_SUFFIXES = ("_interval", "verdict", "wave")
VERDICT_COLORS = {
    "Rose": "#bfe5c8",
    "Pulled up": "#bfe5c8",
    "Fell": "#f7c9c4",
    "Pulled down": "#f7c9c4",
}


def build_metric_sql(column: str) -> str:
    """Return an aggregate that equals one row's value: Superset requires one, but estimates
    cannot be aggregated.

    It is null if a point has several rows, or if the chart spans several `comparison_group`s.
    """
    is_one_group = "min(min(comparison_group)) over () = max(max(comparison_group)) over ()"
    return f"case when count(*) = 1 and {is_one_group} then max({column}) end"


def build_chart_parameters(chart: Chart, dashboard: Dashboard, columns: ColumnTypes) -> Json:
    formats = {name: dashboard.get_number_format(name, columns[name]) for name in chart.values}
    conditions = [chart.where, chart.kind == "bar" and f"{chart.values[0]} is not null"]
    where = [
        {"expressionType": "SQL", "clause": "WHERE", "sqlExpression": condition}
        for condition in conditions
        if condition
    ]
    common: Json = {"adhoc_filters": where, "row_limit": ROW_LIMIT}
    if chart.kind == "table":
        return common | _build_table_parameters(chart, formats)
    metrics = [
        {
            "expressionType": "SQL",
            "sqlExpression": build_metric_sql(name),
            "label": dashboard.get_label(name),
        }
        | {"hasCustomLabel": True}
        for name in chart.values
    ]
    common["y_axis_format"] = formats[chart.values[0]]
    if chart.kind == "number":
        return common | {
            "viz_type": "big_number_total",
            "metric": metrics[0],
            "header_font_size": 0.5,
        }
    return common | _build_plot_parameters(chart, metrics)


def _build_table_parameters(chart: Chart, formats: dict[str, str]) -> Json:
    return {
        "viz_type": "table",
        "query_mode": "raw",
        "all_columns": list(chart.values),
        "order_by_cols": [
            json.dumps([name.removeprefix("-"), not name.startswith("-")]) for name in chart.order
        ],
        "allow_render_html": False,
        "show_cell_bars": False,
        "column_config": {
            name: {"d3NumberFormat": number_format}
            | ({"columnWidth": 90} if name.endswith(NO_WRAP_COLUMN_SUFFIXES) else {})
            for name, number_format in formats.items()
        },
        "conditional_formatting": [
            {"column": "verdict", "operator": "=", "targetValue": verdict, "colorScheme": color}
            for verdict, color in VERDICT_COLORS.items()
            if "verdict" in chart.values
        ],
    }


def _build_plot_parameters(chart: Chart, metrics: list[Json]) -> Json:
    common = {
        "x_axis": chart.axis,
        "xAxisForceCategorical": True,
        "x_axis_sort": "name",
        "x_axis_sort_asc": True,
        "metrics": metrics,
        "groupby": [chart.series] if chart.series else [],
        "truncate_metric": True,
        "show_empty_columns": True,
        "show_legend": bool(chart.series) or len(metrics) > 1,
        "legendType": "scroll",
        "legendOrientation": "top",
        "rich_tooltip": True,
        # A tooltip would otherwise add the series up.
        "showTooltipTotal": False,
        "showTooltipPercentage": False,
    }
    bars = {"viz_type": "echarts_timeseries_bar", "show_value": not chart.series}
    by_kind: dict[str, Json] = {
        "line": {
            "viz_type": "echarts_timeseries_line",
            "markerEnabled": True,
            "markerSize": 7,
            "truncateYAxis": True,
        },
        "column": bars
        | {
            "y_axis_bounds": [0, 1],
            "xAxisLabelInterval": "0",
            "xAxisLabelRotation": 45 if chart.series else 0,
        },
        "bar": bars | {"orientation": "horizontal", "x_axis_sort": metrics[0]["label"]},
    }
    return common | by_kind[chart.kind]
