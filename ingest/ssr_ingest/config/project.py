"""Locate the dbt project, and read the seeds that ingest shares with it."""

import csv
from functools import cache
from pathlib import Path

import ssr_ingest
from ssr_ingest.errors import SsrError

PROJECT_FILE_NAME = "dbt_project.yml"
WHEEL_PROJECT_NAME = "ssr_project"


def find_project_directory(package_directory: Path) -> Path:
    """Return the directory that contains dbt_project.yml.

    A wheel installs it as `ssr_project` beside `package_directory`. In a checkout, it is the
    nearest ancestor of `package_directory` that has the file.
    """
    wheel_directory = package_directory.with_name(WHEEL_PROJECT_NAME)
    for directory in (wheel_directory, *package_directory.parents):
        if (directory / PROJECT_FILE_NAME).is_file():
            return directory
    raise SsrError(
        f"{PROJECT_FILE_NAME} is not in {wheel_directory} or in any parent directory of "
        f"{package_directory}. Reinstall ssr-warehouse, or run it from a complete checkout."
    )


PROJECT_DIR = find_project_directory(Path(ssr_ingest.__file__).parent)


def get_seed_path(name: str) -> Path:
    """Return the path of `name`.csv, in any subdirectory of seeds/."""
    return next((PROJECT_DIR / "seeds").rglob(f"{name}.csv"))


@cache
def read_seed(name: str) -> list[dict[str, str]]:
    """Return the rows of the seed `name`. The result is cached, so callers must not mutate it."""
    with get_seed_path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
