from typing import Any

from ssr_warehouse.statistics.frames import filter_new_keys
from ssr_warehouse.themes.estimate_table import build_theme_estimate_table


def model(dbt: Any, session: Any) -> Any:
    questions = dbt.ref("int_theme_estimate_hashes")
    inputs = dbt.ref("int_theme_estimate_inputs_joined")
    segments = dbt.ref("int_segment_members_joined")
    responses = dbt.ref("int_responses_enriched")
    return build_theme_estimate_table(
        filter_new_keys(dbt, questions, "estimates_key"), inputs, segments, responses
    )
