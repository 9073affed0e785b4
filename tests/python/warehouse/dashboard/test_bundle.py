"""The Superset bundle against the marts' contracts. `make test-superset` opens it in Superset."""

import re
import zipfile

import duckdb
import pytest
import yaml

from helpers.support import REPOSITORY_ROOT, connect_to_marts, run_ssr
from ssr_warehouse.dashboard.charts import build_metric_sql
from ssr_warehouse.dashboard.source import read_dashboard, read_queries

QUERIES = read_queries()


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    """Create every mart from its contract, with two questions that have the same text."""
    state_directory = tmp_path_factory.mktemp("state")
    (state_directory / "published/first").mkdir(parents=True)
    (state_directory / "published/current").symlink_to("first")
    with duckdb.connect(state_directory / "published/first/marts.duckdb") as marts:
        marts.begin()
        for path in (REPOSITORY_ROOT / "models/marts").glob("*/[a-z]*.yml"):
            for model in yaml.load(path.read_bytes(), yaml.CSafeLoader)["models"]:
                columns = ", ".join(
                    '"{name}" {data_type}'.format(**column) for column in model["columns"]
                )
                marts.execute(f"create table {model['name']} ({columns})")
        marts.execute("""
            insert into dim_questions (survey_id, question_id, text)
            values ('s', 'five', 'Why?'), ('s', 'ten', 'Why?');
            insert into rpt_estimates
                (survey_id, question_id, source, segment_name, segment_value, segment_order, mean)
            values
                ('s', 'five', 'human', 'wave', 'Pre', 9, 4),
                ('s', 'five', 'human', 'wave', 'Post', 10, 3),
                ('s', 'five', 'generated', 'wave', 'Pre', 9, 5),
                ('s', 'ten', 'human', 'wave', 'Later', 11, 9);
            insert into fct_rater_accuracy (survey_id, rater_id, source, scale_points)
            values ('s', 'a', 'human', 5), ('s', 'a', 'human', 11), ('t', 'a', 'human', 5);
            commit
        """)
    return state_directory


def export_bundle(state_directory, *flags):
    run_ssr(state_directory, "dashboard", "--out", state_directory / "dashboard.zip", *flags)
    with zipfile.ZipFile(state_directory / "dashboard.zip") as files:
        return {
            name.removeprefix("dashboard/"): yaml.load(files.read(name), yaml.CSafeLoader)
            for name in files.namelist()
        }


def query_dataset(state_directory, dataset, sql):
    with connect_to_marts(state_directory) as marts:
        return marts.execute(f"with dataset as ({QUERIES[dataset]}) {sql}").fetchall()


def test_every_column_of_a_chart_or_filter_comes_from_the_marts(state_directory):
    files, dashboard = export_bundle(state_directory), read_dashboard()
    used_columns = [
        (chart.dataset, name.removeprefix("-"))
        for chart in dashboard.charts
        for name in [*chart.values, *chart.order, chart.axis, chart.series, chart.where]
        if name
    ]
    used_columns += [
        (chart.dataset, "comparison_group") for chart in dashboard.charts if chart.kind != "table"
    ]
    used_columns += [
        (spec.dataset, name)
        for key, spec in dashboard.filters.items()
        for name in (key, *spec.within)
    ]
    dataset_columns = {
        (dataset, column["column_name"])
        for dataset in QUERIES
        for column in files[f"datasets/marts/{dataset}.yaml"]["columns"]
    }
    assert set(used_columns) <= dataset_columns
    assert {dataset for dataset, _ in used_columns} == set(QUERIES)


def test_the_exposure_names_the_marts_that_the_queries_read():
    exposures = yaml.safe_load(
        (REPOSITORY_ROOT / "models/marts/dashboards/_exposures.yml").read_bytes()
    )
    (exposure,) = [
        entry for entry in exposures["exposures"] if entry["name"] == "superset_dashboard"
    ]
    queried_marts = set(re.findall(r"\b(?:dim|fct|rpt)_\w+", " ".join(QUERIES.values())))
    assert exposure["depends_on"] == [f"ref('{mart}')" for mart in sorted(queried_marts)]


@pytest.mark.parametrize(
    ("where", "axis", "points"),
    [
        ("question = 'Why? (five)' and source = 'human'", "wave", [4, 3]),
        ("question = 'Why? (five)' and source = 'human'", "survey", [None]),
        ("question = 'Why? (five)'", "wave", [None, None]),
        ("source = 'human'", "wave", [None, None, None]),
    ],
)
def test_a_plot_shows_one_comparison_group_in_wave_order_or_nothing(
    state_directory, where, axis, points
):
    metric = build_metric_sql("score")
    sql = f"select {metric} from dataset where {where} group by {axis} order by {axis}"
    assert [point for (point,) in query_dataset(state_directory, "waves", sql)] == points


def test_a_rater_is_named_with_its_scale_where_a_survey_has_several(state_directory):
    assert query_dataset(
        state_directory, "accuracy", "select survey, rater from dataset order by all"
    ) == [
        ("s", "a (human, 11 points)"),
        ("s", "a (human, 5 points)"),
        ("t", "a"),
    ]


def test_the_connection_follows_the_symlink_and_can_neither_write_nor_download(state_directory):
    assert export_bundle(state_directory)["databases/marts.yaml"]["sqlalchemy_uri"] == (
        f"duckdb:///{state_directory}/published/current/marts.duckdb?access_mode=read_only"
        "&autoinstall_known_extensions=false&enable_external_access=false"
    )


def export_uuids(state_directory, *flags):
    """Return the UUIDs of the bundle's dashboard and database."""
    files = export_bundle(state_directory, *flags)
    return [files[name]["uuid"] for name in ("dashboards/surveys.yaml", "databases/marts.yaml")]


def test_another_published_path_changes_only_the_database_uuid(state_directory):
    dashboard_uuid, database_uuid = export_uuids(state_directory)
    moved_dashboard_uuid, moved_database_uuid = export_uuids(
        state_directory, "--published", "/data"
    )
    assert moved_dashboard_uuid == dashboard_uuid
    assert moved_database_uuid != database_uuid


def test_another_title_changes_both_uuids(state_directory):
    default_uuids = export_uuids(state_directory)
    assert set(export_uuids(state_directory, "--title", "Staff")).isdisjoint(default_uuids)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--title", "2027"], "Give --title a word"),
        (["--published", "/why?"], "has a question mark"),
    ],
)
def test_options_that_superset_cannot_open_are_rejected(state_directory, tmp_path, flags, message):
    output_path = tmp_path / "dashboard.zip"
    assert (
        message
        in run_ssr(
            state_directory, "dashboard", "--out", output_path, *flags, expect_success=False
        ).stderr
    )
    assert not output_path.exists()
