"""Install the project as a wheel, from a git URL, and as another project's dbt package."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from helpers.support import REPOSITORY_ROOT, query_marts

PIP = [sys.executable, "-m", "pip", "--quiet"]


def get_modification_times(site_packages):
    """Return the modification time of each of the project's files, by relative path."""
    files = [path for path in site_packages.glob("ssr_*/**/*") if path.is_file()]
    return {path.relative_to(site_packages): path.stat().st_mtime_ns for path in files}


def get_dbt_file_kinds(paths):
    """Return the directory and suffix of each of `paths` that belongs to the dbt project."""
    return {(*path.parts[:2], path.suffix) for path in paths if "ssr_project" in path.parts}


def extract_demo_figures(text):
    """Return the three-decimal numbers in the demo's tables, without the p-values."""
    rows = re.findall(r"^(?:default|paper|recorded:claude) .*", text, re.MULTILINE)
    # The notation of a p-value depends on its magnitude.
    rows = [re.sub(r"(claude +[a-z]+ .*) \S+$", r"\1", row) for row in rows]
    return [float(number) for number in re.findall(r"-?\d\.\d{3}\b", " ".join(rows))]


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """Run the demo from the wheel, in a new environment that shares this one's dependencies."""
    directory = tmp_path_factory.mktemp("installation")
    # PYTHONPATH would take precedence over the installed packages.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    build = ["wheel", "--no-deps", "--wheel-dir", directory, REPOSITORY_ROOT]
    subprocess.run([*PIP, *build], env=environment, check=True)
    (wheel,) = directory.glob("*.whl")
    venv.create(directory / "env")
    install = ["--python", directory / "env/bin/python", "install", "--no-deps", wheel]
    subprocess.run([*PIP, *install], env=environment, check=True)
    (site_packages,) = directory.glob("env/lib/*/site-packages")
    (site_packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    modification_times = get_modification_times(site_packages)
    demo = subprocess.run(
        [directory / "env/bin/ssr", "demo"],
        cwd=directory,
        env=environment,
        capture_output=True,
        text=True,
    )
    return SimpleNamespace(
        state_directory=directory / "warehouse",
        site_packages=site_packages,
        modification_times=modification_times,
        demo=demo,
    )


def test_the_wheel_runs_the_demo(installation):
    assert "Compression" in installation.demo.stdout, installation.demo.stderr


def test_the_demo_loads_the_example_in_the_wheel(installation):
    source_paths = query_marts(installation.state_directory, "select source_path from dim_batches")
    assert str(installation.site_packages) in source_paths[0][0]


def test_the_demo_writes_nothing_into_the_installed_packages(installation):
    assert get_modification_times(installation.site_packages) == installation.modification_times


def test_the_examples_readme_shows_what_the_demo_prints(installation):
    printed = extract_demo_figures(installation.demo.stdout)
    documented = extract_demo_figures((REPOSITORY_ROOT / "examples/README.md").read_text())
    assert len(printed) >= 18
    # bf16 arithmetic can change one or two ratings.
    assert documented == pytest.approx(printed, abs=0.04)


def test_the_docs_list_every_published_mart(installation):
    page = (REPOSITORY_ROOT / "docs/marts.md").read_text()
    documented = set(re.findall(r"^\| `((?:dim|fct|rpt)_\w+)`", page, re.MULTILINE))
    published = {name for (name,) in query_marts(installation.state_directory, "show tables")}
    assert documented == published


def test_the_demo_has_one_significant_theme_change(installation):
    sql = "select theme from fct_theme_changes where is_significant"
    ((theme,),) = query_marts(installation.state_directory, sql)
    assert "app" in theme.lower()


def test_the_demo_does_not_split_a_topic_into_two_themes(installation):
    sql = "from dim_themes where theme ilike '%changing%'"
    assert len(query_marts(installation.state_directory, sql)) == 1


def test_a_git_url_installs_the_same_kinds_of_file(installation, tmp_path):
    url = f"git+{REPOSITORY_ROOT.as_uri()}"
    subprocess.run([*PIP, "install", "--no-deps", "--target", tmp_path, url], check=True)
    expected = get_dbt_file_kinds(installation.modification_times)
    assert get_dbt_file_kinds(get_modification_times(tmp_path)) == expected


def test_another_project_can_ref_the_marts(installation, tmp_path):
    warehouse_path = str(installation.state_directory / "warehouse.duckdb")
    attachment = {"path": warehouse_path, "alias": "ssr", "read_only": True}
    output = {"type": "duckdb", "path": "downstream.duckdb", "attach": [attachment]}
    files = {
        "dbt_project.yml": "name: downstream\nprofile: downstream\nvars: {ssr_database: ssr}\n"
        "flags: {send_anonymous_usage_stats: false}",
        "packages.yml": f"packages: [{{local: {REPOSITORY_ROOT}}}]",
        "profiles.yml": json.dumps({"downstream": {"target": "dev", "outputs": {"dev": output}}}),
        "models/scores.sql": "{{ config(materialized='table') }} from {{ ref('rpt_estimates') }}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    dbt = Path(sys.executable).with_name("dbt")
    subprocess.run([dbt, "deps"], cwd=tmp_path, check=True)
    build = ["build", "--select", "+scores", "--exclude-resource-type", "unit_test"]
    subprocess.run([dbt, *build], cwd=tmp_path, check=True)
    with duckdb.connect(tmp_path / "downstream.duckdb") as connection:
        actual = connection.sql("from scores order by all").fetchall()
    expected = query_marts(installation.state_directory, "from rpt_estimates order by all")
    assert actual == expected != []
