"""Run dbt's compiled models on one connection, without the seconds that dbt takes to start."""

import runpy
from types import SimpleNamespace

from ssr_ingest.config.project import PROJECT_DIR
from ssr_ingest.storage.database import Connection
from ssr_warehouse.dbt_runner.compiled_project import CompiledNode, get_compiled_project


class InlineProject:
    """Builds a model and its ancestors as temporary relations, each at most once."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._nodes = get_compiled_project().nodes
        self._built_names: set[str] = set()

    def ref(self, name: str) -> str:
        """Build the model or seed `name` and return its relation name, as dbt's `ref` does."""
        if name not in self._built_names:
            for parent in self._nodes[name].parents:
                self.ref(parent)
            self._build_node(name, self._nodes[name])
            self._built_names.add(name)
        return name

    def _build_node(self, name: str, node: CompiledNode) -> None:
        connection, path = self._connection, str(PROJECT_DIR / node.path)
        if node.kind == "seed":
            connection.execute(
                f"create or replace temp table {name} as "
                "from read_csv(?, header = true, types = ?)",
                [path, node.column_types],
            )
        elif node.kind == "python":
            # The part of dbt's documented Python model interface that the models use.
            dbt = SimpleNamespace(
                ref=lambda parent: connection.sql(f"from {parent}"), is_incremental=False
            )
            connection.register(name, runpy.run_path(path)["model"](dbt, connection))
        else:
            kind = "view" if node.is_view else "table"
            connection.execute(f"create or replace temp {kind} {name} as {node.code}")
