from typing import Any

from ssr_warehouse.statistics.agreement import build_agreement_table
from ssr_warehouse.statistics.frames import fetch_changed_survey_rows


def model(dbt: Any, session: Any) -> Any:
    pairs = dbt.ref("int_ratings_paired")
    return build_agreement_table(fetch_changed_survey_rows(dbt, pairs))
