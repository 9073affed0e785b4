from typing import Any

from ssr_warehouse.statistics.frames import fetch_changed_survey_rows
from ssr_warehouse.statistics.study.splits import build_split_table


def model(dbt: Any, session: Any) -> Any:
    grid = dbt.ref("int_grid_ratings_computed")
    return build_split_table(fetch_changed_survey_rows(dbt, grid.filter("is_validated")))
