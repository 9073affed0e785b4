from typing import Any

from ssr_warehouse.estimates.table import build_estimate_table
from ssr_warehouse.statistics.frames import filter_new_keys


def model(dbt: Any, session: Any) -> Any:
    questions = dbt.ref("int_estimate_hashes")
    responses = dbt.ref("int_estimate_inputs_joined")
    segments = dbt.ref("int_segment_members_joined")
    return build_estimate_table(
        filter_new_keys(dbt, questions, "estimates_key"), responses, segments
    )
