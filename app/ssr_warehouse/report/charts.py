"""Vega-Lite charts, drawn to SVG here so that the page needs no script."""

from typing import Any

import vl_convert
from markupsafe import Markup

from ssr_warehouse.report.data import MartRows

BLUE, TEXT_COLOR = "#2a6f97", "#1d2733"
SERIES_COLORS = [TEXT_COLOR, BLUE, "#c2571a", "#7b5ea7"]
WIDTH = 280
SHARE_AXIS = {"format": "%", "tickCount": 5}
CONFIG = {
    "font": "Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 11,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "gridColor": "#e6e9ed",
    },
    "axisX": {"labelAngle": 0},
    "axisY": {"labelLimit": 120},
}


def draw_distribution(rows: MartRows) -> Markup:
    x = _build_field("point", "ordinal", "Rating")
    rows = [row | {"point": int(row["metric"].removeprefix("share_"))} for row in rows]
    y = _build_field("estimate", "quantitative", None, axis=SHARE_AXIS)
    return _render_svg(rows, ["point", "estimate"], [_build_layer("bar", x=x, y=y)], 140)


def draw_trend(rows: MartRows, domain: tuple[float, float]) -> Markup:
    """Draw the estimates by wave `label`, with `domain` as the range of the y axis."""
    axis = {"labelOverlap": "greedy", "labelLimit": 90, "labelSeparation": 6}
    x = _build_field("label", "ordinal", None, sort=None, axis=axis)
    scale = {"domain": domain, "nice": False, "zero": False}
    y = _build_field("estimate", "quantitative", None, scale=scale, axis={"tickCount": 4})
    layers = [
        _build_layer("line", x=x, y=y),
        _build_interval_layer("y", x=x),
        _build_layer("circle", x=x, y=y),
    ]
    return _render_svg(rows, ["label", "estimate", "ci_low", "ci_high"], layers, 155)


def draw_concepts(rows: MartRows, scale: tuple[int, int]) -> Markup:
    """Draw each concept's mean rating, with one series per `series_label`."""
    order = [*dict.fromkeys(row["series_label"] for row in rows)]
    legend = {"orient": "top", "columns": 1, "labelLimit": 280, "labelFontSize": 12}
    axis = {"grid": True, "tickBand": "extent"}
    position = {
        "y": _build_field("concept", "nominal", None, sort=None, axis=axis),
        "yOffset": {"field": "series_label", "sort": order},
        "color": _build_field(
            "series_label",
            "nominal",
            None,
            scale={"domain": order, "range": SERIES_COLORS},
            legend=legend,
        ),
    }
    x = _build_field(
        "estimate", "quantitative", "Mean rating", scale={"domain": scale, "zero": False}
    )
    points = _build_layer("circle", x=x | {"axis": {"tickMinStep": 1}}, **position)
    fields = ["concept", "series_label", "estimate", "ci_low", "ci_high"]
    height = len({row["concept"] for row in rows}) * (14 + 11 * len(order))
    return _render_svg(
        rows, fields, [points, _build_interval_layer("x", **position)], height, WIDTH - 20
    )


def draw_errors(rows: MartRows) -> Markup:
    max_error = rows[0]["scale_points"] - 1
    domain = {"domain": list(range(-max_error, max_error + 1))}
    x = _build_field(
        "error", "ordinal", "Rating minus reference", scale=domain, axis={"labelOverlap": True}
    )
    y = _build_field(
        "share", "quantitative", "Share of answers", axis=SHARE_AXIS, scale={"domain": [0, 1]}
    )
    return _render_svg(rows, ["error", "share"], [_build_layer("bar", x=x, y=y)], 100)


def draw_heat_map(rows: MartRows) -> Markup:
    x, y = (
        _build_field("point", "ordinal", "Anchors of point"),
        _build_field("reference_rating", "ordinal", "Reference"),
    )
    colour = _build_field("mean_similarity", "quantitative", None, scale={"scheme": "blues"})
    layer = {"mark": "rect", "encoding": {"x": x, "y": y, "color": colour}}
    return _render_svg(
        rows, ["point", "reference_rating", "mean_similarity"], [layer], 170, WIDTH - 60
    )


def draw_calibration(rows: MartRows) -> Markup:
    share_options = {"scale": {"domain": [0, 1]}, "axis": SHARE_AXIS}
    x = _build_field("mean_confidence", "quantitative", "Confidence", **share_options)
    y = _build_field("estimate", "quantitative", "Exactly right", **share_options)
    ideal = _build_layer({"type": "line", "strokeDash": [4, 4], "color": "#8b95a1"}, x=x, y=y)
    ideal["data"] = {"values": [{"mean_confidence": end, "estimate": end} for end in (0, 1)]}
    layers = [ideal, _build_layer("circle", x=x, y=y), _build_interval_layer("y", x=x)]
    return _render_svg(rows, ["mean_confidence", "estimate", "ci_low", "ci_high"], layers, 170)


def add_accuracy_estimates(rows: MartRows) -> MartRows:
    """Copy the exact share and its limits to the column names that the charts use."""
    return [
        row
        | {
            "estimate": row["exact_share"],
            "ci_low": row["exact_ci_low"],
            "ci_high": row["exact_ci_high"],
        }
        for row in rows
    ]


def _build_field(name: str, kind: str, title: str | None, **options: Any) -> dict[str, Any]:
    return {"field": name, "type": kind, "title": title, **options}


def _build_layer(mark: Any, **encoding: Any) -> dict[str, Any]:
    default_mark = {"type": mark, "color": BLUE, "opacity": 1} | (
        {"size": 55} if mark == "circle" else {}
    )
    return {"mark": default_mark if isinstance(mark, str) else mark, "encoding": encoding}


def _build_interval_layer(channel: str, **encoding: Any) -> dict[str, Any]:
    ends = {
        channel: {"field": "ci_low", "type": "quantitative"},
        f"{channel}2": {"field": "ci_high"},
    }
    return _build_layer({"type": "rule", "color": TEXT_COLOR}, **encoding, **ends)


def _render_svg(
    rows: MartRows, fields: list[str], layers: list[Any], height: int, width: int = WIDTH
) -> Markup:
    """Render a layered chart. Users' text reaches Vega only as data, which it escapes."""
    values = [{name: row[name] for name in fields} for row in rows]
    spec = {"data": {"values": values}, "layer": layers, "width": width, "height": height}
    return Markup(vl_convert.vegalite_to_svg(spec | {"config": CONFIG}, allowed_base_urls=[]))
