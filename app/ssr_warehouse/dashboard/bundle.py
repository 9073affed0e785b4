"""Write the ZIP file that Superset imports."""

import json
import re
import uuid
import zipfile
from pathlib import Path
from urllib.parse import urlencode

import yaml

from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import Connection
from ssr_warehouse.dashboard import layout
from ssr_warehouse.dashboard.charts import ColumnTypes, Json, build_chart_parameters
from ssr_warehouse.dashboard.source import Dashboard, read_dashboard, read_queries

VERSION = {"version": "1.0.0"}
CONNECTION = {
    "access_mode": "read_only",
    "autoinstall_known_extensions": "false",
    "enable_external_access": "false",
}
NEVER_CACHE = -1


def write_bundle(marts: Connection, published: str, title: str, out: Path) -> None:
    """Write the bundle to `out`. `published` is that directory's path as Superset sees it."""
    files = build_bundle_files(marts, published, title)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(f"dashboard/{name}.yaml", yaml.safe_dump(content, sort_keys=False))


def build_bundle_files(marts: Connection, published: str, title: str) -> dict[str, Json]:
    dashboard, queries = read_dashboard(), read_queries()
    columns = {
        name: {row[0]: row[1] for row in marts.execute(f"describe {sql}").fetchall()}
        for name, sql in queries.items()
    }
    database = _build_database(published, title)
    datasets = {
        name: _build_dataset(name, sql, columns[name], dashboard, database)
        for name, sql in queries.items()
    }
    dataset_uuids = {name: dataset["uuid"] for name, dataset in datasets.items()}
    charts = [
        _build_chart(
            chart.title,
            build_chart_parameters(chart, dashboard, columns[chart.dataset]),
            dataset_uuids[chart.dataset],
        )
        for chart in dashboard.charts
    ]
    slug = slugify_title(title)
    page = VERSION | {
        "dashboard_title": title,
        "slug": slug,
        "uuid": _compute_uuid(slug),
        "published": True,
        "css": dashboard.css,
        "position": layout.build_position(dashboard, [chart["uuid"] for chart in charts]),
        "metadata": {
            "native_filter_configuration": layout.build_filters(dashboard, columns, dataset_uuids),
            "cross_filters_enabled": False,
            "label_colors": dashboard.colors,
        },
    }
    return {
        "metadata": VERSION | {"type": "Dashboard"},
        "databases/marts": database,
        **{f"datasets/marts/{name}": dataset for name, dataset in datasets.items()},
        **{f"charts/{index}": chart for index, chart in enumerate(charts)},
        "dashboards/surveys": page,
    }


def slugify_title(title: str) -> str:
    slug = re.sub(r"\W+", "-", title.lower()).strip("-")
    # Superset takes a number in an address for a dashboard's id.
    if not slug or slug.isdigit():
        raise SsrError(f"{title!r} cannot name a dashboard. Give --title a word.")
    return slug


def _build_database(published: str, title: str) -> Json:
    if "?" in published:
        raise SsrError(
            f"Superset cannot open {published}, as it has a question mark. "
            "Link to it from a plain path, and give that to --published."
        )
    # The link stays unresolved, so that each new connection finds the latest version.
    path = f"{published}/current/marts.duckdb"
    return _add_uuid(
        database_name=f"{title} (ssr-warehouse)",
        sqlalchemy_uri=f"duckdb:///{path}?{urlencode(CONNECTION)}",
        cache_timeout=NEVER_CACHE,
        expose_in_sqllab=True,
        allow_csv_upload=False,
        # That view renders HTML in survey text.
        extra={"disable_drill_to_detail": True},
    )


def _build_dataset(
    name: str, sql: str, columns: ColumnTypes, dashboard: Dashboard, database: Json
) -> Json:
    return _add_uuid(
        table_name=name,
        schema="main",
        sql=sql,
        database_uuid=database["uuid"],
        metrics=[layout.MIN_SORT_ORDER_METRIC] if "sort_order" in columns else [],
        columns=[
            {"column_name": column, "type": data_type, "verbose_name": dashboard.get_label(column)}
            for column, data_type in columns.items()
        ],
    )


def _build_chart(title: str, params: Json, dataset_uuid: str) -> Json:
    return _add_uuid(
        slice_name=title, viz_type=params["viz_type"], params=params, dataset_uuid=dataset_uuid
    )


def _add_uuid(**content: object) -> Json:
    """Add a UUID derived from `content`, because an import skips a UUID that already exists."""
    return VERSION | content | {"uuid": _compute_uuid(content)}


def _compute_uuid(content: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, json.dumps(["ssr-warehouse", content])))
