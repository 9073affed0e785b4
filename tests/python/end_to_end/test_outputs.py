"""The warehouse's outputs: the report, exports, samples and the published database."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import sync_playwright
from scipy import stats
from statsmodels.stats.weightstats import DescrStatsW

from helpers.support import (
    NEGATIVE_TEXT,
    NEUTRAL_TEXT,
    POSITIVE_TEXT,
    QUESTIONS,
    make_responses,
    query_marts,
    run_ssr,
    snapshot_marts,
    write_batch,
)

INJECTION_TEXT = "=1+1 <script>document.title='run'</script> dreadful"
LABELS_BY_TEXT = {NEGATIVE_TEXT: 2, NEUTRAL_TEXT: 4, POSITIVE_TEXT: 5}


@pytest.fixture(scope="module")
def state_directory(tmp_path_factory):
    """Run two waves, the second negative, and load labels for a sample of the first."""
    directory = tmp_path_factory.mktemp("outputs")
    state_directory = directory / "state"
    first_responses = make_responses(
        *[NEGATIVE_TEXT, NEUTRAL_TEXT, POSITIVE_TEXT, POSITIVE_TEXT] * 40
    )
    first_responses = [
        row | {"weight": 1 + index % 3, "team": f"<b>{index % 2}"}
        for index, row in enumerate(first_responses)
    ]
    first_responses += make_responses(
        *[NEUTRAL_TEXT, POSITIVE_TEXT] * 10, start=500, source="generated", weight=1
    )
    run_ssr(
        state_directory,
        "run",
        write_batch(directory / "visits", questions=QUESTIONS, responses=first_responses),
    )

    run_ssr(
        state_directory, "sample", "--survey", "visits", "--size", 60, "--out", directory / "sample"
    )
    with (directory / "sample" / "labels.csv").open(encoding="utf-8-sig") as file:
        labels = [
            row | {"reference_rating": LABELS_BY_TEXT[row["text"]]} for row in csv.DictReader(file)
        ]
    second_batch = write_batch(
        directory / "second",
        responses=make_responses(INJECTION_TEXT, *[NEGATIVE_TEXT] * 60, start=900, weight=1),
        llm_ratings=[{"response_id": 900, "model": "judge", "rating": 5}],
    )
    sample = write_batch(directory / "sample", labels=labels)
    run_ssr(state_directory, "ingest", sample, "--survey", "visits")
    # Text pasted from Word can contain a vertical tab.
    flags = ["--survey", "visits", "--wave", "<b>Late\vshift"]
    assert "latest batch" in run_ssr(state_directory, "run", second_batch, *flags).stderr
    return state_directory


def test_a_labelled_sample_corrects_every_wave(state_directory):
    sql = (
        "select segment_value, estimator from rpt_estimates where segment_name = 'wave' order by 1"
    )
    assert query_marts(state_directory, sql) == [("<b>Late\vshift", "ppi"), ("batch 1", "ppi")]


def test_a_labelled_sample_calibrates_the_rater(state_directory):
    errors = dict(query_marts(state_directory, "select rater_id, mae from fct_rater_accuracy"))
    assert errors["calibrated"] == 0 < errors["default"]


def test_drift_is_detected_in_the_negative_batch(state_directory):
    assert query_marts(
        state_directory, "select batch_id from fct_drift where drift like 'ratings%'"
    ) == [(3,)]


def test_estimates_and_calibration_equal_a_full_refresh(state_directory, tmp_path):
    state_copy = shutil.copytree(state_directory, tmp_path / "copy", symlinks=True)
    run_ssr(state_copy, "run", "--full-refresh")
    assert snapshot_marts(state_copy) == snapshot_marts(state_directory)


def test_the_weighted_mean_matches_statsmodels(state_directory):
    from_clause = "from fct_ratings join dim_responses using (response_id, source)"
    weighted_ratings = query_marts(
        state_directory,
        f"select expected_rating, weight {from_clause} "
        "where rater_id = 'default' and source = 'human' and rating > 0",
    )
    overall_estimates = (
        "from fct_question_estimates where segment_name is null and estimator = 'unadjusted'"
    )
    ((mean,),) = query_marts(
        state_directory,
        f"select estimate {overall_estimates} and metric = 'mean' and source = 'human'",
    )
    assert mean == pytest.approx(DescrStatsW(*np.transpose(weighted_ratings)).mean)


def test_the_wasserstein_distance_matches_scipy(state_directory):
    shares = query_marts(
        state_directory,
        "select list(estimate order by metric) from fct_question_estimates "
        "where segment_name is null and is_recommended and metric like 'share%' group by source",
    )
    distance = stats.wasserstein_distance(range(5), range(5), shares[0][0], shares[1][0])
    fidelity = query_marts(
        state_directory,
        "select wasserstein_distance from fct_synthetic_fidelity where segment_name is null",
    )
    assert fidelity == [(pytest.approx(distance),)]


def export_injection_text(state_directory, path):
    sql = "select text from dim_responses where response_id = '900'"
    run_ssr(state_directory, "export", sql, "--out", path)
    return path


def test_an_xlsx_export_stores_a_formula_as_a_string(state_directory, tmp_path):
    path = export_injection_text(state_directory, tmp_path / "a.xlsx")
    cell = openpyxl.load_workbook(path).active["A2"]
    assert (cell.value, cell.data_type) == (INJECTION_TEXT, "s")


def test_a_csv_export_escapes_a_formula(state_directory, tmp_path):
    path = export_injection_text(state_directory, tmp_path / "a.csv")
    assert path.read_text("utf-8-sig").splitlines()[1] == f"'{INJECTION_TEXT}"


def test_a_parquet_export_keeps_the_text_unchanged(state_directory, tmp_path):
    path = export_injection_text(state_directory, tmp_path / "a.parquet")
    assert query_marts(state_directory, "from read_parquet(?)", str(path)) == [(INJECTION_TEXT,)]


@contextmanager
def open_offline_page():
    """Yield a browser page with a phone's viewport and no network."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield browser.new_page(offline=True, viewport={"width": 375, "height": 800})


