"""Read the inputs of a dbt Python model, and build its output as a typed Arrow table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isfinite
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from ssr_warehouse.statistics.arrays import Float64Array

type OutputRow = dict[str, str | float | Float64Array | None]
type RelationRow = dict[str, Any]
type ColumnTypes = Mapping[str, pa.DataType]

SURVEY_KEY_COLUMNS = {"survey_key": pa.int64(), "survey_id": pa.string()}
RATER_KEY_COLUMNS = SURVEY_KEY_COLUMNS | {
    "source": pa.string(),
    "scale_points": pa.int32(),
    "rater_id": pa.string(),
}
RATER_PAIR_KEY_COLUMNS = RATER_KEY_COLUMNS | {"baseline_rater_id": pa.string()}


def filter_new_keys(dbt: Any, relation: DuckDBPyRelation, key_column: str) -> DuckDBPyRelation:
    """Return the rows of `relation` whose `key_column` is not yet in the incremental model."""
    if not dbt.is_incremental:
        return relation
    return relation.filter(f"{key_column} not in (select {key_column} from {dbt.this})")


def fetch_changed_survey_rows(dbt: Any, relation: DuckDBPyRelation) -> pd.DataFrame:
    """Return the rows of `relation` whose `survey_key` is not yet in the incremental model."""
    # Floating-point sums depend on row order, and a rebuild must be bit-identical.
    return filter_new_keys(dbt, relation, "survey_key").order("all").df()


def apply_per_group(
    frame: pd.DataFrame,
    key_columns: ColumnTypes,
    compute_rows: Callable[[pd.DataFrame], Iterable[OutputRow]],
    value_columns: ColumnTypes,
) -> pa.Table:
    """Group `frame` by `key_columns`, and return each group's `compute_rows` with its key."""
    rows = [
        dict(zip(key_columns, key, strict=True)) | row
        for key, group in frame.groupby(list(key_columns))
        for row in compute_rows(group)
    ]
    return build_typed_table(rows, {**key_columns, **value_columns})


def build_typed_table(rows: list[OutputRow], columns: ColumnTypes) -> pa.Table:
    """Return `rows` as a table with the schema `columns`, even if `rows` is empty."""
    return pa.Table.from_pylist(replace_non_finite(rows), pa.schema(columns))


def replace_non_finite(rows: Iterable[OutputRow]) -> list[OutputRow]:
    """Return `rows` with None in place of each NaN or infinity."""
    return [
        {
            column: None if isinstance(value, float) and not isfinite(value) else value
            for column, value in row.items()
        }
        for row in rows
    ]


def build_interval_columns(names: Sequence[str]) -> dict[str, pa.DataType]:
    """Return the columns `<name>`, `<name>_ci_low` and `<name>_ci_high` for each of `names`."""
    return {name + suffix: pa.float64() for name in names for suffix in ("", "_ci_low", "_ci_high")}
