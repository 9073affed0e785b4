from typing import Any

from ssr_warehouse.estimates.attainment import build_attainment_table
from ssr_warehouse.statistics.frames import filter_new_keys


def model(dbt: Any, session: Any) -> Any:
    questions = dbt.ref("int_estimate_hashes")
    responses = dbt.ref("int_estimate_inputs_joined")
    segments = dbt.ref("int_segment_members_joined")
    estimates = dbt.ref("int_estimates_unnested")
    human_questions = filter_new_keys(
        dbt, questions.filter("source = 'human' and panel_key > 0"), "panel_key"
    )
    generated_means = estimates.filter(
        "source = 'generated' and segment_name = 'concept' and metric = 'mean' "
        "and is_recommended and estimate is not null"
    )
    return build_attainment_table((human_questions, responses, segments), generated_means)