@pytest.fixture(scope="module")
def report(state_directory, tmp_path_factory):
    """Open the report in a browser, and record what it requests and renders."""
    path = tmp_path_factory.mktemp("report") / "report.html"
    run_ssr(state_directory, "report", "--out", path)
    messages, urls = [], []
    with open_offline_page() as page:
        page.on("console", lambda message: messages.append((message.type, message.text)))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(path.as_uri())
        return SimpleNamespace(
            title=page.title(),
            body_text=page.inner_text("body"),
            chart_labels=page.locator("svg text").all_text_contents(),
            scroll_width=page.evaluate("document.documentElement.scrollWidth"),
            console_errors=[text for level, text in messages if level == "error"],
            http_urls=[url for url in urls if url.startswith("http")],
        )


def test_the_report_opens_offline_without_errors(report):
    assert (report.console_errors, report.http_urls) == ([], [])


def test_the_report_renders_markup_as_text(report):
    assert report.title == "Survey report"
    assert INJECTION_TEXT in report.body_text
    assert any("<b>Late shift" in label for label in report.chart_labels)


def test_the_report_fits_a_phone_viewport(report):
    assert report.scroll_width <= 375


def test_the_dbt_docs_open_offline(state_directory, tmp_path):
    run_ssr(state_directory, "docs", "--out", tmp_path / "docs.html")
    with open_offline_page() as page:
        page.goto((tmp_path / "docs.html").as_uri() + "#!/model/model.ssr_warehouse.fct_ratings")
        page.get_by_text("One row per response and rater.").first.wait_for()


def test_the_published_file_has_duckdb_1_0_storage_format(state_directory):
    sql = "select tags['storage_version'] from duckdb_databases() where database_name = 'marts'"
    assert query_marts(state_directory, sql) == [("v1.0.0+",)]


def test_a_duckdb_1_client_opens_the_published_file(state_directory, tmp_path):
    # 1.4.2 is the first release with a wheel for Python 3.14.
    install = ["install", "--quiet", "--only-binary=:all:", "--target", tmp_path, "duckdb==1.4.2"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    script = (
        "import duckdb, sys; marts = duckdb.connect(sys.argv[1], read_only=True); "
        "[marts.execute(f'create temp table t_{name} as from {name}') "
        "for name, in marts.sql('show tables').fetchall()]; "
        "print(duckdb.__version__, marts.sql('select count(*) from dim_responses').fetchall())"
    )
    command = [
        sys.executable,
        "-c",
        script,
        state_directory / "published" / "current" / "marts.duckdb",
    ]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "1.4.2 [(241,)]"
