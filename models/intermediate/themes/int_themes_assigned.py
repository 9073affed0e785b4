from typing import Any

from ssr_warehouse.statistics.frames import filter_new_keys
from ssr_warehouse.themes.assignment_table import build_assignment_table


def model(dbt: Any, session: Any) -> Any:
    requests = dbt.ref("int_theme_assignments_requested")
    vectors = dbt.ref("stg_raw__embeddings")
    rules = dbt.ref("int_themes_defined")
    examples = dbt.ref("int_theme_examples_unioned")
    return build_assignment_table(
        filter_new_keys(dbt, requests, "assignment_key"), vectors, rules, examples
    )
