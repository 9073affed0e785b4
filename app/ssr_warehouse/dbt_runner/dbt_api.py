"""The only module that imports dbt, and so the only one that uses its private names.

Import it only in the worker process: importing dbt takes seconds. Review every name here when dbt
has a new minor release.
"""

from pathlib import Path
from typing import Any

import dbt.cli.flags
import dbt.task.build  # dbt would import it on the first build, while the parent process waits.
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from dbt.parser.manifest import extended_mashumuro_decoder

# ~/.dbt/user_settings.yml can set any flag, and dbt has no option that disables the file.
vars(dbt.cli.flags)["get_user_setting_flags"] = dict


def create_runner(manifest_path: Path | None) -> dbtRunner:
    """Create a runner. Given the path of a saved manifest, it does not parse the project."""
    if manifest_path is None:
        return dbtRunner()
    manifest_class: Any = Manifest
    manifest = manifest_class.from_msgpack(
        manifest_path.read_bytes(), decoder=extended_mashumuro_decoder
    )
    manifest.build_flat_graph()
    return dbtRunner(manifest)


def invoke_command(runner: dbtRunner, arguments: list[str]) -> dict[str, Any]:
    """Run one dbt command, and return its `errors` and the `inline_sql` that it compiled."""
    outcome = runner.invoke(arguments)
    # dbt would otherwise hold the database's file lock until this process exits.
    DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    results = [item for item in getattr(outcome.result, "results", []) if hasattr(item, "node")]
    node_errors = [
        f"{result.node.name}: {result.message}"
        for result in results
        if result.status in ("error", "fail")
    ]
    inline_queries = [result.node for result in results if result.node.name == "inline_query"]
    return {
        "errors": [] if outcome.success else node_errors or [str(outcome.exception)],
        "inline_sql": inline_queries[0].compiled_code if inline_queries else None,
    }
