"""Cache what dbt produces with no data: the manifest, the compiled SQL and an empty warehouse.

These are the same for every state directory, so they are made once per version of the project.
"""

import hashlib
import json
import shutil
import time
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from ssr_ingest.config.paths import WarehousePaths, get_shared_cache_directory
from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.errors import SsrError
from ssr_ingest.storage.database import open_warehouse
from ssr_warehouse.console import log_info
from ssr_warehouse.dbt_runner.hashes import compute_compilation_hash
from ssr_warehouse.dbt_runner.process import DbtProcess

MAX_CACHE_IDLE_SECONDS = 7 * 86_400

# A node or source in dbt's manifest.json.
type ManifestEntry = dict[str, Any]


@dataclass(frozen=True)
class CompiledNode:
    """A model, seed or analysis. `code` refers to nodes as `NAME` and to sources as `raw.NAME`."""

    kind: str
    path: str
    code: str
    parents: list[str]
    is_view: bool
    column_types: dict[str, str]


@dataclass(frozen=True)
class CompiledProject:
    directory: Path

    @property
    def manifest_path(self) -> Path:
        return self.directory / "manifest.msgpack"

    @property
    def empty_warehouse_path(self) -> Path:
        """The file is absent if a custom model cannot be built with no data."""
        return self.directory / "warehouse.duckdb"

    @property
    def nodes_path(self) -> Path:
        """The file is written last, so it also marks the directory as complete."""
        return self.directory / "nodes.json"

    @cached_property
    def nodes(self) -> dict[str, CompiledNode]:
        fields_by_name = json.loads(self.nodes_path.read_bytes())
        return {name: CompiledNode(**fields) for name, fields in fields_by_name.items()}


def get_compiled_project() -> CompiledProject:
    """Return the cached compilation of the project's current files, creating it if necessary."""
    versions = [version(name) for name in ("dbt-core", "dbt-duckdb", "duckdb")]
    cache_key = repr([str(PROJECT_DIR), compute_compilation_hash(), versions])
    name = hashlib.sha256(cache_key.encode()).hexdigest()[:16]
    project = _get_project_instance(get_shared_cache_directory() / "projects" / name)
    if not project.nodes_path.exists():
        project.directory.mkdir(parents=True, exist_ok=True)
        with FileLock(project.directory / "lock"):
            if not project.nodes_path.exists():
                _delete_idle_projects(project.directory.parent)
                _compile_project(project)
    project.directory.touch()
    return project


@lru_cache(1)
def _get_project_instance(directory: Path) -> CompiledProject:
    """Reuse the instance, so that a process parses its nodes once."""
    return CompiledProject(directory)


def _delete_idle_projects(cache_directory: Path) -> None:
    for directory in cache_directory.iterdir():
        if time.time() - directory.stat().st_mtime > MAX_CACHE_IDLE_SECONDS:
            shutil.rmtree(directory, ignore_errors=True)


def _compile_project(project: CompiledProject) -> None:
    log_info("Compiling the dbt project. This is done once for each version of it.")
    scratch = WarehousePaths(project.directory / "scratch")
    shutil.rmtree(scratch.root, ignore_errors=True)
    scratch.root.mkdir()
    with open_warehouse(scratch.database_path):
        pass
    with DbtProcess(scratch) as dbt:
        is_built = _try_empty_build(dbt)
        selection = ["--select", "resource_type:model resource_type:analysis"]
        dbt.run_command("compile", "--full-refresh", *selection, "--indirect-selection", "empty")
    target_directory = scratch.dbt_directory / "target"
    (target_directory / "partial_parse.msgpack").replace(project.manifest_path)
    if is_built:
        with open_warehouse(scratch.database_path) as connection:
            connection.execute("delete from raw.builds; checkpoint")
        scratch.database_path.replace(project.empty_warehouse_path)
    manifest = json.loads((target_directory / "manifest.json").read_bytes())
    nodes = {
        entry["name"]: asdict(_extract_node(manifest, entry))
        for entry in manifest["nodes"].values()
        if entry["resource_type"] in ("model", "seed", "analysis")
    }
    partial_path = target_directory / "nodes.json"
    partial_path.write_text(json.dumps(nodes))
    partial_path.replace(project.nodes_path)
    shutil.rmtree(scratch.root)


def _try_empty_build(dbt: DbtProcess) -> bool:
    try:
        dbt.run_command("seed", "--no-write-json")
        dbt.run_command("run", "--no-write-json")
    except SsrError:
        return False
    return True


def _extract_node(manifest: dict[str, Any], entry: ManifestEntry) -> CompiledNode:
    parents = _list_parents(manifest, entry)
    is_python = entry.get("language") == "python"
    # A Python model runs from its source file.
    code = "" if is_python else entry.get("compiled_code") or ""
    for parent in parents:
        prefix = "raw." if parent["resource_type"] == "source" else ""
        code = code.replace(parent["relation_name"], prefix + parent["name"])
    return CompiledNode(
        kind="python" if is_python else entry["resource_type"],
        path=entry["original_file_path"],
        code=code,
        parents=[parent["name"] for parent in parents if parent["resource_type"] != "source"],
        is_view=entry["config"]["materialized"] == "view",
        column_types=entry["config"].get("column_types", {}),
    )


def _list_parents(manifest: dict[str, Any], entry: ManifestEntry) -> list[ManifestEntry]:
    """List the relations that `entry` reads. An ephemeral parent is replaced by its own parents."""
    parents: list[ManifestEntry] = []
    for unique_id in entry["depends_on"].get("nodes", []):
        parent = manifest["nodes"].get(unique_id) or manifest["sources"][unique_id]
        parents += [parent] if parent["relation_name"] else _list_parents(manifest, parent)
    return parents
