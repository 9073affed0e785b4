"""The dashboard in a running Superset. The tests share one page, and run in file order."""

import os
import shutil
from itertools import chain

import pytest
from dashboard_page import DashboardPage
from expected_figures import fetch_expected_figures
from playwright.sync_api import sync_playwright
from superset_server import SupersetServer
from survey_batches import IMPROVE, MARKUP, RECOMMEND, TEAMS, write_first_batch, write_second_batch

from helpers.support import REPOSITORY_ROOT, run_ssr
from ssr_warehouse.dashboard.source import read_dashboard

DASHBOARD = read_dashboard()
SCREENSHOT_DIRECTORY = REPOSITORY_ROOT / "target" / "superset"


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("runs")
    state_directory = directory / "Zoë's state"
    run_ssr(
        state_directory,
        "run",
        REPOSITORY_ROOT / "examples/demo",
        write_first_batch(directory / "club"),
    )
    return state_directory


@pytest.fixture(scope="module")
def superset(state_directory, tmp_path_factory):
    superset = SupersetServer(tmp_path_factory.mktemp("superset"))
    # The second import has to replace the first one's connection.
    for flags in [["--published", "/moved"], []]:
        run_ssr(state_directory, "dashboard", "--out", superset.directory / "dashboard.zip", *flags)
        superset.run_command(
            "import-dashboards", "-p", superset.directory / "dashboard.zip", "-u", "admin"
        )
    with superset.serve():
        yield superset


@pytest.fixture(scope="module")
def page(superset):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield DashboardPage(browser, superset)


def normalize_rows(chart, rows):
    if not isinstance(rows, list):
        return rows
    if chart.kind in ("number", "table"):
        return [
            ["N/A" if cell is None else normalize_negative_zero(str(cell)) for cell in row]
            for row in rows
        ]
    points = [(name, label, round(value, 9)) for name, label, value in rows if value is not None]
    # A line's points keep their order.
    return sorted(points, key=lambda point: point[0] if chart.kind == "line" else point)


def normalize_negative_zero(text):
    return {"-0.00": "+0.00", "-0": "+0"}.get(text, text)


def assert_chart_matches(page, chart, expected_rows):
    """Wait until `chart` shows `expected_rows`, and return its normalized rows."""
    expected = normalize_rows(chart, expected_rows)
    rows = page.wait_for_chart(chart.title, lambda rows: normalize_rows(chart, rows) == expected)
    actual = normalize_rows(chart, rows)
    assert actual == expected, chart.title
    return actual


def assert_charts_match_marts(page, state_directory, *filter_values, tabs=tuple(DASHBOARD.tabs)):
    """Compare each chart on `tabs` with the marts, and return its rows by title."""
    figures = fetch_expected_figures(state_directory, *filter_values)
    rows_by_title = {}
    for tab in tabs:
        page.open_tab(tab)
        chart_rows = [row for row in DASHBOARD.tabs[tab] if isinstance(row, list)]
        for chart in chain.from_iterable(chart_rows):
            rows_by_title[chart.title] = assert_chart_matches(page, chart, figures[chart.title])
        page.save_screenshot(SCREENSHOT_DIRECTORY / f"{'-'.join(filter_values)}-{tab}.png")
    page.open_tab("Score")
    assert page.errors == []
    return rows_by_title


def test_the_default_view_shows_human_responses_with_markup_as_text(page, state_directory):
    page.open_dashboard()
    charts = assert_charts_match_marts(page, state_directory, "club", "visit", "human")
    assert f"Team: {TEAMS[0]}" in [row[0] for row in charts["Segments, all waves"]]
    assert any(row[-1].endswith(MARKUP) for row in charts["Themes, all waves"])


def test_the_filters_separate_sources_scales_and_questions(page, state_directory):
    page.select_filter("source", "generated")
    assert_charts_match_marts(
        page, state_directory, "club", "visit", "generated", tabs=["Score", "Themes"]
    )
    page.select_filter("question", RECOMMEND, dependent_values=["human"])
    assert_charts_match_marts(
        page, state_directory, "club", "recommend", "human", tabs=["Score", "Segments"]
    )
    page.select_filter("question", IMPROVE, dependent_values=["human"])
    charts = assert_charts_match_marts(
        page, state_directory, "club", "improve", "human", tabs=["Score", "Themes", "Why it moved"]
    )
    assert charts["Themes in the latest change"] and not charts["Score, all waves"]


def test_every_chart_has_data_for_the_demo(page, state_directory):
    page.select_filter("survey", "demo", dependent_values=["How was your visit", "generated"])
    charts = assert_charts_match_marts(page, state_directory, "demo", "leisure_visit", "generated")
    assert [title for title, rows in charts.items() if not rows] == []


def test_superset_does_not_block_a_run_and_shows_its_results(
    superset, page, state_directory, tmp_path
):
    page.open_dashboard()
    before = assert_charts_match_marts(
        page, state_directory, "club", "visit", "human", tabs=["Score"]
    )
    assert (superset.directory / "connection_is_open").exists()
    run_ssr(state_directory, "run", write_second_batch(tmp_path / "january"), "--survey", "club")
    page.open_dashboard()
    after = assert_charts_match_marts(page, state_directory, "club", "visit", "human")
    assert after["Score, all waves"] != before["Score, all waves"]
    trend = [
        wave for name, wave, _ in after["Score by wave, with its 95% interval"] if name == "Score"
    ]
    assert trend == ["1 · Nov", "2 · Dec", "3 · Jan"]
    assert after["The latest change"][0][-1] == "Fell"
