from typing import Any

from ssr_warehouse.statistics.frames import fetch_changed_survey_rows
from ssr_warehouse.statistics.study.hypotheses import build_hypothesis_table


def model(dbt: Any, session: Any) -> Any:
    ratings = dbt.ref("int_hypothesis_inputs_joined")
    return build_hypothesis_table(fetch_changed_survey_rows(dbt, ratings))
