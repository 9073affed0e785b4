"""Hashes of the project's files, which show when stored results or compiled SQL are stale."""

import hashlib
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

import ssr_ingest
from ssr_ingest.config.project import PROJECT_DIR

APP_PACKAGE_DIR = Path(__file__).parents[1]
INGEST_PACKAGE_DIR = Path(ssr_ingest.__file__).parent

MODEL_PATHS = (
    PROJECT_DIR / "macros",
    PROJECT_DIR / "models",
    # The Python models are thin wrappers around these subpackages.
    APP_PACKAGE_DIR / "statistics",
    APP_PACKAGE_DIR / "estimates",
    APP_PACKAGE_DIR / "themes",
    INGEST_PACKAGE_DIR / "theme_discovery",
)
# YAML files that hold settings or data. The others only describe and test models.
LOGIC_YAML_NAMES = ("dbt_project.yml", "words.yml")
PROJECT_PATHS = (PROJECT_DIR / "dbt_project.yml", *MODEL_PATHS, PROJECT_DIR / "seeds")
# These affect only compilation. The last defines the raw tables of the empty warehouse.
COMPILATION_PATHS = (
    *(PROJECT_DIR / name for name in ("analyses", "tests/dbt", "profiles.yml", "selectors.yml")),
    *PROJECT_DIR.glob("package-lock.yml"),
    INGEST_PACKAGE_DIR / "storage" / "schema.sql",
)
HASHED_SUFFIXES = (".csv", ".md", ".py", ".sql", ".yml")


def compute_logic_hash() -> str:
    """Hash the code that computes stored rows. A change requires a full refresh."""
    files = _list_files([PROJECT_DIR / "dbt_project.yml", *MODEL_PATHS])
    return _hash_files(
        path for path in files if path.suffix in (".py", ".sql") or path.name in LOGIC_YAML_NAMES
    )


def compute_project_hash() -> str:
    """Hash everything that affects the published marts: logic, seeds and descriptions."""
    return _hash_files(_list_files(PROJECT_PATHS))


def compute_compilation_hash() -> str:
    """Hash everything that affects the compiled project."""
    return _hash_files(_list_files([*PROJECT_PATHS, *COMPILATION_PATHS]))


def _list_files(roots: Collection[Path]) -> list[Path]:
    for root in roots:
        # Skipping a moved directory would leave stale results after each edit there.
        if not root.exists():
            raise FileNotFoundError(f"{root} is part of the dbt project, but does not exist.")
    paths = [path for root in roots for path in [root, *sorted(root.rglob("*.*"))]]
    return [path for path in paths if path.suffix in HASHED_SUFFIXES and path.is_file()]


def _hash_files(paths: Iterable[Path]) -> str:
    return _hash_contents(tuple((path, path.stat().st_mtime_ns) for path in paths))


@lru_cache(8)
def _hash_contents(paths_and_mtimes: tuple[tuple[Path, int], ...]) -> str:
    digest = hashlib.sha256()
    for path, _ in paths_and_mtimes:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()
