"""Lay out the charts and filters in Superset's dashboard format."""

from ssr_warehouse.dashboard.charts import ColumnTypes, Json
from ssr_warehouse.dashboard.source import Dashboard

MIN_SORT_ORDER_METRIC = {"metric_name": "min_sort_order", "expression": "min(sort_order)"}
# In Superset's units of 8 pixels.
TEXT_HEIGHT, NUMBER_HEIGHT, CHART_HEIGHT = 8, 20, 48


def build_position(dashboard: Dashboard, chart_uuids: list[str]) -> Json:
    """Build the layout tree. A chart's id is its index in `dashboard.charts` until the import."""
    nodes: Json = {"DASHBOARD_VERSION_KEY": "v2"}

    def add_node(kind: str, parent: Json | None, **meta: object) -> Json:
        name = f"{kind}-{len(nodes)}" if parent else "ROOT_ID"
        parents = [*parent["parents"], parent["id"]] if parent else []
        node = {"id": name, "type": kind, "parents": parents, "children": [], "meta": meta}
        if parent:
            parent["children"].append(name)
        nodes[name] = node
        return node

    tabs = add_node("TABS", add_node("ROOT", None))
    for title, rows in dashboard.tabs.items():
        tab = add_node("TAB", tabs, text=title)
        for content in rows:
            row = add_node("ROW", tab, background="BACKGROUND_TRANSPARENT")
            if isinstance(content, str):
                add_node("MARKDOWN", row, code=content, width=12, height=TEXT_HEIGHT)
                continue
            for chart in content:
                index = dashboard.charts.index(chart)
                default_height = NUMBER_HEIGHT if chart.kind == "number" else CHART_HEIGHT
                size = {"width": chart.width, "height": chart.height or default_height}
                add_node("CHART", row, chartId=index, uuid=chart_uuids[index], **size)
    return nodes


def build_filters(
    dashboard: Dashboard, columns: dict[str, ColumnTypes], dataset_uuids: dict[str, str]
) -> list[Json]:
    return [
        {
            "id": f"NATIVE_FILTER-{column}",
            "type": "NATIVE_FILTER",
            "name": dashboard.get_label(column),
            "filterType": "filter_select",
            "targets": [{"datasetUuid": dataset_uuids[spec.dataset], "column": {"name": column}}],
            "cascadeParentIds": [f"NATIVE_FILTER-{parent}" for parent in spec.within],
            "controlValues": {
                "multiSelect": not spec.is_required,
                "defaultToFirstItem": spec.is_required,
                "enableEmptyFilter": spec.is_required,
                "sortAscending": True,
                "creatable": False,
            },
            "sortMetric": MIN_SORT_ORDER_METRIC["metric_name"] if spec.is_required else None,
            "requiredFirst": spec.is_required,
            "defaultDataMask": {"extraFormData": {}, "filterState": {}, "ownState": {}},
            "scope": {
                "rootPath": ["ROOT_ID"],
                "excluded": [
                    index
                    for index, chart in enumerate(dashboard.charts)
                    if column not in columns[chart.dataset]
                ],
            },
        }
        for column, spec in dashboard.filters.items()
    ]
