"""Copy the marts to one DuckDB file, and to one Parquet file each."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypedDict

from ssr_ingest.storage.database import (
    Connection,
    fetch_records,
    get_last_batch_id,
    open_transaction,
    quote_literal,
)
from ssr_warehouse.console import log_info
from ssr_warehouse.dbt_runner.build_log import fetch_publish_flags

# These marts grow with every batch, so they are copied incrementally: only new rows are written,
# plus all rows of any survey whose existing rows changed.
ROW_LEVEL_MARTS = (
    "dim_responses",
    "fct_ratings",
    "fct_rating_probabilities",
    "fct_response_themes",
)

MART_COLUMNS_SQL = """
    select
        table_schema, table_name, column_name,
        table_comment as table_description, column_comment as column_description
    from information_schema.tables join information_schema.columns
        using (table_catalog, table_schema, table_name)
    where table_catalog = current_database()
        and list_contains(?, table_schema || '.' || table_name)
"""
# Two hashes per survey: of its rows up to a batch_id (empty if none), and of all its rows.
# fct_rating_probabilities is omitted, because it cannot change unless fct_ratings does.
SURVEY_HASHES_SQL = """
    select survey_id, concat(sum(row_hash) filter (first_batch_id <= ?)), concat(sum(row_hash))
    from (
        select survey_id, first_batch_id, hash(mart_row) as row_hash
        from main.dim_responses as mart_row
        union all
        select survey_id, first_batch_id, hash(mart_row) from main.fct_ratings as mart_row
        union all
        select survey_id, first_batch_id, hash(mart_row) from main.fct_response_themes as mart_row
    )
    group by survey_id
"""
# Ids have too many distinct values for dictionary encoding, and attempting it takes a third of the
# write time.
FAST_PARQUET_OPTIONS_SQL = (
    "(dictionary_size_limit 2000, write_bloom_filter false, preserve_order false)"
)


class MartCopyState(TypedDict):
    """A published version's last batch and a hash of each survey's rows, kept in its manifest."""

    last_batch_id: int
    survey_keys: dict[str, str]


@dataclass(frozen=True)
class Mart:
    """A table to publish, with the comments that document it."""

    schema: str
    name: str
    comment: str
    column_comments: dict[str, str]


def copy_marts(
    connection: Connection,
    output_directory: Path,
    previous_directory: Path,
    previous_state: MartCopyState | None,
) -> MartCopyState:
    """Write every published mart to `output_directory`, and return the state for the next call.

    `previous_state` is what this function returned for the version in `previous_directory`, whose
    unchanged rows are reused. If it is None, every row is copied.
    """
    database_path = output_directory / "marts.duckdb"
    previous_database_path = previous_directory / "marts.duckdb"
    last_batch_id = previous_state["last_batch_id"] if previous_state else 0
    published_hashes = previous_state["survey_keys"] if previous_state else {}

    hash_rows = connection.execute(SURVEY_HASHES_SQL, [last_batch_id]).fetchall()
    old_row_hashes = {survey_id: old_hash for survey_id, old_hash, _ in hash_rows if old_hash}
    all_row_hashes = {survey_id: full_hash for survey_id, _, full_hash in hash_rows}
    unchanged_surveys = {
        survey_id
        for survey_id, old_hash in old_row_hashes.items()
        if published_hashes.get(survey_id) == old_hash
    }
    changed_surveys = {*published_hashes, *old_row_hashes} - unchanged_surveys

    stale_conditions = []
    if unchanged_surveys and previous_database_path.exists():
        shutil.copyfile(previous_database_path, database_path)
        stale_conditions.append(f"first_batch_id > {last_batch_id}")
        if changed_surveys:
            survey_list = ", ".join(map(quote_literal, changed_surveys))
            stale_conditions.append(
                f"first_batch_id <= {last_batch_id} and survey_id in ({survey_list})"
            )

    marts = _fetch_marts(connection)
    # BI drivers embed DuckDB 1.x, which cannot read a later storage version.
    connection.execute(
        f"attach {quote_literal(database_path)} as published (storage_version 'v1.0.0')"
    )
    _drop_non_incremental_tables(connection)
    # Most marts are small, so single-threaded query planning takes longer than writing them.
    with ThreadPoolExecutor(2) as executor:
        # Consuming the results re-raises any thread's exception.
        list(
            executor.map(partial(_copy_mart, connection, output_directory, stale_conditions), marts)
        )
    connection.execute("checkpoint published")
    connection.execute("detach published")
    return MartCopyState(last_batch_id=get_last_batch_id(connection), survey_keys=all_row_hashes)


def _fetch_marts(connection: Connection) -> list[Mart]:
    """Return the marts to publish, and log each model that is not marked for publishing."""
    published_models = []
    for model, is_published in sorted(fetch_publish_flags(connection).items()):
        if is_published:
            published_models.append(model)
        else:
            log_info(
                f"The model {model} is not published. "
                "To publish it, give it `meta: {publish: true}`."
            )
    marts: dict[str, Mart] = {}
    for row in fetch_records(connection, MART_COLUMNS_SQL, [published_models]):
        name = row["table_name"]
        if name not in marts:
            marts[name] = Mart(row["table_schema"], name, row["table_description"] or "", {})
        marts[name].column_comments[row["column_name"]] = row["column_description"] or ""
    return list(marts.values())


def _drop_non_incremental_tables(connection: Connection) -> None:
    """Drop all but ROW_LEVEL_MARTS from the attached database `published`."""
    tables = fetch_records(connection, "from duckdb_tables() where database_name = 'published'")
    with open_transaction(connection):
        for name in {table["table_name"] for table in tables} - set(ROW_LEVEL_MARTS):
            connection.execute(f"drop table published.{_quote_identifier(name)}")


def _copy_mart(
    connection: Connection, output_directory: Path, stale_conditions: list[str], mart: Mart
) -> None:
    """Copy `mart` to the attached database `published` and to a Parquet file.

    If the database began as a copy of the previous version, `stale_conditions` holds SQL conditions
    that select the rows to replace. Otherwise it is empty.
    """
    source = f"{_quote_identifier(mart.schema)}.{_quote_identifier(mart.name)}"
    target = f"published.main.{_quote_identifier(mart.name)}"
    is_row_level = mart.name in ROW_LEVEL_MARTS
    statements = []
    if is_row_level and stale_conditions:
        for condition in stale_conditions:
            statements.append(f"delete from {target} where {condition}")
            statements.append(f"insert into {target} from {source} where {condition}")
    else:
        statements.append(f"create table {target} as from {source}")
        statements.append(f"comment on table {target} is {quote_literal(mart.comment)}")
        statements += [
            f"comment on column {target}.{_quote_identifier(column)} is {quote_literal(comment)}"
            for column, comment in mart.column_comments.items()
        ]
    parquet_path = output_directory / f"{mart.name}.parquet"
    parquet_options = FAST_PARQUET_OPTIONS_SQL if is_row_level else ""
    with connection.cursor() as cursor:
        cursor.execute("set enable_progress_bar = false")
        with open_transaction(cursor):
            cursor.execute(";".join(statements))
        cursor.execute(f"copy {target} to {quote_literal(parquet_path)} {parquet_options}")


def _quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
