"""The `ssr` command line, with one module per command.

Each command imports its heavy dependencies inside its function, so that `ssr --help` is fast.
"""

# Importing a command's module registers the command with `main`.
from ssr_warehouse.cli import (  # noqa: F401
    anchors,
    dashboard,
    demo,
    docs,
    export,
    forget,
    generate,
    ingest,
    publish,
    rate,
    replay,
    report,
    run,
    sample,
    sql,
    status,
    survey,
    themes,
)
from ssr_warehouse.cli.group import main

__all__ = ["main"]
