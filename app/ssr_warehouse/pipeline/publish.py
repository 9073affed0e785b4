"""Publish the marts as versions, and read the current version.

Each version is a timestamped directory. The symlink `current` is switched to it atomically, so
clients never read a partly written version.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import Any

import duckdb

from ssr_ingest.config.paths import WarehousePaths, copy_permissions
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import (
    FORMAT_VERSION,
    OFFLINE_CONFIG,
    Connection,
    get_revision,
    get_stored_local_model,
)
from ssr_warehouse.dbt_runner.build_log import fetch_first_build_id
from ssr_warehouse.dbt_runner.hashes import compute_project_hash
from ssr_warehouse.pipeline.erasure_marker import validate_no_pending_erasure
from ssr_warehouse.pipeline.mart_copy import copy_marts

MAX_PUBLISHED_VERSIONS = 3
WITHDRAWN_SUFFIX = ".withdrawn"
WITHDRAWAL_NOTICE = (
    "These results were withdrawn, because they held erased data.\n"
    "`ssr publish` finishes the erasure and publishes them again.\n"
)


def publish_marts(connection: Connection, paths: WarehousePaths, *, full_refresh: bool) -> None:
    """Write a new version, make it the current one, and prune old versions.

    Unless `full_refresh` is set, unchanged rows are reused from the current version.
    """
    now = datetime.now(UTC)
    version_directory = paths.published_directory / now.strftime("%Y%m%dT%H%M%S%fZ")
    version_directory.mkdir(parents=True)
    try:
        _repair_current_link(paths)
        if paths.current_link.exists():
            copy_permissions(paths.current_link, version_directory)
        previous_manifest = read_manifest(paths)
        is_same_project = previous_manifest.get("project_hash") == compute_project_hash()
        is_incremental = is_same_project and not full_refresh
        previous_state = previous_manifest.get("history") if is_incremental else None
        copy_state = copy_marts(connection, version_directory, paths.current_link, previous_state)
        manifest = _fetch_build_identity(connection) | {
            "history": copy_state,
            "local_model": get_stored_local_model(connection),
            "published_at": now.isoformat(timespec="seconds"),
        }
        (version_directory / "manifest.json").write_text(json.dumps(manifest, indent=2))
        for path in version_directory.iterdir():
            _inherit_permissions(path, paths.current_link)
            with path.open("rb") as file:
                os.fsync(file.fileno())
    except BaseException:
        shutil.rmtree(version_directory)
        raise
    next_link = paths.published_directory / "next"
    _remove_path(next_link)
    next_link.symlink_to(version_directory.name, target_is_directory=True)
    next_link.replace(paths.current_link)
    prune_versions(paths, MAX_PUBLISHED_VERSIONS)


def prune_versions(paths: WarehousePaths, keep_count: int) -> None:
    """Remove incomplete versions, and keep the newest `keep_count`, including the current one."""
    other_versions = {
        directory
        for directory in paths.published_directory.glob("*T*Z")
        if directory.resolve() != paths.current_link.resolve()
    }
    complete_versions = sorted(
        (directory for directory in other_versions if (directory / "manifest.json").exists()),
        reverse=True,
    )
    for directory in other_versions - set(complete_versions[: keep_count - 1]):
        _remove_path(directory)


def withdraw_versions(paths: WarehousePaths) -> None:
    """Delete all published data. The current version keeps its manifest, and gets a notice.

    Each of its data files is replaced by an empty one, whose permissions the next version inherits.
    """
    _repair_current_link(paths)
    _remove_path(paths.published_directory / "next")
    prune_versions(paths, keep_count=1)
    if not paths.current_link.exists():
        return
    for path in list(paths.current_link.iterdir()):
        if path.suffix in (".duckdb", ".wal", ".parquet"):
            placeholder_path = path.with_name(path.name + WITHDRAWN_SUFFIX)
            # A full disk must not prevent the deletion.
            with suppress(OSError):
                placeholder_path.touch()
                copy_permissions(path, placeholder_path)
            path.unlink()
    with suppress(OSError):
        (paths.current_link / "WITHDRAWN.txt").write_text(WITHDRAWAL_NOTICE)


def read_manifest(paths: WarehousePaths) -> dict[str, Any]:
    """Return the current version's manifest.json, or an empty dict if nothing is published."""
    path = paths.current_link / "manifest.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def is_up_to_date(connection: Connection, paths: WarehousePaths) -> bool:
    """Return whether the current version was built from this warehouse revision and dbt project."""
    if not (paths.current_link / "marts.duckdb").exists():
        return False
    return _fetch_build_identity(connection).items() <= read_manifest(paths).items()


@contextmanager
def open_published_marts(paths: WarehousePaths) -> Iterator[Connection]:
    """Open a read-only connection to the current version's marts."""
    validate_no_pending_erasure(paths)
    path = (paths.current_link / "marts.duckdb").resolve()
    if not path.exists():
        raise SsrError(f"Nothing is published in {paths.root}. Run `ssr run PATH` or `ssr demo`.")
    with duckdb.connect(path, read_only=True, config=OFFLINE_CONFIG) as connection:
        yield connection


def _fetch_build_identity(connection: Connection) -> dict[str, object]:
    """Return the manifest entries that identify the data and code behind a version."""
    return {
        "format_version": FORMAT_VERSION,
        "revision": get_revision(connection),
        "project_hash": compute_project_hash(),
        # Distinguishes this warehouse from another one that has reached the same revision.
        "first_build": fetch_first_build_id(connection),
    }


def _repair_current_link(paths: WarehousePaths) -> None:
    """Repair `current` after the state directory was copied or zipped.

    That can leave the symlink pointing into the original, or replace it with a real directory.
    """
    link = paths.current_link
    if not link.is_dir():
        return
    if link.resolve().parent != paths.published_directory.resolve():
        link.unlink()
    elif not link.is_symlink():
        oldest_version = paths.published_directory / "00000000T000000Z"
        _remove_path(oldest_version)
        link.rename(oldest_version)
        link.symlink_to(oldest_version.name, target_is_directory=True)


def _inherit_permissions(path: Path, previous_directory: Path) -> None:
    """Give `path` the permissions of its previous version, or else of the previous marts.duckdb."""
    for name, suffix in product((path.name, "marts.duckdb"), ("", WITHDRAWN_SUFFIX)):
        previous_path = previous_directory / f"{name}{suffix}"
        if previous_path.exists():
            copy_permissions(previous_path, path)
            return


def _remove_path(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
