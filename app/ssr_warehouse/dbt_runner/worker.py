"""The process in which dbt runs. It reads one JSON command per line, and replies with one line."""

import gc
import importlib
import json
import os
import queue
import sys
import threading
from pathlib import Path

# The Python models import these. Loading them here overlaps with the parent's embedding.
PRELOADED_MODULES = (
    "ssr_warehouse.estimates.inputs",
    "ssr_warehouse.themes.assignment_table",
    "ssr_warehouse.themes.estimate_table",
    "statsmodels.stats.multitest",
    "statsmodels.stats.proportion",
)


def serve_commands(manifest_path: Path | None) -> None:
    """Run commands from stdin until it closes. dbt's own output is redirected to stderr."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    commands: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_read_commands, args=[commands], daemon=True).start()
    # Importing dbt creates millions of objects, and none of them is garbage.
    gc.disable()
    from ssr_warehouse.dbt_runner.dbt_api import create_runner, invoke_command

    runner = create_runner(manifest_path)
    if manifest_path:
        for name in PRELOADED_MODULES:
            importlib.import_module(name)
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)
    gc.enable()
    while True:
        reply = invoke_command(runner, json.loads(commands.get()))
        print(json.dumps(reply), file=replies, flush=True)


def _read_commands(commands: queue.SimpleQueue[str]) -> None:
    """Queue each line of stdin, and exit when the parent does, to release the database lock."""
    for line in sys.stdin:
        commands.put(line)
    os._exit(0)


if __name__ == "__main__":
    serve_commands(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
