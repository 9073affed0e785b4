from typing import Any

from ssr_warehouse.statistics.frames import fetch_changed_survey_rows
from ssr_warehouse.statistics.study.compression import build_compression_table


def model(dbt: Any, session: Any) -> Any:
    pairs = dbt.ref("int_errors_paired")
    return build_compression_table(fetch_changed_survey_rows(dbt, pairs))
