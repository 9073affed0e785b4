"""Open the warehouse file, and write to it in transactions."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from ssr_ingest.config.paths import copy_permissions
from ssr_ingest.errors import SsrError

Connection = duckdb.DuckDBPyConnection
type Record = dict[str, Any]

FORMAT_VERSION = 7
# DuckDB would otherwise download an extension whenever a query names one.
OFFLINE_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False}
# The connections that have an open transaction, and whether each transaction will be committed.
_SHOULD_COMMIT: dict[Connection, bool] = {}


@contextmanager
def open_warehouse(path: Path | None) -> Iterator[Connection]:
    """Open the warehouse at `path`, creating or migrating it. With no path, create it in memory."""
    if path and not path.exists():
        with open_replacement_database(path):
            pass
    try:
        connection = duckdb.connect(path or ":memory:", config=OFFLINE_CONFIG)
    except duckdb.IOException as error:
        raise SsrError(
            f"{path} cannot be opened: {error}\n"
            "Clients should read published/current/marts.duckdb, which never blocks a run."
        ) from None
    with connection:
        memory_limit = quote_literal(os.environ.get("SSR_MEMORY_LIMIT", "1GB"))
        connection.execute("set enable_progress_bar = false")
        if path:
            connection.execute(f"set memory_limit = {memory_limit}")
        if not fetch_scalar(
            connection, "select count(*) from duckdb_tables() where schema_name = 'raw'"
        ):
            create_schema(connection)
        version = fetch_scalar(connection, "select format_version from raw.warehouse")
        if version > FORMAT_VERSION:
            raise SsrError(
                f"{path} is in format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade ssr-warehouse. Nothing was changed."
            )
        for target_version in range(version + 1, FORMAT_VERSION + 1):
            _apply_migration(connection, target_version)
        yield connection


def _apply_migration(connection: Connection, target_version: int) -> None:
    """Migrate from the previous format to `target_version`, in one transaction."""
    (script,) = Path(__file__).with_name("migrations").glob(f"{target_version:03}_*.sql")
    with open_revision(connection):
        connection.execute(script.read_text("utf-8"))
        # dbt rebuilds the intermediate models, with this release's columns.
        connection.execute("drop schema if exists main_intermediate cascade")
        connection.execute(f"update raw.warehouse set format_version = {target_version}")


def create_schema(connection: Connection) -> None:
    with open_transaction(connection):
        connection.execute(Path(__file__).with_name("schema.sql").read_text("utf-8"))
        connection.execute(f"insert into raw.warehouse values ({FORMAT_VERSION}, 0, 0, null, null)")


@contextmanager
def open_replacement_database(path: Path) -> Iterator[Connection]:
    """Yield an empty warehouse, which atomically replaces `path` if the block succeeds."""
    partial_path = path.with_name("partial.duckdb")
    for stale_path in path.parent.glob("partial.duckdb*"):
        stale_path.unlink()
    with duckdb.connect(partial_path, config=OFFLINE_CONFIG) as connection:
        if path.exists():
            copy_permissions(path, partial_path)
        create_schema(connection)
        yield connection
        connection.execute("checkpoint")
    # DuckDB would replay the old file's write-ahead log on the new file.
    path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
    partial_path.replace(path)


@contextmanager
def open_transaction(connection: Connection, *, commit: bool = True) -> Iterator[None]:
    """Run the block in a transaction, which is rolled back on an exception or if not `commit`.

    DuckDB has no savepoints, so a nested block joins the enclosing transaction.
    """
    if connection in _SHOULD_COMMIT:
        yield
        return
    connection.begin()
    _SHOULD_COMMIT[connection] = commit
    try:
        yield
    except BaseException:
        connection.rollback()
        raise
    finally:
        should_commit = _SHOULD_COMMIT.pop(connection)
    if should_commit:
        connection.commit()
    else:
        connection.rollback()


def set_rollback_only(connection: Connection) -> None:
    """Make the open transaction roll back when its outermost `open_transaction` block exits."""
    _SHOULD_COMMIT[connection] = False


@contextmanager
def open_revision(connection: Connection) -> Iterator[int]:
    """Open a transaction and yield a new revision number, which marks the marts as stale."""
    with open_transaction(connection):
        connection.execute("update raw.warehouse set revision = revision + 1")
        yield get_revision(connection)


def get_revision(connection: Connection) -> int:
    return int(fetch_scalar(connection, "select revision from raw.warehouse"))


def get_last_batch_id(connection: Connection) -> int:
    return int(fetch_scalar(connection, "select coalesce(max(batch_id), 0) from raw.batches"))


def get_stored_local_model(connection: Connection) -> str | None:
    """Return the location of the local model that the warehouse was embedded with, if any."""
    query = "select any_value(location) from raw.embedders where embedder = 'local'"
    location: str | None = fetch_scalar(connection, query)
    return location


def fetch_scalar(connection: Connection, query: str, parameters: Sequence[object] = ()) -> Any:
    """Return the first column of the first row of `query`, or None if there is no row."""
    rows = connection.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


def quote_literal(text: object) -> str:
    """Return `text` as a SQL string literal, for statements that cannot take parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def fetch_records(
    connection: Connection, query: str, parameters: Sequence[object] = ()
) -> list[Record]:
    """Return the rows of `query` as dictionaries keyed by column name."""
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def sync_rows(connection: Connection, table: str, rows: list[Record]) -> None:
    """Replace the contents of a small table with `rows`, in a new revision, if they differ."""
    stored_rows = fetch_records(connection, f"from {table}")
    if len(stored_rows) == len(rows) and all(row in stored_rows for row in rows):
        return
    with open_revision(connection):
        connection.execute(f"delete from {table}")
        insert_rows(connection, table, rows)


def insert_rows(connection: Connection, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert `rows`, with null for each column that a row omits.

    The rows are passed as one JSON value, which DuckDB reads much faster than bound parameters.
    """
    if not rows:
        return
    relation = connection.table(table)
    column_types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    complete_rows = [dict.fromkeys(column_types) | dict(row) for row in rows]
    connection.execute(
        f"insert into {table} select unnest(from_json_strict(item, $2)) "
        "from (select unnest($1::json::json[]) as item)",
        [json.dumps(complete_rows, default=str), json.dumps(column_types)],
    )
